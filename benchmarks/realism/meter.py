"""Realism of arrays, from the shipped model or from one that never saw a fold."""

import hashlib

import numpy as np

from artjudge.eval.training.realism import fit_shipped_realism
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.realism.model import REALISM_BACKBONE, load_realism


class Meter:
    def __init__(self, shared):
        self.rows = read_labels(shared / "corpus")
        self.fitted = fit_shipped_realism(shared)
        self.backbone = Backbone(REALISM_BACKBONE, Runtime(device="cpu"))

    def pictures(self, split, label, count=None):
        """Spread evenly over those that there are."""
        rows = [row for row in self.rows if row.split == split and label in (row.label, None)]
        chosen = np.linspace(0, len(rows) - 1, count or len(rows)).astype(int)
        return [rows[index] for index in chosen]

    def read(self, pixels, fold=None):
        model = self.fitted.without_fold[fold] if fold else load_realism()
        views, cache = Views(np.ascontiguousarray(pixels)), self.backbone.runtime.feature_cache()
        digest = hashlib.sha256(views.pixels).hexdigest()
        key = f"realism benchmark {self.backbone} {model.readout} {pixels.shape} {digest}"
        if (stored := cache.get(key)) is None:
            features, cells = model.readout.describe(views, self.backbone)
            cache.put(key, stored := {"features": features, "cells": cells.astype(np.float16)})
        return model.predict(stored["features"], stored["cells"] @ model.map_head, views.box)

    def values(self, pictures, folds=None):
        jobs = zip(pictures, folds or [None] * len(pictures), strict=True)
        return np.array(list(map_in_order(lambda job: self.read(*job).value, jobs)))
