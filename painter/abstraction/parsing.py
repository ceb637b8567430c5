"""Find a picture's parse tree: superpixels, merged for as long as they show the same thing."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from skimage.segmentation import slic
from sklearn.cluster import ward_tree

from artjudge.painter.abstraction.descriptors import pooled
from artjudge.painter.abstraction.tree import SIDE, Labels, ParseTree
from artjudge.painter.strokes.plan import Floats

_SUPERPIXELS = 220
_GROUPS, _PARTS = 4, 9
_COLOUR_WEIGHT = 0.005


def parse(pixels: NDArray[np.uint8], cells: Floats) -> ParseTree:
    """The scene, a few groups, and their parts. `cells` are the picture's cell features."""
    square = cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    pieces = slic(square, _SUPERPIXELS, compactness=18, sigma=0.8, start_label=0)
    count = int(pieces.max()) + 1
    if count < _PARTS:
        return ParseTree((-1,), np.zeros((SIDE, SIDE), np.intp))
    masks = pieces == np.arange(count)[:, None, None]
    lab = cv2.cvtColor(square.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    # The cells are coarse, so colour settles the side that a piece on a boundary falls on.
    colours = np.array([lab[mask].mean(axis=0) for mask in masks]) * _COLOUR_WEIGHT
    features = np.hstack([pooled(cells, masks), colours])
    merges = ward_tree(features, connectivity=_neighbours(pieces, count))[0]
    groups, parts = _cut(merges, _GROUPS), _cut(merges, _PARTS)

    parents, node_of_piece = [-1], np.zeros(count, np.intp)
    for group in np.unique(groups):
        members = np.unique(parts[groups == group])
        above = len(parents) if len(members) > 1 else 0
        parents += [0] * bool(above)
        for part in members:
            node_of_piece[parts == part] = len(parents)
            parents.append(above)
    return ParseTree(tuple(parents), node_of_piece[pieces])


def _neighbours(pieces: Labels, count: int) -> sparse.coo_matrix:
    first = np.concatenate([pieces[:-1].ravel(), pieces[:, :-1].ravel()])
    second = np.concatenate([pieces[1:].ravel(), pieces[:, 1:].ravel()])
    return sparse.coo_matrix((np.ones(len(first)), (first, second)), (count, count))


def _cut(merges: Labels, clusters: int) -> Labels:
    """The cluster of each piece once only this many are left."""
    count = len(merges) + 1
    owners = np.arange(count)
    for step, pair in enumerate(merges[: count - clusters]):
        owners[np.isin(owners, pair)] = count + step
    return owners
