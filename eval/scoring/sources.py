"""Pair pictures with their sources, and judge and measure a pair on one decode of each."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Pictures
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.measure import Meter
from artjudge.eval.measures.reading import READING, Reading
from artjudge.imaging.inputs import Picture, collect, pair
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.cache import FeatureCache, code_digest
from artjudge.imaging.support.errors import UnreadablePictureError
from artjudge.recognizer.realism.model import RealismChoice


@dataclass(frozen=True)
class Paired(Picture):
    """A picture that takes its source along to whichever thread or machine judges it."""

    source: Picture | None = None

    def in_memory(self) -> Picture:
        source = self.source and self.source.in_memory()
        return replace(super().in_memory(), source=source)  # type: ignore[call-arg]


@dataclass(frozen=True)
class Examined:
    """All that is found of one picture. It holds no pixels."""

    assessment: Assessment
    reading: Reading | Unreadable | None = None
    """Beside its source, if it has one; or why the source could not be read."""


def collect_sources(sources: Pictures | None, pictures: Sequence[Picture] = ()) -> list[Picture]:
    """A file given as the source of a single picture is its partner, whatever their names."""
    found = [] if sources is None else collect(sources)
    if len(pictures) == 1 and isinstance(sources, (str, os.PathLike)) and Path(sources).is_file():
        return [replace(found[0], relative=pictures[0].relative)]
    return found


def with_sources(pictures: Sequence[Picture], sources: Sequence[Picture]) -> list[Picture]:
    """Each picture that has a source of the same name becomes a `Paired`."""
    paired = list(pictures)
    # Paintings may lie among their sources, as A2-painted.jpg beside A2.jpg, and are not their own.
    own = {picture.path.absolute() for picture in pictures if picture.path}
    others = [source for source in sources if not source.path or source.path.absolute() not in own]
    names = [picture.relative for picture in pictures]
    for candidates in (others, sources) if len(others) < len(sources) else (sources,):
        pairs = pair(names, [source.relative for source in candidates])
        for ours, theirs in pairs:
            paired[ours] = with_source(pictures[ours], candidates[theirs])
        if pairs:
            break
    return paired


def with_source(picture: Picture, source: Picture) -> Picture:
    kept = {field.name: getattr(picture, field.name) for field in fields(Picture)}
    return Paired(**kept, source=replace(source, path=source.path and source.path.absolute()))


def examine(
    meters: Sequence[Meter],
    realism: RealismChoice,
    previews: FeatureCache | None,
    judge: Judge,
    sample: Sample,
) -> Examined:
    """All the work on one picture. `previews` is given a small copy of it, and of its source."""
    picture = sample.picture
    seen = judge.assess_sample(sample, realism)
    seen = replace(seen, picture=Picture(picture.name, picture.relative, picture.path))
    if previews:
        sample.keep_preview(previews)
    if not (isinstance(picture, Paired) and picture.source):
        return Examined(seen)
    try:
        source = judge.sample(picture.source, "whole")
        reading = Reading(source=picture.source.name, source_digest=source.digest)
        for meter in meters:
            description = f"{meter.key(judge)} {code_digest(meter.read.__module__)}"
            read = partial(meter.read, judge, sample, source)
            reading |= sample.cached(description, read, READING, beside=source)
        if previews:
            source.keep_preview(previews)
    except UnreadablePictureError as error:
        return Examined(seen, Unreadable(picture.source.name, str(error)))
    return Examined(seen, reading)
