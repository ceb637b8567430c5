"""Do the intervals hold? Seeded draws, with replacement, from pools of real pictures' features."""

import numpy as np

import artjudge
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.references.own_sets import own_set
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.references.target import Target
from artjudge.eval.scoring.scorer import framing_for
from artjudge.eval.stats.distance import distance_from_means, gaussian_kernel
from artjudge.eval.stats.intervals import difference, paired_difference
from artjudge.imaging.inputs import collect
from benchmarks.common import print_table
from benchmarks.scores.painters import OILS, SEEDS, judge_and_sources, paintings
from benchmarks.scores.pools import known_values

SIZES = (10, 20, 50)
DRAWS = 1000


def cell(estimates, truth, spec):
    lows, highs = np.array([(estimate.low, estimate.high) for estimate in estimates]).T
    return f"{np.mean((lows <= truth) & (truth <= highs)):.1%}, {np.mean(highs - lows):{spec}}"


def called_different(differences):
    return np.mean([estimate.excludes_zero for estimate in differences])


def simulate_means(measure, pool, count):
    """The coverage cell, and the share of false differences: unpaired, and paired."""
    random = np.random.default_rng(count)
    first, second = random.choice(pool, (2, DRAWS, count))
    estimates, others = ([measure.estimate(draw, 0) for draw in draws] for draws in (first, second))
    unpaired = called_different(map(difference, estimates, others))
    paired = called_different(map(paired_difference, first - second))
    return cell(estimates, np.mean(pool), measure.spec), unpaired, paired


def others_mean(kernel):
    return (kernel.sum(axis=1) - 1) / (len(kernel) - 1)


def simulate_distances(pool, references, width, count):
    """The coverage cell, and the share of false differences: unpaired, and paired.

    Without `references`, each draw is measured against another of its size from the same pool.
    """
    random = np.random.default_rng(count)
    within = gaussian_kernel(pool, pool, width)
    truth = 0.0
    if references is not None:
        across = gaussian_kernel(pool, references, width)
        among = others_mean(gaussian_kernel(references, references, width))
        truth = within.mean() + among.mean() - 2 * across.mean()
    estimates, pseudo_values = [], []
    for rows, columns in random.integers(len(pool), size=(DRAWS, 2, count)):
        own = within[rows][:, rows]
        if references is None:
            cross, among = within[rows][:, columns], others_mean(within[columns][:, columns])
        else:
            cross = across[rows]
        distance, influences = distance_from_means(
            others_mean(own), cross.mean(1), among, cross.mean(0)
        )
        estimates.append(distance.interval())
        pseudo_values.append(distance.value + influences)
    paired = called_different(map(paired_difference, np.diff(pseudo_values, axis=0)))
    false = called_different(map(difference, estimates, np.roll(estimates, 1)))
    return cell(estimates, truth, ".3f"), false, paired


def main():
    judge, sources = judge_and_sources(__doc__)
    folders = {name: [paintings(name, seed, sources) for seed in SEEDS] for name in OILS}

    pools = known_values(("oil", "watercolor"), judge)
    for name in OILS:
        runs = [
            artjudge.score(folder, "oil", sources=sources, judge=judge) for folder in folders[name]
        ]
        for measure in ("score", "edge_recall", "psnr", "mse"):
            values = [picture.measures[measure] for run in runs for picture in run.images]
            pools[measure, name] = values
            pools.setdefault((measure, "all three painters"), []).extend(values)
    means = {
        f"{name}, {kind}": [simulate_means(MEASURES[name], pools[name, kind], n) for n in SIZES]
        for name, kind in sorted(pools, key=lambda key: list(MEASURES).index(key[0]))
        if name != "realism" and kind not in OILS[1:]
    }

    target = Target.of(judge, "oil")
    width, oils = target.held_out.widths["embedding"], target.references.features.embedding
    features = {name: own_set(judge, name).features for name in ("watercolor", "photo")}
    painted = judge.assess(collect(folders["oil"]), framing=framing_for("oil"))
    features["our oil"] = SetFeatures.of(list(painted))
    distances = {
        f"distance to oils, {name}": [
            simulate_distances(pool.embedding, oils, width, n) for n in SIZES
        ]
        for name, pool in features.items()
    }
    itself = [simulate_distances(oils, None, width, count) for count in SIZES]

    sizes = [f"n={count}" for count in SIZES]
    print(f"Judge: {judge.name} {judge.fingerprint}. Coverage, width\n")
    results = means | distances | {"distance, two samples of oils": itself}
    print_table(
        ["Drawn from", *sizes], [[k, *(result[0] for result in row)] for k, row in results.items()]
    )
    rows = [
        [
            f"{kind}, {how}",
            *(
                f"{max(result[field] for result in column):.1%}"
                for column in zip(*found.values(), strict=True)
            ),
        ]
        for kind, found in (("A mean", means), ("The distance", distances))
        for field, how in ((1, "unpaired"), (2, "paired"))
    ]
    print_table(["Two samples of one pool are called different", *sizes], rows)


if __name__ == "__main__":
    main()
