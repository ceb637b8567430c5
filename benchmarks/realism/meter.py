"""Realism of arrays, from the shipped model or from one that never saw a fold."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np

from artjudge.eval.training.realism import fit_shipped_realism
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.cache import get_or_compute
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.realism.model import load_realism
from benchmarks.common import parser


class Meter:
    def __init__(self, description):
        arguments = parser(description)
        arguments.add_argument("work", type=Path, help="the folder of the fit's features")
        self.arguments = arguments.parse_args()
        self.rows = read_labels(self.arguments.shared / "corpus")
        self.shipped = load_realism()
        self.backbone = Backbone(self.shipped.backbone, Runtime(device="cpu"))

    @cached_property
    def fitted(self):
        return fit_shipped_realism(self.arguments.shared, self.arguments.work)

    def pictures(self, split, label, count=None):
        """Spread evenly over those that there are."""
        rows = [row for row in self.rows if row.split == split and label in (row.label, None)]
        chosen = np.linspace(0, len(rows) - 1, count or len(rows)).astype(int)
        return [rows[index] for index in chosen]

    def read(self, pixels, fold=None):
        """The model's own value. Scoring also lowers it for blank areas."""
        model = self.fitted.without_fold[fold] if fold else self.shipped
        views = Views(np.ascontiguousarray(pixels), "whole")

        def describe():
            [whole] = self.backbone.run(views.whole[None])
            cells = model.readout.cells(whole).astype(np.float16)
            return {"features": model.readout.features(whole), "cells": cells}

        digest = hashlib.sha256(views.whole).hexdigest()
        key = f"realism benchmark {self.backbone} {model.readout} {digest}"
        stored = get_or_compute(self.backbone.runtime.feature_cache(), key, describe)
        return model.predict(stored["features"], model.map_head(stored["cells"]), views.box)

    def values(self, pictures, folds=None):
        jobs = zip(pictures, folds or [None] * len(pictures), strict=True)
        return np.array(list(map_in_order(lambda job: self.read(*job).value, jobs)))
