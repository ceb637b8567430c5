import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from artjudge.painter.abstraction.beliefs import propagate
from artjudge.painter.abstraction.measure import AmbiguityModel, is_featureless
from artjudge.painter.abstraction.perception import path_of_perception

ASTRONAUT = data.astronaut()
NOISE = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
RAMP = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None, None], (256, 256, 3)).copy()


@pytest.fixture(scope="module")
def model():
    return AmbiguityModel()


@pytest.fixture(scope="module")
def scene(model):
    return model.scene(ASTRONAUT)


@pytest.fixture(scope="module")
def measure(model, scene):
    return lambda painting: scene.abstraction(
        scene.read(scene.observe(model.cell_features(painting)))
    )


@given(st.integers(1, 6), st.integers(2, 4), st.integers(0, 2**32))
def test_belief_propagation_equals_brute_force(nodes, categories, seed):
    rng = np.random.default_rng(seed)
    parents = [-1, *(rng.integers(node) for node in range(1, nodes))]
    evidence = rng.random((nodes, categories)) ** 4
    evidence[rng.integers(nodes), 0] = 0
    compatibility = rng.random((categories, categories)) + 0.01
    marginals = np.zeros_like(evidence)
    for labels in itertools.product(range(categories), repeat=nodes):
        pairs = [compatibility[labels[parents[node]], labels[node]] for node in range(1, nodes)]
        marginals[range(nodes), labels] += evidence[range(nodes), labels].prod() * np.prod(pairs)
    expected = marginals / marginals.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(propagate(parents, evidence, compatibility), expected, atol=1e-12)


def test_the_parse_tree_nests_and_tiles_the_picture(scene):
    tree, masks = scene.tree, scene.tree.masks()
    assert masks[0].all()
    assert max(tree.parents) > 0
    assert all(parent < node for node, parent in enumerate(tree.parents))
    assert (masks[tree.regions].sum(axis=0) == 1).all()
    face = tree.labels[50, 98]
    assert scene.categories[list(tree.regions).index(face)] == "person"


def test_the_source_reads_zero_at_any_size_and_blur_reads_higher(measure):
    assert measure(ASTRONAUT) == 0
    assert measure(cv2.resize(ASTRONAUT, (1300, 1300), interpolation=cv2.INTER_CUBIC)) < 0.05
    blurs = [measure(cv2.GaussianBlur(ASTRONAUT, (0, 0), sigma)) for sigma in (2, 9, 30)]
    assert blurs == sorted(blurs)
    assert blurs[0] < 0.25 < 0.75 < blurs[-1]


def test_a_picture_that_shows_nothing_of_the_source_is_not_taken_for_a_clear_one(measure):
    assert measure(np.full((50, 50, 3), 255, np.uint8)) == measure(NOISE) == measure(RAMP) == 1
    assert measure(data.coffee()) > 0.75
    assert measure(data.chelsea()) > 0.75


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.full((100, 100, 3), 90, np.uint8), "blank"),
        (NOISE, "noise"),
        (ASTRONAUT[::10, ::10], "under 64"),
        (ASTRONAUT[:1, :1], "under 64"),
        (np.tile(ASTRONAUT[::8, ::8], (1, 9, 1)), "as long"),
    ],
)
def test_a_source_with_nothing_to_recognise_gets_no_figure(model, source, cause):
    scene = model.scene(source)
    assert cause in scene.doubt
    assert scene.abstraction(scene.beliefs) is None


def test_a_faint_picture_or_a_small_subject_is_not_featureless():
    assert not is_featureless(ASTRONAUT // 10 + 200)
    assert not is_featureless(
        cv2.circle(np.full((400, 400, 3), 220, np.uint8), (90, 90), 16, 0, -1)
    )


def test_the_path_of_perception_starts_where_the_picture_is_intact(model, scene):
    painting = ASTRONAUT.copy()
    painting[256:] = cv2.GaussianBlur(ASTRONAUT, (0, 0), 40)[256:]
    path = path_of_perception(scene, scene.observe(model.cell_features(painting)))
    assert sum(glance.share for glance in path) == pytest.approx(1, abs=0.01)
    assert path[0].recognised and path[0].place[1] < 0.5
    assert not path[-1].recognised and path[-1].place[1] > 0.5
    intact = path_of_perception(scene, scene.observe(model.cell_features(ASTRONAUT)))
    assert all(glance.recognised for glance in intact)
