"""How often realism's 95% interval holds the true mean, and its width beside Student's."""

import numpy as np

from artjudge.eval.measures.realism import REALISM
from artjudge.eval.stats.intervals import student_interval
from benchmarks.common import print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.validity import POOLS, originals

COUNTS, RUNS = (5, 10, 20, 50), 4000
COLLAPSED = (0.03, 0.1, 0.3)


def pools(held_out):
    """Values by name, each with the chance of being drawn, or None for equal chances."""
    values = {name: [v for _, v in originals(held_out, belongs)] for name, belongs in POOLS.items()}
    found = {name: (np.array(values[name]), None) for name in POOLS if name != "Junk"}
    painter = [value for _, value in originals(held_out, lambda row: row.maker == "descent")]
    found["One family of painters"] = np.array(painter), None
    for share in COLLAPSED:
        parts = (painter, 1 - share), (values["Junk"], share)
        chances = np.concatenate([np.full(len(part), total / len(part)) for part, total in parts])
        found[f"The same, {share:.0%} collapsed"] = np.array(painter + values["Junk"]), chances
    return found


def main():
    rng, table = np.random.default_rng(0), []
    for name, (values, chances) in pools(Meter(__doc__).fitted.held_out).items():
        truth, cells = np.average(values, weights=chances), []
        for count in COUNTS:
            runs = rng.choice(values, (RUNS, count), p=chances)
            found = [REALISM.estimate(run, count) for run in runs]
            cells.append(f"{np.mean([e.low <= truth <= e.high for e in found]):.1%}")
            if count == 20:
                pairs = zip(found, map(student_interval, runs), strict=True)
                ratio = np.median([(a.high - a.low) / (b.high - b.low) for a, b in pairs])
        table.append([name, *cells, f"{ratio:.2f}"])
    print_table(["Runs drawn from", *(f"n = {n}" for n in COUNTS), "Width at 20"], table)


if __name__ == "__main__":
    main()
