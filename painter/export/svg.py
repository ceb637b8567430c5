"""A plan as vector shapes: each stroke's outline in flat colour, without the material's texture."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

import cv2
import numpy as np

from artjudge.imaging.support.own_files import SIGNATURE
from artjudge.painter.media import MEDIA
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
    GRAIN,
    LENGTH,
    LOAD,
    RED,
    SHAPE,
    TAPER,
    TOOL,
    WIDTH,
    Mask,
    Plan,
    Strokes,
    Tool,
    X,
    Y,
    pixels_per_point,
)
from artjudge.painter.strokes.shapes import ZOOM, labels_of

_ALONG = -np.cos(np.linspace(0, np.pi, 13))


def plan_svg(plan: Plan, size: tuple[int, int], software: str = SIGNATURE) -> str:
    """One path a stroke, in order, in one group a layer. `size` is in pixels."""
    medium = MEDIA[plan.medium]
    width, height = (side / pixels_per_point(*plan.size) for side in plan.size)
    outlines = _outlines(plan)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {width:.3f} {height:.3f}">',
        f"<metadata>{software}</metadata>",
        *_clips(plan, width, height),
        f'<rect width="100%" height="100%" fill="{_hex(np.array(plan.ground))}"/>',
    ]
    for layer in plan.layers():
        for lifted, strokes in groupby(layer, lambda stroke: stroke[TOOL] == Tool.LIFT):
            glazing = medium.glazing and not lifted
            lines.append('<g style="mix-blend-mode:multiply">' if glazing else "<g>")
            shape = 0
            for stroke in strokes:
                if stroke[TOOL] == Tool.WASH and stroke[SHAPE] >= 1 and stroke[SHAPE] != shape:
                    # A wash's first colour fills its outline, between the strokes that follow.
                    shape, style = stroke[SHAPE], _style(stroke, plan, glazing)
                    lines.append(f'<rect width="100%" height="100%" {style}/>')
                loops = outlines[int(stroke[GRAIN]) % len(outlines)]
                path = "".join(_loop(stroke, loop) for loop in loops)
                lines.append(f'<path d="{path}" {_style(stroke, plan, glazing)}/>')
            lines.append("</g>")
    return "\n".join([*lines, "</svg>\n"])


def _clips(plan: Plan, width: float, height: float) -> Iterator[str]:
    """What shows of each shape, where later ones lie over it, and each wash's outline."""
    labels = labels_of(plan.clips, (int(height * ZOOM) + 1, int(width * ZOOM) + 1), ZOOM)
    clips = len(plan.clips)
    for number, shape in enumerate(plan.shapes, 1):
        loops = _borders(labels == number) if number <= clips else [shape.tolist()]
        # Every loop goes back to one corner, so that they make one polygon with holes.
        corners = " ".join(
            f"{x:g},{y:g}" for loop in loops for x, y in [*loop, loop[0], loops[0][0]]
        )
        polygon = f'<polygon clip-rule="evenodd" points="{corners}"/>'
        yield f'<clipPath id="shape{number}">{polygon}</clipPath>'


def _borders(mask: Mask) -> list[list[list[float]]]:
    area = cv2.dilate(mask.view(np.uint8), np.ones((2, 2), np.uint8))
    found, _ = cv2.findContours(area, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [(cv2.approxPolyDP(contour, 0.8, True)[:, 0] / ZOOM).tolist() for contour in found]


def _outlines(plan: Plan) -> list[list[Strokes]]:
    """For each template, its loops of (along, across), both from -1 to 1."""
    if not len(plan.brush.templates):
        share = np.interp(_ALONG, np.linspace(-1, 1, len(plan.brush.outline)), plan.brush.outline)
        side = np.stack([_ALONG, share], axis=1)
        return [[np.concatenate([side, side[::-1] * [1, -1]])]]
    outlines = []
    for template in plan.brush.templates:
        painted = (template > 127).astype(np.uint8)
        contours, _ = cv2.findContours(painted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        span = np.array(template.shape[::-1]) - 1
        largest = sorted(contours, key=cv2.contourArea, reverse=True)[:4]
        outlines.append(
            [contour[:: len(contour) // 32 + 1, 0] / span * 2 - 1 for contour in largest]
        )
    return outlines


def _loop(stroke: Strokes, loop: Strokes) -> str:
    along, across = loop.T
    aside = across * stroke[WIDTH] * (1 + stroke[TAPER] * along)
    aside += stroke[BEND] * stroke[LENGTH] * along**2
    turned = (along * stroke[LENGTH] + 1j * aside) / 2 * np.exp(1j * stroke[ANGLE])
    places = (turned + complex(stroke[X], stroke[Y])).tolist()
    return "M" + " ".join(f"{place.real:.2f},{place.imag:.2f}" for place in places) + "Z"


def _style(stroke: Strokes, plan: Plan, glazing: bool) -> str:
    tool, load = Tool(int(stroke[TOOL])), stroke[LOAD]
    colour = np.array(plan.ground) if tool is Tool.LIFT else stroke[RED : BLUE + 1]
    style = f'fill="{_hex(colour**load if glazing else colour)}"'
    if glazing and not MEDIA[plan.medium].hides(tool):
        style += ' style="mix-blend-mode:multiply"'
    if not glazing and load < 1:
        style += f' fill-opacity="{load:g}"'
    if stroke[SHAPE] >= 1:
        style += f' clip-path="url(#shape{int(stroke[SHAPE])})"'
    return style


def _hex(colour: Strokes) -> str:
    return "#" + np.rint(colour * 255).astype(np.uint8).tobytes().hex()
