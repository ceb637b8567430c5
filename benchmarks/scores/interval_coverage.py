"""Do the intervals hold? Seeded draws, with replacement, from pools of real pictures' features."""

import numpy as np

from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.stats.distance import distance_from_means, gaussian_kernel
from artjudge.eval.stats.intervals import difference, paired_difference, score_interval
from benchmarks.scores.pools import held_out, parser, print_markdown

SIZES = (10, 20, 50, 200)
DRAWS = 2000
RESAMPLES = 200


def covered(estimates, truth):
    return np.mean([low <= truth <= high for low, high in estimates])


def cell(estimates, bootstraps, truth, spec):
    ends = [(each.low, each.high) for each in estimates]
    width = np.mean(np.diff(ends))
    return f"{covered(ends, truth):.1%}, {width:{spec}} ({covered(bootstraps, truth):.0%})"


def called_different(differences):
    return np.mean([each.excludes_zero for each in differences])


def resampling_weights(random, count):
    return random.multinomial(count, np.full(count, 1 / count), RESAMPLES) / count


def simulate_scores(pool, count):
    """The coverage cell, and the share of false differences: unpaired, and paired."""
    random = np.random.default_rng(count)
    first, second = random.choice(pool, (2, DRAWS, count))
    estimates = [score_interval(each) for each in first]
    bootstraps = np.quantile(first @ resampling_weights(random, count).T, [0.025, 0.975], axis=1).T
    unpaired = called_different(map(difference, estimates, map(score_interval, second)))
    paired = called_different(map(paired_difference, first - second))
    return cell(estimates, bootstraps, np.mean(pool), ".2f"), unpaired, paired


def others_mean(kernel):
    return (kernel.sum(axis=1) - 1) / (len(kernel) - 1)


def simulate_distances(pool, references, width, count):
    """The coverage cell, the mean error, and the share of false differences.

    Without `references`, each draw is measured against another of its size from the same pool.
    """
    random = np.random.default_rng(count)
    within = gaussian_kernel(pool, pool, width)
    truth = 0.0
    if references is not None:
        across = gaussian_kernel(pool, references, width)
        among = others_mean(gaussian_kernel(references, references, width))
        truth = within.mean() + among.mean() - 2 * across.mean()
    weights = resampling_weights(random, count)
    estimates, bootstraps = [], []
    for rows, columns in random.integers(len(pool), size=(DRAWS, 2, count)):
        own = within[rows][:, rows]
        if references is None:
            cross, among = within[rows][:, columns], others_mean(within[columns][:, columns])
        else:
            cross = across[rows]
        distance, _ = distance_from_means(others_mean(own), cross.mean(1), among, cross.mean(0))
        estimates.append(distance.interval())
        pairs = (((weights @ own) * weights).sum(axis=1) * count - 1) / (count - 1)
        resampled = pairs + among.mean() - 2 * weights @ cross.mean(1)
        bootstraps.append(np.quantile(resampled, [0.025, 0.975]))
    error = np.mean([each.value for each in estimates]) - truth
    false = called_different(map(difference, estimates, np.roll(estimates, 1)))
    return cell(estimates, bootstraps, truth, ".3f"), error, false


def main():
    judge, real, synthetic = held_out(parser(__doc__).parse_args())
    imitations = [each for (aim, _), group in synthetic.items() if aim == "oil" for each in group]
    pools = {
        "real oil as oil": (real["oil"], "oil"),
        "real watercolor as watercolor": (real["watercolor"], "watercolor"),
        "real pastel as oil": (real["pastel"], "oil"),
        "photographs as oil": (real["photo"], "oil"),
        "all oil programs as oil": (imitations, "oil"),
        "one pencil program as pencil": (synthetic["pencil", "lu-2012-sketch-tone"], "pencil"),
    }
    scores, distances = {}, {}
    for name, (seen, medium) in pools.items():
        scorer, features = Scorer.of(judge, medium), SetFeatures.of(seen).embedding
        width, references = scorer.anchors.widths["embedding"], scorer.references.features.embedding
        pool = [each.score(medium) for each in seen]
        scores[name] = [simulate_scores(pool, count) for count in SIZES]
        distances[name] = [simulate_distances(features, references, width, n) for n in SIZES]
    oils = Scorer.of(judge, "oil").references.features.embedding
    itself = [simulate_distances(oils, None, width, count) for count in SIZES]
    distances["two samples of the oil references"] = itself

    sizes = [f"n={count}" for count in SIZES]
    print(f"Judge: {judge.name} {judge.version}. Cells: coverage, width (a bootstrap's coverage)\n")
    for title, results in (("Score", scores), ("Reference distance", distances)):
        rows = [[name, *(each[0] for each in row)] for name, row in results.items()]
        print_markdown([title, *sizes], rows)

    def worst(results, field):
        return [
            f"{max(each[field] for each in column):.1%}"
            for column in zip(*results.values(), strict=True)
        ]

    print_markdown(
        ["Two samples of one pool", *sizes],
        [
            ["called different by score, unpaired", *worst(scores, 1)],
            ["called different by score, paired", *worst(scores, 2)],
            ["called different by distance", *worst(distances, 2)],
            ["mean distance between them (oil)", *(f"{each[1]:z.4f}" for each in itself)],
        ],
    )


if __name__ == "__main__":
    main()
