"""What int8 costs: `python -m benchmarks.judges.precision CORPUS JUDGE`."""

import sys
from pathlib import Path

import numpy as np

from artjudge.eval.benchmark.figures import medium_accuracy
from benchmarks.judges.folds import SIX, caching_judge, print_row, split_rows


def main(corpus: Path, name: str) -> None:
    int8 = caching_judge(name)
    float32 = int8.with_arithmetic("float32")
    rows = [row for row in split_rows(corpus, "test") if row.label in SIX][::3]
    tables = []
    print_row("Precision", "Macro-F1, six media", "Calibration error")
    for judge in (int8, float32):
        judged = list(zip(rows, judge.assess(row.picture for row in rows), strict=True))
        error = medium_accuracy(judged, judge.media).calibration_error
        print_row(judge.arithmetic, medium_accuracy(judged, SIX).macro_f1.value, error)
        tables.append(np.array([list(seen.probabilities.values()) for _, seen in judged]))
    print_row("Same verdict", np.mean(tables[0].argmax(axis=1) == tables[1].argmax(axis=1)))
    print_row("Mean of the largest gap", np.abs(tables[0] - tables[1]).max(axis=1).mean())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
