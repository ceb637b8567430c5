"""Find an artwork in a photograph of it, and straighten it.

The clearest rectangle near the middle is the work, or a part of its mount. Seen square on, frame,
mat and work lie evenly one inside another, and the work is the innermost. A rectangle that was
painted is passed over (`inner_shapes`).
"""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from artjudge.imaging.colour import Pixels
from artjudge.imaging.colour_bars import colour_bar_depths
from artjudge.imaging.inner_shapes import continues_outside, is_colour_field, is_one_colour
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import DECODE_SIDE, Box
from artjudge.imaging.rectangles import Array, Rectangles, find_rectangles, longest_sides

Region = tuple[tuple[float, float], ...]
"""Four (x, y), as shares of the upright picture's width and height, clockwise from the top left."""

_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_SEARCH_PIXELS = 320 * 240
_SQUARE_ON_SIDE = 256
_SURROUND = 0.07  # of the square-on view, so that the mount's own edges show in it
_STEEPEST, _STEEPEST_SQUARE_ON = 0.45, 0.03
_SMALLEST_SIDE, _LONGEST_ASPECT = 96, 5

# Most pictures have no long straight edges, which a thumbnail shows. Shares of its sides.
_THUMBNAIL_PIXELS = 200 * 150
_LEAST_THIRD_SIDE, _LEAST_MEAN_SIDE = 0.22, 0.29

_OVERRUN_COST = 0.35
_CUT_SUPPORT = 0.45  # what the picture's border counts for, as a side

# Areas are shares of the picture.
_SIZE_BONUS = 0.3
_LEAST_MERIT = 0.94
_SMALLEST_MOUNT = 0.11  # anything smaller hangs in a photograph of a room
_SMALLEST_CUT_MOUNT = 0.3
_OFF_CENTRE = 0.02  # how far the middle of the picture may lie outside a mount
_LARGEST_WORK = 0.85  # around a larger one there is nothing worth cutting

_LEAST_INNER_MERIT = 0.66
_LOPSIDED_COST = (1, 0.6)  # across and down: a mat is often wider below
_UNEQUAL_COST = 1.5
_DEPTH_BONUS = 3
_SMALLEST_INNER = 0.14

_UPRIGHT_SIDE = 0.02  # how far a side's two ends differ in a reproduction, which has no perspective
_ENCLOSING = (
    1.15  # the least area of a rectangle that is tried after a painted one, over that one's
)
_AT_BORDER, _LEFT_BESIDE_CELL = 0.04, 0.25  # shares of the picture's side
_WITHIN_EDGES = 0.04 + 0.92 * _SQUARE

_CROPPED = 0.01 + 0.98 * _SQUARE  # without slivers of frame, and its shadow
_UPRIGHT = 1.03  # the box around a work, over the box inside it, where it needs no straightening
_FINEST = 3 * DECODE_SIDE


def find_work(pixels: Pixels) -> Region | None:
    """None where the work is the whole picture, or where there is none to be seen."""
    height, width = pixels.shape[:2]
    if not max(_SMALLEST_SIDE, max(height, width) / _LONGEST_ASPECT) <= min(height, width):
        return None
    work = _SQUARE
    sides = np.sort(longest_sides(_thumbnail(pixels, _THUMBNAIL_PIXELS), _STEEPEST))
    if sides[1] >= _LEAST_THIRD_SIDE and sides.mean() >= _LEAST_MEAN_SIDE:
        pixels = _shrunk(pixels, 9 * _SEARCH_PIXELS)
        if (mount := _mount(_shrunk(pixels, _SEARCH_PIXELS))) is not None:
            work = _innermost(pixels, mount)
    top, right, bottom, left = bars = colour_bar_depths(_square_on(pixels, work))
    if _areas(work.clip(0, 1)) > _LARGEST_WORK and not any(bars):
        return None
    unbarred = _SQUARE * (1 - left - right, 1 - top - bottom) + (left, top)
    work = _mapped(unbarred, _SQUARE, work).clip(0, 1)
    return tuple((round(x, 4), round(y, 4)) for x, y in work.tolist())


