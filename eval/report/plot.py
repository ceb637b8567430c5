"""Realism against fidelity, one point a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from artjudge.eval.gate.ci_files import visible
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.imaging.support.figures import figure_bytes, write_figure
from artjudge.imaging.support.outputs import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A `$` in a name is no formula.
_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "font.size": 9}
# Okabe and Ito's, which the colour-blind can tell apart. Shapes do it in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_SHAPES = "osD^vPX<>ph"


def write_plot(path: PathLike, result: Comparison) -> None:
    from matplotlib import rc_context  # slow to import

    with rc_context(_STYLE):
        write_figure(path, _figure(result))


def plot(result: Comparison, file_format: str) -> bytes:
    from matplotlib import rc_context

    with rc_context(_STYLE):
        return figure_bytes(_figure(result), file_format)


def plot_axes(result: Comparison) -> tuple[Measure, Measure]:
    """Across, the fidelity ranked by, LPIPS or SSIM. Up, realism. The score stands in for one."""
    by = find_measure(result.by)
    up = "realism" if "realism" in result.tests else "score"
    wishes = [*[by.name] * (by.group == FIDELITY), "lpips", "ssim", "score", "reference_distance"]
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
        colour = _COLOURS[number % len(_COLOURS)]
        axes.plot(
            [x.low, x.high],
            [y.value] * 2,
            [x.value] * 2,
            [y.low, y.high],
            c=colour,
            lw=0.8,
            alpha=0.5,
        )
        shape = _SHAPES[number % len(_SHAPES)]
        handles += axes.plot(x.value, y.value, shape, c=colour, mec="white", ms=8, zorder=3)
    names = [visible(name) + " (control)" * (name == result.against) for name in result.runs]
    for (label, typical), line in zip(y.typical_values().items(), ("--", "-.", ":"), strict=True):
        if typical:
            handles.append(axes.axhline(typical.value, c="0.45", lw=0.8, ls=line))
            names.append(label)
    axes.set(xlabel=_label(across), ylabel=_label(up))
    axes.spines[["top", "right"]].set_visible(False)
    # A label that begins with "_" would be hidden, so the texts are set afterwards.
    legend = axes.legend(
        handles, ["x"] * len(names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    return figure


def _label(measure: Measure) -> str:
    return f"{measure.label} ({measure.better} is better)"
