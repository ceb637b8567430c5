"""What each view and descriptor is worth: `python -m benchmarks.judges.ablations CORPUS JUDGE`.

Plain ridge heads on the corpus's four media, out of fold, with no augmentation, text prior or
calibration. The judge has a column for the whole view and one for patches.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from artjudge.eval.training.features import feature_layout
from artjudge.eval.training.shipped import MUSEUM
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.ridge import Rows, fit_heads
from artjudge.recognizer.training import feature_scale
from benchmarks.judges.folds import FOUR, caching_judge, print_row, training_features

PENALTY = 0.25


def print_ablations(examples, layout) -> None:
    examples = [one for one in examples if one.work.label in FOUR and one.work.era != MUSEUM]
    works = [example.work for example in examples]
    labels = np.array([FOUR.index(work.label) for work in works])
    by_artist = np.array([work.fold for work in works])
    features = np.array([example.patches.mean(axis=0, dtype=np.float32) for example in examples])
    features = (features - features.mean(axis=0)) * feature_scale(features.std(axis=0), layout)
    parts = [(sum(column.sizes[:-1]), column.sizes[-1]) for column in layout]
    part_of = np.repeat(np.arange(4), np.ravel(parts))  # Grams and summary of each view in turn

    def macro_f1(kept, folds=by_artist):
        values = features[:, np.isin(part_of, kept)]
        values /= np.sqrt((values**2).sum(axis=1).mean())
        values = np.column_stack([values, np.ones(len(values), np.float32)])
        rows = Rows(values, np.eye(4)[labels], balanced_weights(works, 1), folds)
        heads = fit_heads(rows, PENALTY, range(1, 6))
        verdicts = [(row @ heads[f - 1]).argmax() for row, f in zip(values, folds, strict=True)]
        return float(f1_score(labels, verdicts, average="macro"))

    print_row("Input", "Summary", "Grams", "Both")
    for view, grams in (("whole picture", [0]), ("patch", [2]), ("both", [0, 2])):
        summaries = [part + 1 for part in grams]
        print_row(view, *map(macro_f1, (summaries, grams, grams + summaries)))
    shuffled = np.random.default_rng(0).permutation(by_artist)
    print_row("both, random split", "", "", macro_f1(range(4), shuffled))


if __name__ == "__main__":
    judge = caching_judge(sys.argv[2])
    measured = training_features(Path(sys.argv[1]), judge)
    layout = feature_layout(judge.model.design, judge.extractors)
    print_ablations([of_work.example for of_work in measured], layout)
