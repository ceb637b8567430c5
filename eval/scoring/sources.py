"""Pair pictures with their sources, and judge and measure a pair on one decode of each."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Pictures
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.measure import Meter
from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture, collect, pair
from artjudge.imaging.support.errors import UnreadablePictureError

Readings = dict[str, Any]
"""What the meters read of one pair, with `source` and `source_digest`; or `source_fault`."""


@dataclass(frozen=True)
class Paired(Picture):
    """A picture that takes its source along to whichever thread or machine judges it."""

    source: Picture | None = None
    decoded: list[Pixels] = field(default_factory=list, init=False, repr=False, compare=False)

    def load(self, min_side: int | None = None) -> Pixels:
        if not self.decoded:
            self.decoded.append(super().load())
        # A picture large enough to be reduced is reduced by its decoder, which rounds its own way.
        reduced = min_side and min(self.decoded[0].shape[:2]) >= 2 * min_side
        return super().load(min_side) if reduced else self.decoded[0]

    def in_memory(self) -> Picture:
        source = self.source and self.source.in_memory()
        return replace(super().in_memory(), source=source)  # type: ignore[call-arg]


def collect_sources(sources: Pictures | None, pictures: Sequence[Picture] = ()) -> list[Picture]:
    """A file given as the source of a single picture is its partner, whatever their names."""
    found = [] if sources is None else collect(sources)
    if len(pictures) == 1 and isinstance(sources, (str, os.PathLike)) and Path(sources).is_file():
        return [replace(found[0], relative=pictures[0].relative)]
    return found


def with_sources(pictures: Sequence[Picture], sources: Sequence[Picture]) -> list[Picture]:
    """Each picture that has a source of the same name becomes a `Paired`."""
    paired = list(pictures)
    for ours, theirs in pair([e.relative for e in pictures], [e.relative for e in sources]):
        paired[ours] = with_source(pictures[ours], sources[theirs])
    return paired


def with_source(picture: Picture, source: Picture) -> Picture:
    kept = {each.name: getattr(picture, each.name) for each in fields(Picture)}
    return Paired(**kept, source=replace(source, path=source.path and source.path.absolute()))


def examine(
    meters: Sequence[Meter], realism: bool, judge: Judge, picture: Picture
) -> tuple[Assessment, Readings] | Unreadable:
    """All the work on one picture. What comes back holds no pixels."""
    picture = replace(picture)  # a copy, so that what it decodes goes when this returns
    seen = judge.assess_one(picture, realism=realism)
    if isinstance(seen, Unreadable):
        return seen
    readings: Readings = {}
    if isinstance(picture, Paired) and (source := picture.source):
        try:
            readings = _read(meters, judge, seen, source)
        except UnreadablePictureError as error:
            readings = {"source_fault": Unreadable(source.name, str(error))}
    return replace(seen, picture=Picture(picture.name, picture.relative, picture.path)), readings


def _read(meters: Sequence[Meter], judge: Judge, seen: Assessment, source: Picture) -> Readings:
    digest, original = source.digest(), None
    readings: Readings = {"source": source.name, "source_digest": digest}
    for meter in meters:
        key = f"{meter.key(judge)} {seen.digest} {digest}"
        if judge.cache and (stored := judge.cache.get(key)):
            text = stored["json"].tobytes()
        else:
            original = source.load() if original is None else original
            text = json.dumps(meter.read(judge, seen.picture.load(), original)).encode()
            # A painter may have rewritten the file meanwhile: this is then not that digest's.
            if judge.cache and seen.picture.digest() == seen.digest:
                judge.cache.put(key, {"json": np.frombuffer(text, np.uint8)})
        readings |= json.loads(text)
    return readings
