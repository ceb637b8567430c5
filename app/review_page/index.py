"""What is known of each picture under review, and the file that lets the page reopen at once."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from artjudge.eval.collection.classification import Classified
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import Picture, file_stamp, shown
from artjudge.imaging.labels.identity import Identity
from artjudge.imaging.support.cache import cache_folder
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.weights.store import Arrays, read_model, write_model

DOUBTFUL, NO_ARTWORK, SURE = "doubtful", "not_artwork", "sure"

_KIND = "review index"
_LAYOUT = "reviews-2"  # a new layout gets a new folder


@dataclass(frozen=True, slots=True)
class HashedPicture(Picture):
    """A file that need not be read for its digest while it is unchanged."""

    stamp: tuple[int, int] = (0, 0)
    known: str = ""

    def digest(self) -> str:
        return self.known if file_stamp(self) == self.stamp else Picture.digest(self)


class Entry(NamedTuple):
    """What lists are filtered and ordered by. The whole verdict is parsed only when it is shown."""

    relative: str
    stamp: Sequence[int]
    digest: str
    picture_id: str
    medium: str
    probability: float
    standing: str
    unclear_kind: str | None
    original: str | None
    """`relative` of the best version, for a copy."""
    document: str
    untaught: Entry | None = None
    """For a picture that the judge was taught with, or its like: what it said before."""

    @classmethod
    def of(
        cls, verdict: Classified, stamp: tuple[int, int], picture_id: str, original: str | None
    ) -> Entry:
        standing = NO_ARTWORK if verdict.not_artwork else DOUBTFUL if verdict.uncertain else SURE
        document = json.dumps(vars(verdict) | {"patches": ()})
        facts = (
            verdict.medium,
            verdict.probability,
            standing,
            verdict.unclear_kind,
            original,
            document,
        )
        return cls(verdict.relative, stamp, verdict.digest, picture_id, *facts)

    @classmethod
    def from_json(cls, fields: list[Any]) -> Entry:
        *facts, untaught = fields
        return cls._make([*facts, untaught and cls.from_json(untaught)])

    @property
    def identity(self) -> Identity:
        return Identity(self.digest, self.picture_id)

    def verdict(self) -> Classified:
        return Classified(**json.loads(self.document))

    def picture(self, folder: Path) -> HashedPicture:
        path, (size, changed) = folder / self.relative, self.stamp
        return HashedPicture(
            shown(path), self.relative, path, stamp=(size, changed), known=self.digest
        )


@dataclass
class Index:
    judge: str = ""
    """The fingerprint and arithmetic of the judge, and all else that shapes the entries."""
    listing: str = ""
    """A hash of the files' names and stamps, once all are judged."""
    entries: list[Entry] = field(default_factory=list)
    arrays: Arrays = field(default_factory=dict)
    """By name, a row for each entry."""
    unreadable: list[Unreadable] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> Index:
        """It is part of the cache, so whatever cannot be read is made again."""
        with suppress(ArtjudgeError, ValueError, TypeError, KeyError):
            header, arrays = read_model(cache_file(folder), _KIND)
            entries = [*map(Entry.from_json, json.loads(arrays.pop("entries").tobytes()))]
            unreadable = [Unreadable(*fields) for fields in header["unreadable"]]
            return cls(header["judge"], header["listing"], entries, arrays, unreadable)
        return cls()

    def write(self, folder: Path) -> None:
        unreadable = [(file.path, file.reason) for file in self.unreadable]
        header = {"judge": self.judge, "listing": self.listing, "unreadable": unreadable}
        entries = np.frombuffer(json.dumps(self.entries).encode(), np.uint8)
        with suppress(OSError):
            write_model(cache_file(folder), _KIND, header, self.arrays | {"entries": entries})


def cache_file(about: Path, suffix: str = ".safetensors") -> Path:
    name = hashlib.sha256(os.fsencode(about)).hexdigest()[:32]
    return cache_folder() / _LAYOUT / f"{name}{suffix}"