def crop_work(picture: Picture, pixels: Pixels, region: Region) -> Pixels:
    """The work, square on. `pixels` are the picture's, as loaded at `DECODE_SIDE`.

    A large file is decoded again, finer, so that the work keeps the detail that it has.
    """
    corners = _mapped(_CROPPED, _SQUARE, np.array(region))
    side, work_side = min(pixels.shape[:2]), _true_size(corners, pixels).min()
    if work_side < DECODE_SIDE <= side:
        pixels = picture.load(min(_FINEST, round(DECODE_SIDE * side / work_side)))
    points = corners * pixels.shape[1::-1]
    (left, top), (right, bottom) = np.sort(points, axis=0)[1:3].round().astype(int)
    if np.prod(np.ptp(points, axis=0)) < _UPRIGHT * (right - left) * (bottom - top):
        return np.ascontiguousarray(pixels[top:bottom, left:right])  # resampling would blur it
    size = _true_size(corners, pixels).round().astype(int).clip(1)
    return _warped(pixels, corners, tuple(size.tolist()), cv2.INTER_LANCZOS4)


def box_in_picture(box: Box, region: Region) -> Box:
    """The upright box of the whole picture that holds `box`, a box of `crop_work`'s crop."""
    corners = _mapped(_CROPPED, _SQUARE, np.array(region))
    points = _mapped(_SQUARE * np.subtract(box[2:], box[:2]) + box[:2], _SQUARE, corners)
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return left, top, right, bottom


def _true_size(corners: Array, pixels: Pixels) -> Array:
    """Width and height in pixels, less the foreshortening of a lens of ordinary length."""
    size = np.array(pixels.shape[1::-1])
    rays = np.c_[(corners - 0.5) * size, np.full(4, size.max())]
    # The depths at which the four rays make a parallelogram.
    depths = np.linalg.solve(rays[[0, 1, 3]].T * (-1, 1, 1), rays[2])
    first, second, fourth = rays[[0, 1, 3]] * depths[:, None]
    sides = np.linalg.norm([second - first, fourth - first], axis=1)
    return sides * np.sqrt(_areas(corners) * size.prod() / sides.prod())


def _shrunk(pixels: Pixels, most: int) -> Array:
    scale = min(1, np.sqrt(most / (pixels.shape[0] * pixels.shape[1])))
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _thumbnail(pixels: Pixels, count: int) -> Array:
    """By halving twice, which is several times faster than `_shrunk`."""
    size = np.rint(np.array(pixels.shape[1::-1]) * np.sqrt(count / pixels[..., 0].size)).astype(int)
    return _halved(_halved(cv2.resize(pixels, (4 * size).tolist())))


def _halved(pixels: Array) -> Array:
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _clarity(found: Rectangles) -> Array:
    """1 for four unbroken edges that stop at their corners. The weakest side counts most."""
    # One side may lie along a shelf or a joint in the wall. More than one is a grid.
    overrun = np.minimum(found.overrun, np.sort(found.overrun)[:, -2:-1].clip(0.5))
    sides = np.where(found.cut, _CUT_SUPPORT, found.support - _OVERRUN_COST * overrun)
    return 0.85 * sides.mean(1) + 0.15 * sides.min(1)


def _areas(corners: Array) -> Array:
    one, other = corners[..., 2, :] - corners[..., 0, :], corners[..., 3, :] - corners[..., 1, :]
    return (one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]) / 2


def _mount(pixels: Pixels) -> Array | None:
    """A small rectangle must be clearer, since paintings and rooms are full of them."""

    def is_painted(corners: Array, around_painted: bool) -> bool:
        upright, content = _is_upright(corners), _content(pixels, corners)
        if upright and _is_in_a_corner(corners):
            return True
        if is_colour_field(content) and (upright or is_one_colour(content)):
            return True
        return continues_outside(pixels, _mask(pixels, corners), upright, around_painted)

    found = find_rectangles(pixels, _STEEPEST)
    area, cuts = _areas(found.corners), found.cut.sum(1)
    merit = _clarity(found) + _SIZE_BONUS * np.sqrt(area.clip(0, 0.6))
    fit = (cuts <= 1) & (area > np.where(cuts, _SMALLEST_CUT_MOUNT, _SMALLEST_MOUNT))
    fit &= np.maximum(found.corners.min(1) - 0.5, 0.5 - found.corners.max(1)).max(1) < _OFF_CENTRE
    fit &= merit >= _LEAST_MERIT
    return _best_unpainted(found.corners[fit], merit[fit], is_painted)


