"""Cut a picture into the patches that the backbones see, at one working scale."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image


@dataclass(frozen=True)
class ViewSizes:
    """In pixels. A model's file holds them; the defaults are those of files that do not say."""

    whole: int = 224
    """The side of the view of the whole picture."""
    patch: int = 224
    working: int = 448
    """The content's short side, at the scale at which patches are cut. At least two patches."""
    decode: int = 896
    """The short side to decode at: room for trimming margins and for a clean reduction."""


DEFAULT_SIZES = ViewSizes()
PATCH_SIDE, WORKING_SIDE, DECODE_SIDE = ViewSizes.patch, ViewSizes.working, ViewSizes.decode

Bounds = tuple[int, int, int, int]
"""Top, bottom, left and right, in pixels."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture's width and height."""

_MARGIN_TOLERANCE = 14  # grey levels; above JPEG ringing and a scan's grain
_MARGIN_STRAYS = 0.02  # share of a line that may differ: dust, or a signature in the margin
_SMALLEST_CONTENT = 0.25  # of each side, so that a speck on a page is not blown up
_BLOCK_PIXELS = 2**18


@dataclass(frozen=True)
class Patches:
    """What the judges see of one picture."""

    pixels: NDArray[np.uint8]
    """(4, side, side, 3), in reading order. The two on the right are mirrored."""
    boxes: tuple[Box, ...]
    content_side: int
    """Short side of the content, in the pixels given: under `working`, patches are enlarged."""


def cut_patches(
    pixels: NDArray[np.uint8],
    bounds: tuple[int, ...] | None = None,
    sizes: ViewSizes = DEFAULT_SIZES,
) -> Patches:
    """Four patches that do not overlap, spread over the picture less its plain margins.

    The layout is symmetric and the right-hand patches are mirrored, so a picture and its mirror
    image give the same four patches. `bounds` are its `content_bounds`, if they are known.
    """
    height, width = pixels.shape[:2]
    top, bottom, left, right = bounds or content_bounds(pixels)
    content = Image.fromarray(pixels[top:bottom, left:right])
    side = min(content.size) * sizes.patch / sizes.working
    patches, boxes = [], []
    for y in _patch_starts(content.height, side):
        for column, x in enumerate(_patch_starts(content.width, side)):
            box = (x, y, x + side, y + side)
            patch = np.asarray(content.resize((sizes.patch,) * 2, Image.Resampling.BICUBIC, box))
            patches.append(patch[:, ::-1] if column else patch)
            x0, y0 = left + x, top + y
            boxes.append((x0 / width, y0 / height, (x0 + side) / width, (y0 + side) / height))
    return Patches(np.stack(patches), tuple(boxes), min(content.size))


def most_textured(patches: Patches, count: int) -> list[int]:
    """Indices, in order, of the `count` patches with the largest steps between their pixels."""
    if count in (0, len(patches.pixels)):
        return list(range(count))
    green = patches.pixels[..., 1].astype(np.float32)
    steps = sum(np.sqrt(np.abs(np.diff(green, axis=axis))).mean(axis=(1, 2)) for axis in (1, 2))
    return sorted(np.argsort(-steps, kind="stable")[:count].tolist())


def content_bounds(pixels: NDArray[np.uint8]) -> Bounds:
    """What lies inside a picture's plain margins and frames."""
    height, width = pixels.shape[:2]
    top, bottom, left, right = 0, height, 0, width
    # Remembers edges that cannot be plain, so that a striped margin takes linear time.
    most_alike: dict[tuple[int, int], int] = {}

    def depth(side: int, position: int, lines: NDArray[np.uint8]) -> int:
        length = lines.shape[1]
        if (length - most_alike.get((side, position), length)) / length > _MARGIN_STRAYS:
            return 0
        if not (found := _margin_depth(lines)):
            most_alike[side, position] = _most_alike(lines[0])
        return found

    while True:  # a page, a frame, a mat: trim until no side has a plain edge
        inner = pixels[top:bottom, left:right]
        turned = inner.swapaxes(0, 1)
        sides = inner, inner[::-1], turned, turned[::-1]
        above, below, before, after = map(depth, range(4), (top, bottom, left, right), sides)
        rows, columns = len(inner) - above - below, len(turned) - before - after
        too_small = rows < _SMALLEST_CONTENT * height or columns < _SMALLEST_CONTENT * width
        if too_small or (rows, columns) == inner.shape[:2]:
            return top, bottom, left, right
        top, bottom, left, right = top + above, bottom - below, left + before, right - after


def _margin_depth(lines: NDArray[np.uint8]) -> int:
    """How many leading lines have the one colour of the first."""
    colour = np.median(lines[0], axis=0).astype(np.int16)
    low = (colour - _MARGIN_TOLERANCE).clip(0, 255).astype(np.uint8)
    span = (colour + _MARGIN_TOLERANCE).clip(0, 255).astype(np.uint8) - low
    depth = 0
    while depth < len(lines):
        block = lines[depth : depth + max(2, min(depth, _BLOCK_PIXELS // lines.shape[1]))]
        # A level below `low` wraps round, to above `span`.
        red, green, blue = (block[..., c] - low[c] > span[c] for c in range(3))
        busy = np.count_nonzero(red | green | blue, axis=1) / lines.shape[1] > _MARGIN_STRAYS
        if busy.any():
            return depth + int(busy.argmax())
        depth += len(block)
    return depth


def _most_alike(line: NDArray[np.uint8]) -> int:
    """No more pixels than this, of the line or of any part of it, pass for one colour."""
    window = np.ones(2 * _MARGIN_TOLERANCE + 1, int)
    return min(int(np.convolve(np.bincount(channel), window).max()) for channel in line.T)


def _patch_starts(length: int, side: float) -> tuple[float, float]:
    """Two places along one side, with equal gaps before, between and after them."""
    gap = (length - 2 * side) / 3
    return gap, length - gap - side
