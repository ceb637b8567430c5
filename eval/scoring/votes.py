"""What a study's votes say about the methods compared, and about each measure."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import comparable
from artjudge.eval.stats.bradley_terry import PairedVotes, Strengths, fit_strengths, vote_share
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import Estimate, holm
from artjudge.eval.study.answers import Answers, Rejected, read_answers
from artjudge.eval.study.key import Key
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.results import Result, Table, abridged, counted

STRENGTH_SPEC = "+z.2f"

_FEW = 5  # participants or sources, under which an interval has not been checked


@dataclass(frozen=True)
class Preference:
    first: str
    second: str
    difference: Estimate
    """`first - second` in strength, at the level at which Holm's method tested it."""
    chance: float
    """That `first` is chosen over `second`."""
    winner: str | None
    verdict: str


@dataclass(frozen=True)
class Votes(Result):
    """The result of a study."""

    question: str
    participants: int
    sources: int
    count: int
    """Votes counted."""
    strengths: Mapping[str, Estimate]
    """Bradley-Terry log-odds with a mean of 0, strongest first."""
    chosen: Mapping[str, float]
    """The share of its pairs in which each method was chosen."""
    differences: tuple[Preference, ...]
    agreement: Mapping[str, Estimate]
    """By measure, the share of votes for the picture that it ranks higher. Chance gives 0.5."""
    between_participants: float | None
    """How often two participants who saw the same pair chose alike."""
    rejected: tuple[Rejected, ...]
    remarks: tuple[str, ...]

    def differs(self, one: str, other: str) -> bool:
        return any(
            gap.winner and {gap.first, gap.second} == {one, other} for gap in self.differences
        )

    @property
    def caption(self) -> str:
        return (
            f"Strength is the Bradley-Terry log-odds from {counted(self.count, 'blind vote')} by "
            f"{counted(self.participants, 'participant')} on {counted(self.sources, 'source')}, "
            f'asked "{self.question}", with 95% intervals over participants and sources.'
        )

    def records(self) -> list[dict[str, Any]]:
        return [
            {"run": name, "strength": found.value, "low": found.low, "high": found.high}
            for name, found in self.strengths.items()
        ]

    def tables(self) -> list[Table]:
        strengths = [
            (name, format(found, STRENGTH_SPEC), f"{self.chosen[name]:.0%} of its pairs")
            for name, found in self.strengths.items()
        ]
        gaps = [
            (
                f"{gap.first} - {gap.second}",
                format(gap.difference, STRENGTH_SPEC),
                f"{gap.chance:.0%}",
                gap.verdict,
            )
            for gap in self.differences
        ]
        agreement = [
            (MEASURES[name].label, format(share, ".0%")) for name, share in self.agreement.items()
        ]
        if self.between_participants is not None:
            agreement.append(("Another participant", f"{self.between_participants:.0%}"))
        corrected = f" corrected for {len(gaps)} comparisons (Holm)" * (len(gaps) > 1)
        tables = [
            Table(
                f"{counted(self.count, 'vote')} by {counted(self.participants, 'participant')}: "
                f"{self.question}",
                ("Run", "Strength, 95% interval", "Chosen in"),
                strengths,
            ),
            Table(
                f"Differences in strength, with 95% intervals{corrected}",
                ("Runs", "Difference", "First is chosen", "Verdict"),
                gaps,
            ),
            Table(
                "How often each measure picks the picture that a participant chose. Chance is 50%",
                ("Measure", "Agreement, 95% interval"),
                agreement,
            ),
            Table(
                "Answers that are not counted",
                ("Answer", "Is", "Why"),
                [(entry.name, entry.fault, entry.reason) for entry in self.rejected],
            ),
        ]
        return [table for table in tables if table.rows]

    def notes(self) -> list[str]:
        faults = Counter(entry.fault for entry in self.rejected)
        tally = ", ".join(f"{count} {fault}" for fault, count in faults.items())
        return [f"Answers that are not counted: {tally}."] * bool(faults) + list(self.remarks)


def check_votes(folder: PathLike | None) -> None:
    """Refuse, before any picture is judged, a folder with no key or no answer that counts."""
    if folder is not None:
        read_answers(Path(folder))


def analyse_votes(folder: PathLike, runs: Mapping[str, Sequence[Score]]) -> Votes:
    """Fit strengths to the answers in `folder`, and set each measure of `runs` beside them.

    Args:
        folder: Holds the study's key and the participants' answers.
        runs: For each method, the result of scoring each of its seeds. A method is recognised by
            its pictures, so it may have been moved, renamed or saved since the study was made.
    """
    answers = read_answers(Path(folder))
    key, votes = answers.key, answers.votes()
    matched, remarks = _match_methods(key, runs)
    names = [matched.get(index, f"{name} (in the study)") for index, name in enumerate(key.methods)]
    fitted = fit_strengths(votes, len(names))
    ranking = np.argsort(-fitted.values, kind="stable").tolist()
    studied = {index: runs[name] for index, name in matched.items()}
    agreement = {
        name: share
        for name, measure in MEASURES.items()
        if (share := _agreement(measure, key, studied, votes))
    }
    sources = len(np.unique(votes.source))
    return Votes(
        question=key.question,
        participants=len(answers.counted),
        sources=sources,
        count=len(votes.first_won),
        strengths={names[index]: fitted.of(index) for index in ranking},
        chosen={names[index]: _share_won(votes, index) for index in ranking},
        differences=_preferences(fitted, ranking, names),
        agreement=dict(sorted(agreement.items(), key=lambda entry: -entry[1].value)),
        between_participants=_between_participants(votes),
        rejected=answers.rejected,
        remarks=(*remarks, *_sample_remarks(answers, sources)),
    )


