"""How confident a judge must be to call an answer sure, chosen on its held-out verdicts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from artjudge.eval.judge.model import Limits
from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer.calibration import candidate_floor, confidence_floor
from artjudge.recognizer.taxonomy import KINDS, PROCESSES, has_process, kind_of
from artjudge.weights.store import Arrays


def fit_limits(held_out: Sequence[tuple[Labelled, Arrays]], media: Sequence[str]) -> Limits:
    """Each level's floor is chosen on the verdicts that it would decide."""
    works, outputs = zip(*held_out, strict=True)
    probabilities = np.array([output["probabilities"] for output in outputs])
    trust = np.array([out["familiarity"] * (out["other_medium"] <= 0.5) for out in outputs])
    labels, guesses = np.array([media.index(w.label) for w in works]), probabilities.argmax(axis=1)
    confidence = trust * probabilities.max(axis=1)
    floor = confidence_floor(confidence, guesses == labels)
    sure = confidence >= floor

    kinds, kind_floor = np.array([kind_of(name) or "" for name in media]), None
    if all(kinds) and len(set(kinds)) > 1:
        of_kind = trust * (probabilities * (kinds == kinds[guesses, None])).sum(axis=1)
        asked = ~sure & [len(KINDS[kind]) > 1 for kind in kinds[guesses]]
        kind_floor = confidence_floor(of_kind[asked], (kinds[guesses] == kinds[labels])[asked])

    process_floor = Limits.process
    if len(outputs[0]["process"]):
        chances = np.array([output["process"] for output in outputs])
        right = np.array(PROCESSES)[chances.argmax(axis=1)] == [work.process for work in works]
        known = np.array([has_process(work) for work in works])
        process_floor = confidence_floor(chances.max(axis=1)[known], right[known])

    candidate = candidate_floor(probabilities, labels)
    return Limits(confidence=floor, candidate=candidate, kind=kind_floor, process=process_floor)
