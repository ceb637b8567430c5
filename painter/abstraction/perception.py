"""The path of perception: the order in which a painting's regions become recognisable."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.abstraction.beliefs import ambiguity
from artjudge.painter.abstraction.measure import RegionEvidence, Scene
from artjudge.painter.abstraction.readings import PerceivedRegion
from artjudge.painter.abstraction.tree import SIDE

_OUTLINE_SLACK = 1.0  # pixels of the tree's labels


def path_of_perception(scene: Scene, observed: RegionEvidence) -> tuple[PerceivedRegion, ...]:
    """The clearest region is seen first. Once recognised it is certain, and informs the rest."""
    observed, tree = replace(observed, evidence=observed.evidence.copy()), scene.tree
    truth = scene.right.argmax(axis=1)
    true_cells = np.arange(len(truth)), truth
    waiting, path = list(range(len(tree.regions))), []
    while waiting:
        guesses, beliefs = scene.guesses(observed), scene.read(observed)
        entropies = ambiguity(beliefs)
        kept = beliefs[true_cells] / scene.beliefs[true_cells]
        recognised = (guesses.argmax(axis=1) == truth) & (kept > 0.5)
        _, entropy, row = min((not recognised[row], entropies[row], row) for row in waiting)
        waiting.remove(row)
        if recognised[row]:
            observed.evidence[tree.regions[row]] = np.arange(beliefs.shape[1]) == truth[row]
        mask = (tree.labels == tree.regions[row]).astype(np.uint8)
        guess = scene.table.categories[guesses[row].argmax()]
        path.append(
            PerceivedRegion(
                category=scene.categories[row],
                reads_as=guess if guesses[row].max() > 0.5 else None,
                recognised=bool(recognised[row]),
                ambiguity=round(float(entropy), 4),
                share=round(float(tree.shares[row]), 4),
                place=_innermost(mask),
                outline=_outline(mask),
            )
        )
    return tuple(path)


def _innermost(mask: NDArray[np.uint8]) -> tuple[float, float]:
    depth = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    row, column = divmod(int(depth.argmax()), SIDE)
    return round((column + 0.5) / SIDE, 3), round((row + 0.5) / SIDE, 3)


def _outline(mask: NDArray[np.uint8]) -> str:
    loops = []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        corners = cv2.approxPolyDP(contour, _OUTLINE_SLACK, True)[:, 0] * 100.0 / (SIDE - 1)
        loops.append("M" + " ".join(f"{x:.0f},{y:.0f}" for x, y in corners) + "Z")
    return "".join(loops)
