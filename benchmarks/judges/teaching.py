"""What teaching does to an artist's other works, and to other artists'.

    python -m benchmarks.judges.teaching ../shared [--judge NAME] [--fit]

A training artist is judged without their fold, which the whitening leaves out too.
`--fit` prints the vote weights that suit the training artists of the given judges.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import minimize

from artjudge.eval.training.fitting import cross_validate
from artjudge.imaging.labels.reading import read_labels
from artjudge.recognizer.teaching import VOTE_WEIGHTS, TaughtExamples, whitening_of
from benchmarks.common import parser, print_table
from benchmarks.judges.folds import caching_judge, training_features

TAUGHT = 5
PROLIFIC = 15
DRAWS = 10
TEST_FOLD = 0
OTHERS = 60  # pictures by other artists, a draw
OTHERS_WEIGHT = 0.2  # in the fit, beside 1 for a work by the artist
ONE_MEDIUM_WEIGHT = 0.1  # any correction helps an artist of one medium, so those teach little
CAUTION = (0.4, 1.0)  # off each first weight: spoiling a right verdict is worse than missing one


def out_of_fold(judge, shared):
    measured = training_features(shared / "corpus", judge)
    return cross_validate(measured, judge.media, judge.model.design, judge.extractors, "")[1]


@dataclass(eq=False)
class Corpus:
    labels: np.ndarray
    artists: np.ndarray
    folds: np.ndarray
    embeddings: np.ndarray
    probabilities: np.ndarray
    prolific: list

    @classmethod
    def of(cls, judge, shared, with_test):
        rows = [row for row in read_labels(shared / "corpus") if row.split in ("train", "test")]
        works = {}
        for row in rows:
            works.setdefault(row.artist, []).append(row.label)
        prolific = [a for a, media in works.items() if len(media) >= PROLIFIC and len({*media}) > 1]
        tested = [r for r in rows if r.split == "test" and r.artist in prolific and with_test]
        judged = zip(tested, judge.assess([row.picture for row in tested]), strict=True)
        columns = [
            (
                judge.media.index(row.label),
                row.artist,
                row.fold or TEST_FOLD,
                seen.embedding,
                list(seen.probabilities.values()),
            )
            for row, seen in (*out_of_fold(judge, shared), *judged)
            if row.label in judge.media
        ]
        return cls(*map(np.array, zip(*columns, strict=True)), prolific)

    @property
    def wrong(self):
        return self.probabilities.argmax(axis=1) != self.labels

    @cache  # noqa: B019
    def whitening(self, fold):
        rest = (self.folds != fold) & (self.folds != TEST_FOLD)
        groups = np.unique(self.artists, return_inverse=True)[1] * 100 + self.labels
        return whitening_of(self.embeddings[rest], groups[rest])

    def examples(self, taught):
        return TaughtExamples(
            *("", "", ""),
            media=range(self.labels.max() + 1),
            digests=(),
            labels=self.labels[taught],
            embeddings=self.embeddings[taught],
            probabilities=self.probabilities[taught],
            familiarities=np.ones(len(taught)),
            whitening=self.whitening(self.folds[taught[0]]),
            weights=np.array(VOTE_WEIGHTS),
        )

    def after(self, taught, asked):
        examples = self.examples(taught)
        return np.array(
            [examples.vote(self.embeddings[n], self.probabilities[n]).probabilities for n in asked]
        )

    def others(self, taught, random):
        """Pictures of the examples' fold, or of any for a test artist, by other artists."""
        fold = self.folds[taught[0]]
        pool = (self.folds == fold) | (fold == TEST_FOLD)
        return random.choice(
            np.flatnonzero(pool & ~np.isin(self.artists, self.artists[taught])), OTHERS
        )

    def corrections(self, artists, most, draws):
        """(mistakes to teach, the artist's other works, other artists' works)."""
        random = np.random.default_rng(0)
        for artist in artists:
            own = np.flatnonzero(self.artists == artist)
            mistakes = own[self.wrong[own]]
            for _ in range(draws if len(mistakes) and len(own) > most else 0):
                taught = random.permutation(mistakes)[:most]
                yield taught, np.setdiff1d(own, taught), self.others(taught, random)

    def reviews(self, artists):
        """The same where the least sure third of an artist's works is labelled, right or wrong."""
        random = np.random.default_rng(0)
        for artist in artists:
            own = np.flatnonzero(self.artists == artist)
            own = own[np.argsort(self.probabilities[own].max(axis=1))]
            if third := len(own) // 3:
                yield own[:third], own[third:], self.others(own[:third], random)

    def halves(self):
        """Half of a fold to teach, right or wrong, and the rest."""
        random = np.random.default_rng(0)
        for fold in np.unique(self.folds[self.folds != TEST_FOLD]):
            yield np.array_split(random.permutation(np.flatnonzero(self.folds == fold)), 2)

    def new_classes(self, draws):
        """The same for a medium whose probability is struck out, with the corpus as it then is."""
        random = np.random.default_rng(0)
        last = self.labels.max()
        for label in np.flatnonzero(np.bincount(self.labels) < 0.1 * len(self.labels)):
            rest = np.delete(self.probabilities, label, axis=1)
            labels = np.where(self.labels == label, last, self.labels - (self.labels > label))
            corpus = replace(self, labels=labels, probabilities=rest / rest.sum(1, keepdims=True))
            corpus.whitening = self.whitening
            for first in random.choice(np.flatnonzero((labels == last) & (self.folds > 0)), draws):
                own = np.flatnonzero(self.artists == self.artists[first])
                pool = own[labels[own] == last]
                if len(pool) > 3:
                    taught = random.permutation(pool)[:3]
                    yield corpus, taught, np.setdiff1d(own, taught), self.others(taught, random)


