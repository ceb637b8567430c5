"""Washes that have an outline of their own: how they dry, and how they are planned."""

import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest

from artjudge.painter.abstraction.looseness import SIDE, loosened
from artjudge.painter.export.plan_file import plan_json, read_plan
from artjudge.painter.export.svg import plan_svg
from artjudge.painter.media.coverage import with_sky
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import load_brush
from artjudge.painter.strokes.plan import FIELDS, LAYER, SHAPE, TOOL, Plan, Tool

SQUARE = np.array([[100, 100], [300, 100], [300, 300], [100, 300.0]])


def drop(**values):
    usual = {"x": 200, "y": 200, "length": 80, "width": 60, "load": 1, "blend": 0.5, "grain": 2}
    usual |= {"red": 0.5, "green": 0.5, "blue": 0.5, "tool": Tool.WASH, "shape": 1}
    return [(usual | values).get(name, 0) for name in FIELDS]


def washed(*drops, shapes=(SQUARE,)):
    rows = np.array(drops, float)
    return (
        render(Plan("watercolor", (448, 448), (1, 1, 1), load_brush("bristle"), rows, 0, shapes))
        / 255
    )


def is_red(pixels):
    red, green, blue = np.median(pixels, axis=0)
    return red > 1.6 * max(green, blue)


def test_colours_mingle_inside_one_outline_which_dries_darker():
    picture = washed(drop(x=150, red=0.9), drop(x=250, blue=0.9))
    red, _, blue = picture[120:280].mean(axis=0).T
    assert min(red[130] - blue[130], blue[270] - red[270]) > 0.25
    assert np.abs(np.diff(red[110:290])).max() < 0.04, "no edge dries between them"
    green = picture[..., 1].mean(axis=0, where=(np.abs(np.arange(448) - 200) < 80)[:, None])
    assert green[100:103].min() < green[120:280].mean() - 0.05
    assert green[:96].min() > 0.97


def test_blend_breaks_or_softens_the_edge():
    dry, hard, soft = (washed(drop(blend=blend))[120:280, :, 1] for blend in (0, 0.5, 1))
    assert (dry[:, 102:107] > 0.7).mean() > 0.1 > (hard[:, 102:107] > 0.7).mean()
    hard_step, soft_step = (np.abs(np.diff(edge.mean(axis=0))).max() for edge in (hard, soft))
    assert soft_step < hard_step / 3


def test_a_backrun_is_pale_and_two_washes_add_up_where_they_overlap():
    plain, backrun = (washed(drop(grain=grain))[185:215, 185:215].mean() for grain in (2, 3))
    assert backrun > plain + 0.04
    both = washed(drop(), drop(shape=2), shapes=(SQUARE, SQUARE + 100))
    assert both[220:280, 220:280].mean() < 0.7 * both[120:180, 120:180].mean()


def test_a_plain_picture_is_a_few_washes_which_are_saved_and_exported(plan_of, disc, tmp_path):
    pixels, mask = disc
    plan = plan_of(pixels, medium="watercolor")
    washes = plan.strokes[plan.strokes[:, TOOL] == Tool.WASH]
    first = washes[washes[:, LAYER] == washes[0, LAYER], SHAPE]
    assert len(set(first)) < len(first) / 4
    picture = render(plan)
    assert is_red(picture[mask])
    (tmp_path / "plan.json").write_text(plan_json(plan))
    assert np.array_equal(render(read_plan(tmp_path / "plan.json")), picture)
    svg = ET.fromstring(plan_svg(plan, plan.size))
    assert len(svg.findall(".//{*}g/{*}rect")) == len(set(washes[:, SHAPE]) - {0})
    assert render(replace(plan, shapes=tuple(shape + 1e4 for shape in plan.shapes))).mean() > 200


@pytest.mark.parametrize("choice", [{"brush": "rectangle"}, {"max_brush": 20}], ids=str)
def test_the_users_own_brush_takes_the_place_of_washes(plan_of, disc, choice):
    pixels, mask = disc
    plan = plan_of(pixels, medium="watercolor", strokes=150, **choice)
    assert Tool.WASH not in plan.strokes[:, TOOL]
    assert is_red(render(plan)[mask])


def test_a_sky_is_left_partly_bare_only_if_it_is_pale():
    painted = np.ones((40, 40), np.float32)
    painted[:10] = 0
    sky = np.repeat(np.float32([1, 0]), 800).reshape(40, 40)
    assert with_sky(painted, sky, np.full_like(sky, 40)).all()
    assert np.array_equal(with_sky(painted, sky, np.full_like(sky, 5)), painted)


def test_loosening_keeps_every_stroke_in_its_wash(disc):
    painter = Painter(Settings(medium="watercolor", strokes=100))
    drops = np.array([drop(x=110 + 4 * index, width=5 + index) for index in range(40)], float)
    plan = Plan("watercolor", (448, 448), (1, 1, 1), load_brush("bristle"), drops, 0, (SQUARE,))
    labels = np.zeros((SIDE, SIDE), int)
    loose = loosened(plan, labels, np.ones(1, np.float32), painter.config(disc[0]))
    assert len(loose.strokes) and (loose.strokes[:, SHAPE] == 1).all()
