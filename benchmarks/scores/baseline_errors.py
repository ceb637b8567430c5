"""Both error rates of a baseline: does a new seed pass, and does a worse painter?"""

import numpy as np
from PIL import Image

import artjudge
from artjudge.eval.gate.baseline import change_outcome
from artjudge.eval.gate.decision import decide
from artjudge.eval.scoring.runs import PairedValues, pair_runs
from benchmarks.common import print_table
from benchmarks.scores.painters import COUNT, OILS, SEEDS, judge_and_sources, paintings

DRAWS = 500
SIZES = (10, 20, 50)
FAULTS = {
    "one picture black": lambda pixels, number: pixels * (number > 0),
    "red and blue swapped": lambda pixels, number: pixels[..., ::-1],
}


def seed_changes(first, second):
    """For each measure, its margin and what a new seed does to each picture."""
    pairs = pair_runs(first, second)
    return [
        (
            measure,
            measure.margin_from(figure),
            PairedValues.of(first, second, pairs, measure).values,
        )
        for measure, figure in first.measured
    ]


def passes(changes, count, margins_worse=0):
    """(draws, measures). A draw takes sources with replacement, and either seed as the baseline."""
    random = np.random.default_rng(0)
    rows, signs = (
        random.integers(COUNT, size=(DRAWS, count)),
        random.choice([-1, 1], (DRAWS, count)),
    )
    columns = []
    for measure, margin, values in changes:
        drawn = values[rows] * signs - measure.sign * margins_worse * margin
        columns.append([change_outcome(measure, draw, margin, count) == "pass" for draw in drawn])
    return np.transpose(columns)


def spoiled(folder, fault):
    target = folder.with_name(f"{folder.name} {fault}")
    target.mkdir(exist_ok=True)
    for number, path in enumerate(sorted(folder.iterdir())):
        pixels = FAULTS[fault](np.array(Image.open(path).convert("RGB")), number)
        Image.fromarray(pixels).save(target / path.name)
    return target


def main():
    judge, sources = judge_and_sources(__doc__)

    def score(folder, medium):
        return artjudge.score(folder, medium, sources=sources, judge=judge)

    rates, noise = [], {}
    for name in OILS:
        runs = [score(paintings(name, seed, sources), "oil") for seed in SEEDS]
        changes = seed_changes(*runs)
        for measure, margin, values in changes:
            figures = abs(values.mean()), values.std(), np.abs(values).max()
            spread = ", ".join(f"{figure / margin:.2f}" for figure in figures)
            noise.setdefault(measure.name, {})[name] = spread
        rates.append(
            [
                name,
                ", ".join(decide(now, [], before).outcome for now, before in (runs, runs[::-1])),
                *(f"{passes(changes, count).all(axis=1).mean():.1%}" for count in SIZES),
                f"{passes(changes, COUNT, 1).mean(axis=0).max():.1%}",
            ]
        )
    print(f"Judge: {judge.name} {judge.fingerprint}\n")
    rows = [[name, *(found.get(painter, "") for painter in OILS)] for name, found in noise.items()]
    print_table(["In margins: mean, deviation, largest", *OILS], rows)
    headers = ["Painter", "The two seeds", *(f"New seed passes, n={count}" for count in SIZES)]
    print_table([*headers, f"Worse by a margin passes, n={COUNT}"], rates)

    before, folder = score(paintings("oil", SEEDS[0], sources), "oil"), paintings("oil", 2, sources)
    gates = {fault: decide(score(spoiled(folder, fault), "oil"), [], before) for fault in FAULTS}
    rows = [
        [
            fault,
            gate.outcome,
            ", ".join(change.measure for change in gate.changes if change.outcome == "fail"),
        ]
        for fault, gate in gates.items()
    ]
    print_table(["Fault", "Outcome", "Measures that fail"], rows)


if __name__ == "__main__":
    main()
