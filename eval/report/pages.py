"""The HTML templates. Everything put into them is escaped."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from artjudge.eval.measures.measure import Measure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.report.realism_map import TINT, map_url
from artjudge.eval.scoring.result import Score
from artjudge.imaging.support.results import counted


def render(template: str, **values: Any) -> str:
    """Every page needs a `title` and a `judge`. `subject` names what was judged, and `findings`
    are the sentences that the page opens with."""
    now = datetime.now().astimezone()
    date = f"{now.day} {now:%B %Y, %H:%M %Z}"
    return _environment().get_template(template).render(values, date=date)


def _best_value(runs: Iterable[Score], measure: Measure) -> str | None:
    """As printed, so that runs that tie are all marked. None where there is no contest."""
    figures = [run.summary.measures.get(measure.name) for run in runs]
    values = [figure.value for figure in figures if figure]
    if len(values) < 2 or not measure.better:
        return None
    return format(max(values, key=lambda value: measure.sign * value), measure.spec)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        best_value=_best_value,
        counted=counted,
        figure=lambda value, spec=".2f": format(value, spec),
        map_url=map_url,
    )
    environment.globals.update(measures=MEASURES, tint=TINT)
    environment.globals.update(subject="", findings=(), headline=(), limits={}, realism=None)
    return environment
