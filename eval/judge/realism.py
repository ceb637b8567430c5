"""Realism beside any judge, on the judge's own passes where it has the same backbone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from artjudge.imaging.backbones.activations import Activations, Array, concatenated
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.imaging.backbones.passes import Request
from artjudge.imaging.patches import DEFAULT_SIZES
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.cache import code_digest
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.recognizer.realism.model import REALISM_BACKBONE, Realism, load_realism
from artjudge.weights.store import Arrays


@dataclass(frozen=True)
class _RealismReader:
    """Gives the model's features, and then its map. It goes to the GPU's process with each request,
    so it names the model and does not hold it."""

    backbone: Backbone
    depth = None

    @property
    def key(self) -> str:
        return f"realism {load_realism().fingerprint} {self.backbone.arithmetic}"

    def reduce(self, *views: Activations) -> Array:
        model = load_realism()
        features, cells = model.readout.read(*views)
        return concatenated([features, cells @ views[0].constant(model.map_head)])


def realism_request(sample: Sample, backbones: Mapping[Pretrained, Backbone]) -> Request:
    views = load_realism().readout.views(sample.views(DEFAULT_SIZES))
    return Request(_RealismReader(backbones[REALISM_BACKBONE]), views)


def measure_realism(sample: Sample, backbones: Mapping[Pretrained, Backbone]) -> Realism:
    model = load_realism()

    def compute() -> Arrays:
        request = realism_request(sample, backbones)
        try:
            numbers = sample.passes.read(request)
        except ArtjudgeError as error:
            raise ArtjudgeError(f"{error} Realism needs it, and --no-realism does not.") from error
        features, local = np.split(numbers, [-((DEFAULT_SIZES.whole // 16) ** 2)])
        found = model.predict(features, local, sample.views(DEFAULT_SIZES).box)
        value = min(found.value, found.value * sample.painted)
        return {"value": np.array(value), "cells": found.cells, "box": np.array(found.box)}

    reader = _RealismReader(backbones[REALISM_BACKBONE])
    stored = sample.cached(f"{reader.key} {code_digest(__name__)}", compute)
    return Realism(stored["value"].item(), stored["cells"], tuple(stored["box"].tolist()))
