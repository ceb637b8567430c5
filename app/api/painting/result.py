"""What `paint` returns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from artjudge.imaging.inputs import shown
from artjudge.imaging.support.errors import Unreadable
from artjudge.imaging.support.results import Result, Table
from artjudge.painter.abstraction.readings import DialReport


@dataclass(frozen=True)
class Painting:
    path: Path
    source: str
    strokes: int
    seconds: float
    exports: tuple[Path, ...]
    """The further files beside `path`."""
    abstraction: float | None = None
    """As measured on the finished picture, where a level was asked for and it can be measured."""
    dial: DialReport | None = None
    """The level that was asked for, and whether it was reached."""


@dataclass(frozen=True)
class Paintings(Result):
    images: tuple[Painting, ...]
    unreadable: tuple[Unreadable, ...]
    """The sources that could not be painted, each with the reason."""
    unreadable_works: tuple[Unreadable, ...] = ()
    """The works of `like` that could not be read. The manner was taken from the others."""

    def to_dict(self) -> dict[str, Any]:
        document = super().to_dict()
        for image in document["images"]:
            image.update(path=shown(image["path"]), exports=list(map(shown, image["exports"])))
        return document

    def tables(self) -> list[Table]:
        rows, regions = [], []
        for painting in self.images:
            name = shown(painting.path)
            rows.append([name, painting.source, str(painting.strokes), f"{painting.seconds:.1f}"])
            if dial := painting.dial:
                rows[-1] += [_measured(painting.abstraction, dial.reached), str(dial.rounds)]
                for r in dial.regions:
                    level = _measured(r.abstraction, r.reached)
                    regions.append([name, r.region, r.category, f"{r.level:g}", level])
        tables = (
            (("Painting", "Source", "Strokes", "Seconds", "Abstraction", "Rounds"), rows),
            (("Painting", "Region", "Category", "Level", "Abstraction"), regions),
        )
        return [Table("", headers[: len(body[0])], body) for headers, body in tables if body]

    def notes(self) -> list[str]:
        return [
            *(f"{shown(p.path)}: {p.dial.doubt}." for p in self.images if p.dial and p.dial.doubt),
            *(f"Could not paint {source.path}: {source.reason}" for source in self.unreadable),
            *(f"--like left out {work.path}: {work.reason}" for work in self.unreadable_works),
        ]


def _measured(value: float | None, reached: bool) -> str:
    return "not measured" if value is None else f"{value:.2f}" + " (missed)" * (not reached)
