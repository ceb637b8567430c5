"""The audit and the searches, on works whose collection or artist the judge was not fitted on."""

import re
from pathlib import Path

import numpy as np

from artjudge.eval.collection.contradiction import (
    DOUBTFUL,
    agreement,
    main_kind,
    with_other_records,
)
from artjudge.eval.collection.similar import technique_distances
from artjudge.eval.collection.word_search import WordSearch
from artjudge.eval.judge.loaded import DEFAULT_JUDGE
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.labels.wording import PROCESSES, WordingTable
from benchmarks.common import parser, print_table
from benchmarks.judges.folds import caching_judge, out_of_fold

FROM_MUSEUMS, FROM_CORPUS, PLANTED, FIRST, DRAWS = 230, 50, 12, 30, 100
# Each query, and a pattern that the class or the wording of a right answer starts a word with.
QUERIES = {
    "classes": {
        **{name: name for name in ("oil", "watercolor", "tempera", "pastel", "chalk")},
        **{name: name for name in ("textile", "sculpture", "ceramic", "print")},
        "pen and ink": "ink",
        "pencil drawing": "pencil",
        "photograph": "photo",
        "woodcut": "woodcut|woodblock",
        "lithograph": "lithograph",
    },
    "finer than a class": {
        **{name: name for name in ("etching", "engraving", "porcelain", "silver", "netsuke")},
        "red chalk": "red.*chalk",
        "tapestry": "tapestr",
        "clock": "horology",
    },
}


def wordings_by_file(shared):
    headings = {name: [name] for name in ("path", "medium_text")}
    return {
        Path(row["path"]).name: row["medium_text"]
        for source in ("museums", "corpus")
        for _, row in read_rows(shared / source / "labels.csv", headings, list(headings))
    }


def print_audit(works, texts):
    """Each draw is a catalogue in which some records take the wording of one of another kind."""
    table, random = WordingTable(), np.random.default_rng(0)
    wordings = [table.read(text) for text in texts]
    read = [index for index, wording in enumerate(wordings) if wording]
    museums = [index for index in read if works[index][0].era == "museum"]
    paintings = [i for i in read if i not in museums and works[i][0].label in ("oil", "watercolor")]
    figures = {"The judge alone": [], "With the other records": []}
    for _ in range(DRAWS):
        drawn = [
            random.choice(museums, FROM_MUSEUMS, False),
            random.choice(paintings, FROM_CORPUS, False),
        ]
        chosen = random.permutation(np.concatenate(drawn))
        true = [wordings[index] for index in chosen]
        said = true.copy()
        for place in range(PLANTED):
            others = [wording for wording in true if main_kind(wording) != main_kind(true[place])]
            said[place] = others[random.integers(len(others))]
        seen = [works[index][1] for index in chosen]
        judged = list(map(agreement, said, seen))
        weighed = with_other_records(judged, said, np.array([work.pooled for work in seen]))
        for rows, agreements in zip(figures.values(), (judged, weighed), strict=True):
            values = np.array([found.contradiction for found in agreements])
            # Reversed, so that a tie goes against the planted errors.
            first = (len(values) - 1 - np.argsort(-values[::-1], kind="stable"))[:FIRST]
            caught, doubtful = (first < PLANTED).sum(), values >= DOUBTFUL
            rows.append([caught, caught >= 10, doubtful[:PLANTED].sum(), doubtful[PLANTED:].sum()])
    headers = ["", f"Planted, in the first {FIRST}", "Draws with 10", "Doubtful", "Others doubtful"]
    print_table(
        headers, [[name, *np.mean(rows, axis=0).round(2)] for name, rows in figures.items()]
    )


def print_words(judge, works, texts):
    search, seen = WordSearch(judge), [work for _, work in works]
    pooled = np.array([work.pooled for work in seen])
    media = np.array([[work.probabilities[name] for name in judge.media] for work in seen])
    processes = np.array(
        [[work.process_probabilities.get(p, 1) for p in PROCESSES] for work in seen]
    )
    rows = []
    for group, queries in QUERIES.items():
        for words, pattern in queries.items():
            known = [f"{row.label} {text}" for (row, _), text in zip(works, texts, strict=True)]
            right = np.array([bool(re.search(rf"(?i)\b({pattern})", text)) for text in known])
            scores = search.scores(words, pooled), search.scores(words, pooled, media, processes)
            hits = [right[np.argsort(-score)[:10]].sum() for score in scores]
            rows.append([group, words, right.sum(), *hits])
    print_table(["", "Query", "Right answers", "In the first ten, by text alone", "In all"], rows)


def print_examples(works):
    """The share of the first five that have the query's medium, from other sources than its own."""
    labels, sources = (np.array([getattr(row, f) for row, _ in works]) for f in ("label", "artist"))
    seen, shares = [work for _, work in works], []
    for row, query in works:
        distances = np.where(sources == row.artist, np.inf, technique_distances(query, seen))
        shares.append((labels[np.argsort(distances)[:5]] == row.label).mean())
    means = {name: np.mean(np.array(shares)[labels == name]) for name in ("tempera", "chalk")}
    print_table(["All", *means], [np.round([np.mean(shares), *means.values()], 2)])


def print_all(shared, judge, held_out):
    works = [(row, seen) for row, seen in held_out if row.era in ("museum", "historic")]
    by_file = wordings_by_file(shared)
    texts = [by_file[row.picture.path.name] for row, _ in works]
    print(f"{len(works)} works")
    print_audit(works, texts)
    print_words(judge, works, texts)
    print_examples(works)


if __name__ == "__main__":
    shared = parser(__doc__).parse_args().shared
    judge = caching_judge(DEFAULT_JUDGE)
    print_all(shared, judge, out_of_fold(shared / "corpus", judge))
