"""The head that tells a print's process: intaglio, relief or planographic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.calibration import fit_calibration
from artjudge.recognizer.model import Floats, affine
from artjudge.recognizer.ridge import Rows, fit_heads
from artjudge.recognizer.taxonomy import PROCESSES

_FEWEST_OF_EACH = 10
_PENALTY = 0.25
_BALANCE = 0.5
# Prints come from few collections, so a fitted bias would learn their mix of processes.
_STIFFNESS = 100


def can_learn_processes(prints: Sequence[Labelled]) -> bool:
    """Each process needs enough prints, in more than one fold."""
    counts = Counter(work.process for work in prints)
    folds = Counter(process for process, _ in {(work.process, work.fold) for work in prints})
    return all(counts[name] >= _FEWEST_OF_EACH and folds[name] > 1 for name in PROCESSES)


def process_weights(prints: Sequence[Labelled]) -> Floats:
    return balanced_weights([replace(work, label=work.process) for work in prints], _BALANCE)


def fit_process_heads(
    prints: Sequence[Labelled],
    features: Floats,
    rows: Rows,
    by_text: Sequence[Floats],
    left_out: Sequence[int],
) -> dict[int, Floats]:
    """Without each fold of `left_out`: (features + 1, processes), to calibrated logits.

    Args:
        prints: Each has a process and a fold.
        features: (prints, features), standardised.
        rows: Of the least-squares problem: those prints and their altered copies.
        by_text: For each column with an embedding, (features + 1, processes): the prompts' scores.
        left_out: Every fold, and a number that is none, for the final head.
    """
    ridges = fit_heads(rows, _PENALTY, left_out)
    scorers = {
        fold: np.hstack([ridge, *by_text]) for fold, ridge in zip(left_out, ridges, strict=True)
    }
    measured = np.array([work.fold in scorers for work in prints])
    folds = np.array([work.fold for work in prints])[measured]
    scores = np.array(
        [affine(row, scorers[fold]) for row, fold in zip(features[measured], folds, strict=True)]
    )
    labels = np.array([PROCESSES.index(work.process) for work in prints])[measured]
    weights, heads = process_weights(prints)[measured], {}
    for fold, scorer in scorers.items():
        kept = folds != fold
        calibration = fit_calibration(
            scores[kept], labels[kept], weights[kept], len(PROCESSES), _STIFFNESS
        )
        heads[fold] = (scorer @ calibration[:-1]).astype(np.float32)
        heads[fold][-1] += calibration[-1]
    return heads
