"""With eight runs equal to their control, how often is any called different? And a worse one?"""

from functools import partial

import numpy as np

from artjudge.eval.measures.table import MEASURES
from artjudge.eval.stats.intervals import difference, holm, paired_difference
from benchmarks.common import print_table
from benchmarks.scores.pools import known_values

DRAWS = 1000
SIZES = (10, 20, 100)
RUNS = 8


def paired(measure, run, control):
    return partial(paired_difference, run - control)


def unpaired(measure, run, control):
    return lambda at: difference(*(measure.estimate(values, 0, at) for values in (run, control)))


def any_called(measure, pool, count, test):
    draws = np.random.default_rng(count).choice(pool, (DRAWS, RUNS + 1, count))
    found = (holm([test(measure, run, control) for run in runs]) for control, *runs in draws)
    return np.mean([any(estimate.excludes_zero for estimate in estimates) for estimates in found])


def power(count, comparisons):
    """Of finding one run that is worse by the deviation of its pictures' differences."""
    draws = np.random.default_rng(0).normal(size=(DRAWS, count)) - 1
    level = 1 - 0.05 / comparisons
    return np.mean([paired_difference(draw, level).high < 0 for draw in draws])


def main():
    rows = [
        [f"{name}, {kind}", test.__name__]
        + [f"{any_called(MEASURES[name], pool, count, test):.1%}" for count in SIZES]
        for (name, kind), pool in known_values(("oil",)).items()
        for test in (paired, unpaired)
    ]
    print_table(["Drawn from", "Compared", *(f"n={count}" for count in SIZES)], rows)
    rows = [
        [label, *(f"{power(count, comparisons):.0%}" for count in SIZES)]
        for label, comparisons in (("against the control", RUNS), ("among all 36 pairs", 36))
    ]
    print_table(["A worse run is found", *(f"n={count}" for count in SIZES)], rows)


if __name__ == "__main__":
    main()
