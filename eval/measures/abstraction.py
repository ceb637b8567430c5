"""How hard each painting is to read, beside the photograph that it was made from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from artjudge.eval.judge.assessment import Assessment
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.cache import FeatureCache
from artjudge.painter.abstraction.measure import Viewer
from artjudge.painter.abstraction.perception import path_of_perception
from artjudge.painter.abstraction.readings import Perception

_VERSION = 1  # in the cache's key: raise it when the measure changes


@dataclass(frozen=True)
class Reading:
    abstraction: float | None
    perception: Perception


class AbstractionMeter:
    """The painter's own measure, for any painter's pictures."""

    def __init__(self, backbone_dir: Path | None = None) -> None:
        self._viewer = Viewer(backbone_dir)
        self._codec = TypeAdapter(Reading)

    def measure(self, seen: Assessment, source: Picture, cache: FeatureCache | None) -> Reading:
        """Raises UnreadablePictureError for a source that cannot be read."""
        table = self._viewer.table.fingerprint
        key = f"abstraction {_VERSION} {table} {seen.digest} {source.digest()}"
        if cache and (stored := cache.get(key)):
            return self._codec.validate_json(stored["json"].tobytes())
        scene = self._viewer.scene(source.load())
        if scene.doubt:
            return Reading(None, Perception(scene.doubt, ()))
        sight = scene.see(self._viewer.look(seen.picture.load()))
        reading = Reading(
            scene.abstraction(scene.read(sight)),
            Perception(None, path_of_perception(scene, sight)),
        )
        if cache:
            cache.put(key, {"json": np.frombuffer(self._codec.dump_json(reading), np.uint8)})
        return reading
