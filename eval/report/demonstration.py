"""The demo's photographs, its result and its page."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image
from skimage import data

from artjudge.eval.collection.classification import Classification
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.report.cards import score_cards
from artjudge.eval.report.findings import demo_findings, headline_measures
from artjudge.eval.report.giveaways import giveaways
from artjudge.eval.report.pages import render
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.result import Score, cell, typical_words
from artjudge.imaging.inputs import shown
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.outputs import check_outputs, write_text
from artjudge.imaging.support.results import SCHEMA, Result, Table, counted

PHOTOGRAPHS = ("astronaut", "chelsea", "coffee", "rocket")
"""In scikit-image's wheel, so they need no download."""
SOURCES = "sources"
REPORT = "report.html"

_MARKER = ".artjudge-demo"


@dataclass(frozen=True)
class Demo(Result):
    report: Path
    sources: Classification = field(repr=False)
    scores: Mapping[str, Score] = field(repr=False)
    """For each medium painted."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "report": str(self.report),
            "sources": self.sources.to_dict(),
            "scores": {medium: score.to_dict() for medium, score in self.scores.items()},
        }

    def records(self) -> list[dict[str, Any]]:
        return [{"medium": medium, **run.scalars()} for medium, run in self.scores.items()]

    def findings(self) -> list[str]:
        """What was found, in words."""
        return demo_findings(self.sources, self.scores)

    def tables(self) -> list[Table]:
        painted = f"Painted ({counted(len(PHOTOGRAPHS))})"
        tables = []
        for name in ("realism", "score"):
            measure = MEASURES[name]
            rows = [
                {"Medium": medium, painted: cell(figure, measure), **typical_words(figure, measure)}
                for medium, score in self.scores.items()
                if (figure := score.summary.measures.get(name))
            ]
            headers = list(dict.fromkeys(key for row in rows for key in row if row[key]))
            cells = [[row[header] for header in headers] for row in rows]
            tables.append(Table(f"{measure.label}: {measure.better} is better", headers, cells))
        return tables


def write_photographs(folder: Path, media: Iterable[str]) -> Path:
    """Mark `folder` as the demo's, and return the folder of photographs in it."""
    files = [
        folder / REPORT,
        *(path for name in (SOURCES, *media) for path in picture_files(folder / name)),
    ]
    reason = None if os.path.lexists(folder / _MARKER) else "is not the demo's. Give a new folder"
    check_outputs({"-o": files}, (), lambda _: reason)
    write_text(folder / _MARKER, "`artjudge demo` made this folder, and writes to it again.\n")
    for name, path in zip(PHOTOGRAPHS, picture_files(folder / SOURCES), strict=True):
        with replacing(path) as draft:
            Image.fromarray(getattr(data, name)()).save(draft)
    return folder / SOURCES


def picture_files(folder: Path) -> list[Path]:
    return [folder / f"{name}.png" for name in PHOTOGRAPHS]


def write_page(demo: Demo) -> None:
    previews, total = Previews(), len(PHOTOGRAPHS) * len(demo.scores)
    first = next(iter(demo.scores.values()))
    page = render(
        "demo.html",
        title="Four photographs, painted and judged",
        subject=shown(demo.report.parent),
        judge=demo.sources.judge,
        findings=demo.findings(),
        scores=demo.scores,
        headline=headline_measures([first]),
        realism=first.summary.realism,
        giveaways={medium: giveaways(run, previews, 6) for medium, run in demo.scores.items()},
        paintings={
            name: score_cards({"": run}, previews, total) for name, run in demo.scores.items()
        },
        media=list(first.images[0].probabilities),
    )
    write_text(demo.report, page)
