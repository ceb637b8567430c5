from dataclasses import replace

import numpy as np
import pytest
from skimage import data

from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.views import Views
from artjudge.recognizer.columns import describe, describe_columns, extractors_of, joined
from artjudge.recognizer.descriptors import ChannelReduction
from artjudge.recognizer.designs import DESIGNS, Design

VIEWS = Views(data.astronaut())
COLUMN = replace(DESIGNS["fast"].columns[0], blocks=(1, 2), gram_channels=8)
RUNTIME = Runtime(device="cpu")


@pytest.fixture(scope="module")
def extractors():
    design = Design((COLUMN, replace(COLUMN, view="whole")))
    return [extractor.fitted(VIEWS.patches.pixels) for extractor in extractors_of(design, RUNTIME)]


def test_each_patchs_row_ends_with_the_whole_picture_however_it_is_run(extractors):
    rows = describe(VIEWS, [0, 3], extractors)
    patches, whole = np.split(rows, 2, axis=1)
    assert np.array_equal(patches, extractors[0].describe(VIEWS.patches.pixels[[0, 3]]))
    assert np.array_equal(whole[[0]], describe(VIEWS, [], extractors[1:]))
    assert np.array_equal(whole[0], whole[1])
    apart = describe_columns(VIEWS, [0, 3], extractors, ForwardPasses(side_by_side=True))
    assert np.array_equal(rows, joined(apart))


def test_whatever_shapes_the_features_changes_their_key(extractors):
    plain = extractors[0]
    first, *rest = plain.reductions
    variants = [
        plain,
        replace(plain, backbone=Backbone(replace(COLUMN.backbone, revision="other"), RUNTIME)),
        replace(plain, backbone=Backbone(COLUMN.backbone, replace(RUNTIME, float32=True))),
        replace(plain, column=replace(COLUMN, blocks=(1, 3))),
        replace(plain, column=replace(COLUMN, descriptor="grams+last-layer")),
        replace(plain, reductions=(replace(first, centre=first.centre + 1), *rest)),
    ]
    keys = {
        extractor.cache_key(patch) for extractor in variants for patch in VIEWS.patches.pixels[:2]
    }
    assert len(keys) == 2 * len(variants)


def test_the_gram_feature_is_the_root_of_the_gram_matrix():
    cells = np.random.default_rng(0).normal(size=(200, 12)).astype(np.float32)
    reduction = ChannelReduction.fit(cells, 5)
    root = np.zeros((5, 5))
    root[np.triu_indices(5)] = reduction.gram(cells[:50])
    root += np.triu(root, 1).T
    reduced = (cells[:50] - reduction.centre) @ reduction.directions
    np.testing.assert_allclose(root @ root, reduced.T @ reduced / 50, atol=1e-4)