def correction_row(name, corpus, episodes, draws):
    total, wrong = Counter(), corpus.wrong
    for taught, own, others in episodes:
        ours, theirs = corpus.after(taught, own), corpus.after(taught, others)
        missed = ours.argmax(axis=1) != corpus.labels[own]
        total.update(
            episodes=1,
            works=len(own),
            mistakes=wrong[own].sum(),
            in_reach=(wrong[own] & np.isin(corpus.labels[own], corpus.labels[taught])).sum(),
            mended=(wrong[own] & ~missed).sum(),
            missed=missed.sum(),
            confidence=ours.max(axis=1).sum(),
            lost=(theirs.argmax(axis=1) != corpus.labels[others]).sum() - wrong[others].sum(),
        )
    mistakes, works = total["mistakes"], total["works"]
    return (
        name,
        f"{total['episodes'] / draws:.0f}",
        f"{mistakes / draws:.0f}",
        f"{total['in_reach'] / mistakes:.0%}",
        f"{total['mended'] / mistakes:.0%}",
        f"{1 - total['missed'] / mistakes:.0%}",
        f"{100 * total['lost'] / (OTHERS * total['episodes']):.1f}",
        f"{total['confidence'] / works:.2f}, {1 - total['missed'] / works:.2f}",
    )


def half_taught_row(corpus):
    asked = [rest for _, rest in corpus.halves()]
    after = [corpus.after(taught, rest) for taught, rest in corpus.halves()]
    asked, row = np.concatenate(asked), []
    for chances in (corpus.probabilities[asked], np.concatenate(after)):
        right, sure = chances.argmax(axis=1) == corpus.labels[asked], chances.max(axis=1)
        gaps = np.bincount((sure * 10).astype(int), right - sure)
        row += [f"{right.mean():.3f}", f"{np.abs(gaps).sum() / len(right):.3f}"]
    return row


