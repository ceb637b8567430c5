"""Realism beside any judge, on the judge's own passes where it has the same backbone."""

from __future__ import annotations

import numpy as np

from artjudge.eval.judge.shared_picture import SharedPicture
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.recognizer.realism.model import Realism, load_realism
from artjudge.weights.store import Arrays

_CACHE_VERSION = 1  # raise it when decoding is mended


def measure_realism(shared: SharedPicture, backbone: Backbone) -> Realism:
    model = load_realism()

    def compute() -> Arrays:
        features, cells = model.readout.describe(shared.views, backbone, shared.passes)
        found = model.predict(features, cells, shared.views.box)
        return {name: np.asarray(part) for name, part in vars(found).items()}

    reader = f"realism {_CACHE_VERSION} {model.fingerprint} {backbone.arithmetic}"
    stored = shared.cached(reader, compute)
    return Realism(stored["value"].item(), stored["cells"], tuple(stored["box"].tolist()))
