"""One self-contained HTML page for the result of `classify`, `score`, `gate` or `compare`."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from artjudge.eval.collection.classification import Classification
from artjudge.eval.gate.decision import Gate
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.table import find_measure
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.eval.report.cards import Card, make_cards
from artjudge.eval.report.giveaways import giveaways
from artjudge.eval.report.pages import render
from artjudge.eval.report.plot import plot, plot_axes
from artjudge.eval.report.side_by_side import side_by_side
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.result import Score
from artjudge.eval.stats.distributions import Distribution
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.outputs import PathLike, write_text
from artjudge.imaging.support.results import counted

_EXTREMES = 4
_MOST_CHARTS = 6
_GIVEAWAYS_A_RUN = 6


def write_classification(
    path: PathLike, result: Classification, judge: Judge, pictures: Sequence[Picture]
) -> None:
    held_out_scores = HeldOutScores.read(judge.references_folder)
    ranked = [(v, 1.0 if v.decided else v.probability * v.familiarity) for v in result.images]
    charts = []
    for medium in [name for name in result.summary.media if name in held_out_scores.scores][
        :_MOST_CHARTS
    ]:
        here = np.array([value for verdict, value in ranked if verdict.medium == medium])
        samples = {
            f"Read as {medium} here": here,
            f"Real {medium}, unseen artists": held_out_scores.scores[medium][
                held_out_scores.rows(medium)
            ],
        }
        charts.append(Distribution.of(f"Score as {medium}", samples, (0.0, 1.0)))
    _write(
        path,
        make_cards(ranked, Previews(pictures), len(ranked)),
        ("Surest", "Least sure"),
        title=f"{counted(result.summary.count)} by medium",
        judge=result.judge,
        tables=[result.tally_table()] if ranked else [],
        notes=result.notes(),
        distributions=charts,
    )


def write_score(path: PathLike, result: Score, pictures: Sequence[Picture]) -> None:
    _write_scored(path, result, pictures, notes=result.notes(), tables=result.summary_tables())


def write_gate(path: PathLike, result: Gate, pictures: Sequence[Picture]) -> None:
    floors = {
        find_measure(check.name).label: check.limit
        for check in result.checks
        if check.name != "baseline" and check.estimate
    }
    page = {"notes": result.notes(), "tables": result.tables()[:-1], "limits": floors}
    _write_scored(path, result.score, pictures, gate=result, **page)


def write_comparison(
    path: PathLike,
    result: Comparison,
    pictures: Mapping[str, Sequence[Picture]],
    sources: Sequence[Picture] = (),
) -> None:
    previews = Previews(chain(sources, *pictures.values()))
    total = sum(len(run.images) for run in result.runs.values())
    cards = [
        card
        for name, run in result.runs.items()
        for card in score_cards(run, previews, total, name)
    ]
    # Only the measures: each run's traits have an axis of their own.
    charts = []
    for measure in result.measures:
        own = {
            name: chart
            for name, run in result.runs.items()
            for chart in run.distributions
            if chart.title == measure.label
        }
        if len(own) == len(result.runs):
            series = [replace(chart.series[0], name=name) for name, chart in own.items()]
            best = own[result.ranking[0]]
            charts.append(replace(best, series=(*series, *best.series[1:])))
    _write(
        path,
        cards,
        ("Best", "Worst"),
        title=f"{len(result.runs)} runs compared as {result.medium}",
        judge=result.judge,
        tables=result.tables(wide=True),
        notes=result.notes(),
        distributions=charts,
        medium=result.medium,
        comparison=result,
        realism=result.runs[result.ranking[0]].summary.realism,
        plot=base64.b64encode(plot(result, "svg")).decode(),
        plot_axes=plot_axes(result),
        beside=side_by_side(result, previews),
        giveaways={
            name: giveaways(run, previews, _GIVEAWAYS_A_RUN) for name, run in result.runs.items()
        },
    )


def score_cards(run: Score, previews: Previews, total: int, name: str = "") -> list[Card]:
    return make_cards([(seen, run.headline_of(seen)) for seen in run.images], previews, total, name)


def _write_scored(path: PathLike, run: Score, pictures: Sequence[Picture], **page: Any) -> None:
    previews = Previews(pictures)
    _write(
        path,
        score_cards(run, previews, len(run.images)),
        ("Best", "Worst"),
        title=run.title,
        judge=run.judge,
        distributions=run.distributions,
        medium=run.medium,
        measured=run.measured,
        realism=run.summary.realism,
        giveaways={"": giveaways(run, previews)},
        **page,
    )


def _write(path: PathLike, cards: Sequence[Card], ends: tuple[str, str], **page: Any) -> None:
    by_run: dict[str, list[Card]] = {}
    for card in cards:
        by_run.setdefault(card.run, []).append(card)
    extremes = {}
    # With many runs, the pictures side by side say more than each run's extremes.
    for run, members in by_run.items() if len(by_run) <= 3 else ():
        members.sort(key=lambda card: -card.value)
        if shown := min(_EXTREMES, len(members) // 2):
            suffix = f" of {run}" if run else ""
            extremes[ends[0] + suffix] = members[:shown]
            extremes[ends[1] + suffix] = members[: -shown - 1 : -1]
    media = list(cards[0].verdict.probabilities) if cards else []
    write_text(path, render("report.html", cards=cards, extremes=extremes, media=media, **page))
