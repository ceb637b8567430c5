"""How often two sets of seeds of one painter are called different, and a worse painter is found."""

from itertools import product

import numpy as np
from PIL import Image, ImageOps

import artjudge
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.stats.intervals import LEVEL, paired_difference
from artjudge.eval.stats.seeds import SeedVariance, with_seeds
from benchmarks.common import print_table
from benchmarks.scores.painters import judge_and_sources, strokes

SEEDS, SOURCES, SIZE = 8, 10, (400, 300)
DRAWS = 1000
SEEDS_A_SIDE = (2, 3, 4)
MEASURED = ("realism", "score", "edge_recall", "psnr")


def independent(source, seed, number):
    """The seed only places the strokes, anew in each picture."""
    return strokes(source, [seed, number], (24, 12, 8))


def trained(source, seed, number):
    """The seed also sets the finest brush of the whole run, as training a model again might."""
    finest = int(np.random.default_rng(seed).integers(7, 12))
    return strokes(source, [seed, number], (24, 12, finest))


def values_by_measure(painter, sources, judge):
    """(seeds, sources) for each measure."""
    runs = [
        artjudge.score(
            [painter(source, seed, number) for number, source in enumerate(sources)],
            "oil",
            sources=sources,
            judge=judge,
        )
        for seed in range(SEEDS)
    ]
    return {
        name: np.array([[picture.measures[name] for picture in run.images] for run in runs])
        for name in MEASURED
    }


def called_different(values, seeds, gap=0.0):
    """The share of draws, of `seeds` seeds a side and none twice, in which a gap is found."""
    random, found = np.random.default_rng(0), []
    for _ in range(DRAWS):
        ours, theirs = np.split(random.permutation(values)[: 2 * seeds], 2)
        over_sources = paired_difference(ours.mean(axis=0) - theirs.mean(axis=0) + gap)
        variances = [SeedVariance.of(ours), SeedVariance.of(theirs)]
        found.append(with_seeds(over_sources, variances, LEVEL).excludes_zero)
    return f"{np.mean(found):.1%}"


def main():
    judge, folder = judge_and_sources(__doc__)
    sources = [ImageOps.fit(Image.open(path), SIZE) for path in sorted(folder.iterdir())[:SOURCES]]
    values = {
        painter.__name__: values_by_measure(painter, sources, judge)
        for painter in (independent, trained)
    }
    rows = [
        [painter, name]
        + [called_different(values[painter][name], seeds) for seeds in (1, *SEEDS_A_SIDE)]
        + [called_different(values[painter][name], n, MEASURES[name].margin) for n in SEEDS_A_SIDE]
        for painter, name in product(values, MEASURED)
    ]
    equal = [f"Equal, {seeds} seeds" for seeds in SEEDS_A_SIDE]
    apart = [f"A margin apart, {seeds} seeds" for seeds in SEEDS_A_SIDE]
    print(f"Judge: {judge.name} {judge.fingerprint}\n")
    print_table(["Painter", "Measure", "Equal, single runs", *equal, *apart], rows)


if __name__ == "__main__":
    main()
