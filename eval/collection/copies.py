"""Find the best version of each picture in a collection, while its verdicts stream.

A picture is a copy of a better one of its shape and layout if their signatures agree. A thin crop
or a change of brightness defeats those, so pairs with near features are aligned and compared too.

A better version may come later in the stream. Headers tell which files could be one, a small decode
tells which of those have the layout, and only these few are judged ahead of their turn.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.imaging.copies import Signatures, layouts, matches, signature
from artjudge.imaging.inputs import Picture
from artjudge.imaging.quality import quality
from artjudge.imaging.support.errors import UnreadablePictureError
from artjudge.imaging.support.workers import map_in_order

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge

_ASPECT_TOLERANCE = 0.06  # in the logarithm
_LAYOUT_TOLERANCE = 0.4  # a layout's length is 1
_FEATURE_TOLERANCE = 0.5  # of the median distance between two works
_LEAST_FAMILIARITY = 0.5  # below it, as for noise, features do not tell pictures apart
_LEAST_CORRELATION = 0.75  # cropped copies get 0.9, and two paintings of one source under 0.5
_MOST_ALIGNED = 3
_PREVIEW_SIDE = 128
_MOST_IN_MEMORY = 10_000  # pictures, about 50 MB: up to here a run needs no free disk


class CopyFinder:
    """Holds under a kilobyte a picture in memory, and a large collection's features on disk."""

    def __init__(self, judge: Judge, pictures: Sequence[Picture]) -> None:
        self._judge, self._pictures = judge, pictures
        self._width = HeldOutScores.read(judge.references_folder).widths["embedding"]
        self._stamps = [file_stamp(picture) for picture in pictures]
        self._first_of_size = {size: i for i, (size, _) in reversed([*enumerate(self._stamps)])}
        self._header = cache(self._read_header)
        self._judged = np.zeros(len(pictures), bool)
        self._originals = np.full(len(pictures), -1)
        blank = layouts(signature(np.zeros((1, 1, 3), np.uint8)))[0]
        self._layouts = np.zeros((len(pictures), len(blank)), np.float32)
        self._half_squares = np.full(len(pictures), np.inf, np.float32)  # inf: no layout is known
        self._features: NDArray[Any] = np.empty(0)

    def add(self, index: int, seen: Assessment | Unreadable) -> None:
        self._judged[index] = True
        if isinstance(seen, Unreadable):
            self._half_squares[index] = np.inf
            return
        if not len(self._features):
            row = [("digest", "S64"), ("familiar", "?")]
            row += [(name, f"{len(getattr(seen, name))}f4") for name in ("signature", "embedding")]
            self._features = _table(len(self._pictures), np.dtype(row))
        familiar = seen.familiarity >= _LEAST_FAMILIARITY
        self._features[index] = seen.digest, familiar, seen.signature, seen.embedding
        self._set_layout(index, seen.signature)

    def original(self, index: int) -> tuple[Picture, str] | None:
        """The best version of a picture that was added, with its digest. None if it is the best."""
        chain = [index]
        while self._originals[chain[-1]] < 0 and (better := self._better(chain[-1])) is not None:
            chain.append(better)
        known = self._originals[chain[-1]]
        self._originals[chain] = best = chain[-1] if known < 0 else known
        if best == index:
            return None
        return self._pictures[best], self._features["digest"][best].decode()

    def _better(self, index: int) -> int | None:
        """The best of the better pictures that this one is a copy of."""
        if not self._judged.all():
            self._preview_better(index)
        own = self._features[index]
        closeness = np.maximum(*(layouts(own["signature"]) @ self._layouts.T)) - self._half_squares
        alike = np.flatnonzero(closeness >= self._half_squares[index] - _LAYOUT_TOLERANCE**2 / 2)
        for other in alike[~self._judged[alike]].tolist():
            if self._outranks(other, index):
                self.add(other, self._judge.assess_one(self._pictures[other]))
        alike = alike[self._judged[alike] & (self._half_squares[alike] < np.inf) & (alike != index)]
        if not len(alike):
            return None
        theirs = self._features[alike]
        gaps = np.linalg.norm(theirs["embedding"] - own["embedding"], axis=1)
        near = (gaps < _FEATURE_TOLERANCE * self._width) & theirs["familiar"] & own["familiar"]
        same = matches(theirs["signature"], [own["signature"]]) >= 0
        better = [other for other in alike[same].tolist() if self._outranks(other, index)]
        if not better:
            nearest = alike[near][np.argsort(gaps[near], kind="stable")].tolist()
            suspects = islice((e for e in nearest if self._outranks(e, index)), _MOST_ALIGNED)
            better = [other for other in suspects if self._same_marks(other, index)]
        return max(better, key=lambda other: self._header(other)[1], default=None)

    def _same_marks(self, *pair: int) -> bool:
        def correlate() -> NDArray[np.float64]:
            from artjudge.imaging.alignment import SIDE, detail_correlation  # imports OpenCV

            return np.array([detail_correlation(*(self._pictures[e].load(SIDE) for e in pair))])

        found = self._cached(f"marks {self._features['digest'][[*pair]].tolist()}", correlate)
        return found is not None and found.item() >= _LEAST_CORRELATION

    def _outranks(self, other: int, index: int) -> bool:
        (their_aspect, their_rank), (aspect, rank) = self._header(other), self._header(index)
        return abs(their_aspect - aspect) <= _ASPECT_TOLERANCE and their_rank > rank

    def _read_header(self, index: int) -> tuple[float, tuple[float, ...]]:
        """Aspect and rank: most pixels, least compressed, first; of equal files, shortest name."""
        picture = self._pictures[index]
        short, long, loss = quality(picture)
        first = self._first_of_size[self._stamps[index][0]]
        return math.log(long / short), (short * long, -loss, -first, -len(picture.relative), -index)

    @cached_property
    def _waiting(self) -> dict[int, list[int]]:
        """The pictures with no layout yet, in bands of aspect, each with its best last."""
        bands = defaultdict(list)
        for index in sorted(range(len(self._pictures)), key=lambda each: self._header(each)[1]):
            bands[int(self._header(index)[0] // _ASPECT_TOLERANCE)].append(index)
        return bands

    def _preview_better(self, index: int) -> None:
        aspect, rank = self._header(index)
        ahead = []
        for step in (-1, 0, 1):
            band = self._waiting[int(aspect // _ASPECT_TOLERANCE) + step]
            while band and self._header(band[-1])[1] > rank:
                ahead.append(band.pop())
        if ahead := [other for other in ahead if not self._judged[other]]:
            for other, found in zip(ahead, map_in_order(self._preview, ahead), strict=True):
                if found is not None:
                    self._set_layout(other, found)

    def _preview(self, index: int) -> Signatures | None:
        picture = self._pictures[index]
        key = f"layout {picture.path.absolute()!r} {self._stamps[index]}" if picture.path else None
        return self._cached(key, lambda: signature(picture.load(_PREVIEW_SIDE)))

    def _cached(self, key: str | None, compute: Callable[[], NDArray[Any]]) -> NDArray[Any] | None:
        """None where a picture cannot be read."""
        store = self._judge.cache
        if key and store and (kept := store.get(ascii(key))):
            return kept["value"]
        try:
            value = compute()
        except UnreadablePictureError:
            return None
        if key and store:
            store.put(ascii(key), {"value": value})
        return value

    def _set_layout(self, index: int, found: Signatures) -> None:
        self._layouts[index] = layout = layouts(found)[0]
        self._half_squares[index] = layout @ layout / 2


def _table(count: int, row: np.dtype[Any]) -> NDArray[Any]:
    if count <= _MOST_IN_MEMORY:
        return np.zeros(count, row)
    with TemporaryFile() as file:
        return np.memmap(file, row, "w+", shape=count)


def file_stamp(picture: Picture) -> tuple[int, int]:
    """Size and time of last change: while both hold, a file need not be read again."""
    with suppress(OSError):
        if picture.path:
            status = picture.path.stat()
            return status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)
    return 0, 0
