"""What is measured on a painting beside its source."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from artjudge.imaging.support.cache import Codec
from artjudge.painter.abstraction.readings import PerceivedRegion, Perception


@dataclass(frozen=True)
class Reading:
    """Each meter fills in its own part."""

    values: Mapping[str, float | None] = field(default_factory=dict)
    """By the names of the measures."""
    stretched: bool = False
    """The painting differs in shape from its source."""
    layouts: tuple[str, str] | None = None
    """The `layout` of the painting and of its source."""
    source_traits: Mapping[str, float] | None = None
    perception: Perception | None = None
    source: str | None = None
    """Its name."""
    source_digest: str | None = None

    def __or__(self, other: Reading) -> Reading:
        filled: dict[str, Any] = {name: part for name, part in vars(other).items() if part}
        filled["values"] = {**self.values, **other.values}
        return replace(self, **filled)


def _decode(stored: bytes) -> Reading:
    parts = json.loads(stored)
    if perception := parts["perception"]:
        regions = (region | {"place": tuple(region["place"])} for region in perception["path"])
        path = tuple(PerceivedRegion(**region) for region in regions)
        parts["perception"] = Perception(perception["doubt"], path)
    return Reading(**parts | {"layouts": parts["layouts"] and tuple(parts["layouts"])})


READING = Codec(lambda reading: json.dumps(asdict(reading)).encode(), _decode)
