"""Gestures, runs of hatching, and the tones of a drawing."""

from dataclasses import replace

import numpy as np
import pytest
from skimage import data

from artjudge.painter.analysis.contours import Contour
from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.media.drawing.features import without_catchlights
from artjudge.painter.media.drawing.gestures import gesture_strokes
from artjudge.painter.media.drawing.hatching import Hatching
from artjudge.painter.media.drawing.linework import trace_straights
from artjudge.painter.media.drawing.values import drawn_values
from artjudge.painter.media.masks import Masks
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
    FIELDS,
    LENGTH,
    LOAD,
    RED,
    TOOL,
    WIDTH,
    Plan,
    Tool,
    X,
    Y,
)
from artjudge.painter.styles.schema import HatchPass, Shading

EVEN = np.ones((448, 448), np.float32)
BOX = np.s_[100:300, 150:350]
HATCH = HatchPass(
    layer=0, share=1, tool="soft", width=(5, 9), aspect=(2, 4), line_width=1, spacing=4, length=50
)


def ends_of(strokes):
    middles = strokes[:, X] + 1j * strokes[:, Y]
    half = strokes[:, LENGTH] / 2 * np.exp(1j * strokes[:, ANGLE])
    return (middles + half * (way + 1j * strokes[:, BEND]) for way in (-1, 1))


@pytest.fixture(scope="module")
def masks():
    """Of a dark box on white."""
    pixels = np.full((448, 448, 3), 240, np.uint8)
    pixels[BOX] = 60
    return Masks(ImageAnalysis(working_copy(pixels, 1), 0))


def hatched(masks, depth=0.3, quota=5000, **changes):
    lack = np.zeros((448, 448, 3), np.float32)
    lack[BOX] = depth
    hatching = Hatching(replace(HATCH, **changes), masks, 0 * EVEN)
    return hatching.strokes(lack, quota, 1.0, np.random.default_rng(0))


@pytest.mark.parametrize("tool", [Tool.SOFT, Tool.NIB])
def test_a_gesture_is_one_unbroken_line_near_its_contour_and_fades_at_its_end(tool):
    turns = np.linspace(0, 3, 200)
    contour = Contour(224 + 224j + 150 * np.exp(1j * turns), 1, 1)
    strokes = gesture_strokes([contour], EVEN, EVEN, 0.0, 5000, 1, 0, np.random.default_rng(0))
    starts, ends = ends_of(strokes)
    assert np.abs(starts[1:] - ends[:-1]).max() < 0.02
    assert np.abs(np.abs(ends - (224 + 224j)) - 150).max() < 2
    assert strokes[-1, WIDTH] < 0.8 * np.median(strokes[:, WIDTH])
    strokes[:, TOOL], strokes[:, RED : BLUE + 1], strokes[:, LOAD] = tool, 0.1, 1
    picture = render(Plan("ink", (448, 448), (1, 1, 1), BRUSHES["bristle"], strokes, 0), 2)
    across = 2 * (224 + 224j + np.linspace(147, 153, 13)[:, None] * np.exp(1j * turns[9:-9]))
    assert picture[across.imag.astype(int), across.real.astype(int), 0].min(axis=0).max() < 235


def test_a_gesture_stops_at_a_corner_and_arches_round_foliage():
    path = np.array([100 + 100j, 300 + 100j, 300 + 300j])
    plain, leafy = (
        gesture_strokes(
            [Contour(path, 1, 1)], EVEN, EVEN, amount, 5000, 1, 0, np.random.default_rng(0)
        )
        for amount in (0.0, 1.0)
    )
    assert np.abs(np.sin(2 * plain[:, ANGLE])).max() < 0.3
    assert np.abs(leafy[:, BEND]).mean() > 5 * np.abs(plain[:, BEND]).mean()


def test_hatching_fills_its_area_with_the_tone_that_lacks_and_keeps_to_it(masks):
    strokes, tone = hatched(masks)
    assert tone[BOX].mean() == pytest.approx(0.3, abs=0.06)
    for ends in ends_of(strokes):
        assert max(np.abs(ends.real - 250).max(), np.abs(ends.imag - 200).max()) < 108
    assert np.median(np.abs(np.sin(strokes[:, ANGLE] + 1))) < 0.3
    level, _ = hatched(masks, level=1)
    assert np.median(np.abs(np.sin(level[:, ANGLE]))) < 0.3


def test_a_zigzag_stays_joined_at_its_turns(masks):
    shares = []
    for zigzag in (0, 1):
        ends = np.array([*ends_of(hatched(masks, zigzag=zigzag)[0])])
        shares.append(np.mean(np.abs(ends[:, None, 1:] - ends[:, :-1]).min(axis=(0, 1)) < 0.1))
    assert shares[0] < 0.05 and shares[1] > 0.85


