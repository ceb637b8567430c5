"""The frames of a video of the painting process, through PyAV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import MAX_FRAMES, unreadable_on_failure
from artjudge.imaging.formats.animation import THUMBNAIL_SIZE, painting_order
from artjudge.imaging.support.errors import UnreadablePictureError

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi")

_CODEC_NOISE = 12  # levels, in a thumbnail, between two frames of one still picture
_HEAD_BYTES = 256
_MATROSKA_START, _MATROSKA_SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"


def video_order(path: Path) -> list[int]:
    """Frame numbers from the bare canvas to the finished picture. A held end counts once."""
    thumbnails: list[Pixels] = []
    with unreadable_on_failure():
        for frame in _frames(path):
            if len(thumbnails) == MAX_FRAMES:
                raise UnreadablePictureError(f"it has over {MAX_FRAMES:,} frames; export fewer")
            small = frame.reformat(*THUMBNAIL_SIZE, "rgb24", interpolation="AREA")
            thumbnails.append(small.to_ndarray().copy())
        if not thumbnails:
            raise OSError("it has no frames")
    opening, closing = _held(thumbnails), _held(thumbnails[::-1])
    kept = [0, *range(opening, len(thumbnails) - closing), len(thumbnails) - 1]
    durations = [opening, *[1] * (len(kept) - 2), closing]
    order = painting_order([thumbnails[index] for index in kept], durations)
    return [kept[place] for place in order]


def video_frames(path: Path, indices: Sequence[int]) -> Iterator[Pixels]:
    """uint8 (H, W, 3) for each of `indices`, which must be increasing."""
    with unreadable_on_failure():
        for index, frame in enumerate(_frames(path)):
            if index in indices:
                yield frame.to_ndarray(format="rgb24")
            if index == indices[-1]:
                return


def _frames(path: Path) -> Iterator[Any]:
    if find_spec("av") is None:
        raise UnreadablePictureError("a video needs the `video` extra: pip install av")
    import av

    with path.open("rb") as file:
        if path.stat().st_size < _stated_size(file.read(_HEAD_BYTES)):
            raise OSError("the video ends too soon")
    # As a file object, so that FFmpeg takes no part of a name for a protocol or a pattern.
    with path.open("rb") as file, av.open(file, "r") as container:
        stream, packets = container.streams.video[0], 0
        for packet in container.demux(stream):
            packets += bool(packet.size)
            yield from packet.decode()
        if packets < stream.frames and "mp4" in container.format.name:
            raise OSError("the video ends too soon")


def _stated_size(head: bytes) -> int:
    """The bytes that an AVI, Matroska or WebM file should have. 0 where its header does not say."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 2**32 - 1 else 8 + size
    before, found, rest = head.partition(_MATROSKA_SEGMENT)
    if not (head.startswith(_MATROSKA_START) and rest):
        return 0
    length = 9 - rest[0].bit_length()  # of the number, which its first set bit marks
    unknown = 2 ** (7 * length) - 1  # as a live recording has it
    size = int.from_bytes(rest[:length]) & unknown
    return 0 if size == unknown else len(before + found) + length + size


def _held(thumbnails: Sequence[Pixels]) -> int:
    """How many frames at the start show the first one."""
    first = thumbnails[0].astype(np.int16)
    changed = (np.abs(frame - first).max() > _CODEC_NOISE for frame in thumbnails)
    return next((index for index, differs in enumerate(changed) if differs), 1)
