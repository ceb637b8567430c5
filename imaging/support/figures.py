"""Save a matplotlib figure with artjudge's stamp, so that it is never taken for a picture."""

from __future__ import annotations

import io
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import (
    PathLike,
    check_outputs,
    objection_to_replacing,
    write_bytes,
)
from artjudge.imaging.support.own_files import stamp

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without dates, so that the same result gives the same bytes.
_METADATA = {
    "pdf": {"Creator": stamp("plot"), "CreationDate": None},
    "svg": {"Creator": stamp("plot"), "Date": None},
    "png": {"Software": stamp("plot")},
}
# Publishers refuse Type 3 fonts, which are the default.
_SAVING: dict[Any, Any] = {"pdf.fonttype": 42, "svg.hashsalt": ""}


def check_figure(option: str, path: PathLike | None) -> None:
    """Refuse an unknown format, or a file that is not an unedited plot of artjudge's."""
    if path is not None and _format(path) not in _METADATA:
        raise UsageError(f"{option} {path} needs one of the suffixes .{', .'.join(_METADATA)}.")
    check_outputs({option: path}, (), partial(objection_to_replacing, kind="plot"))


def figure_bytes(figure: Figure, file_format: str, dpi: int = 200) -> bytes:
    from matplotlib import rc_context  # slow to import

    content, metadata = io.BytesIO(), _METADATA[file_format]
    with rc_context(_SAVING):
        figure.savefig(content, format=file_format, dpi=dpi, bbox_inches="tight", metadata=metadata)
    return content.getvalue()


def write_figure(path: PathLike, figure: Figure, dpi: int = 200) -> None:
    """The suffix chooses the format: `.pdf`, `.svg` or `.png`."""
    write_bytes(path, figure_bytes(figure, _format(path), dpi))


def _format(path: PathLike) -> str:
    return Path(path).suffix.lower().removeprefix(".")