def _match_methods(
    key: Key, runs: Mapping[str, Sequence[Score]]
) -> tuple[dict[int, str], list[str]]:
    """The run of each of the study's methods: the one that holds most of the pictures voted on."""
    digests = {
        name: {picture.digest for seed in seeds for picture in seed.images}
        for name, seeds in runs.items()
    }
    overlaps = {
        (index, name): sum(source.paintings[index].digest in held for source in key.sources)
        for index in range(len(key.methods))
        for name, held in digests.items()
    }
    matched: dict[int, str] = {}
    for index, name in sorted(
        overlaps, key=lambda at: (-overlaps[at], key.methods[at[0]] != at[1])
    ):
        if overlaps[index, name] and index not in matched and name not in matched.values():
            matched[index] = name
    if not matched:
        raise UsageError(
            f"The votes are on the pictures of {abridged(key.methods)}, and none of these runs "
            "holds them. Give the runs that `artjudge study` was given, with their files unchanged."
        )
    remarks = [
        f"{name} has changed since the study: {missing} of the {len(key.sources)} pictures that "
        "were voted on are gone. Its strength is that of the earlier pictures."
        for index, name in matched.items()
        if (missing := len(key.sources) - overlaps[index, name])
    ]
    if others := [name for name in runs if name not in matched.values()]:
        remarks.append(f"No strength, since no vote is on their pictures: {abridged(others)}")
    return matched, remarks


def _preferences(
    fitted: Strengths, ranking: Sequence[int], names: Sequence[str]
) -> tuple[Preference, ...]:
    pairs = list(combinations(ranking, 2))
    gaps = holm([partial(fitted.gap, *pair) for pair in pairs])
    found = []
    for (stronger, weaker), gap in zip(pairs, gaps, strict=True):
        first, second = names[stronger], names[weaker]
        winner = first if gap.excludes_zero else None
        verdict = f"people choose {first} over {second}" if winner else "cannot tell"
        found.append(
            Preference(first, second, gap, 1 / (1 + math.exp(-gap.value)), winner, verdict)
        )
    return tuple(found)


def _share_won(votes: PairedVotes, method: int) -> float:
    won = [*votes.first_won[votes.first == method], *1 - votes.first_won[votes.second == method]]
    return fmean(won) if won else 0.0


def _agreement(
    measure: Measure, key: Key, studied: Mapping[int, Sequence[Score]], votes: PairedVotes
) -> Estimate | None:
    """A tie counts as half. None unless two of the methods have the measure on one scale."""
    if not measure.better or not comparable([s for run in studied.values() for s in run], measure):
        return None
    values = np.full((len(key.sources), len(key.methods)), np.nan)
    for index, seeds in studied.items():
        by_digest = _values_by_digest(measure, seeds)
        values[:, index] = [by_digest.get(s.paintings[index].digest, np.nan) for s in key.sources]
    lead: Floats = values[votes.source, votes.first] - values[votes.source, votes.second]
    known = ~np.isnan(lead)
    if not known.any():
        return None
    agrees = 0.5 + np.sign(measure.sign * lead[known]) * (votes.first_won[known] - 0.5)
    return vote_share(agrees, votes.participant[known], votes.source[known])


def _values_by_digest(measure: Measure, seeds: Sequence[Score]) -> dict[str, float]:
    """A measure of the whole set gives each picture its run's figure."""
    return {
        picture.digest: seed.summary.measures[measure.name].value
        if isinstance(measure, SetMeasure)
        else picture.measures.get(measure.name, np.nan)
        for seed in seeds
        for picture in seed.images
    }


def _between_participants(votes: PairedVotes) -> float | None:
    winners = np.where(votes.first_won, votes.first, votes.second)
    losers = votes.first + votes.second - winners
    choices = Counter(zip(votes.source.tolist(), winners.tolist(), losers.tolist(), strict=True))
    alike = sum(count * (count - 1) for count in choices.values())
    unlike = sum(count * choices[source, b, a] for (source, a, b), count in choices.items())
    return alike / (alike + unlike) if alike + unlike else None


def _sample_remarks(answers: Answers, sources: int) -> list[str]:
    remarks = []
    if min(len(answers.counted), sources) < _FEW:
        remarks.append(
            f"With under {_FEW} participants or sources, the study says little about others."
        )
    by_browser = defaultdict(list)
    for name, answer in answers.counted.items():
        by_browser[answer.browser].append(name)
    if shared := [" and ".join(names) for names in by_browser.values() if len(names) > 1]:
        remarks.append(
            "These answers come from one browser, and are counted as different people's. If one "
            f"person answered twice, remove the later code: {abridged(shared)}"
        )
    return remarks
