"""How often a study's intervals hold the truth, and whether it asks for enough participants.

Simulated participants vote on real painters' pictures. A picture's appeal is its measured realism,
so each source favours some painters as it really does. Each participant has a taste of their own.

    python -m benchmarks.scores.study_coverage ../shared WORK
"""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import artjudge
from artjudge.eval.stats.bradley_terry import (
    PairedVotes,
    fit_strengths,
    participants_needed,
    vote_share,
)
from artjudge.eval.stats.intervals import holm
from artjudge.eval.study.schedule import PRACTICE_PAIRS, draw_schedule
from benchmarks.common import print_table
from benchmarks.scores.painters import judge_and_sources, paintings

METHODS = ("oil", "plain", "loose-grey", "pencil")
DESIGNS = ((5, 5), (5, 20), (15, 10), (25, 20), (60, 10), (60, 60))
"""Participants and sources."""
STUDIES = 1000
PAIRS = 40
LOG_ODDS_A_UNIT = 8  # of realism: a lead of 0.1 wins 69% of the votes
TASTE = 0.5 / np.sqrt(2)  # the spread of a participant's liking for one painter, in log-odds
LEFT_BIAS = 0.2


def schedule_pool(methods, sources, random):
    """(128, pairs, 3): the source, left and right of the pairs that count, as a site holds them."""
    pairs = min(PAIRS, sources * methods * (methods - 1) // 2)
    drawn = (draw_schedule(methods, sources, pairs, random)[PRACTICE_PAIRS:] for _ in range(128))
    return np.array([[trial[:3] for trial in row if trial.instructed is None] for row in drawn])


def simulate(appeal, pool, participants, random):
    """`appeal` is (sources, methods), in log-odds."""
    source, left, right = pool[random.integers(len(pool), size=participants)].reshape(-1, 3).T
    who = np.repeat(np.arange(participants), pool.shape[1])
    taste = random.normal(0, TASTE, (participants, appeal.shape[1]))
    lead = appeal[source, left] + taste[who, left] - appeal[source, right] - taste[who, right]
    won = random.random(len(lead)) < expit(lead + LEFT_BIAS)
    return PairedVotes(who, source, left, right, won.astype(float))


def true_chances(appeal):
    """(sources, methods, methods): that the first is chosen, over all tastes and both sides."""
    tastes, weights = np.polynomial.hermite_e.hermegauss(21)
    lead = (appeal[:, :, None] - appeal[:, None, :])[..., None] + np.sqrt(2) * TASTE * tastes
    return (expit(lead + LEFT_BIAS) + expit(lead - LEFT_BIAS)) @ weights / (2 * weights.sum())


def true_strengths(chances):
    """What endless participants and sources would give, by a fit of its own."""
    wins = chances.mean(axis=0)
    best = minimize(lambda s: -(wins * log_expit(s[:, None] - s)).sum(), np.zeros(len(wins))).x
    return best - best.mean()


def outcomes(appeal, measure, participants, sources, studies, random):
    """The shares of strengths, gaps and agreements covered, and of studies with any finding.

    Each study draws its sources from the rows of `appeal`. `measure` has the same shape.
    """
    methods, chances = appeal.shape[1], true_chances(appeal)
    truth, pairs = true_strengths(chances), list(combinations(range(methods), 2))
    picks = np.sign(measure[:, :, None] - measure[:, None, :])
    true_agreement = 0.5 + (picks * (chances - 0.5))[:, ~np.eye(methods, dtype=bool)].mean()
    pool, rows = schedule_pool(methods, sources, random), []
    for _ in range(studies):
        drawn = random.integers(len(appeal), size=sources)
        votes = simulate(appeal[drawn], pool, participants, random)
        fitted = fit_strengths(votes, methods)
        agrees = 0.5 + picks[drawn[votes.source], votes.first, votes.second] * (
            votes.first_won - 0.5
        )
        rows.append(
            (
                np.mean([holds(fitted.of(index), truth[index]) for index in range(methods)]),
                np.mean([holds(fitted.gap(a, b), truth[a] - truth[b]) for a, b in pairs]),
                holds(vote_share(agrees, votes.participant, votes.source), true_agreement),
                any(gap.excludes_zero for gap in holm([partial(fitted.gap, *p) for p in pairs])),
            )
        )
    return np.mean(rows, axis=0)


def holds(interval, value):
    return interval.low <= value <= interval.high


def equal_methods(appeal):
    """The painters keep their ups and downs from source to source, and none is better overall."""
    centred = appeal - appeal.mean(axis=0)
    turns = [np.roll(centred, turn, axis=1) for turn in range(appeal.shape[1])]
    return np.concatenate([*turns, *(-turn for turn in turns)])


def report(realism, ssim):
    """Both are (sources, methods)."""
    random, appeal = np.random.default_rng(0), LOG_ODDS_A_UNIT * realism
    equal, rows = equal_methods(appeal), []
    for design in DESIGNS:
        covered = outcomes(appeal, ssim, *design, STUDIES, random)[:3]
        false = outcomes(equal, equal, *design, STUDIES, random)[3]
        rows.append((*design, *(f"{share:.1%}" for share in (*covered, false))))
    headers = ("Participants", "Sources", "Strengths", "Gaps", "Agreement", "Equal methods differ")
    print_table(headers, rows)

    rows = []
    two = np.concatenate([equal[:, pair] for pair in combinations(range(len(METHODS)), 2)])
    leads = np.linspace(0, 3, 61)
    shares = [true_chances(two + np.array([lead, 0]))[:, 0, 1].mean() for lead in leads]
    for share, sources in ((0.7, 20), (0.65, 20), (0.6, 60)):
        needed = participants_needed(share, 2, sources, min(PAIRS, sources))
        ahead = two + np.array([np.interp(share, shares, leads), 0])
        found = outcomes(ahead, ahead, needed, sources, STUDIES // 2, random)[3]
        rows.append((f"{share:.0%}", sources, needed, f"{found:.0%}"))
    print_table(("Better method wins", "Sources", "Participants asked for", "Found"), rows)
    print(f"A gap's spread over sources: {np.std(two[:, 0] - two[:, 1]):.2f} log-odds")


def measured(runs, name):
    return np.array([[picture.measures[name] for picture in run.images] for run in runs]).T


if __name__ == "__main__":
    judge, folder = judge_and_sources(__doc__)
    scored = [
        artjudge.score(paintings(name, 1, folder), "oil", sources=folder, judge=judge)
        for name in METHODS
    ]
    report(measured(scored, "realism"), measured(scored, "ssim"))
