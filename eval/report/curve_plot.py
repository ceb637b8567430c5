"""Realism and fidelity against strokes, with the methods side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from artjudge.eval.curves.result import STROKES, Curves
from artjudge.eval.measures.measure import Measure
from artjudge.eval.report.plot import (
    add_legend,
    axis_label,
    plot_axes,
    run_style,
    short_names,
    styled,
)
from artjudge.imaging.support.figures import write_figure
from artjudge.imaging.support.outputs import PathLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_PANEL = (3.1, 2.7)  # inches


def write_curves(path: PathLike, result: Curves) -> None:
    from matplotlib.figure import Figure  # slow to import

    measures = list(dict.fromkeys(plot_axes(result.areas)[::-1]))
    with styled():
        figure = Figure((_PANEL[0] * len(measures), _PANEL[1]), layout="constrained")
        panels = figure.subplots(1, len(measures), squeeze=False)[0]
        lines = [
            _draw(axes, result, measure) for axes, measure in zip(panels, measures, strict=True)
        ]
        names = []
        for name, short in zip(result.points, short_names(list(result.points)), strict=True):
            figures = result.areas.runs[name].summary.measures
            areas = (format(figures[measure.name].value, measure.spec) for measure in measures)
            names.append(f"{short} ({', '.join(areas)})")
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # or the legend would narrow the panels
        add_legend(panels[-1], lines[0], names, "Area under each curve")
        write_figure(path, figure)


def _draw(axes: Axes, result: Curves, measure: Measure) -> list[Line2D]:
    """A line is dotted where its method has finished, and only keeps its last value."""
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    counts, lines = np.array(result.counts), []
    for number, (name, curves) in enumerate(result.points.items()):
        value, low, high = np.array([[*vars(point).values()] for point in curves[measure.name]]).T
        strokes = result.areas.runs[name].strokes if result.unit == STROKES else None
        done = min(int(np.searchsorted(counts, (strokes or np.inf) * 0.999)), len(counts) - 1)
        until = [*counts[:done], min(strokes or np.inf, counts[done])]
        style = run_style(number)
        lines += axes.plot(until, value[: done + 1], lw=1.3, ms=3.5, **style)
        after = [until[-1], *counts[done:]], [value[done], *value[done:]]
        axes.plot(*after, ":", color=style["color"], lw=1)
        if len(result.areas.methods[name].sources) > 2:  # fewer give an interval of the whole scale
            axes.fill_between(counts, low, high, color=style["color"], alpha=0.12, lw=0)
    axes.set(xscale="log", xlabel=result.unit.capitalize(), ylabel=axis_label(measure))
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if counts[-1] > 300 * counts[0] else (1, 3)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    return lines