def _innermost(pixels: Pixels, mount: Array) -> Array:
    in_view = _SQUARE * (1 - 2 * _SURROUND) + _SURROUND
    view = _mapped(_SQUARE, in_view, mount)
    seen = _square_on(pixels, view)

    def is_painted(corners: Array, _: bool) -> bool:
        return is_colour_field(_content(seen, corners)) or continues_outside(
            seen, _mask(seen, corners), upright=True
        )

    found = find_rectangles(seen, _STEEPEST_SQUARE_ON)
    near, far = found.corners[:, 0], 1 - found.corners[:, 2]
    shape = _true_size(mount, pixels)
    across, down = (((near + far) / 2 - _SURROUND) * shape / shape.min()).T  # widths of the band
    area, merit = _areas(found.corners), _clarity(found)
    merit -= np.abs(near - far) @ _LOPSIDED_COST + _UNEQUAL_COST * np.abs(across - down)
    fit = (np.minimum(near, far).min(1) > _SURROUND - 0.015) & (area > _SMALLEST_INNER)
    fit &= merit > _LEAST_INNER_MERIT
    merit -= _DEPTH_BONUS * np.sqrt(area.clip(0))
    best = _best_unpainted(found.corners[fit], merit[fit], is_painted)
    return mount if best is None else _mapped(best, _SQUARE, view)


def _best_unpainted(
    corners: Array, merit: Array, is_painted: Callable[[Array, bool], bool]
) -> Array | None:
    """The best of (n, 4, 2) rectangles. After a painted one, only larger ones are tried.

    `is_painted` is told whether a smaller one was.
    """
    around_painted = False
    while len(corners):
        best: Array = corners[merit.argmax()]
        if not is_painted(best, around_painted):
            return best
        larger = _areas(corners) > _ENCLOSING * _areas(best)
        corners, merit, around_painted = corners[larger], merit[larger], True
    return None


def _is_upright(corners: Array) -> bool:
    return bool(np.abs(corners - np.roll(corners, 1, 0)).min(1).max() < _UPRIGHT_SIDE)


def _is_in_a_corner(corners: Array) -> bool:
    """As a cell of a Mondrian may be. Nobody photographs a work so."""
    near, far = corners.min(0), 1 - corners.max(0)
    at_border = (np.minimum(near, far) < _AT_BORDER).all()
    return bool(at_border and np.maximum(near, far).max() > _LEFT_BESIDE_CELL)


def _content(pixels: Pixels, corners: Array) -> Array:
    """128 pixels square: what lies inside a rectangle, without its edges."""
    inner = _mapped(_WITHIN_EDGES, _SQUARE, corners)
    return _halved(_warped(pixels, inner, (_SQUARE_ON_SIDE,) * 2, cv2.INTER_LINEAR))


def _mask(pixels: Pixels, corners: Array) -> Array:
    points = (corners * pixels.shape[1::-1]).astype(np.int32)
    return cv2.fillConvexPoly(np.zeros(pixels.shape[:2], np.uint8), points, (1,))


def _mapped(points: Array, source: Array, target: Array) -> Array:
    """By the change of perspective that takes the corners `source` to `target`."""
    return cv2.perspectiveTransform(points[None].astype(float), _perspective(source, target))[0]


def _perspective(source: Array, target: Array) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def _square_on(pixels: Pixels, corners: Array) -> Array:
    side = 2 * _SQUARE_ON_SIDE
    if corners is _SQUARE:
        return _halved(cv2.resize(pixels, (side, side)))
    return _halved(_warped(pixels, corners, (side, side), cv2.INTER_LINEAR))


def _warped(pixels: Pixels, corners: Array, size: tuple[int, int], method: int) -> Array:
    change = _perspective(_SQUARE * size - 0.5, corners * pixels.shape[1::-1] - 0.5)
    flags = method | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(pixels, change, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
