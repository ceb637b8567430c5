import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from artjudge.handcrafted import projections
from artjudge.handcrafted.selection import select_forward
from artjudge.handcrafted.training import fit_tree
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.weights.store import read_model, write_model


def sample(labels, seed, signal=4.0):
    """Ink shows only in one handcrafted feature, the other classes only in the learned ones."""
    rng = np.random.default_rng(seed)
    labels = np.array(labels)
    handcrafted, learned = rng.normal(size=(len(labels), 12)), rng.normal(size=(len(labels), 60))
    handcrafted[:, 7] += 1.5 * signal * (labels == "ink")
    learned[:, :9] += signal / 2 * (labels == "watercolor")[:, None]
    learned[:, 9:18] += signal / 2 * (labels == "marker")[:, None]
    return handcrafted, learned


def fit(labels, features, artists=None):
    return fit_tree(*features, labels, artists or [""] * len(labels), np.ones(len(labels)))


@pytest.fixture(scope="module")
def tree():
    labels = [*BRUSHWORKS, "oil"] * 50
    return fit(labels, sample(labels, 0))


def test_the_tree_uses_both_kinds_of_feature_on_new_pictures(tree):
    labels = list(BRUSHWORKS) * 50
    probabilities = tree.probabilities(*sample(labels, 1))
    assert tree.classes == ("ink", "watercolor", "pencil", "marker")
    assert np.mean(np.array(tree.classes)[probabilities.argmax(axis=1)] == labels) > 0.95
    assert 1 + 8 + 7 in tree.nodes[0].columns  # after the margin and the components


def test_a_stored_tree_and_a_lone_picture_give_the_same(tree, tmp_path):
    handcrafted, learned = sample(BRUSHWORKS, 2)
    write_model(tmp_path / "tree", "tree", {}, tree.to_arrays())
    stored = BrushworkTree.from_arrays(tree.classes, read_model(tmp_path / "tree", "tree")[1])
    alone = stored.probabilities(handcrafted[2:3], learned[2:3])
    assert stored.classes == tree.classes
    assert alone[0] == pytest.approx(tree.probabilities(handcrafted, learned)[2], abs=1e-9)


@given(st.dictionaries(st.sampled_from(BRUSHWORKS), st.integers(1, 6), min_size=2), st.booleans())
def test_any_two_classes_and_few_pictures_give_probabilities(counts, one_artist):
    labels = [name for name, count in counts.items() for _ in range(count)]
    fitted = fit(labels, sample(labels, 0), ["me"] * len(labels) if one_artist else None)
    probabilities = fitted.probabilities(*sample(labels, 1))
    assert set(fitted.classes) == set(counts)
    assert (probabilities >= 0).all()
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_five_clear_pictures_a_class_are_enough():
    labels = ["watercolor", "marker"] * 5
    fitted = fit(labels, sample(labels, 0))
    assert fitted.probabilities(*sample(labels, 1)).argmax(axis=1).tolist() == [0, 1] * 5


def test_an_artists_habits_are_not_taken_for_a_brushwork():
    def habits_only(seed):
        habits = sample(["ink"] * 60, seed, signal=0)
        return [np.repeat(part, 6, axis=0) for part in habits]

    labels = ["ink"] * 180 + ["pencil"] * 180
    fitted = fit(labels, habits_only(0), [str(index // 6) for index in range(360)])
    assert fitted.probabilities(*habits_only(1)).max(axis=1).mean() < 0.72


def test_two_artists_a_class_never_turn_the_verdicts_round():
    labels = ["ink"] * 10 + ["pencil"] * 10
    for seed in range(5):
        features = [np.repeat(part, 5, axis=0) for part in sample(labels[:4], seed, signal=0)]
        fitted = fit(labels, features, [str(index // 5) for index in range(20)])
        ink = fitted.probabilities(*features)[:, 0]
        assert ink[:10].mean() >= ink[10:].mean() - 1e-6


def test_one_class_is_refused():
    with pytest.raises(ArtjudgeError, match="two or more"):
        fit(["ink", "oil"], sample(["ink", "oil"], 0))


def test_selection_takes_what_helps_and_stops():
    candidates = np.random.default_rng(0).random((600, 30))
    candidates[:, 5] = candidates[:, 3]
    positive = 2 * candidates[:, 3] + candidates[:, 20] > 1.5
    assert select_forward(candidates, positive, np.ones(600), np.arange(600) % 5) == [3, 20]


def test_the_ridge_projection_equals_refitting_without_each_artist():
    positive, groups = np.arange(40) < 20, np.arange(40) // 4
    learned = sample(np.where(positive, "marker", "pencil"), 0)[1]
    learned = (learned - learned.mean(axis=0)) / learned.std(axis=0)
    values = projections.project(learned, 1 * positive, np.ones(40), groups).values[:, 1]
    for held in (groups == 0, groups == 9):
        ridge = Ridge(projections._PENALTY * 60).fit(learned[~held], positive[~held] - 0.5)
        assert values[held] == pytest.approx(ridge.predict(learned[held]), abs=1e-4)
