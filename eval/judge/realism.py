"""Realism beside any judge, on the judge's own passes where it has the same backbone."""

from __future__ import annotations

import numpy as np

from artjudge.eval.judge.shared_picture import SharedPicture
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.recognizer.realism.model import Realism, load_realism
from artjudge.weights.store import Arrays

_CACHE_VERSION = 1  # raise it when decoding is mended


def measure_realism(shared: SharedPicture, backbone: Backbone) -> Realism:
    model = load_realism()

    def compute() -> Arrays:
        views = shared.views
        try:
            features, cells = model.readout.describe(views, backbone, shared.passes)
        except ArtjudgeError as error:
            raise ArtjudgeError(f"{error} Realism needs it, and --no-realism does not.") from error
        found = model.predict(features, cells, views.box)
        return {name: np.asarray(part) for name, part in vars(found).items()}

    reader = f"realism {_CACHE_VERSION} {model.fingerprint} {backbone.arithmetic}"
    stored = shared.cached(reader, compute)
    return Realism(stored["value"].item(), stored["cells"], tuple(stored["box"].tolist()))
