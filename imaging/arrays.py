"""Arrays and tensors to pictures, refusing to guess a value range or a layout."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from PIL import Image

from artjudge.imaging.colour import OVERSHOOT, Pixels, srgb_pixels
from artjudge.imaging.support.errors import UsageError

LAYOUTS = ("HW", "HWC", "CHW", "NHW", "NHWC", "NCHW")

_CHANNEL_COUNTS = (1, 3, 4)


def is_array(source: object) -> bool:
    """Whether `source` is a numpy array or a tensor. Only a caller who has torch holds a tensor."""
    tensor = getattr(sys.modules.get("torch"), "Tensor", np.ndarray)
    return isinstance(source, (np.ndarray, tensor))


def array_pixels(
    source: Any, value_range: tuple[float, float] | None = None, layout: str | None = None
) -> list[Pixels]:
    """One uint8 (H, W, 3) copy for each picture in an array or a tensor, single or batched."""
    if not isinstance(source, np.ndarray):
        # Floats become bytes on their own device, which leaves a quarter as much to copy.
        source = source.detach().float() if source.is_floating_point() else source.numpy(force=True)
    batch = _as_nhwc(source, layout)
    if not len(batch):
        return []
    black, white = _value_range(batch, value_range)
    pictures = []
    for values in batch:
        in_numpy = isinstance(values, np.ndarray)
        floats = values.astype(np.float32) if in_numpy else values
        scaled = ((floats - black) * (255 / (white - black))).round().clip(0, 255)
        levels = (
            scaled.astype(np.uint8, "C") if in_numpy else scaled.byte().contiguous().cpu().numpy()
        )
        if levels.shape[2] != 3:
            levels = srgb_pixels(
                Image.fromarray(levels[..., 0] if levels.shape[2] == 1 else levels)
            )
        pictures.append(levels)
    return pictures


def _as_nhwc(array: Any, layout: str | None) -> Any:
    shape = tuple(array.shape)
    if layout is not None and layout not in LAYOUTS:
        raise UsageError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}.")
    # "NHW" is read only when stated: it is also what a feature map looks like.
    candidates = [layout, f"N{layout}"] if layout else [name for name in LAYOUTS if name != "NHW"]
    fitting = [name for name in candidates if name in LAYOUTS and _fits(shape, name)]
    if len(fitting) > 1:
        raise UsageError(
            f"An array of shape {shape} could be {' or '.join(fitting)}. "
            f"Give PIL images, or tell MediumScore which: layout={fitting[0]!r}."
        )
    if not fitting:
        raise UsageError(
            f"An array of shape {shape} is not {layout or 'a picture or a batch'} with 1, 3 "
            "or 4 channels. Reshape it to HWC, CHW, NHWC or NCHW; grey batches need a channel axis."
        )
    axes = fitting[0]
    for missing in "NC":
        if missing not in axes:
            array, axes = array[None], missing + axes
    order = [axes.index(axis) for axis in "NHWC"]
    return array.transpose(order) if isinstance(array, np.ndarray) else array.permute(order)


def _fits(shape: tuple[int, ...], layout: str) -> bool:
    if len(shape) != len(layout):
        return False
    sizes = dict(zip(layout, shape, strict=True))
    return sizes.get("C", 1) in _CHANNEL_COUNTS and sizes["H"] > 0 and sizes["W"] > 0


def _value_range(batch: Any, stated: tuple[float, float] | None) -> tuple[float, float]:
    """The values of black and white."""
    dtype = batch.dtype if isinstance(batch, np.ndarray) else np.dtype(np.float32)
    if dtype.kind not in "buif":
        raise UsageError(f"An array of {dtype} holds no pixels. Give integers or floats.")
    low, high = float(batch.min()), float(batch.max())
    if not np.isfinite([low, high]).all():
        raise UsageError("The array holds NaN or infinity. Replace those values first.")
    if stated is not None:
        if len(stated) != 2 or not stated[0] < stated[1]:
            raise UsageError(f"value_range must be (black, white), such as (-1, 1), not {stated}.")
        if not _within(low, high, *stated):
            raise UsageError(
                f"The values run from {low:g} to {high:g}, outside value_range={stated}. "
                "Correct the range, or clamp the values to it."
            )
        return stated
    if dtype == np.uint8:
        return 0, 255
    if dtype == np.uint16 and high > 4095:  # or it may hold 8, 10 or 12 bits
        return 0, 65535
    if dtype.kind in "bf" and _within(low, high, 0, 1):
        return 0, 1
    raise UsageError(
        f"An array of {dtype} with values from {low:g} to {high:g} has no clear range. Give "
        "uint8, or floats from 0 to 1, such as (x + 1) / 2 or x / 255. MediumScore can also be "
        "told the range: value_range=(-1, 1)."
    )


def _within(low: float, high: float, black: float, white: float) -> bool:
    slack = OVERSHOOT * (white - black)
    return black - slack <= low and high <= white + slack
