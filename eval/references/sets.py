"""A set of real works, kept as features without pixels, and its file."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.stats.distance import Floats
from artjudge.weights.store import Arrays, read_model, write_model

SUFFIX = ".safetensors"
MOST_REFERENCES = 2000
"""A larger set keeps a random sample of this size, which moves a distance by next to nothing."""

_KIND = "reference set"
_TRAIT = "trait."


@dataclass(frozen=True)
class SetFeatures:
    """What sets are compared by, one row a picture."""

    embedding: Floats
    colour_texture: Floats
    signature: Floats
    traits: Mapping[str, Floats]

    @classmethod
    def of(cls, assessments: Sequence[Assessment]) -> SetFeatures:
        return cls(
            np.stack([seen.embedding for seen in assessments]),
            np.stack([seen.colour_texture for seen in assessments]),
            np.stack([seen.signature for seen in assessments]),
            {
                name: np.array([seen.traits[name] for seen in assessments])
                for name in assessments[0].traits
            },
        )


@dataclass(frozen=True)
class SetInfo:
    """Which references a result was measured against."""

    name: str
    kind: str
    count: int
    artists: int
    """How many are known by name."""
    fingerprint: str


@dataclass(frozen=True)
class ReferenceSet:
    name: str
    kind: str
    """`medium`, `movement`, or `folder` for one built from a user's pictures."""
    judge: JudgeId
    pictures: tuple[str, ...] = field(repr=False)
    artists: NDArray[np.int32] = field(repr=False)
    """A number for each picture's artist, or -1 where it is unknown."""
    features: SetFeatures = field(repr=False)
    judge_folder: str | None = None
    """Where a judge that is not shipped was read from."""

    @classmethod
    def of(
        cls, name: str, kind: str, judge: JudgeId, works: Sequence[tuple[str, Assessment]]
    ) -> ReferenceSet:
        """From (artist, assessment) pairs. The order of hashes is a fair, repeatable shuffle."""
        kept = sorted(works, key=lambda work: work[1].digest)[:MOST_REFERENCES]
        named = sorted({artist for artist, _ in kept if artist})
        numbers = {artist: number for number, artist in enumerate(named)}
        return cls(
            name,
            kind,
            judge,
            tuple(seen.picture.relative for _, seen in kept),
            np.array([numbers.get(artist, -1) for artist, _ in kept], np.int32),
            SetFeatures.of([seen for _, seen in kept]),
        )

    @classmethod
    def read(cls, path: Path) -> ReferenceSet:
        header, arrays = read_model(path, _KIND)
        features = SetFeatures(
            arrays["embedding"].astype(np.float32),
            arrays["colour_texture"].astype(np.float32),
            arrays["signature"].astype(np.float32),
            {name: arrays[_TRAIT + name] for name in header["traits"]},
        )
        judge, pictures = JudgeId(**header["judge"]), tuple(header["pictures"])
        name, kind, folder = header["name"], header["of"], header.get("judge_folder")
        return cls(name, kind, judge, pictures, arrays["artists"], features, folder)

    def write(self, path: Path) -> None:
        features = self.features
        header = {
            "name": self.name,
            "of": self.kind,
            "judge": asdict(self.judge),
            "judge_folder": self.judge_folder,
            "pictures": self.pictures,
            "traits": list(features.traits),
        }
        arrays: Arrays = {
            "artists": self.artists,
            "embedding": features.embedding.astype(np.float16),
            "colour_texture": features.colour_texture.astype(np.float16),
            "signature": features.signature.astype(np.float16),
            **{_TRAIT + name: row.astype(np.float32) for name, row in features.traits.items()},
        }
        write_model(path, _KIND, header, arrays)

    def __len__(self) -> int:
        return len(self.pictures)

    def info(self) -> SetInfo:
        rounded = self.features.embedding.astype(np.float16)
        fingerprint = hashlib.sha256(rounded.tobytes()).hexdigest()[:16]
        return SetInfo(self.name, self.kind, len(self), int(self.artists.max()) + 1, fingerprint)
