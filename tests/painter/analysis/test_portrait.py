"""A redrawn face is the same person's, in simpler shapes."""

import cv2
import numpy as np
import pytest
from skimage.color import rgb2lab

from artjudge.painter.analysis.faces import CHEEKS, LIPS, corners_of, find_faces
from artjudge.painter.analysis.image_analysis import working_copy
from artjudge.painter.analysis.portrait import redrawn


def colour_at(picture, points):
    columns, rows = corners_of(points).astype(int).T
    return rgb2lab(picture[rows, columns]).mean(axis=0)


@pytest.mark.parametrize("skin", [(1, 1, 1), (0.45, 0.36, 0.32)], ids=["light", "dark"])
@pytest.mark.parametrize("seed", range(3))
def test_the_skin_keeps_its_colour_and_the_landmarks_follow_the_features(portrait, skin, seed):
    picture = working_copy(portrait, 1) * np.float32(skin)
    (before,) = find_faces(picture)
    drawn, (after,) = redrawn(picture, [before], 1.0, np.random.default_rng(seed))
    cheeks = colour_at(drawn, after.at(CHEEKS)), colour_at(picture, before.at(CHEEKS))
    assert np.abs(np.subtract(*cheeks)).max() < 5
    assert 0.005 < np.abs(after.landmarks - before.landmarks).max() / before.size < 0.06
    (found,) = find_faces(drawn)
    assert abs(found.at(LIPS).mean() - after.at(LIPS).mean()) < 0.03 * before.size
    assert np.abs(np.subtract(found.eyes, after.eyes)).max() < 0.03 * before.size
    assert np.array_equal(drawn[:, :60], picture[:, :60]), "the setting beside the head"


def test_no_eyes_are_drawn_on_dark_glasses(portrait):
    picture = working_copy(portrait, 1)
    (face,) = find_faces(picture)
    for eye in face.eyes:
        cv2.circle(picture, np.int32(eye), round(0.15 * face.size), (0.05, 0.05, 0.05), -1)
    drawn, (moved,) = redrawn(picture, [face], 1.0, np.random.default_rng(0))
    for outline in moved.eye_outlines():
        assert colour_at(drawn, (outline + outline.mean()) / 2)[0] < 8
