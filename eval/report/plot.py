"""Realism against fidelity, one point a run, and the style that all figures for a paper share."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from artjudge.eval.gate.ci_files import visible
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.imaging.support.figures import figure_bytes, write_figure
from artjudge.imaging.support.outputs import PathLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A `$` in a name is no formula.
_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "font.size": 9}
# Okabe and Ito's, which the colour-blind can tell apart. Markers do it in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "osD^vPX<>ph"
# SSIM rewards blur, so it stands in only for runs that were saved with nothing better.
_ACROSS = ("lpips", "edge_recall", "feature_distance", "ssim", "score", "reference_distance")


def styled() -> AbstractContextManager[None]:
    """Draw and save a figure inside this, whatever the caller's matplotlib settings."""
    from matplotlib import rc_context  # slow to import

    return rc_context(_STYLE)


def run_style(number: int) -> dict[str, Any]:
    """The colour and marker of the run at this place in the ranking."""
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def short_names(names: Sequence[str]) -> list[str]:
    """Paths without the folder that they all share, and without a saved run's suffix."""
    short = [PurePath(name).name.removesuffix(".json") for name in names]
    one_folder = len({PurePath(name).parent for name in names}) == 1
    return [*map(visible, short if one_folder and len({*short} - {""}) == len(names) else names)]


def add_legend(axes: Axes, handles: Sequence[Any], names: Sequence[str], title: str = "") -> None:
    # A label that begins with "_" would be hidden, so the texts are set afterwards.
    legend = axes.legend(
        handles,
        ["x"] * len(names),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        title=title,
        alignment="left",
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def axis_label(measure: Measure) -> str:
    return measure.label + f" ({measure.better} is better)" * bool(measure.better)


def write_plot(path: PathLike, result: Comparison) -> None:
    with styled():
        write_figure(path, _figure(result))


def plot(result: Comparison, file_format: str) -> bytes:
    with styled():
        return figure_bytes(_figure(result), file_format)


def plot_axes(result: Comparison) -> tuple[Measure, Measure]:
    """Fidelity across, and realism up. The score stands in for one that the runs lack."""
    by = find_measure(result.by)
    up = "realism" if "realism" in result.tests else "score"
    wishes = [*[by.name] * (by.group == FIDELITY), *_ACROSS]
    across = next((name for name in wishes if name in result.tests and name != up), up)
    return MEASURES[across], MEASURES[up]


def _figure(result: Comparison) -> Figure:
    from matplotlib.figure import Figure

    across, up = plot_axes(result)
    figure = Figure((4.2, 3.2))
    axes = figure.add_subplot()
    handles = []
    for number, run in enumerate(result.runs.values()):
        x, y = (run.summary.measures[measure.name] for measure in (across, up))
        style = run_style(number)
        for ends in ([(x.low, x.high), [y.value] * 2], [[x.value] * 2, (y.low, y.high)]):
            axes.plot(*ends, color=style["color"], lw=0.8, alpha=0.5)
        handles += axes.plot(x.value, y.value, ls="", mec="white", ms=8, zorder=3, **style)
    names = [
        short + " (control)" * (name == result.against)
        for name, short in zip(result.ranking, short_names(result.ranking), strict=True)
    ]
    for (label, typical), line in zip(y.typical_values().items(), ("--", "-.", ":"), strict=True):
        if typical:
            handles.append(axes.axhline(typical.value, c="0.45", lw=0.8, ls=line))
            names.append(label)
    axes.set(xlabel=axis_label(across), ylabel=axis_label(up))
    axes.spines[["top", "right"]].set_visible(False)
    add_legend(axes, handles, names)
    return figure
