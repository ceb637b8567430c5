"""Find the finished picture in an animation of the painting process: a GIF, APNG, WebP or AVIF.

It may be the last frame, the first of a process that runs backward, or a cover before the process.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from artjudge.imaging.colour import Pixels, srgb_pixels

ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")

THUMBNAIL_SIZE = (96, 96)
_BLANK_SHARE = 0.5  # of the detail of the most detailed frame
_FLAT = 2  # standard deviation of an unpainted canvas, in levels of 255
_CELLS = 8
_NOISE = 0.15  # share of its standard deviation that a frame keeps when averaged over cells
_HELD = 2  # times the duration of the other end
_STEPS = 3  # times the change of the last frame, within which a cover may be the next one
_CLEAR_LEAD = 0.2  # in correlation
_MOST_UNMIRRORED = 3  # frames at one end of a process that plays forward and then back
_MIRROR_ERROR = 0.1  # between a frame and its repeat, as a share of the change up to the turn


def thumbnail(pixels: Pixels) -> Pixels:
    """What `painting_order` needs of a frame."""
    return np.asarray(Image.fromarray(pixels).resize(THUMBNAIL_SIZE, Image.Resampling.BOX))


def frame_order(image: Image.Image, count: int) -> list[int]:
    """`painting_order` for an open animation of `count` frames. It decodes every frame."""
    thumbnails, durations = [], []
    for index in range(count):
        image.seek(index)
        image.load()
        thumbnails.append(thumbnail(srgb_pixels(image, max(THUMBNAIL_SIZE))))
        durations.append(image.info.get("duration") or 0)
    return painting_order(thumbnails, durations)


def painting_order(thumbnails: Sequence[Pixels], durations: Sequence[float]) -> list[int]:
    """The frames' indices, from the bare canvas to the finished picture.

    Args:
        thumbnails: The `thumbnail` of each frame, in the order of the file.
        durations: How long each is shown, in any unit.
    """
    if turn := _turning_point(thumbnails):
        return painting_order(thumbnails[: turn + 1], durations[: turn + 1])
    forward = list(range(len(thumbnails)))
    details = np.array([_detail(frame) for frame in thumbnails])
    first, last = thumbnails[0], thumbnails[-1]
    last_is_held = durations[-1] > _HELD * durations[0]
    # A cover is followed by the start of the process, and is more like its end than that start.
    has_cover = len(forward) > 2 and _error(first, last) < _error(first, thumbnails[1]) / 2
    has_cover &= not is_unpainted(first)
    if not has_cover and max(details[0], details[-1]) < _BLANK_SHARE * details.max():
        return forward[: _last_before_clearing(thumbnails) + 1]
    if is_unpainted(first):
        return forward
    if has_cover:
        # It is the finished picture if it is held, or one more step. Else it is the source.
        is_next = _error(last, first) <= _STEPS * _error(thumbnails[-2], last) + 1
        is_finished = not last_is_held and (is_next or durations[0] > _HELD * durations[-1])
        return forward[1:] + [0] * is_finished
    if is_unpainted(last):
        return forward[::-1]
    if last_is_held:
        return forward
    # Random strokes may have more detail than the picture, but later frames are not like them.
    inner = thumbnails[1:-1]
    leads = [_correlation(frame, last) - _correlation(frame, first) for frame in inner]
    lead = float(np.mean(leads)) if leads else 0
    last_is_finished = lead > 0 if abs(lead) > _CLEAR_LEAD else details[-1] >= details[0]
    return forward if last_is_finished else forward[::-1]


def _turning_point(frames: Sequence[Pixels]) -> int | None:
    """The frame after which the animation plays back the way it came, if it does."""
    end = len(frames) - 1
    for total in range(end - _MOST_UNMIRRORED, end + _MOST_UNMIRRORED + 1):  # of a pair's indices
        earlier, turn = range(max(total - end, 0), (total + 1) // 2), total // 2
        if len(earlier) > (total != end):  # one pair is enough only if it is the two ends
            limit = _MIRROR_ERROR * _error(frames[earlier[0]], frames[turn])
            if all(_error(frames[index], frames[total - index]) < limit for index in earlier):
                return turn
    return None


def _last_before_clearing(frames: Sequence[Pixels]) -> int:
    """Of an animation that ends by wiping or fading out its picture.

    Not the most detailed frame: the gaps between early strokes have more edges than the picture.
    """
    distances = np.array([_error(frame, frames[-1]) for frame in frames])
    index = int(np.flatnonzero(distances >= distances.max() / 2)[-1])
    steps = distances[:-1] - distances[1:]
    while index and steps[index - 1] > steps[index] / 2:
        index -= 1
    return index


def is_unpainted(frame: Pixels) -> bool:
    """One colour, or noise."""
    cells = frame.reshape(_CELLS, len(frame) // _CELLS, _CELLS, -1, 3).mean(axis=(1, 3))
    fine, coarse = (values.std(axis=(0, 1)).max() for values in (frame, cells))
    return bool(fine < _FLAT or coarse < _NOISE * fine)


def _edges(frame: Pixels) -> NDArray[np.float32]:
    """Signed steps between neighbours. The root makes many faint ones outweigh a few strong."""
    steps = np.concatenate(
        [np.diff(frame.astype(np.float32), axis=axis).ravel() for axis in (0, 1)]
    )
    return np.copysign(np.sqrt(np.abs(steps)), steps)


def _detail(frame: Pixels) -> float:
    return float(np.abs(_edges(frame)).mean())


def _error(first: Pixels, second: Pixels) -> float:
    return float(np.abs(first.astype(np.float32) - second).mean())


def _correlation(first: Pixels, second: Pixels) -> float:
    """Of their edges, since two frames' bare canvas would make their tones agree."""
    ours, theirs = _edges(first), _edges(second)
    return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1))
