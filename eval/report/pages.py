"""The HTML templates. Everything put into them is escaped."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from artjudge.eval.measures.table import MEASURES
from artjudge.eval.report.giveaways import map_url
from artjudge.imaging.support.results import counted


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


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
        counted=counted, map_url=map_url, figure=lambda value, spec=".2f": format(value, spec)
    )
    environment.globals.update(measures=MEASURES, limits={}, giveaways={}, realism=None)
    return environment
