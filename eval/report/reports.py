"""One self-contained HTML page for the result of `classify`, `score`, `gate` or `compare`."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from artjudge.eval.collection.classification import Classification
from artjudge.eval.gate.decision import Gate
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.measures.table import find_measure
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.eval.report.before_after import before_after
from artjudge.eval.report.cards import Card, classified_cards, score_cards
from artjudge.eval.report.findings import (
    classification_findings,
    comparison_findings,
    headline_measures,
    score_findings,
)
from artjudge.eval.report.giveaways import giveaways
from artjudge.eval.report.pages import render
from artjudge.eval.report.plot import plot, plot_axes
from artjudge.eval.report.side_by_side import side_by_side
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.result import Score
from artjudge.eval.stats.distributions import Distribution
from artjudge.imaging.inputs import Picture, shown
from artjudge.imaging.support.outputs import PathLike, write_text
from artjudge.imaging.support.results import abridged, counted

_EXTREMES = 4
_MOST_CHARTS = 6
_GIVEAWAYS_A_RUN = 6


def write_classification(
    path: PathLike, result: Classification, judge: Judge, pictures: Sequence[Picture]
) -> None:
    held_out = HeldOutScores.read(judge.references_folder)
    cards = classified_cards(result, Previews(pictures))
    charts = []
    for medium in [name for name in result.summary.media if name in held_out.scores][:_MOST_CHARTS]:
        samples: dict[str, ArrayLike] = {
            f"Read as {medium} here": [card.value for card in cards if card.group == medium],
            f"Real {medium}, unseen artists": held_out.scores[medium][held_out.rows(medium)],
        }
        charts.append(Distribution.of(f"Confidence in {medium}", samples, (0.0, 1.0)))
    _write(
        path,
        "classification.html",
        cards,
        title=f"{counted(result.summary.count)} by medium",
        subject=_folders(result.images),
        judge=result.judge,
        findings=classification_findings(result),
        tally=result.tally_table() if cards else None,
        notes=result.notes(),
        distributions=charts,
        extremes=_extremes(cards, "Surest", "Least sure"),
    )


def write_score(path: PathLike, result: Score, previews: Previews) -> None:
    """`previews` are of the pictures that were scored, and of their sources."""
    _write_scored(path, "score.html", result, previews, notes=result.notes())


def write_gate(
    path: PathLike, result: Gate, previews: Previews, baseline: PathLike | None = None
) -> None:
    """`baseline` is the file that the result's baseline was read from."""
    limits = {
        find_measure(check.name).label: check.limit
        for check in result.checks
        if check.name != "baseline" and check.estimate
    }
    page = {"gate": result, "limits": limits, "blame": before_after(result, previews)}
    if result.baseline:
        earlier = shown(Path(baseline)) if baseline else _folders(result.baseline.images)
        page["subject"] = f"{_folders(result.score.images)}, against the baseline {earlier}"
    if result.faults:  # the lowest in realism need not be to blame
        page["extremes"] = {}
    _write_scored(path, "gate.html", result.score, previews, notes=result.notes(), **page)


def write_comparison(path: PathLike, result: Comparison, previews: Previews) -> None:
    compared = "methods" if result.seeds else "runs"
    by, headline = find_measure(result.by), headline_measures(list(result.runs.values()))
    _write(
        path,
        "comparison.html",
        score_cards(result.runs, previews),
        title=f"{len(result.runs)} {compared} compared as {result.medium}",
        subject=abridged(result.ranking),
        judge=result.judge,
        findings=comparison_findings(result),
        headline=[by, *(measure for measure in headline if measure is not by)],
        notes=result.notes(),
        distributions=_joint_distributions(result),
        comparison=result,
        realism=result.runs[result.ranking[0]].summary.realism,
        plot=base64.b64encode(plot(result, "svg")).decode(),
        plot_axes=plot_axes(result),
        beside=side_by_side(result, previews),
        giveaways={
            name: giveaways(run, previews, _GIVEAWAYS_A_RUN) for name, run in result.runs.items()
        },
        extremes={},
    )


def _joint_distributions(result: Comparison) -> list[Distribution]:
    """One chart for each measure, with a row for each run. Traits have no common axis."""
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
    return charts


def _write_scored(
    path: PathLike, template: str, run: Score, previews: Previews, **further: Any
) -> None:
    cards, name = score_cards({"": run}, previews), run.headline.name
    page = {
        "title": run.title,
        "subject": _folders(run.images),
        "judge": run.judge,
        "findings": score_findings(run),
        "run": run,
        "headline": headline_measures([run]),
        "distributions": run.distributions,
        "realism": run.summary.realism,
        "giveaways": {"": giveaways(run, previews)},
        "extremes": _extremes(cards, f"Best in {name}", f"Worst in {name}"),
    }
    _write(path, template, cards, **page | further)


def _write(path: PathLike, template: str, cards: Sequence[Card], **page: Any) -> None:
    media = list(cards[0].verdict.probabilities) if cards else []
    write_text(path, render(template, cards=cards, media=media, **page))


def _extremes(cards: Sequence[Card], top: str, bottom: str) -> dict[str, list[Card]]:
    ranked = sorted(cards, key=lambda card: -card.value)
    count = min(_EXTREMES, len(ranked) // 2)
    return {top: ranked[:count], bottom: ranked[: -count - 1 : -1]} if count else {}


def _folders(verdicts: Sequence[Verdict]) -> str:
    """Where the pictures came from, as the user named it."""
    roots = {
        "Pictures in memory"
        if verdict.path.startswith("<image ")
        else verdict.path[: -len(verdict.relative)].rstrip("/\\") or "The working folder": None
        for verdict in verdicts
    }
    return abridged(list(roots))
