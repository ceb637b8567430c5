"""Realism against fidelity, one point a run."""

from __future__ import annotations

import io
import re
from pathlib import Path

from artjudge.eval.gate.ci_files import visible
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_own_file

_CREATOR = "artjudge compare"
_METADATA = {
    "pdf": {"Creator": _CREATOR, "CreationDate": None},
    "svg": {"Creator": _CREATOR, "Date": None},
    "png": {"Software": _CREATOR},
}
# Okabe and Ito's, which the colour-blind can tell apart. Shapes do it in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_SHAPES = "osD^vPX<>ph"


def check_plot(path: PathLike | None) -> None:
    """A plot's suffix may be a painting's too, so it replaces only an earlier plot."""
    if path is not None and _kind(path) not in _METADATA:
        raise UsageError(f"--plot {path} needs one of the suffixes .{', .'.join(_METADATA)}.")
    check_own_file("--plot", path, "plot", re.escape(_CREATOR.encode()))


def write_plot(path: PathLike, result: Comparison) -> None:
    with replacing(Path(path).resolve()) as draft:
        draft.write_bytes(plot(result, _kind(path)))


def plot_axes(result: Comparison) -> tuple[Measure, Measure]:
    """Across, the fidelity ranked by, LPIPS or SSIM. Up, realism. The score stands in for one."""
    by = find_measure(result.by)
    up = "realism" if "realism" in result.tests else "score"
    wishes = [*[by.name] * (by.group == FIDELITY), "lpips", "ssim", "score", "reference_distance"]
    across = next((name for name in wishes if name in result.tests and name != up), up)
    return MEASURES[across], MEASURES[up]


def plot(result: Comparison, kind: str) -> bytes:
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    across, up = plot_axes(result)
    # Type 42, since publishers refuse the default's Type 3 fonts. A `$` in a name is no formula.
    style = {"pdf.fonttype": 42, "svg.hashsalt": "", "text.parse_math": False, "font.size": 9}
    with rc_context(style | {"text.usetex": False}):  # type: ignore[arg-type]
        figure = Figure((4.2, 3.2))
        axes = figure.add_subplot()
        handles = []
        for number, run in enumerate(result.runs.values()):
            x, y = (run.summary.measures[each.name] for each in (across, up))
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
        for (label, anchor), line in zip(y.anchors().items(), ("--", "-.", ":"), strict=True):
            if anchor:
                handles.append(axes.axhline(anchor.value, c="0.45", lw=0.8, ls=line))
                names.append(label)
        axes.set(xlabel=_label(across), ylabel=_label(up))
        axes.spines[["top", "right"]].set_visible(False)
        # A label that begins with "_" would be hidden, so the texts are set afterwards.
        legend = axes.legend(
            handles, ["x"] * len(names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
        drawn = io.BytesIO()
        figure.savefig(drawn, format=kind, dpi=200, bbox_inches="tight", metadata=_METADATA[kind])
    return drawn.getvalue()


def _label(measure: Measure) -> str:
    return f"{measure.label} ({measure.better} is better)"


def _kind(path: PathLike) -> str:
    return Path(path).suffix.lower().removeprefix(".")
