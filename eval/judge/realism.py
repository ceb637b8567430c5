"""Realism beside any judge, on the judge's own passes where it has the same backbone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from artjudge.imaging.backbones.activations import Activations, Array, concatenated
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.imaging.backbones.readers import Request
from artjudge.imaging.patches import DEFAULT_SIZES
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.cache import code_digest
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.recognizer.realism.model import REALISM_RANGE, Realism, RealismModel, load_realism
from artjudge.weights.store import Arrays


@dataclass(frozen=True)
class _RealismReader:
    """Gives the model's features, and then its map. It goes to the GPU's process with each request,
    so it names the model and does not hold it."""

    name: str
    backbone: Backbone
    depth = None

    @property
    def key(self) -> str:
        return f"realism {load_realism(self.name).fingerprint} {self.backbone.arithmetic}"

    def reduce(self, *views: Activations) -> Array:
        model, whole = load_realism(self.name), views[0]
        local = model.map_head(model.readout.cells(whole), whole.constant)
        return concatenated([model.readout.features(*views), local])


def realism_request(
    model: RealismModel, sample: Sample, backbones: Mapping[Pretrained, Backbone]
) -> Request:
    views = model.readout.views(sample.views(DEFAULT_SIZES))
    return Request(_RealismReader(model.name, backbones[model.backbone]), views)


def measure_realism(
    model: RealismModel, sample: Sample, backbones: Mapping[Pretrained, Backbone]
) -> Realism:
    def compute() -> Arrays:
        request = realism_request(model, sample, backbones)
        try:
            numbers = sample.passes.read(request)
        except ArtjudgeError as error:
            raise ArtjudgeError(f"{error} Realism needs it, and --no-realism does not.") from error
        features, local = np.split(numbers, [len(model.regression.centre)])
        found = model.predict(features, local, sample.views(DEFAULT_SIZES).box)
        for_blanks = max(found.value, 0) * (1 - sample.painted)
        return {
            "value": np.array(found.value - for_blanks),
            "cells": (found.cells - for_blanks).clip(*REALISM_RANGE),
            "box": np.array(found.box),
        }

    reader = _RealismReader(model.name, backbones[model.backbone])
    stored = sample.cached(f"{reader.key} {code_digest(__name__)}", compute)
    return Realism(stored["value"].item(), stored["cells"], tuple(stored["box"].tolist()))
