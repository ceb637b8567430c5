"""A user's mask of regions: a picture in which each flat colour, or number, is one region."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageOps
from scipy import ndimage

from artjudge.imaging.decode import decode, image_pixels, unreadable_on_failure
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError
from artjudge.painter.abstraction.tree import SIDE, Labels

MOST_REGIONS = 64

_WORKING_SIDE = 2 * SIDE
_LEAST_SHARE = 0.001
_LEAST_FLAT = 0.5
_LOSSY_SLACK = 12
_WIDEST_FRINGE = 15
_LOSSLESS = ("PNG", "TIFF", "BMP", "GIF", "PPM")
_CURE = "Give a picture in which each region is one flat colour."

Colour = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RegionMask:
    path: Path
    shape: tuple[int, int]
    """Its own height and width."""
    labels: Labels
    """(SIDE, SIDE): an index into `colours`. The largest region comes first."""
    colours: tuple[Colour, ...]
    numbers: tuple[int | None, ...]
    """What the file stores for each region, if that is a palette index or a 16-bit value."""
    slack: int
    """How far compression may have moved a colour."""
    profile: bytes | None
    """The file's ICC profile. `colours` are what it makes of the stored ones."""

    def name(self, index: int) -> str:
        colour, number = self.colours[index], self.numbers[index]
        if len(set(colour)) > 1:
            return "#" + bytes(colour).hex()
        return str(number if self.colours.count(colour) > 1 else colour[0])

    def find(self, name: str) -> int | None:
        """The region that a colour, a grey value or a stored number stands for."""
        whole = re.fullmatch(r"(\d{1,5})(?:[.,]0+)?", name)
        number = int(whole[1]) if whole else None
        try:
            text = f"#{name}" if re.fullmatch("[0-9a-fA-F]{6}", name) else name
            colour = ImageColor.getrgb(text)[:3] if number is None else (number,) * 3
        except ValueError:
            return None
        # A colour may have drifted in an earlier save, but the number 2 never stands for 1.
        slacks = (self.slack,) if whole else (self.slack, _LOSSY_SLACK)
        meant = (colour,) if whole else (colour, self._as_shown(colour))
        near = (self._only_near(candidate, slack) for slack in slacks for candidate in meant)
        by_colour = next((index for index in near if index is not None), None)
        by_number = self.numbers.index(number) if number in set(self.numbers) - {None} else None
        # Saving a grey mask with a palette numbers its greys anyhow.
        grey = all(len(set(shade)) == 1 for shade in self.colours)
        choices = (by_colour, by_number) if grey else (by_number, by_colour)
        return next((index for index in choices if index is not None), None)

    def _only_near(self, colour: Colour, slack: int) -> int | None:
        gaps = np.abs(np.array(self.colours) - colour).max(axis=1)
        return int(gaps.argmin()) if (gaps <= slack).sum() == 1 else None

    def _as_shown(self, stored: Colour) -> Colour:
        dot = Image.new("RGB", (1, 1), stored)
        dot.info["icc_profile"] = self.profile
        return tuple(image_pixels(dot)[0, 0].tolist())


def read_mask(path: Path) -> RegionMask:
    """Soft edges and specks go to the region nearest to them."""
    try:
        pixels = decode(path)
        numbers, lossless, profile = _as_stored(path)
    except UnreadablePictureError as error:
        raise UsageError(f"Cannot use {path} as a mask: {error}. {_CURE}") from error
    colours = _sampled(pixels, _WORKING_SIDE).astype(np.intp)
    codes = colours @ (1 << 16, 1 << 8, 1) if numbers is None else _sampled(numbers, _WORKING_SIDE)
    slack = 0 if lossless else _LOSSY_SLACK
    # A mask of a few pixels has no soft edges, and its regions no inside.
    reach = 3 if min(codes.shape) >= 32 else 1
    flat = ndimage.minimum_filter(codes, reach) == ndimage.maximum_filter(codes, reach)
    feathered = numbers is None and len(np.unique(codes)) > MOST_REGIONS

    labels = np.full(codes.shape, -1)
    places: list[tuple[int, ...]] = []
    values, counts = np.unique(codes[flat], return_counts=True)
    for index in np.argsort(-counts, kind="stable")[: (counts >= _LEAST_SHARE * codes.size).sum()]:
        same = codes == values[index]
        place = tuple(np.argwhere(same)[0])
        gaps = np.abs(colours - colours[place]).max(axis=2)
        # The far end of a wide feather is flat too: a thin band, in nearly a region's colour.
        fringe = (
            feathered
            and any(gaps[earlier] <= _LOSSY_SLACK for earlier in places)
            and not ndimage.minimum_filter(same, _WIDEST_FRINGE).any()
        )
        if labels[place] < 0 and not fringe:
            labels[(gaps <= slack if slack else same) & (labels < 0)] = len(places)
            places.append(place)
    _check(path, len(places), float((flat & (labels >= 0)).mean()))
    nearest = ndimage.distance_transform_edt(
        labels < 0, return_distances=False, return_indices=True
    )
    labels = labels[tuple(nearest)].astype(np.uint8)
    return RegionMask(
        path,
        (pixels.shape[0], pixels.shape[1]),
        cv2.resize(labels, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT).astype(np.intp),
        tuple(tuple(colours[place].tolist()) for place in places),
        tuple(None if numbers is None else int(codes[place]) for place in places),
        slack,
        profile,
    )


def _check(path: Path, count: int, flat_share: float) -> None:
    if flat_share < _LEAST_FLAT:
        raise UsageError(f"The mask {path} is mostly shading or texture. {_CURE}")
    if count > MOST_REGIONS:
        raise UsageError(f"The mask {path} has {count} regions. Merge them to {MOST_REGIONS}.")
    if count == 1:
        raise UsageError(
            f"The mask {path} is all one colour (transparency counts as white). {_CURE}"
        )


def _as_stored(path: Path) -> tuple[NDArray[np.int32] | None, bool, bytes | None]:
    """Palette indices or 16-bit values, which decoding may merge; if it is exact; its profile."""
    if path.suffix.lower() in (".heic", ".heif", ".hif"):
        return None, False, None
    # Given a path, Pillow maps an uncompressed TIFF into memory, and garbles one that is turned.
    with unreadable_on_failure(), path.open("rb") as file, Image.open(file) as image:
        numbered = image.mode == "P" or image.mode.startswith("I")
        numbers = np.asarray(ImageOps.exif_transpose(image), np.int32) if numbered else None
        return numbers, image.format in _LOSSLESS, image.info.get("icc_profile")


def _sampled(image: NDArray[np.integer], most: int) -> NDArray[np.integer]:
    """At most this many rows and columns, picked and never averaged."""
    rows, columns = (
        np.linspace(0, side - 1, min(side, most)).round().astype(int) for side in image.shape[:2]
    )
    return image[np.ix_(rows, columns)]
