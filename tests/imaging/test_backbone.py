import pickle
from dataclasses import replace

import numpy as np
import pytest
from skimage import data

from artjudge import ArtjudgeError, UsageError
from artjudge.eval.judge.designs import DESIGNS
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import find_checkpoint
from artjudge.imaging.backbones.descriptors import ChannelReduction
from artjudge.imaging.backbones.devices import resolve_device
from artjudge.imaging.patches import cut_patches

PATCHES = cut_patches(data.astronaut()).pixels
COLUMN = DESIGNS["fast"].column


@pytest.fixture(scope="module")
def backbone():
    revision = find_checkpoint(COLUMN.backbone).revision
    made = Backbone(COLUMN, Runtime(device="cpu", cache=False), revision)
    made.fit_reductions(PATCHES)
    return made


def test_int8_follows_timm_in_float32(backbone):
    exact = replace(backbone, runtime=replace(backbone.runtime, float32=True))
    assert (backbone.precision, exact.precision) == ("int8", "float32")
    ours, theirs = (each.describe(PATCHES).astype(np.float32) for each in (backbone, exact))
    between_patches = np.linalg.norm(theirs[0] - theirs[1])
    assert np.linalg.norm(ours - theirs, axis=1).max() < 0.2 * between_patches


def test_a_patch_does_not_depend_on_its_neighbours_or_the_process(backbone):
    sent = pickle.loads(pickle.dumps(backbone))
    assert np.array_equal(backbone.describe(PATCHES)[2], sent.describe(PATCHES[2:3])[0])


def test_whatever_shapes_the_features_changes_their_key(backbone):
    first, *rest = backbone.reductions
    variants = [
        backbone,
        replace(backbone, revision="other"),
        replace(backbone, column=replace(COLUMN, blocks=(5, 8))),
        replace(backbone, runtime=Runtime(device="cpu", float32=True)),
        replace(backbone, reductions=(replace(first, centre=first.centre + 1), *rest)),
    ]
    keys = {each.cache_key(patch) for each in variants for patch in PATCHES[:2]}
    assert len(keys) == 2 * len(variants)


def test_other_weights_under_the_same_name_are_refused(backbone, tmp_path):
    (tmp_path / f"{COLUMN.backbone}.safetensors").write_bytes(b"cut off")
    with pytest.raises(ArtjudgeError, match="was fitted on revision"):
        replace(backbone, runtime=Runtime(tmp_path, "cpu", cache=False)).describe(PATCHES)


def test_the_gram_feature_is_the_root_of_the_gram_matrix():
    cells = np.random.default_rng(0).normal(size=(200, 12)).astype(np.float32)
    reduction = ChannelReduction.fit(cells, 5)
    root = np.zeros((5, 5))
    root[np.triu_indices(5)] = reduction.gram(cells[:50])
    root += np.triu(root, 1).T
    reduced = (cells[:50] - reduction.centre) @ reduction.directions
    np.testing.assert_allclose(root @ root, reduced.T @ reduced / 50, atol=1e-4)


@pytest.mark.parametrize("device", ["tpu", "cuda:99"])
def test_a_device_that_is_not_there_is_a_usage_error(device):
    with pytest.raises(UsageError, match=device):
        resolve_device(device)
