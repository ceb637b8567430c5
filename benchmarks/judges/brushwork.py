"""Does the BT-SVM earn its place? Each node by feature family, and the tree beside plain heads.

    python -m benchmarks.judges.brushwork ../shared/corpus [--judge NAME]

Every figure is out of fold, over the training split's artists.
"""

import argparse
import time
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from artjudge.eval.judge.extraction import extract
from artjudge.eval.judge.loaded import load_judge
from artjudge.handcrafted.features import FAMILIES, colour_texture_features
from artjudge.handcrafted.training import fit_tree
from artjudge.handcrafted.tree import BRUSHWORKS
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.patches import DECODE_SIDE, cut_patches
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.balance import balanced_weights

CLASS_POWER = 0.5
HEADS = {
    "Softmax layer": partial(LogisticRegression, C=0.01, max_iter=300),
    "Network with 128 hidden units": partial(
        MLPClassifier, (128,), alpha=1.0, learning_rate_init=1e-4, tol=1e-2, random_state=0
    ),
}


class Works:
    """The training pictures of the four brushworks, and their features under one judge."""

    def __init__(self, corpus, judge):
        def measure(work):
            pixels = work.picture.load(DECODE_SIDE)
            return extract(Views(pixels), judge.model.design, judge.extractors)

        rows = read_labels(corpus)
        self.rows = [row for row in rows if row.split == "train" and row.label in BRUSHWORKS]
        features = list(map_in_order(measure, self.rows))
        self.handcrafted = np.array([each.handcrafted for each in features])
        self.learned = np.array([each.for_brushwork for each in features])
        self.levels = np.array([BRUSHWORKS.index(row.label) for row in self.rows])
        self.artists = np.array([row.artist for row in self.rows])
        self.folds = np.array([row.fold for row in self.rows])

    def splits(self):
        for fold in np.unique(self.folds):
            rest = self.folds != fold
            kept = [row for row in self.rows if row.fold != fold]
            yield rest, ~rest, balanced_weights(kept, CLASS_POWER)

    def tree(self, handcrafted, learned, rest, weights):
        labels = np.array(BRUSHWORKS)[self.levels[rest]]
        return fit_tree(handcrafted[rest], learned[rest], labels, self.artists[rest], weights)


def node_accuracies(works, handcrafted, learned):
    says_yes = np.zeros((len(BRUSHWORKS) - 1, len(works.rows)), bool)
    for rest, held, weights in works.splits():
        tree = works.tree(handcrafted, learned, rest, weights)
        says_yes[:, held] = (
            np.array(tree.node_probabilities(handcrafted[held], learned[held])) > 0.5
        )
    reaches = [works.levels >= level for level in range(len(says_yes))]
    return [
        balanced_accuracy_score(works.levels[rows] == level, says_yes[level, rows])
        for level, rows in enumerate(reaches)
    ]


def print_nodes(works):
    nothing = np.zeros((len(works.rows), 1))
    inputs = {name: (works.handcrafted[:, part], nothing) for name, part in FAMILIES.items()}
    inputs |= {
        "all handcrafted": (works.handcrafted, nothing),
        "learned": (nothing, works.learned),
        "both": (works.handcrafted, works.learned),
    }
    print("| Features | Ink or not | Watercolor or not | Pencil or marker |\n|---|---|---|---|")
    for name, features in inputs.items():
        figures = " | ".join(f"{value:.2f}" for value in node_accuracies(works, *features))
        print(f"| {name} | {figures} |", flush=True)


def fit_head(works, name, rest, weights):
    """A function from rows to their probabilities."""
    if name not in HEADS:
        tree = works.tree(works.handcrafted, works.learned, rest, weights)
        return lambda rows: tree.probabilities(works.handcrafted[rows], works.learned[rows])
    scaler = StandardScaler().fit(works.learned[rest])
    head = HEADS[name]()
    head.fit(scaler.transform(works.learned[rest]), works.levels[rest], sample_weight=weights)
    return lambda rows: head.predict_proba(scaler.transform(works.learned[rows]))


def cross_validate(works, name):
    """Probabilities, CPU seconds a fit, and CPU milliseconds a picture, judged one at a time."""
    probabilities = np.zeros((len(works.rows), len(BRUSHWORKS)))
    fitting, judging = [], 0.0
    for rest, held, weights in works.splits():
        started = time.process_time()
        predict = fit_head(works, name, rest, weights)
        fitted = time.process_time()
        probabilities[held] = [predict([row])[0] for row in np.flatnonzero(held)]
        fitting.append(fitted - started)
        judging += time.process_time() - fitted
    return probabilities, np.mean(fitting), 1000 * judging / len(works.rows)


def f1_gap(works, guesses, baseline):
    """Macro-F1 less the baseline's, with a 95% interval from resampling artists."""

    def gap(counts):
        f1 = partial(f1_score, works.levels, average="macro", sample_weight=counts)
        return f1(guesses) - f1(baseline)

    names, artist = np.unique(works.artists, return_inverse=True)
    draws = np.random.default_rng(0).multinomial(len(names), [1 / len(names)] * len(names), 400)
    low, high = np.percentile([gap(draw[artist]) for draw in draws], [2.5, 97.5])
    return f"{gap(None):+.3f} ({low:+.3f} to {high:+.3f})"


def print_heads(works):
    results = {name: cross_validate(works, name) for name in ["BT-SVM", *HEADS]}
    baseline = results["BT-SVM"][0].argmax(axis=1)
    print("\n| Head | Accuracy | Macro-F1 less the tree's | Log loss | Fit, s | A picture, ms |")
    print("|---|---|---|---|---|---|")
    for name, (probabilities, fitting, judging) in results.items():
        guesses = probabilities.argmax(axis=1)
        loss = -np.log(probabilities[np.arange(len(guesses)), works.levels]).mean()
        gap = f1_gap(works, guesses, baseline) if name in HEADS else ""
        accuracy = np.mean(guesses == works.levels)
        print(f"| {name} | {accuracy:.3f} | {gap} | {loss:.2f} | {fitting:.1f} | {judging:.1f} |")
    patches = [cut_patches(row.picture.load(DECODE_SIDE)).pixels for row in works.rows[:50]]
    started = time.process_time()
    for each in patches:
        colour_texture_features(each)
    each_takes = 1000 * (time.process_time() - started) / len(patches)
    print(f"\nColour and texture features: {each_takes:.0f} ms a picture")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--judge")
    options = parser.parse_args()
    works = Works(options.corpus, load_judge(options.judge))
    with threadpool_limits(1):
        print_nodes(works)
        print_heads(works)


if __name__ == "__main__":
    main()