def test_a_darker_tone_presses_a_pencil_harder_and_draws_a_nibs_lines_closer(masks):
    (pale, _), (dark, _) = (hatched(masks, depth) for depth in (0.2, 0.6))
    assert dark[:, RED].mean() > 2.5 * pale[:, RED].mean()
    (pale, _), (dark, _) = (hatched(masks, depth, tool="nib", spacing=9) for depth in (0.2, 0.6))
    assert dark[:, LENGTH].sum() > 1.7 * pale[:, LENGTH].sum()
    assert dark[:, RED].mean() == pytest.approx(pale[:, RED].mean(), rel=0.05)


def test_a_small_budget_hatches_the_whole_area_more_coarsely(masks):
    strokes, tone = hatched(masks, quota=60)
    assert len(strokes) <= 60
    assert np.mean(tone[BOX] > 0.1) > 0.7


def test_the_sides_of_a_box_are_its_straights(masks):
    lengths = [abs(line.path[-1] - line.path[0]) for line in trace_straights(masks.analysis, EVEN)]
    assert lengths == pytest.approx([200] * 4, abs=8)


def test_a_faint_fold_in_a_pale_area_is_drawn_and_the_area_is_not(masks):
    grey = 0.9 * EVEN
    grey[180:220, 248:252] -= 0.08
    values = drawn_values(grey, Shading(depth=1, setting=1), masks)
    assert values[190:210, 249:251].mean() > 0.1 > 2 * values[190:210, 200:230].mean()


def test_a_dull_subject_gets_a_wide_range_of_tones_and_a_like_setting_is_paler():
    grey, subject = 0.4 * EVEN, np.zeros((448, 448), bool)
    grey[:, 250:350], subject[BOX] = 0.25, True
    picture = np.dstack([grey] * 3)
    values = drawn_values(
        grey, Shading(depth=1, relief=0), Masks(ImageAnalysis(picture, 0, subject))
    )
    pale, dark, setting = (
        values[180:220, 180:220],
        values[180:220, 280:320],
        values[320:360, 280:320],
    )
    assert dark.mean() > 1.8 * pale.mean()
    assert dark.mean() > 1.5 * setting.mean()


def test_a_hand_smears_graphite_onto_bare_paper_but_not_ink():
    mark = np.zeros((1, len(FIELDS)))
    mark[0, [X, Y, LENGTH, WIDTH, LOAD]], mark[0, RED : BLUE + 1] = (224, 224, 300, 20, 1), 0.1
    beside = []
    for mark[0, TOOL] in (Tool.SOFT, Tool.NIB):
        picture = render(Plan("pencil", (448, 448), (1, 1, 1), BRUSHES["bristle"], mark, 0))
        beside.append(picture[40:60].mean() - picture[204:208, 150:300].mean())
    assert beside[0] > 3 > beside[1]


def test_an_iris_takes_its_own_colour_and_not_its_catchlights(portrait):
    analysis = ImageAnalysis(working_copy(portrait, 1), 0)
    target = np.full((448, 448, 3), 0.2, np.float32)
    target[200:203, 200:203] = 1
    assert without_catchlights(target, analysis, glazing=False).max() == pytest.approx(0.2)


@pytest.mark.parametrize("medium", ["pencil", "ink"])
def test_a_night_sky_is_shaded(plan_of, medium):
    night = np.ascontiguousarray(data.rocket()[::2, ::2])
    assert render(plan_of(night, medium=medium, strokes=None))[25:110, 50:140].mean() < 150


def test_a_subject_stands_on_a_shadow_and_a_lone_speck_is_left_out():
    grey, subject = 0.9 * EVEN, np.zeros((448, 448), bool)
    grey[150:380, 180:260], subject[150:380, 180:260], grey[20:28, 410:418] = 0.2, True, 0.1
    masks = Masks(ImageAnalysis(np.dstack([grey] * 3), 0, subject))
    values = drawn_values(grey, Shading(depth=1, setting=1, least={"footing": 0.3}), masks)
    assert values[376:382, 265:275].mean() > 0.2 > 3 * values[200:210, 290:300].mean()
    assert values[20:28, 410:418].max() == 0


@pytest.mark.parametrize(
    ("choice", "hatches", "budget"),
    [
        ({}, True, 1),
        ({"strokes": 140}, False, 0.01),
        ({"faithful": True}, False, 0.25),
        ({"brush": "triangle"}, False, 0.25),
    ],
)
def test_few_strokes_or_another_brush_search_in_place_of_hatching(cat, choice, hatches, budget):
    config = Painter(Settings(medium="pencil", **choice)).config(cat)
    assert (config.hatches, config.strokes) == (hatches, round(budget * config.style.strokes))
