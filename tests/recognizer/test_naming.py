"""A new class's vote by name, on made-up embeddings with one axis for each thing."""

import numpy as np

from artjudge.recognizer.naming import NamedClass, Pictures

NAME, ARTWORK, OIL, INK, NONSENSE = np.eye(64)[:5]


def pictures(seed, count, named):
    random = np.random.default_rng(seed)
    pooled = random.normal(0, 0.01, (count, 64)) + 0.1 * ARTWORK + 0.07 * (NAME if named else OIL)
    directions = random.normal(0, 1 / 16, (count, 256))  # every work is by another hand
    return Pictures(directions, pooled, np.tile([0.6, 0.4], (count, 1)))


def test_a_name_counts_as_far_as_it_suits_the_examples():
    examples, more, others = pictures(0, 3, True), pictures(1, 20, True), pictures(2, 200, False)
    folder = Pictures(*map(np.concatenate, zip(more, others, strict=True)))
    for unlabelled in (None, folder):
        named = NamedClass.of(np.array([NAME, ARTWORK, OIL, INK]), examples, unlabelled)
        assert np.median(named.votes(more)) > 0.6 > np.quantile(named.votes(others), 0.95)
    assert named.fit[1:].min() > 0.9
    meaningless = NamedClass.of(np.array([NONSENSE, ARTWORK, INK]), examples, folder)
    assert meaningless.fit[1:].max() < 0.5
