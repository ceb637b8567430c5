"""Agreement with people: the share of readers who took each of 50 pictures for a person's."""

import csv

from scipy.stats import bootstrap, spearmanr

import artjudge
from artjudge.imaging.inputs import collect
from benchmarks.common import parser


def spearman(first, second):
    return spearmanr(first, second).statistic


def main():
    folder = parser(__doc__).parse_args().shared / "people"
    with (folder / "votes.csv").open() as file:
        votes = {
            folder / row["path"]: float(row["share_said_human"]) for row in csv.DictReader(file)
        }
    assessments = artjudge.load_judge().assess(collect(list(votes)), realism=True)
    pair = [seen.realism.value for seen in assessments], list(votes.values())
    low, high = bootstrap(
        pair, spearman, paired=True, n_resamples=2000, random_state=0
    ).confidence_interval
    print(f"Spearman {spearman(*pair):.2f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
