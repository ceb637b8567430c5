"""Measure the manner of each movement, on the corpus's training paintings."""

from __future__ import annotations

from pathlib import Path

from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.names import plain_name
from artjudge.painter.analysis.manner import ARRAYS, KIND, MOVEMENTS, Manner
from artjudge.weights.store import Arrays, write_model


def fit_manners(shared: Path, path: Path) -> None:
    rows = [row for row in read_labels(shared / "corpus") if row.split == "train"]
    arrays: Arrays = {}
    counts = {}
    for movement in MOVEMENTS:
        works = [row.picture for row in rows if plain_name(row.movement or "") == movement]
        manner = Manner.of(works)
        arrays |= {f"{movement}.{name}": getattr(manner, name) for name in ARRAYS}
        counts[movement] = len(works)
    write_model(path, KIND, {"works": counts}, arrays)
