"""A plan as versioned JSON, one stroke a line."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.own_files import SIGNATURE
from artjudge.painter.media import MEDIA
from artjudge.painter.settings import MAX_STROKES
from artjudge.painter.strokes import plan as columns
from artjudge.painter.strokes.brushes import (
    BRUSHES,
    TEMPLATE_SHAPE,
    TEMPLATES,
    Brush,
    template_brush,
)
from artjudge.painter.strokes.plan import (
    FIELDS,
    FORMAT_VERSION,
    MOST_CORNERS,
    MOST_SHAPES,
    MOST_UNEVENNESS,
    TOOL,
    Plan,
    Shapes,
    Strokes,
    Tool,
)

_KIND = "artjudge plan"
_FAR, _FARTHEST_CORNER = 1e7, 2e5
_WIDEST_POINT = 6  # points
_RANGES = {
    "length": (0.001, _FAR),
    "width": (0.001, _FAR),
    "bend": (-1, 1),
    "taper": (-0.95, 0.95),
    "grain": (0, _FAR),
    "tool": (0, max(Tool)),
} | dict.fromkeys(FIELDS[columns.RED : columns.BLEND + 1], (0, 1))


def plan_json(plan: Plan, software: str = SIGNATURE) -> str:
    header = {
        "kind": _KIND,
        "format": FORMAT_VERSION,
        "software": software,
        "medium": plan.medium,
        "size": plan.size,
        "ground": plan.ground,
        "unevenness": plan.unevenness,
        "seed": plan.seed,
        "brush": plan.brush.name,
        "templates": [
            base64.b64encode(template.tobytes()).decode() for template in plan.brush.templates
        ],
        "fields": FIELDS,
        "shapes": [shape.tolist() for shape in plan.shapes],
    }
    lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in header.items()]
    strokes = ",\n".join(f"  {json.dumps(stroke)}" for stroke in plan.strokes.tolist())
    return "\n".join(["{", *lines, ' "strokes": [', strokes, " ]", "}\n"])


def read_plan(path: Path) -> Plan:
    """Every value is checked: plans get edited by hand, and the compiled loops trust them."""
    try:
        document = json.loads(path.read_bytes())
        if document["kind"] != _KIND:
            raise ValueError("it is another kind of file")
        if document["format"] > FORMAT_VERSION:
            raise ArtjudgeError(
                f"{path} has format {document['format']}, which is newer. Upgrade artjudge."
            )
        return _plan(document)
    except (OSError, KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ArtjudgeError(
            f"{path} is not a usable plan ({cause}). Make one with `artjudge paint --export json`."
        ) from error


def _plan(document: dict[str, Any]) -> Plan:
    width, height = (int(side) for side in document["size"])
    red, green, blue = (float(value) for value in document["ground"])
    version = int(document["format"])
    if document["medium"] not in MEDIA:
        raise ValueError(f"the medium must be one of {', '.join(MEDIA)}")
    if not all(0 < side < _FAR for side in (width, height)):
        raise ValueError("its size is out of range")
    if not all(0 <= value <= 1 for value in (red, green, blue)):
        raise ValueError("the ground's colour must lie between 0 and 1")
    unevenness = float(document.get("unevenness", 0))
    if not 0 <= unevenness <= MOST_UNEVENNESS:
        raise ValueError(f"its unevenness must lie between 0 and {MOST_UNEVENNESS}")
    shapes = _shapes(document["shapes"] if version > 1 else [])
    names = FIELDS if version > 1 else FIELDS[:TOOL]
    strokes = _strokes(document["fields"], document["strokes"], names, len(shapes))
    if version == 1:
        strokes[:, TOOL] = _format_1_tools(document["medium"], strokes)
    return Plan(
        document["medium"],
        (width, height),
        (red, green, blue),
        _brush(document["brush"], document["templates"]),
        strokes,
        int(document["seed"]),
        shapes,
        unevenness,
    )


def _brush(name: str, templates: list[str]) -> Brush:
    if name in BRUSHES:
        return BRUSHES[name]
    if name != TEMPLATES:
        raise ValueError(f"the brush must be one of {', '.join(BRUSHES)} or {TEMPLATES}")
    decoded = [np.frombuffer(base64.b64decode(text), np.uint8) for text in templates]
    return template_brush([template.reshape(TEMPLATE_SHAPE) for template in decoded])


def _format_1_tools(medium: str, strokes: Strokes) -> NDArray[np.int_] | Tool:
    """Format 1 has no `tool` field. It filled a dry medium's wide strokes evenly, like a stump."""
    if medium not in ("pencil", "pastel"):
        return Tool.BRUSH
    return np.where(strokes[:, columns.WIDTH] > _WIDEST_POINT, Tool.STUMP, Tool.POINT)


def _shapes(polygons: list[list[list[float]]]) -> Shapes:
    if len(polygons) > MOST_SHAPES or sum(map(len, polygons)) > MOST_CORNERS:
        raise ValueError(f"it has over {MOST_SHAPES} shapes or {MOST_CORNERS} corners")
    shapes = tuple(np.array(polygon, np.float64) for polygon in polygons)
    for number, shape in enumerate(shapes, 1):
        if shape.shape[1:] != (2,) or len(shape) < 3 or not (abs(shape) <= _FARTHEST_CORNER).all():
            raise ValueError(f"shape {number} must be three or more corners, each x and y")
    return shapes


def _strokes(
    fields: list[str], rows: list[list[float]], names: tuple[str, ...], shapes: int
) -> Strokes:
    if tuple(fields) != names or any(len(row) != len(names) for row in rows):
        raise ValueError(f"each stroke must hold {', '.join(names)}")
    if len(rows) > MAX_STROKES:
        raise ValueError(f"it has over {MAX_STROKES} strokes")
    strokes = np.zeros((len(rows), len(FIELDS)))
    strokes[:, : len(names)] = np.array(rows, np.float64).reshape(-1, len(names))
    for name, values in zip(FIELDS, strokes.T, strict=True):
        low, high = (_RANGES | {"shape": (0, shapes)}).get(name, (-_FAR, _FAR))
        if len(wrong := np.flatnonzero(~((values >= low) & (values <= high)))):
            raise ValueError(f"{name} of stroke {wrong[0] + 1} must lie from {low:g} to {high:g}")
    return strokes
