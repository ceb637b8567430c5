"""A benchmark's confusion plot and calibration plot."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from artjudge.eval.stats.accuracy import Accuracy
from artjudge.imaging.support.figures import check_figure, write_figure

PLOT_FILES = ("confusion.png", "calibration.png")

_INK = "#2f5d8a"
_MOST_WITH_COUNTS = 20


def check_plots(folder: Path) -> None:
    for name in PLOT_FILES:
        check_figure("-o", folder / name)


def write_plots(accuracy: Accuracy, folder: Path) -> None:
    for name, draw in zip(PLOT_FILES, (_confusion, _calibration), strict=True):
        write_figure(folder / name, draw(accuracy), dpi=130)


def _confusion(accuracy: Accuracy) -> Figure:
    counts = np.array(accuracy.confusion)
    present = np.flatnonzero(counts.sum(axis=1))
    counts = counts[present]
    shares = counts / counts.sum(axis=1, keepdims=True)
    side = min(3 + 0.4 * len(accuracy.names), 20)
    figure = Figure((side, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [name[:30] for name in accuracy.names]
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", parse_math=False)
    axes.set_yticks(range(len(present)), [names[index] for index in present], parse_math=False)
    for row, column in np.argwhere(counts) if len(names) <= _MOST_WITH_COUNTS else ():
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    axes.set(xlabel="Verdict", ylabel="Label", title=f"Macro-F1 {accuracy.macro_f1}")
    return figure


def _calibration(accuracy: Accuracy) -> Figure:
    figure = Figure((5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", label="Calibrated")
    points = [(group.confidence, group.accuracy) for group in accuracy.calibration]
    axes.plot(*zip(*points, strict=True), "o-", color=_INK, label="Measured (pictures in the bin)")
    for group, point in zip(accuracy.calibration, points, strict=True):
        axes.annotate(str(group.count), point, (5, -12), textcoords="offset points", color=_INK)
    axes.set(xlim=(0, 1.05), ylim=(-0.05, 1.05), xlabel="Confidence", ylabel="Share right")
    axes.set_title(f"Calibration error {accuracy.calibration_error:.3f}")
    axes.legend(loc="upper left", frameon=False)
    return figure
