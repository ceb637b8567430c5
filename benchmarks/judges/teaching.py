"""What teaching does to an estate's other works, and how well a new class is found.

    python -m benchmarks.judges.teaching ../shared [--judge NAME] [--fit]

Every work is judged without its fold of artists and museums, which the whitening leaves out too.
`--fit` prints `NAME_WEIGHTS` for the judge.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from sklearn.linear_model import LogisticRegression

from artjudge.eval.collection.word_search import WordSearch
from artjudge.eval.training.teaching import name_texts
from artjudge.imaging.labels.reading import read_labels
from artjudge.recognizer.naming import NAME_WEIGHTS, NamedClass
from artjudge.recognizer.teaching import VOTE_WEIGHTS, TaughtExamples, whitening_of
from benchmarks.common import parser, print_table
from benchmarks.judges.folds import caching_judge, out_of_fold

ESTATE = 10  # works by one artist, at least
DRAWS = 6
OTHERS = 20  # pictures by other artists, a draw
COLLECTION = 180  # pictures of other classes, among which a new one is looked for
MEANINGLESS = "box 7"
# What the corpus calls each class that is struck from the judge, and the name that is taught.
NEW_CLASSES = {
    **{name: name for name in ("chalk", "tempera", "textile", "ceramic", "sculpture", "charcoal")},
    **{name: name for name in ("gouache", "marker", "pastel", "acrylic")},
    **{"intaglio": "etching", "relief": "woodcut", "planographic": "lithograph"},
}


@dataclass(eq=False)
class Works:
    media: tuple
    labels: np.ndarray
    processes: np.ndarray
    estates: np.ndarray
    """The artist, or the museum."""
    artists: np.ndarray
    in_museum: np.ndarray
    folds: np.ndarray
    embeddings: np.ndarray
    pooled: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, pairs, media, shared):
        museums = read_labels(shared / "museums", label_column="medium")
        hands = {row.picture.path.name: row.artist or row.picture.name for row in museums}
        columns = [
            (
                *(media.index(row.label), row.process, row.artist),
                *(hands.get(row.picture.path.name, row.artist), row.era == "museum", row.fold),
                *(seen.embedding, seen.pooled, list(seen.probabilities.values())),
            )
            for row, seen in pairs
            if row.label in media and (row.label != "photo" or row.era == "museum")
        ]
        return cls(media, *map(np.array, zip(*columns, strict=True)))

    @property
    def wrong(self):
        return self.probabilities.argmax(axis=1) != self.labels

    @cache  # noqa: B019
    def whitening(self, fold):
        groups = np.unique(self.estates, return_inverse=True)[1] * 100 + self.labels
        return whitening_of(self.embeddings[self.folds != fold], groups[self.folds != fold])

    def examples(self, taught):
        return TaughtExamples(
            *("", "", "", self.media, ()),
            labels=self.labels[taught],
            embeddings=self.embeddings[taught],
            probabilities=self.probabilities[taught],
            familiarities=np.ones(len(taught)),
            whitening=self.whitening(self.folds[taught[0]]),
            weights=np.array(VOTE_WEIGHTS),
        )

    def after(self, examples, asked):
        rows = zip(
            self.embeddings[asked], self.probabilities[asked], self.pooled[asked], strict=True
        )
        return np.array([examples.vote(*row).probabilities for row in rows])

    def estate_groups(self):
        groups = {"Artists of several media": [], "Artists of one medium": [], "Museums": []}
        several, one, museums = groups.values()
        for estate in np.unique(self.estates):
            if len(own := np.flatnonzero(self.estates == estate)) >= ESTATE:
                varied = several if len({*self.labels[own]}) > 1 else one
                (museums if self.in_museum[own[0]] else varied).append(own)
        return groups

    def corrections(self, estates, most, confirmed):
        """(works to teach, the estate's other works, other estates' works)."""
        random, wrong = np.random.default_rng(0), self.wrong
        for own in estates:
            pool = (self.folds == self.folds[own[0]]) & (self.estates != self.estates[own[0]])
            for _ in range(DRAWS if wrong[own].any() else 0):
                mixed = random.permutation(own)
                taught = np.r_[mixed[wrong[mixed]][:most], mixed[~wrong[mixed]][:confirmed]]
                if len(rest := np.setdiff1d(own, taught)):
                    yield taught, rest, random.choice(np.flatnonzero(pool), OTHERS)

    def without(self, name):
        """The works as a judge without this class would see them. Its label is then the last."""
        kept = [place for place, medium in enumerate(self.media) if medium != name]
        labels = np.searchsorted(kept, self.labels)
        labels[(np.array(self.media)[self.labels] == name) | (self.processes == name)] = len(kept)
        chances = self.probabilities[:, kept] + 1e-9
        media = (*(self.media[place] for place in kept), name)
        works = replace(self, media=media, labels=labels)
        works.probabilities, works.whitening = chances / chances.sum(1)[:, None], self.whitening
        return works

    def new_class(self, draws, seed):
        """(three works by different hands, a collection with further works by none of them)."""
        random, new = np.random.default_rng(seed), self.labels == len(self.media) - 1
        share = self.in_museum[new].mean()  # the collection is from the class's own sources
        odds = np.where(self.in_museum, share / self.in_museum.sum(), (1 - share) / len(new)) * ~new
        for _ in range(draws):
            mixed = random.permutation(np.flatnonzero(new))
            taught = mixed[np.sort(np.unique(self.artists[mixed], return_index=True)[1])[:3]]
            found = mixed[~np.isin(self.artists[mixed], self.artists[taught])]
            others = random.choice(len(new), COLLECTION, False, odds / odds.sum())
            yield taught, np.r_[found[: random.choice([10, 20, 30])], others]

    def named(self, taught, collection, texts, with_unlabelled):
        """The taught examples, the class that votes by its name, and the collection's pictures."""
        examples = self.examples(taught)
        ours, theirs = (
            examples.pictures(self.embeddings[rows], self.pooled[rows], self.probabilities[rows])
            for rows in (taught, collection)
        )
        return examples, NamedClass.of(texts, ours, theirs if with_unlabelled else None), theirs


