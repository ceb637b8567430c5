"""Find the pictures of a set that repeat another, and so add no evidence of their own."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.imaging.copies import comparable, near_copy_groups


def repeat_groups(seen: Sequence[Assessment], width: float) -> NDArray[np.intp]:
    """For each picture, the index of the one that stands for its copies, in any order of `seen`."""
    order = np.argsort([picture.digest for picture in seen], kind="stable")
    signatures = np.array([picture.signature for picture in seen])
    features = np.array([comparable(one.embedding, one.familiarity, width) for one in seen])
    return order[near_copy_groups(signatures[order], features[order])][np.argsort(order)]
