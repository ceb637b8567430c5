"""Find the best version of each picture in a collection, while its verdicts stream.

`imaging.copies` proposes the files that may be copies, `imaging.alignment` decides by their pixels,
and `imaging.quality` tells which is better.

A copy may come later in the stream. Headers tell which files have the same shape, a small decode
tells which of those have the layout, and only these few are judged ahead of their turn.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.imaging.copies import (
    Signatures,
    comparable,
    feature_gaps,
    layouts,
    matches,
    signature,
)
from artjudge.imaging.inputs import Picture, file_stamp
from artjudge.imaging.quality import pixels_mislead, read_header
from artjudge.imaging.support.cache import code_digest, get_or_compute
from artjudge.imaging.support.errors import UnreadablePictureError
from artjudge.imaging.support.workers import map_in_order

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge

Accession = Callable[[Picture], str | None]
"""Gives a picture's accession number, if it has one."""

_ASPECT_TOLERANCE = 0.06  # in the logarithm
_LAYOUT_TOLERANCE = 0.4  # a layout's length is 1
_FEATURE_TOLERANCE = 0.7  # of the median distance between two works
_MOST_REFUSED = 3  # look-alikes of a picture that prove to be other works, before the search ends
_PREVIEW_SIDE = 128
_RECENT_PAIRS = 256
_MOST_IN_MEMORY = 10_000  # pictures, about 50 MB: up to here a run needs no free disk