def new_class_row(corpus):
    found, taken, lost = [], [], []
    for struck, taught, own, others in corpus.new_classes(2 * DRAWS):
        new = struck.labels[taught[0]]
        named = struck.after(taught, own).argmax(axis=1) == new
        found += [*named[struck.labels[own] == new]]
        taken += [*named[struck.labels[own] != new]]
        others = others[struck.labels[others] != new]
        missed = struck.after(taught, others).argmax(axis=1) != struck.labels[others]
        lost += [*missed.astype(int) - struck.wrong[others]]
    return f"{np.mean(found):.0%}", f"{np.mean(taken):.0%}", f"{100 * np.mean(lost):.1f}"


def fitted(episodes, start, caution):
    """The weights under which the true labels are likeliest. Those that start at 0 stay there."""
    terms, agrees, priors, weights = [], [], [], []
    for corpus, taught, own, others in episodes:
        examples = corpus.examples(taught)
        weight = 1 if len({*corpus.labels[taught], *corpus.labels[own]}) > 1 else ONE_MEDIUM_WEIGHT
        for number in (*own, *others[: 2 * len(own)]):
            chances, label = corpus.probabilities[number], corpus.labels[number]
            terms.append(examples.terms(corpus.embeddings[number], chances).T)
            agrees.append(examples.labels == label)
            priors.append(1e-4 + (chances[label] if label < len(chances) else 0))
            weights.append(weight if number in own else OTHERS_WEIGHT)
    owners = np.repeat(np.arange(len(terms)), [len(rows) for rows in terms])
    terms, agrees = np.concatenate(terms) * (np.array(start) != 0), np.concatenate(agrees)
    weights = np.array(weights)

    def loss(trial):
        votes = np.exp(np.clip(terms @ trial, -30, 30))
        right, total = priors + np.bincount(owners, votes * agrees), 1 + np.bincount(owners, votes)
        slopes = votes * weights[owners] * (1 / total[owners] - agrees / right[owners])
        return weights @ np.log(total / right), slopes @ terms

    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    best[0] -= caution
    return best.round(2).tolist()


def fit(corpora):
    known, new = [], []
    for corpus in corpora:
        for most in (1, 3, TAUGHT):
            known += [(corpus, *e) for e in corpus.corrections(np.unique(corpus.artists), most, 2)]
        known += [(corpus, *episode) for episode in corpus.reviews(np.unique(corpus.artists))]
        known += [(corpus, taught, rest[:60], rest[:0]) for taught, rest in corpus.halves()]
        new += corpus.new_classes(2 * DRAWS)
    for episodes, start, caution in zip((known, new), VOTE_WEIGHTS, CAUTION, strict=False):
        print(fitted(episodes, start, caution))


def measure(corpus):
    prolific, rest = corpus.prolific, np.setdiff1d(corpus.artists, corpus.prolific)
    print_table(
        (
            "Taught",
            "Artists",
            "Other mistakes",
            "In a taught medium",
            "Mended",
            "Net",
            "Points lost on others",
            "Confidence, accuracy",
        ),
        [
            correction_row(
                "Prolific artists, up to 5",
                corpus,
                corpus.corrections(prolific, TAUGHT, DRAWS),
                DRAWS,
            ),
            correction_row(
                "Prolific artists, 1", corpus, corpus.corrections(prolific, 1, DRAWS), DRAWS
            ),
            correction_row("Prolific artists, a third", corpus, corpus.reviews(prolific), 1),
            correction_row("Other artists, up to 2", corpus, corpus.corrections(rest, 2, 3), 3),
        ],
    )
    print_table(("Accuracy", "Calibration error", "After", "After"), [half_taught_row(corpus)])
    print_table(
        ("New class found", "Wrongly named", "Points lost on others"), [new_class_row(corpus)]
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--judge", nargs="+", default=["default"])
    arguments.add_argument("--fit", action="store_true")
    options = arguments.parse_args()
    corpora = [Corpus.of(caching_judge(j), options.shared, not options.fit) for j in options.judge]
    if options.fit:
        fit(corpora)
    else:
        for corpus in corpora:
            measure(corpus)


if __name__ == "__main__":
    main()
