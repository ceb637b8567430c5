"""Pictures as a report shows them: a thumbnail, a verdict and a map of the patches."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from artjudge.eval.judge.verdicts import Verdict
from artjudge.imaging.inputs import Picture, file_picture
from artjudge.imaging.support.errors import UnreadablePictureError

_LARGEST_SIDE, _SMALLEST_SIDE = 640, 128
_PAGE_PIXELS = 40_000_000  # shared out among the thumbnails, which keeps a page near 10 MB
_MOST_WORKERS = 4  # each may hold a whole scan


@dataclass(frozen=True)
class Thumbnail:
    url: str
    width: int
    height: int


@dataclass(frozen=True)
class Card:
    verdict: Verdict
    value: float
    """What cards are ranked by: the score, or the probability of the medium named."""
    run: str
    thumbnail: Thumbnail | None
    """None where a saved run's file has gone or changed."""


def make_cards(
    ranked: Sequence[tuple[Verdict, float]], pictures: Iterable[Picture], total: int, run: str = ""
) -> list[Card]:
    """A card for each (verdict, value). `total` is how many the whole page will hold."""
    side = int(min(max((_PAGE_PIXELS / max(total, 1)) ** 0.5, _SMALLEST_SIDE), _LARGEST_SIDE))
    at_hand = {picture.name: picture for picture in pictures}

    def card(verdict: Verdict, value: float) -> Card:
        picture = at_hand.get(verdict.path) or file_picture(Path(verdict.path), verdict.relative)
        try:
            judged = verdict.path in at_hand or picture.digest() == verdict.digest
            return Card(verdict, value, run, thumbnail(picture, side) if judged else None)
        except UnreadablePictureError:
            return Card(verdict, value, run, None)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as pool:
        return list(pool.map(lambda each: card(*each), ranked))


def thumbnail(picture: Picture, side: int = _LARGEST_SIDE) -> Thumbnail:
    image = Image.fromarray(picture.load(side))
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=75 if side > 2 * _SMALLEST_SIDE else 55, method=2)
    url = "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()
    return Thumbnail(url, *image.size)