class CopyFinder:
    """Holds under a kilobyte a picture in memory, and a large collection's features on disk.

    Pictures are named by their index in `pictures`. Two with different accession numbers are
    never copies.
    """

    def __init__(
        self, judge: Judge, pictures: Sequence[Picture], accession: Accession | None = None
    ) -> None:
        self._judge, self._pictures, self._accession = judge, pictures, accession
        self._width = HeldOutScores.read(judge.references_folder).widths["embedding"]
        self._stamps = [file_stamp(picture) for picture in pictures]
        self._header = cache(lambda index: read_header(pictures[index]))
        self._compared = lru_cache(_RECENT_PAIRS)(self._compare)
        self._compared_ahead: dict[frozenset[int], bool] = {}
        self._judged = np.zeros(len(pictures), bool)
        self._best = np.full(len(pictures), -1)
        self._versions: dict[int, list[int]] = {}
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
            row = [("digest", "S64")]
            row += [(name, f"{len(getattr(seen, name))}f4") for name in ("signature", "embedding")]
            self._features = _table(len(self._pictures), np.dtype(row))
        embedding = comparable(seen.embedding, seen.familiarity, self._width)
        self._features[index] = seen.digest, seen.signature, embedding
        self._set_layout(index, seen.signature)

    def compare_ahead(self) -> None:
        """After the last `add`: compare on all cores the pairs that `versions` will ask about."""
        pairs, paired = [], set()
        for index in np.flatnonzero(self._half_squares < np.inf).tolist():
            if index in paired:
                continue
            if not (alike := self._look_alikes(index)):
                self._best[index] = index
            paired.update(alike)
            pairs += [
                frozenset({index, other})
                for other in alike[:_MOST_REFUSED]
                if len({self._number(index), self._number(other)} - {None}) <= 1
            ]
        same = map_in_order(lambda pair: self._same_picture(*pair), pairs)
        self._compared_ahead = dict(zip(pairs, same, strict=True))

    def versions(self, index: int) -> list[int]:
        """Every version of a picture that was added, itself included. The best comes first."""
        while self._best[index] < 0:
            self._group(index)
        return self._versions.get(int(self._best[index]), [index])

    def _group(self, index: int) -> None:
        """Settle the best version of `index` and its copies, among which `index` may not be.

        Each is compared with the best itself, since a thumbnail can match two different works.
        """
        best, copies, tried = index, self._copies_of(index), {index}
        while (better := self._best_of([best, *copies])) not in tried:
            tried.add(better)
            best, copies = better, self._copies_of(better, best)
        self._best[[best, *copies]] = best
        if copies:
            self._versions[best] = [best, *sorted(copies)]

    def _copies_of(self, index: int, *known: int) -> list[int]:
        """Of the pictures that are in no group yet. `known` are copies already."""
        copies, refused = [*known], 0
        numbers = {self._number(version) for version in (index, *known)} - {None}
        for other in self._look_alikes(index):
            with_other = numbers | {self._number(other)} - {None}
            if other in known or len(with_other) > 1:
                continue
            if self._same_picture(index, other):
                copies.append(other)
                numbers = with_other
            elif (refused := refused + 1) == _MOST_REFUSED:
                break
        return copies

    def _look_alikes(self, index: int) -> list[int]:
        """Those of its shape that may be copies, likeliest first."""
        if not self._judged.all():
            self._preview_shape(index)
        own = self._features[index]
        closeness = np.maximum(*(layouts(own["signature"]) @ self._layouts.T)) - self._half_squares
        near = closeness >= self._half_squares[index] - _LAYOUT_TOLERANCE**2 / 2
        near[index] = False
        if not len(alike := np.flatnonzero(near & (self._best < 0))):
            return []
        aspects = np.array([self._aspect(other) for other in alike.tolist()])
        alike = alike[np.abs(aspects - self._aspect(index)) <= _ASPECT_TOLERANCE]
        for other in alike[~self._judged[alike]].tolist():
            self.add(other, self._judge.assess_one(self._pictures[other]))
        if not len(alike := alike[self._half_squares[alike] < np.inf]):
            return []
        theirs = self._features[alike]
        (gaps,) = feature_gaps(own["embedding"][None], theirs["embedding"])
        same = matches(theirs["signature"], [own["signature"]]) >= 0
        order = np.lexsort((gaps, ~same))
        order = order[(same | (gaps < _FEATURE_TOLERANCE))[order]]
        return list(alike[order].tolist())

    def _best_of(self, versions: Sequence[int]) -> int:
        """Most pixels, least compressed, first; of identical files, the shortest name.

        Of lossless files, a TIFF is taken for the master, and the largest has the most bits.
        """
        if len(versions) == 1:
            return versions[0]
        by_digest: dict[bytes, list[int]] = defaultdict(list)
        for index in sorted(versions):
            by_digest[self._features["digest"][index]].append(index)

        def rank(identical: list[int]) -> tuple[float, ...]:
            first = identical[0]
            short, long, loss = self._header(first)
            is_tiff = self._pictures[first].relative.lower().endswith((".tif", ".tiff"))
            lossless = (0, 0) if loss else (-is_tiff, -self._stamps[first][0])
            return -short * long, loss, *lossless, first

        best, *others = (
            min(identical, key=lambda index: len(self._pictures[index].relative))
            for identical in sorted(by_digest.values(), key=rank)
        )
        for other in others:
            if self._compared(pixels_mislead, best, other):
                best = other
        return best

    def _same_picture(self, *pair: int) -> bool:
        if (known := self._compared_ahead.get(frozenset(pair))) is not None:
            return known
        digests = self._features["digest"]
        if digests[pair[0]] == digests[pair[1]]:
            return True
        from artjudge.imaging.alignment import same_picture  # imports OpenCV

        return self._compared(same_picture, *sorted(pair, key=digests.__getitem__))

    def _compare(self, test: Callable[[Picture, Picture], bool], *pair: int) -> bool:
        first, second = (self._pictures[index] for index in pair)
        digests = self._features["digest"][[*pair]].tolist()
        key = f"{test.__name__} {code_digest(test.__module__)} {digests}"
        return bool(self._cached(key, lambda: np.array([test(first, second)])))

    def _number(self, index: int) -> str | None:
        return (self._accession and self._accession(self._pictures[index])) or None

    def _aspect(self, index: int) -> float:
        return math.log(self._header(index).long / self._header(index).short)

    @cached_property
    def _waiting(self) -> dict[int, list[int]]:
        """The pictures with no layout yet, in bands of aspect."""
        bands = defaultdict(list)
        for index in range(len(self._pictures)):
            bands[int(self._aspect(index) // _ASPECT_TOLERANCE)].append(index)
        return bands

    def _preview_shape(self, index: int) -> None:
        band = int(self._aspect(index) // _ASPECT_TOLERANCE)
        ahead = [other for step in (-1, 0, 1) for other in self._waiting.pop(band + step, ())]
        if ahead := [other for other in ahead if not self._judged[other]]:
            for other, found in zip(ahead, map_in_order(self._preview, ahead), strict=True):
                if found is not None:
                    self._set_layout(other, found)

    def _preview(self, index: int) -> Signatures | None:
        picture = self._pictures[index]
        file = picture.path and picture.path.absolute()
        key = f"layout {code_digest(signature.__module__)} {file!a} {self._stamps[index]}"
        return self._cached(key if file else None, lambda: signature(picture.load(_PREVIEW_SIDE)))

    def _cached(self, key: str | None, compute: Callable[[], NDArray[Any]]) -> NDArray[Any] | None:
        """None where a picture cannot be read."""
        store = self._judge.cache if key else None
        with suppress(UnreadablePictureError):
            return np.asarray(
                get_or_compute(store, key or "", lambda: {"value": compute()})["value"]
            )
        return None

    def _set_layout(self, index: int, found: Signatures) -> None:
        self._layouts[index] = layout = layouts(found)[0]
        self._half_squares[index] = layout @ layout / 2


def _table(count: int, row: np.dtype[Any]) -> NDArray[Any]:
    if count <= _MOST_IN_MEMORY:
        return np.zeros(count, row)
    with TemporaryFile() as file:
        return np.memmap(file, row, "w+", shape=count)
