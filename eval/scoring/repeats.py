"""Find the pictures of a set that repeat another, and so add no evidence of their own."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.imaging.copies import copy_groups, layouts

# As a share of the median distance between two pictures. A slight crop, a change of brightness
# or some noise moves a picture by less; distinct works, even by one hand, lie further apart.
_NEAR = 0.3
_FAMILIAR = 0.5  # below it, as for noise, features no longer tell one picture from another
# Features that mostly see manner also lie close for loose paintings of different scenes, so the
# coarse layouts must agree too, to this correlation.
_SAME_LAYOUT = 0.9
_BLOCK = 256


def repeat_groups(seen: Sequence[Assessment], width: float) -> NDArray[np.intp]:
    """For each picture, the index of the one that stands for it and for all its copies.

    Copies are resized, recompressed or mirrored, or else so slightly changed that the judge's
    features and their layout barely move. The groups do not depend on the order of `seen`.
    """
    order = np.argsort([each.digest for each in seen], kind="stable")
    ordered = [seen[index] for index in order.tolist()]
    groups = copy_groups([each.signature for each in ordered])
    firsts = np.unique(groups).tolist()
    places = np.array([place for place in firsts if ordered[place].familiarity >= _FAMILIAR])
    features = np.array([ordered[place].embedding for place in places], np.float32, ndmin=2)
    halves = np.square(features).sum(axis=1) / 2
    views = np.array([layouts(ordered[place].signature) for place in places])
    leaders = np.arange(len(seen))
    leads = np.ones(len(places), bool)
    for start in range(0, len(places), _BLOCK):
        # Every pair, as one product in single precision: some hundred multiplications each, where
        # judging one picture takes tens of billions.
        block, earlier = slice(start, start + _BLOCK), slice(start + _BLOCK)
        closeness = features[block] @ features[earlier].T - halves[earlier]
        near = closeness > halves[block, None] - (_NEAR * width) ** 2 / 2
        # Only to a leader, so that a chain of small steps does not make one picture of a film.
        for row, neighbours in enumerate(near, start):
            found = np.flatnonzero(neighbours[:row] & leads[:row])
            found = found[(views[found, 0] @ views[row].T).max(axis=1) >= _SAME_LAYOUT]
            if len(found):
                leaders[places[row]], leads[row] = places[found[0]], False
    return order[leaders[groups]][np.argsort(order)]