def correction_row(works, episodes):
    total, wrong = Counter(), works.wrong
    for taught, own, others in episodes:
        after = works.after(works.examples(taught), np.r_[own, others]).argmax(axis=1)
        missed, lost = np.split(after != works.labels[np.r_[own, others]], [len(own)])
        total.update(
            others=len(others),
            mistakes=wrong[own].sum(),
            mended=(wrong[own] & ~missed).sum(),
            missed=missed.sum(),
            lost=lost.sum() - wrong[others].sum(),
        )
    mistakes = total["mistakes"]
    shares = (total["mended"] / mistakes, 1 - total["missed"] / mistakes)
    lost = 100 * total["lost"] / total["others"]
    return f"{mistakes / DRAWS:.0f}", *(f"{share:.0%}" for share in shares), f"{lost:.1f}"


def new_class_shares(works, texts, with_unlabelled, weights=NAME_WEIGHTS):
    """The share of the class that is found, and of the other pictures that are given it."""
    found, taken, new = [], [], len(works.media) - 1
    for taught, collection in works.new_class(DRAWS, seed=1):
        examples = works.examples(taught)
        if texts is not None:
            _, named, _ = works.named(taught, collection, texts, with_unlabelled)
            named = named._replace(weights=np.array(weights[with_unlabelled]))
            examples = replace(examples, named={works.media[new]: named})
        given = works.after(examples, collection).argmax(axis=1) == new
        found += [*given[works.labels[collection] == new]]
        taken += [*given[works.labels[collection] != new]]
    return np.mean(found), np.mean(taken)


def name_examples(struck, texts, meaningless):
    """Without and with unlabelled pictures: a picture's terms, and whether it is of the class."""
    tables = ([], [])
    for draw, (taught, collection) in enumerate(struck.new_class(2 * DRAWS, seed=0)):
        is_new = struck.labels[collection] == len(struck.media) - 1
        for with_unlabelled, table in enumerate(tables):
            words = texts if draw % 4 else meaningless
            _, named, pictures = struck.named(taught, collection, words, with_unlabelled)
            table.append(np.column_stack([named.terms(pictures), is_new]))
    return [np.concatenate(table) for table in tables]


def fit_names(examples):
    rows = []
    for tables in zip(*examples, strict=True):
        table = np.concatenate(tables)
        model = LogisticRegression(max_iter=500).fit(table[:, 1:-1], table[:, -1])
        rows.append(np.r_[model.intercept_, model.coef_[0]].round(2).tolist())
    return rows


def measure_corrections(works):
    rows = [
        (name, f"{len(estates)}", confirmed, *correction_row(works, episodes))
        for name, estates in works.estate_groups().items()
        for confirmed in (0, 5)
        for episodes in [works.corrections(estates, 5, confirmed)]
    ]
    headers = ("Estates", "Count", "Confirmed", "Other mistakes", "Mended", "Net", "Points lost")
    print_table(headers, rows)


def measure_names(classes, examples):
    """Each class is measured with weights that were fitted on other classes."""
    rows, thirds = (
        [],
        [fit_names([e for n, e in enumerate(examples) if n % 3 != k]) for k in range(3)],
    )
    for number, (struck, texts, meaningless) in enumerate(classes):
        ways = ((None, False), (texts, False), (texts, True), (meaningless, True))
        rows.append([new_class_shares(struck, *way, thirds[number % 3]) for way in ways])
    cells = [
        (name, *(f"{found:.0%} ({taken:.1%})" for found, taken in row))
        for name, row in zip(
            [*NEW_CLASSES.values(), "Mean"], [*rows, np.mean(rows, 0)], strict=True
        )
    ]
    headers = ("Class", "Examples alone", "And a name", "And the folder", "A meaningless name")
    print_table(headers, cells)


def run(works, search, fit):
    classes = [
        (struck, *(name_texts(search, text, struck.media[:-1]) for text in (name, MEANINGLESS)))
        for label, name in NEW_CLASSES.items()
        for struck in [works.without(label)]
    ]
    examples = [name_examples(*new_class) for new_class in classes]
    if fit:
        print(*fit_names(examples), sep="\n")
    else:
        measure_corrections(works)
        measure_names(classes, examples)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--judge", default="default")
    arguments.add_argument("--fit", action="store_true")
    options = arguments.parse_args()
    judge = caching_judge(options.judge)
    works = Works.of(out_of_fold(options.shared / "corpus", judge), judge.media, options.shared)
    run(works, WordSearch(judge), options.fit)


if __name__ == "__main__":
    main()
