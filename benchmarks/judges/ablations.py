"""What each part of a recognizer is worth: `python -m benchmarks.judges.ablations CORPUS JUDGE`.

Plain ridge heads on the four media, out of fold, with no hardening and no calibration. The judge
has one column, as `densenet` does.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from artjudge.eval.training.features import feature_layout
from artjudge.imaging.patches import DECODE_SIDE
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import squashed
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.ridge import Rows, fit_heads
from artjudge.recognizer.training import feature_scale
from benchmarks.judges.folds import FOUR, caching_judge, print_row, training_features

PENALTY = 0.25


def main(corpus: Path, name: str) -> None:
    judge = caching_judge(name)
    (column,) = judge.extractors
    layout = feature_layout([column])
    examples = [each.example for each in training_features(corpus, judge)]
    examples = [each for each in examples if each.work.label in FOUR]
    works = [each.work for each in examples]
    labels = np.array([FOUR.index(work.label) for work in works])
    by_artist = np.array([work.fold for work in works])
    grams = sum(column.gram_sizes)

    def macro_f1(features, part=slice(None), folds=by_artist):
        features = np.asarray(features, np.float32)
        scale = feature_scale(features.std(axis=0), layout)
        values = ((features - features.mean(axis=0)) * scale)[:, part]
        values /= np.sqrt((values**2).sum(axis=1).mean())
        values = np.column_stack([values, np.ones(len(values), np.float32)])
        rows = Rows(values, np.eye(4)[labels], balanced_weights(works, 1), folds)
        heads = fit_heads(rows, PENALTY, range(1, 6))
        verdicts = [
            (row @ heads[fold - 1]).argmax() for row, fold in zip(values, folds, strict=True)
        ]
        return float(f1_score(labels, verdicts, average="macro"))

    def whole(work):
        return column.describe(squashed(work.picture.load(DECODE_SIDE))[None])[0]

    means = [each.patches.mean(axis=0, dtype=np.float32) for each in examples]
    views = {"whole picture": list(map_in_order(whole, works)), "patches": means}
    print_row("Input", "Summary or last layer", "Grams", "Both")
    for view, features in views.items():
        parts = (slice(grams, None), slice(grams), slice(None))
        print_row(view, *(macro_f1(features, part) for part in parts))
    shuffled = np.random.default_rng(0).permutation(by_artist)
    print_row("patches, random split", "", "", macro_f1(means, folds=shuffled))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
