"""What int8 costs beside float32: `python -m benchmarks.speed.arithmetic CORPUS [JUDGE...]`."""

import sys
from pathlib import Path

import numpy as np

import artjudge
from artjudge.imaging.inputs import collect
from benchmarks.common import print_table

COUNT = 40
SETS = {"Real works": ("test", "work"), "Programs' pictures": ("synthetic", "whole")}


def rows(corpus, name):
    int8 = artjudge.load_judge(name, device="cpu")
    judges = int8, int8.with_arithmetic("float32")
    for label, (split, framing) in SETS.items():
        pictures = collect(
            sorted(corpus.glob(f"{split}/*/*.jpg"), key=lambda path: path.name)[:COUNT]
        )
        runs = [list(judge.assess(pictures, realism=True, framing=framing)) for judge in judges]
        ours, exact = (np.array([[*seen.probabilities.values()] for seen in run]) for run in runs)
        realism = np.subtract(*([seen.realism.value for seen in run] for run in runs))
        gaps = np.abs(ours - exact).max(axis=1), np.abs(realism)
        same = np.sum(ours.argmax(axis=1) == exact.argmax(axis=1))
        cells = (f"{gap.mean():.3f}, {gap.max():.3f}" for gap in gaps)
        yield f"`{int8.name}`", label, f"{same} of {COUNT}", *cells


if __name__ == "__main__":
    headers = [
        "Judge",
        "Pictures",
        "Same verdict",
        "Probabilities: mean, worst",
        "Realism: likewise",
    ]
    names = sys.argv[2:] or ["default"]
    print_table(headers, [row for name in names for row in rows(Path(sys.argv[1]), name)])
