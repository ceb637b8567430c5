"""Rank painting programs, our painter, real works and photographs, beside a Fréchet distance."""

import math
import tempfile
from pathlib import Path

import numpy as np

import artjudge
from artjudge.eval.judge.batches import assess_all
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.stats.distance import gaussian_kernel
from artjudge.imaging.inputs import collect
from artjudge.painter.media import MEDIA as PAINTED
from benchmarks.scores.pools import held_out, parser, print_markdown

MEDIA = ("oil", "watercolor", "pencil", "ink", "pastel")
FEWEST = 9
PHOTOGRAPHS = 20
SUBSETS = 60
REAL = "*real works*"
# (1.96 + 0.84) squared: a two-sided test at 5% that finds the gap four times in five.
POWER_FACTOR = 7.85


class Frechet:
    """FID's formula, on the features that the reference distance uses."""

    def __init__(self, references):
        self.mean, self.covariance = references.mean(axis=0), np.cov(references.T)

    def __call__(self, features):
        centred = (features - features.mean(axis=0)) / math.sqrt(len(features) - 1)
        roots = np.sqrt(np.linalg.eigvalsh(centred @ self.covariance @ centred.T).clip(0))
        shift = np.square(features.mean(axis=0) - self.mean).sum()
        return shift + np.square(centred).sum() + self.covariance.trace() - 2 * roots.sum()


def at_equal_size(measure, count):
    """Mean and jackknife variance of `measure(rows)` on nine pictures, over random nines."""
    random = np.random.default_rng(0)
    values, variances = [], []
    for _ in range(SUBSETS):
        rows = random.choice(count, FEWEST, replace=False)
        values.append(measure(rows))
        without = [measure(np.delete(rows, index)) for index in range(FEWEST)]
        variances.append((FEWEST - 1) * np.var(without))
    return np.mean(values), np.mean(variances)


def profile(scorer, seen, frechet):
    """(mean, variance) of score, distance and Fréchet distance, each signed so lower is better."""
    features, width = SetFeatures.of(seen).embedding, scorer.anchors.widths["embedding"]
    scores = np.array([each.score(scorer.medium) for each in seen])
    within = gaussian_kernel(features, features, width)
    across = gaussian_kernel(features, scorer.references.features.embedding, width).mean(axis=1)

    def distance(rows):  # less the references' own term, which is the same for every set
        pairs = (within[rows][:, rows].sum() - len(rows)) / (len(rows) * (len(rows) - 1))
        return pairs - 2 * across[rows].mean()

    return [
        (-scores.mean(), scores.var(ddof=1) / FEWEST),
        (distance(np.arange(len(seen))), at_equal_size(distance, len(seen))[1]),
        at_equal_size(lambda rows: frechet(features[rows]), len(seen)),
    ]


def pictures_needed(ours, theirs):
    """For each measure; a dagger marks one that puts `ours` ahead."""
    cells = []
    for (one, one_variance), (other, other_variance) in zip(ours, theirs, strict=True):
        count = FEWEST * POWER_FACTOR * (one_variance + other_variance) / (one - other) ** 2
        rounded = float(f"{max(math.ceil(count), 3):.2g}")
        cells.append((">999" if count > 999 else f"{rounded:.0f}") + "†" * bool(one < other))
    return " / ".join(cells)


def rank(scorer, sets):
    frechet = Frechet(scorer.references.features.embedding.astype(float))
    summaries = {name: scorer.summarise(seen, (), {}, ()).summary for name, seen in sets.items()}
    profiles = {name: profile(scorer, seen, frechet) for name, seen in sets.items()}
    names = sorted(sets, key=lambda name: -summaries[name].score.value)
    return [
        [
            name,
            summaries[name].count,
            format(summaries[name].score),
            format(summaries[name].reference_distance, "z.3f"),
            f"{frechet(SetFeatures.of(sets[name]).embedding):.2f} / {profiles[name][2][0]:.2f}",
            "" if name == REAL else pictures_needed(profiles[name], profiles[REAL]),
            pictures_needed(profiles[name], profiles[above]) if above else "",
        ]
        for above, name in zip([None, *names], names, strict=False)
    ]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--paintings", type=Path, help="keep the paintings here, and reuse them")
    options = arguments.parse_args()
    judge, real, synthetic = held_out(options)
    photographs = [each.picture for each in real["photo"][:PHOTOGRAPHS]]
    print(f"Judge: {judge.name} {judge.version}\n")
    with tempfile.TemporaryDirectory() as temporary:
        for medium in MEDIA:
            sets = {REAL: real[medium], "*photographs*": real["photo"]}
            for (aim, program), seen in synthetic.items():
                if aim == medium and len(seen) >= FEWEST:
                    sets[program] = seen
            if medium in PAINTED:
                folder = Path(options.paintings or temporary, medium)
                if not folder.exists():
                    artjudge.paint(photographs, folder, medium=medium)
                sets["`artjudge paint`"], _ = assess_all(judge, collect(folder), None)
            headers = [medium.capitalize(), "n", "Score", "Distance", "Fréchet, all / nine"]
            headers += ["Needed, against real works", "Needed, against the row above"]
            print_markdown(headers, rank(Scorer.of(judge, medium), sets))


if __name__ == "__main__":
    main()
