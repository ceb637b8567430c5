"""Oil's bristle brush: loaded, thin, dry, wet and dabbed."""

import cv2
import numpy as np
import pytest

from artjudge.painter.media.surfaces.grain import noise_table
from artjudge.painter.media.surfaces.oil.dabs import dabs_of
from artjudge.painter.media.surfaces.oil.handling import HANDLINGS
from artjudge.painter.strokes.plan import BLUE, RED, WIDTH, Tool, X, Y
from tests.painter.media.test_media import MIDDLE, drawn, stroke

BLACK = dict.fromkeys(("red", "green", "blue"), 0.05)


def test_a_dry_brush_breaks_into_paint_and_bare_canvas_and_a_loaded_one_covers():
    dry, loaded = (
        drawn("oil", stroke(**BLACK, tool=Tool.FLAT, load=load, blend=0.15), scale=2)[
            408:488, 300:600, 0
        ]
        for load in (0.42, 1)
    )
    assert min(np.mean(dry < 0.3), np.mean(dry > 0.8)) > 0.15
    assert np.mean(loaded < 0.3) > 0.97


def test_thin_paint_shows_the_ground_and_thick_paint_does_not():
    def shown(tool, **colour):
        red, blue = (
            drawn("oil", stroke(**colour, tool=tool, blend=0.15), ground=ground)[MIDDLE][
                ..., 0
            ].mean()
            for ground in ((1, 0, 0), (0, 0, 1))
        )
        return red - blue

    assert shown(Tool.SOFT) > 0.2 > 0.12 > shown(Tool.FLAT)
    assert shown(Tool.SOFT, red=0.95, green=0.95, blue=0.95) < 0.2, "white is opaque"


@pytest.mark.parametrize("above", [Tool.FLAT, Tool.BRUSH])
def test_wet_paint_is_dragged_beyond_where_it_lay(above):
    blue = stroke(angle=np.pi / 2, red=0, green=0, blue=1, tool=Tool.FLAT)
    yellow = stroke(red=1, green=1, blue=0, tool=above, blend=0.8)
    picture = drawn("oil", blue, yellow, ground=(1, 1, 0))[204:244, :, 0]
    assert picture[:, 268:285].mean() < picture[:, 150:170].mean() - 0.08


@pytest.mark.parametrize("tool", HANDLINGS)
def test_bristles_keep_near_their_shape(tool):
    left_half = (np.array([[0, 0], [224, 0], [224, 448], [0, 448.0]]),)
    mark = stroke(**BLACK, tool=tool, blend=0.3, shape=1)
    change = drawn("oil") - drawn("oil", mark, shapes=left_half)
    assert change[204:244, 130:215].mean() > 0.4
    assert np.abs(change[:, 240:]).max() < 0.01


@pytest.mark.parametrize("tool", HANDLINGS)
def test_an_unblended_stroke_follows_the_users_template(templates, tool):
    picture = drawn("oil", stroke(**BLACK, tool=tool), brush=templates)[:, 150:300, 0]
    assert picture[220:228].min() > 0.9
    assert picture[190:208].mean() < 0.3


@pytest.mark.parametrize("grain", range(0, 50_000, 9973))
def test_a_patch_breaks_into_dabs_of_its_colour_unless_it_is_loaded(grain):
    patch, loaded = (
        np.array([stroke(length=70, width=24, load=load, grain=grain)], float) for load in (0.6, 1)
    )
    table = noise_table(0)
    assert np.array_equal(dabs_of(loaded, table, 1), loaded)
    dabs = dabs_of(patch, table, 1)
    assert len(dabs) > 10 and np.median(dabs[:, WIDTH]) < 10
    assert (np.abs(dabs[:, [X, Y]] - 224) < (35, 12)).all()
    colours = dabs[:, RED : BLUE + 1]
    assert colours.mean() == pytest.approx(0.4, abs=0.03)
    assert (colours[:, 0] - colours[:, 2]).std() > 0.015
    assert np.array_equal(dabs_of(np.vstack([loaded, patch]), table, 1)[1:], dabs)


def test_soft_and_bristle_strokes_keep_their_order_in_a_large_painting():
    marks = [
        stroke(red=red, length=length, tool=tool)
        for red, length, tool in ((0, 400, Tool.BRUSH), (1, 250, Tool.FLAT), (0, 100, Tool.BRUSH))
    ]
    row = cv2.blur(drawn("oil", *marks, scale=5)[1100:1140, :, 0], (40, 40))[20]
    assert max(row[5 * 60], row[5 * 224]) < 0.2 < 0.8 < row[5 * 140]
