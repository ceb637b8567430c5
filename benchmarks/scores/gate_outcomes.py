"""What the default gate makes of real works and photographs, from the shipped held-out values."""

import argparse

import numpy as np

import artjudge
from artjudge.eval.gate.limits import gather_limits
from artjudge.eval.references.target import Target
from benchmarks.common import print_table

MEDIA = ("oil", "watercolor", "pastel", "pencil", "ink", "marker")
OTHERS = ("photo", "print", "charcoal", "acrylic", "gouache", "digital")
SIZES = (10, 20, 50)
DRAWS = 1000


def pass_rate(target, kind, count):
    """Of runs drawn with replacement. Scores and realism are drawn independently."""
    random, passed = np.random.default_rng(0), np.ones(DRAWS, bool)
    for limit in gather_limits(target, [], has_sources=False):
        if limit.measure.name == "score":
            pool = target.held_out.scores[target.medium][target.held_out.rows(kind)]
        else:
            pool = limit.measure.known(target)[kind == "photo"]
        estimates = (
            limit.measure.estimate(draw, 0) for draw in random.choice(pool, (DRAWS, count))
        )
        passed &= [limit.outcome(estimate) == "pass" for estimate in estimates]
    return passed.mean()


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--judge")
    judge = artjudge.load_judge(arguments.parse_args().judge)
    targets = [Target.of(judge, medium) for medium in MEDIA]
    held_out = targets[0].held_out
    print(f"Judge: {judge.name} {judge.fingerprint}\n")

    means = [
        [f"{kind} ({held_out.rows(kind).sum()})"]
        + [f"{held_out.scores[medium][held_out.rows(kind)].mean():.2f}" for medium in MEDIA]
        for kind in MEDIA + OTHERS
    ]
    floors = ["Default `--min-score`", *(f"{held_out.threshold(medium):.2f}" for medium in MEDIA)]
    print_table(["Mean score of", *(f"As {medium}" for medium in MEDIA)], [floors, *means])

    rates = []
    for target in targets:
        others = (kind for kind in (*MEDIA, "photo") if kind != target.medium)
        rival = max(
            others, key=lambda kind: held_out.scores[target.medium][held_out.rows(kind)].mean()
        )
        wrong = [max(pass_rate(target, kind, n) for n in SIZES) for kind in (rival, "photo")]
        own = [f"{pass_rate(target, target.medium, count):.0%}" for count in SIZES]
        rates.append([target.medium, *own, f"{wrong[0]:.1%} ({rival})", f"{wrong[1]:.1%}"])
    headers = [f"Real works pass, n={count}" for count in SIZES]
    print_table(
        ["Gated as", *headers, "The nearest other medium passes", "Photographs pass"], rates
    )


if __name__ == "__main__":
    main()
