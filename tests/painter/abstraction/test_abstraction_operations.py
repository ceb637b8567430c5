import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge.painter.abstraction.bracket_search import MOST_ROUNDS, NEAR_ENOUGH, bracket_search
from artjudge.painter.abstraction.distortion import boundary_warp, distorted
from artjudge.painter.abstraction.looseness import detail, loosened
from artjudge.painter.abstraction.tree import SIDE
from artjudge.painter.planning import Painter
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.plan import BLUE, RED, WIDTH, X, pixels_per_point

HALVES = np.broadcast_to(np.arange(SIDE) // (SIDE // 2), (SIDE, SIDE))


def drives(*values):
    return np.array(values, np.float32)


def hues(colours):
    return cv2.cvtColor(colours.reshape(1, -1, 3).astype(np.float32), cv2.COLOR_RGB2HSV)[0, :, 0]


def test_without_drive_nothing_changes(cat, plan_of):
    picture, plan = cat.astype(np.float32) / 255, plan_of(cat)
    np.testing.assert_allclose(distorted(picture, HALVES, drives(0, 0), 0), picture, atol=1e-5)
    config = Painter(Settings()).config(cat)
    np.testing.assert_array_equal(
        loosened(plan, HALVES, drives(0, 0), config).strokes, plan.strokes
    )


@pytest.mark.parametrize("drive", [0.5, 1])
def test_hue_shifts_add_up_to_fifteen_degrees_and_are_truncated(cat, plan_of, drive):
    cyan = np.broadcast_to(np.float32([0.2, 0.8, 0.8]), (16, 16, 3))
    of_regions = [distorted(cyan, HALVES, drives(drive, drive), seed)[0, 0] for seed in range(150)]
    plan = plan_of(cat)
    plan.strokes[:, RED : BLUE + 1] = cyan[0, 0]
    config = Painter(Settings()).config(cat)
    of_strokes = loosened(plan, HALVES, drives(drive, drive), config).strokes[:, RED : BLUE + 1]
    shifts = [hues(np.array(colours)) - 180 for colours in (of_regions, of_strokes)]
    assert np.hypot(*(shift.std() for shift in shifts)) == pytest.approx(15 * drive, rel=0.15)
    assert all(np.abs(shift).max() < 3.4 * shift.std() for shift in shifts)


def test_the_warp_is_smooth_grows_and_spares_a_region_without_drive():
    def warp(*values):
        return boundary_warp(HALVES, drives(*values), (448, 448), np.random.default_rng(0))

    assert 0 < np.abs(warp(0.5, 0.5)).max() < np.abs(warp(1, 1)).max() / 2
    assert np.abs(np.diff(warp(1, 1), 2, axis=1)).max() < 0.5
    assert np.abs(warp(0, 1)[..., : SIDE // 3]).max() < 0.01 < np.abs(warp(0, 1)).max()


def test_a_loose_region_gets_fewer_and_broader_strokes_within_the_users_limits(cat, plan_of):
    settings = {"max_brush": 14, "palette": 4}
    plan, config = plan_of(cat, **settings), Painter(Settings(**settings)).config(cat)
    loose = loosened(plan, HALVES, drives(0, 1), config).strokes
    zoom = pixels_per_point(*plan.size)
    before, after = (
        strokes[strokes[:, X] * zoom > 0.6 * plan.size[0]] for strokes in (plan.strokes, loose)
    )
    assert len(after) < len(before)
    assert after[:, WIDTH].mean() > before[:, WIDTH].mean()
    assert loose[:, WIDTH].max() * zoom < 14.01
    assert len(np.unique(loose[:, RED : BLUE + 1], axis=0)) <= 4
    details = [detail(HALVES, drives(*pair)) for pair in ((0, 0), (0, 1), (0.5, 0.5), (1, 1))]
    assert details == sorted(details, reverse=True)


@given(st.floats(0.1, 0.9), st.floats(0.1, 0.9), st.floats(0.7, 4))
def test_the_bracket_search_finds_each_level_on_a_curved_response(first, second, power):
    def attempt(settings):
        measured = [settings[0] ** power, settings[1] ** 2]
        return measured, measured

    measured, rounds = bracket_search([first, second], attempt)
    assert measured == pytest.approx([first, second], abs=2 * NEAR_ENOUGH)
    assert rounds <= MOST_ROUNDS


def test_the_bracket_search_gives_up_on_what_it_cannot_reach():
    assert bracket_search([0.9], lambda drive: (drive, [drive[0] / 2])) == ([1], 2)
    assert bracket_search([0.5], lambda drive: (0, [None])) == (0, 1)
    assert bracket_search([0.5], lambda drive: (0, [float(drive[0] > 0.4)]))[1] <= MOST_ROUNDS
