"""Agreement with people: the share of readers who took each of 50 pictures for a person's."""

import csv

import numpy as np
from scipy.stats import bootstrap, spearmanr

import artjudge
from artjudge.eval.references.own_sets import own_set
from artjudge.eval.stats.distance import squared_distances
from artjudge.imaging.inputs import collect
from benchmarks.common import parser, print_table


def spearman(first, second):
    return spearmanr(first, second).statistic


def main():
    folder = parser(__doc__).parse_args().shared / "people"
    with (folder / "votes.csv").open() as file:
        votes = {
            folder / row["path"]: float(row["share_said_human"]) for row in csv.DictReader(file)
        }
    judge = artjudge.load_judge()
    seen = list(judge.assess(collect(list(votes)), realism=True))
    media = [medium for medium in judge.media if medium not in ("photo", "digital")]
    works = np.concatenate([own_set(judge, medium).features.embedding for medium in media])
    measures = {
        "Realism": [each.realism.value for each in seen],
        "Score, as the hand-made medium that suits it best": [
            max(map(e.score, media)) for e in seen
        ],
        "Nearness to the nearest reference": [
            -squared_distances(each.embedding[None], works).min() for each in seen
        ],
    }
    rows = []
    for name, values in measures.items():
        pair = values, list(votes.values())
        low, high = bootstrap(
            pair, spearman, paired=True, n_resamples=2000, random_state=0
        ).confidence_interval
        rows.append([name, f"{spearman(*pair):.2f} ({low:.2f} to {high:.2f})"])
    print_table(["Measure", "Spearman, with its 95% interval"], rows)


if __name__ == "__main__":
    main()
