"""Which part of a picture is its subject: by k-means, by the learned segmenter, or by a mask."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.decode import decode
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import Mask

Segmenter = Callable[[NDArray[np.uint8]], Mask]

KMEANS = ("kmeans-rgb", "kmeans-hsv")
LEARNED = ("learned", "adapted")
METHODS = KMEANS + LEARNED

_SIDE = 128
_RATIO_TOLERANCE = 0.03


def load_segmenter(segment: str | Path, backbone_dir: Path | None = None) -> Segmenter:
    """A method by its name, or a mask file: white on the subject, black elsewhere."""
    if segment in KMEANS:
        return partial(kmeans_foreground, hsv=segment == "kmeans-hsv")
    if segment in LEARNED:
        from artjudge.painter.segmentation.learned import LearnedSegmenter  # loads ONNX Runtime

        return LearnedSegmenter(str(segment), backbone_dir)
    try:
        mask = decode(segment, 512).max(axis=2)
    except UnreadablePictureError as error:
        raise UsageError(
            f"Cannot use {segment} as a mask: {error}. Give a picture that is white on the "
            f"subject and black elsewhere, or choose {', '.join(METHODS)}."
        ) from error
    if mask.min() == mask.max():
        raise UsageError(
            f"The mask {segment} is all one colour (transparency counts as white). "
            "Make it white on the subject and black elsewhere."
        )
    # Halfway between its own extremes, so that a mask of 0 and 1 works too.
    return partial(_fitted, mask > (int(mask.min()) + int(mask.max())) / 2, str(segment))


def kmeans_foreground(pixels: NDArray[np.uint8], hsv: bool) -> Mask:
    """Two clusters of colour (Wang 2023, 4.1.1); the subject is the one that shuns the border."""
    small = (
        cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    )
    if hsv:
        hue, saturation, value = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2HSV))
        # Hue is an angle: red at 359 degrees lies beside red at 0.
        small = np.dstack([*cv2.polarToCart(saturation, hue, angleInDegrees=True), value])
    stop = (cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 30, 1e-3)
    start = np.zeros((_SIDE**2, 1), np.int32)
    kmeans = partial(cv2.kmeans, small.reshape(-1, 3), 2, start, stop, 3, cv2.KMEANS_PP_CENTERS)
    # OpenCV has a generator for each thread: a new one always starts alike, and is not the host's.
    with ThreadPoolExecutor(1) as thread:
        _, labels, _ = thread.submit(kmeans).result()
    cluster = labels.reshape(_SIDE, _SIDE).astype(np.float32)
    border = np.concatenate([cluster[0], cluster[-1], cluster[:, 0], cluster[:, -1]])
    return blurred(cluster if border.mean() < cluster.mean() else 1 - cluster, 1.4) > 0.5


def check_proportions(mask_shape: tuple[int, ...], name: str, pixels: NDArray[np.uint8]) -> None:
    height, width = pixels.shape[:2]
    if abs(mask_shape[1] * height / (mask_shape[0] * width) - 1) > _RATIO_TOLERANCE:
        raise UsageError(
            f"The mask {name} does not have the proportions of this picture, {width} x {height}. "
            "Give the mask that was drawn for it."
        )


def _fitted(mask: Mask, name: str, pixels: NDArray[np.uint8]) -> Mask:
    check_proportions(mask.shape, name, pixels)
    return mask
