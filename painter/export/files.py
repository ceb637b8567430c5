"""A plan into a file, whole or not at all. The suffix chooses the format."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.own_files import seal, stamp_for
from artjudge.painter.export.plan_file import plan_json
from artjudge.painter.export.png import write_png
from artjudge.painter.export.svg import plan_svg
from artjudge.painter.render import render, scaled_size, stages
from artjudge.painter.strokes.plan import Plan

FORMATS = ("png", "jpg", "jpeg", "svg", "json", "gif", "mp4")

_JPEG = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_JFIF_HEADER = 20  # bytes
_GIF_SIDE, _GIF_FRAMES, _GIF_FRAME_MS = 640, 48, 120
_MP4_SIDE, _MP4_FRAMES, _MP4_RATE = 1920, 120, 15
_LAST_FRAME_SECONDS = 2
_BT709, _SRGB_CURVE, _STUDIO_RANGE = 1, 13, 1  # FFmpeg's codes


def format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise UsageError(f"Cannot write {name!r} files. Choose {', '.join(FORMATS)}.")
    if name == "mp4" and find_spec("av") is None:
        raise UsageError("MP4 needs the video extra: pip install av. Or choose GIF.")


def export(plan: Plan, paths: Iterable[Path], scale: float, source: str = "0" * 16) -> None:
    """`source` is the digest of what was painted, which each file is stamped with."""
    stamp = stamp_for(source)
    picture = cache(partial(render, plan, scale))
    for path in paths:
        with replacing(path) as draft:
            match format_of(path):
                case "json":
                    draft.write_text(plan_json(plan, stamp), "ascii")
                case "svg":
                    draft.write_text(plan_svg(plan, scaled_size(plan.size, scale), stamp), "ascii")
                case "gif":
                    _write_gif(plan, draft, min(scale, _GIF_SIDE / max(plan.size)), stamp)
                case "mp4":
                    _write_mp4(plan, draft, min(scale, _MP4_SIDE / max(plan.size)), stamp)
                case _:
                    _write_picture(picture(), draft, stamp)
            seal(draft)


def _write_picture(pixels: NDArray[np.uint8], path: Path, stamp: str) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = stamp
    tags = exif.tobytes()
    with path.open("wb") as file:
        if format_of(path) == "png":
            write_png(file, pixels, tags.removeprefix(b"Exif\0\0"))
            return
        encoded = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), _JPEG)[1].data
        segment = b"\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags
        file.writelines([encoded[:_JFIF_HEADER], segment, encoded[_JFIF_HEADER:]])


def _write_gif(plan: Plan, path: Path, scale: float, stamp: str) -> None:
    frames = [Image.fromarray(frame) for frame in stages(plan, scale, _GIF_FRAMES)]
    # One palette, so that finished parts do not flicker.
    palette = Image.fromarray(np.concatenate([frames[-1], *frames[::12]])).quantize()
    *rest, last = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    # The loop opens on the finished picture: previews, and the judges, see only the first frame.
    durations = [_LAST_FRAME_SECONDS * 1000] + [_GIF_FRAME_MS] * len(rest)
    timing = durations if rest else durations[0]
    last.save(path, save_all=True, append_images=rest, duration=timing, loop=0, comment=stamp)


def _write_mp4(plan: Plan, path: Path, scale: float, stamp: str) -> None:
    import av

    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        container.metadata["comment"] = stamp
        stream = container.add_stream("libx264", _MP4_RATE, {"crf": "20", "preset": "fast"})
        # Players need even sides.
        stream.width, stream.height = (side + side % 2 for side in scaled_size(plan.size, scale))
        # Untagged, players guess the matrix from the size, and the colours shift.
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc, codec.color_range = _SRGB_CURVE, _STUDIO_RANGE

        def add(pixels: NDArray[np.uint8]) -> None:
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(
                stream.width,
                stream.height,
                "yuv420p",
                dst_colorspace="ITU709",
                dst_color_range="MPEG",
            )
            container.mux(stream.encode(frame))

        for pixels in stages(plan, scale, _MP4_FRAMES):
            add(pixels)
        for _ in range(_LAST_FRAME_SECONDS * _MP4_RATE):
            add(pixels)
        container.mux(stream.encode())
