"""What int8 or float16 costs beside float32: `python -m benchmarks.speed.arithmetic CORPUS`."""

import argparse
from pathlib import Path

import numpy as np

import artjudge
from artjudge.imaging.inputs import collect
from benchmarks.common import print_table

SETS = {"Real works": ("test", "work"), "Programs' pictures": ("synthetic", "whole")}


def rows(corpus, name, device, count):
    quick = artjudge.load_judge(name, device=device)
    judges = quick, quick.on("cpu", float32=True)
    for label, (split, framing) in SETS.items():
        pictures = collect(
            sorted(corpus.glob(f"{split}/*/*.jpg"), key=lambda path: path.name)[:count]
        )
        runs = [list(judge.assess(pictures, realism=True, framing=framing)) for judge in judges]
        ours, exact = (np.array([[*seen.probabilities.values()] for seen in run]) for run in runs)
        realism = np.subtract(*([seen.realism.value for seen in run] for run in runs))
        gaps = np.abs(ours - exact).max(axis=1), np.abs(realism)
        same = np.sum(ours.argmax(axis=1) == exact.argmax(axis=1))
        cells = (f"{gap.mean():.4f}, {gap.max():.4f}" for gap in gaps)
        yield f"`{quick.name}`", label, f"{same} of {len(pictures)}", *cells


if __name__ == "__main__":
    headers = [
        "Judge",
        "Pictures",
        "Same verdict",
        "Probabilities: mean, worst",
        "Realism: likewise",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--judge", default="default")
    parser.add_argument("--device", default="cpu", help="cpu for int8, cuda for float16")
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    print_table(headers, list(rows(options.corpus, options.judge, options.device, options.count)))
