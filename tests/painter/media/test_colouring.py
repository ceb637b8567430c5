"""Marker and pastel colour areas in by hand."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from skimage.color import rgb2lab

from artjudge.painter.media.colouring.objects import object_labels
from artjudge.painter.media.colouring.scribbles import Hand, scribble
from artjudge.painter.media.paints import from_box
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.plan import (
    ANGLE,
    BLEND,
    BLUE,
    FIELDS,
    LAYER,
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

SHEET = (120, 160)


def hand(**changes):
    even = np.ones(SHEET, np.float32)
    return replace(Hand((2, 5), 60, 0.2, 0.1, -even, 0.7 * even, even, even, 0 * even), **changes)


def drawn(medium, tool, count=1, **values):
    """The middle of a broad grey stroke on white."""
    stroke = np.zeros(len(FIELDS))
    stroke[[X, Y, LENGTH, WIDTH, TOOL]] = 224, 224, 300, 80, tool
    stroke[RED : BLUE + 1], stroke[[LOAD, BLEND]] = 0.4, (values.get("load", 1), values["blend"])
    plan = Plan(medium, (448, 448), (1, 1, 1), BRUSHES["bristle"], np.tile(stroke, (count, 1)), 0)
    return render(plan)[209:239, 150:270, 0] / 255


@pytest.mark.parametrize("seed", range(5))
def test_a_scribble_covers_its_areas_keeps_to_them_and_widens_to_fit_a_budget(seed):
    rng, areas = np.random.default_rng(seed), np.zeros(SHEET, np.int32)
    areas[10 : rng.integers(50, 110), 10:90], areas[30:100, 110 : rng.integers(118, 150)] = 1, 2
    for most in (1000, 30):
        strokes, area, _ = scribble(areas, hand(), most, rng)
        assert len(strokes) < 1.5 * most
        assert (areas[*strokes[:, [Y, X]].astype(int).T] == area).mean() > 0.9
        for number in (1, 2):
            laid = strokes[area == number][:, [LENGTH, WIDTH]].prod(axis=1).sum()
            assert 1 < laid / (areas == number).sum() < 3


def test_a_scribble_goes_back_and_forth_and_follows_a_slender_area():
    areas = np.zeros(SHEET, np.int32)
    areas[56:64, 60:100] = 1
    strokes, *_ = scribble(areas, hand(), 100, np.random.default_rng(0))
    ways = np.cos(strokes[:, ANGLE])
    assert len(ways) > 2 and np.abs(ways).min() > 0.85, "the flow alone would give 0.54"
    assert (ways[1:] * ways[:-1] < 0).all()


def test_the_colour_picked_from_a_box_has_the_nearest_hue_and_nearly_the_wanted_tone():
    box = np.array([(0.2, 0.7, 0.2), (0.6, 0.4, 0.3), (0.2, 0.4, 0.9)], np.float32)
    dull_green, rng = np.array([[0.3, 0.42, 0.28]] * 2), np.random.default_rng(0)
    picked, kept = rgb2lab(from_box(dull_green, box, np.array([1, 0]), np.zeros(2), rng))
    assert kept == pytest.approx(rgb2lab(dull_green)[0])
    assert picked[1] < 2 * kept[1] < 0 and abs(picked[0] - kept[0]) < 8


def test_marker_colours_a_graded_sky_and_a_disc_with_a_few_markers(plan_of, disc):
    strokes = plan_of(disc[0], medium="marker", strokes=1500).strokes
    first_coat = strokes[strokes[:, LAYER] == strokes[0, LAYER], RED : BLUE + 1]
    assert len(first_coat) > 40 and 2 <= len(np.unique(first_coat, axis=0)) <= 8


def test_dry_dye_streaks_and_darkens_where_it_overlaps_but_wet_dye_runs_together():
    dry, wet = (drawn("marker", Tool.DYE, blend=blend) for blend in (0.3, 1))
    assert dry.mean(axis=1).std() > 3 * wet.mean(axis=1).std()
    assert drawn("marker", Tool.DYE, 2, blend=0.3).mean() < dry.mean() - 0.05
    assert drawn("marker", Tool.DYE, 2, blend=1).mean() == pytest.approx(wet.mean(), abs=0.01)


@pytest.mark.parametrize("tool", [Tool.SOFT, Tool.FLAT])
def test_pastel_shows_the_tooth_under_a_light_touch_and_not_once_rubbed(tool):
    light, hard, rubbed = (
        drawn("pastel", tool, load=load, blend=blend)
        for load, blend in ((0.5, 0), (1, 0), (0.5, 1))
    )
    assert hard.mean() < light.mean() - 0.15
    assert np.diff(light).std() > 1.5 * np.diff(rubbed).std()


def test_strokes_end_one_by_one_where_the_density_falls():
    areas, density = np.ones(SHEET, np.int32), np.ones(SHEET, np.float32)
    density[:, 80:] = 0.3
    strokes, *_ = scribble(areas, hand(density=density), 1000, np.random.default_rng(0))
    full, thin = (strokes[side, LENGTH].sum() for side in (strokes[:, X] < 80, strokes[:, X] >= 80))
    assert 0.1 < thin / full < 0.5


@pytest.mark.parametrize(
    ("right", "boundary", "count"),
    [((0.3, 0.15, 0.08), 0, 1), ((0.3, 0.15, 0.08), 0.5, 2), ((0.2, 0.4, 0.8), 0, 2)],
)
def test_a_figures_shadow_is_one_object_with_its_light_but_another_colour_is_not(
    right, boundary, count
):
    labels, none = np.tile(np.repeat([1, 2], 4), (6, 1)), np.zeros((6, 8), np.float32)
    smooth = np.array([(0, 0, 0), (0.6, 0.3, 0.15), right], np.float32)[labels]
    analysis = SimpleNamespace(labels=labels, smooth=smooth, boundaries=none + boundary)
    masks = SimpleNamespace(analysis=analysis, face=none, skin=none, figure=none + 1, foliage=none)
    assert len(np.unique(object_labels(masks))) == count
