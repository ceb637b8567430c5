"""What the default gate makes of each medium's test works, gated as each medium."""

from collections import defaultdict

import numpy as np

import artjudge
from artjudge.eval.gate.decision import decide
from artjudge.eval.gate.limits import gather_limits
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.labels.reading import read_labels
from benchmarks.common import parser, print_table

MEDIA = ("oil", "watercolor", "pastel", "pencil", "ink", "marker")
OTHERS = ("photo", "print", "charcoal", "acrylic", "gouache", "digital")
SIZES = (10, 20, 50)
DRAWS = 1000


def pass_rate(run, limits, count):
    draws = np.random.default_rng(0).integers(len(run.images), size=(DRAWS, count))
    passed = np.ones(DRAWS, bool)
    for limit in limits:
        values = np.array([picture.measures[limit.measure.name] for picture in run.images])
        passed &= [
            limit.outcome(limit.measure.estimate(draw, 0)) == "pass" for draw in values[draws]
        ]
    return passed.mean()


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--judge")
    options = arguments.parse_args()
    judge, real = artjudge.load_judge(options.judge), defaultdict(list)
    rows = read_labels(options.shared / "corpus")
    rows = [row for row in rows if row.split == "test" and row.label in MEDIA + OTHERS]
    for row, seen in zip(
        rows, judge.assess([row.picture for row in rows], realism=True), strict=True
    ):
        real[row.label].append(seen)

    columns, rates = [], []
    for medium in MEDIA:
        scorer = Scorer.of(judge, medium)
        limits = gather_limits(scorer, [], has_sources=False)
        runs = {kind: scorer.summarise(real[kind]) for kind in MEDIA + OTHERS}
        cells = [
            f"{run.summary.score.value:.2f} {decide(run, limits).outcome}" for run in runs.values()
        ]
        floor = scorer.held_out.threshold(medium)
        columns.append([floor, *(cell.replace("pass", "**pass**") for cell in cells)])
        wrong = {
            kind: max(pass_rate(runs[kind], limits, count) for count in SIZES)
            for kind in (*MEDIA, "photo")
            if kind != medium
        }
        worst = max(wrong, key=wrong.get)
        own = [f"{pass_rate(runs[medium], limits, count):.0%}" for count in SIZES]
        rates.append([medium, *own, f"{wrong[worst]:.1%}" + f" ({worst})" * bool(wrong[worst])])
    print(f"Judge: {judge.name} {judge.fingerprint}\n")
    names = ["Default `--min-score`", *(f"{kind} ({len(real[kind])})" for kind in runs)]
    realism = ["", *(f"{run.summary.realism.value:z.2f}" for run in runs.values())]
    headers = ["Test pictures", "Realism", *(f"As {medium}" for medium in MEDIA)]
    print_table(headers, zip(names, realism, *columns, strict=True))
    headers = [f"Real works pass, n={count}" for count in SIZES]
    print_table(["Gated as", *headers, "Another of these media, or photographs, pass"], rates)


if __name__ == "__main__":
    main()
