"""All that goes into a plan. `artjudge paint` makes its options from these fields.

This module imports no library, so that `--help` stays quick.
"""

# ruff: noqa: RUF009 - `_option` gives a field

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral
from pathlib import Path
from typing import Any

from artjudge.imaging.support.errors import UsageError

MAX_STROKES = 500_000

_PLANNING, _ABSTRACTION = "Planning", "Abstraction"


def _option(
    text: str, default: Any = None, panel: str | None = None, within: tuple[float, ...] = ()
) -> Any:
    return field(default=default, metadata={"help": text, "panel": panel, "within": within})


@dataclass(frozen=True)
class Settings:
    """`artjudge.paint` documents each. The first type of a field is the command line's."""

    medium: str | None = _option("oil (default), watercolor, pencil, pastel, ink or marker.")
    strokes: int | None = _option(
        "The most strokes to use. Each medium has its default.", within=(1, MAX_STROKES)
    )
    seed: int = _option("The same seed gives the same picture.", 0, within=(0, math.inf))
    brush: str | Path | None = _option(
        "bristle (default), circle, rectangle, triangle, or a template folder."
    )
    palette: str | int | Path | Sequence[str] | None = _option(
        "A number of colours, a picture, or colours: '#1d3557,tan,white'."
    )
    style: Path | str | os.PathLike[str] | None = _option(
        "A TOML file that changes the medium's style. --print-style prints one."
    )
    like: str | Path | None = _option(
        "Take the manner of a movement, such as impressionism, or of a folder of works."
    )
    faithful: bool = _option("Spend everything on likeness. Slower.", False)
    planner: str = _option("How strokes are found: search or ddpg.", "search", _PLANNING)
    agent: Path | str | os.PathLike[str] | None = _option(
        "For ddpg: a folder from `artjudge train --planner ddpg`.", None, _PLANNING
    )
    refine: bool = _option("For ddpg: end with gradient descent on the strokes.", True, _PLANNING)
    order: str = _option(
        "blocking-in, detail-first, background-first or alla-prima.", "blocking-in", _PLANNING
    )
    segment: str | Path | None = _option(
        "Find the subject: kmeans-rgb, kmeans-hsv, learned, adapted, or a mask.", None, _PLANNING
    )
    warmth: float = _option("Move toward the warmth of real oils, 0 to 1.", 0.0, _PLANNING, (0, 1))
    density: str = _option("Where strokes start: gradient or gmm.", "gradient", _PLANNING)
    p_max: float = _option(
        "Ceiling on sampling probability; lower spreads strokes evenly.", 0.25, _PLANNING, (1e-4, 1)
    )
    min_brush: float | None = _option(
        "Least stroke width, in source pixels.", None, _PLANNING, (0.1, 10_000)
    )
    max_brush: float | None = _option("Most stroke width, in source pixels.", None, _PLANNING)
    max_error: float | None = _option(
        "Stop at this root mean square error, 0 to 1.", None, _PLANNING, (0, 1)
    )
    abstraction: float | None = _option(
        "How hard to read, from 0 (as plain as the source) to 1.", None, _ABSTRACTION, (0, 1)
    )
    regions: Path | str | os.PathLike[str] | None = _option(
        "Your own regions: a picture with one flat colour for each.", None, _ABSTRACTION
    )
    region_table: Path | str | os.PathLike[str] | None = _option(
        "A CSV with the columns region (its colour), category, level, parent.", None, _ABSTRACTION
    )

    def __post_init__(self) -> None:
        if not all(isinstance(number, Integral) for number in (self.strokes or 0, self.seed)):
            raise UsageError("The number of strokes and the seed must be whole numbers.")
        for setting in fields(self):
            if within := setting.metadata["within"]:
                check_range(setting.name, getattr(self, setting.name), *within)
        check_range("max_brush", self.max_brush, self.min_brush or 0.1, 100_000)
        if self.faithful and (self.like or not self.refine or self.abstraction or self.regions):
            raise UsageError("--faithful goes with none of --like, --no-refine and --abstraction.")
        if self.region_table and not self.regions:
            raise UsageError("--region-table describes a mask. Give that with --regions.")


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        bounds = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise UsageError(f"--{name.replace('_', '-')} must be {bounds}, not {value}.")
