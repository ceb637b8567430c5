from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from artjudge.painter.export.plan_file import plan_json, read_plan
from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import ORDERS
from artjudge.painter.media.surfaces.oil.handling import HANDLINGS
from artjudge.painter.planners import PLANNERS
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.plan import (
    BEND,
    BLEND,
    BLUE,
    LAYER,
    LENGTH,
    RED,
    TOOL,
    WIDTH,
    Tool,
    pixels_per_point,
)


def error(plan, pixels):
    """Root mean square, less the even shift of tone and warmth that the style intends."""
    return np.sqrt((render(plan) / 255 - pixels / 255).var(axis=(0, 1)).mean())


def bare_share(plan):
    """Where the ground's colour still decides the picture."""
    dark, light = (render(replace(plan, ground=(tone,) * 3)).astype(int) for tone in (0, 1))
    return np.mean((light - dark).mean(axis=2) > 200)


@pytest.fixture(scope="module", params=PLANNERS)
def plan_of(plan_of, request):
    return partial(plan_of, planner=request.param)


@settings(max_examples=14)
@given(
    shape=st.sampled_from([(1, 1), (2, 3), (1, 9000), (700, 3), (40, 60)]),
    flat=st.booleans(),
    strokes=st.integers(1, 60),
    medium=st.sampled_from(list(MEDIA)),
    order=st.sampled_from(ORDERS),
    brush=st.sampled_from(list(BRUSHES)),
)
def test_any_picture_is_painted_within_the_budget(
    plan_of, tmp_path_factory, shape, flat, strokes, medium, order, brush
):
    pixels = np.random.default_rng(0).integers(1 if flat else 256, size=(*shape, 3), dtype=np.uint8)
    plan = plan_of(pixels, strokes=strokes, medium=medium, order=order, brush=brush)
    assert len(plan.strokes) <= strokes
    assert render(plan).shape == pixels.shape
    path = tmp_path_factory.mktemp("plan") / "plan.json"
    path.write_text(plan_json(plan))
    assert np.array_equal(read_plan(path).strokes, plan.strokes)


@pytest.mark.parametrize(
    "choices",
    [
        {"strokes": 1},
        {"strokes": 12, "order": "detail-first"},
        {"strokes": 40, "brush": "triangle"},
        {"brush": "circle"},
        {"order": "detail-first"},
        {"order": "background-first"},
        {"order": "alla-prima"},
        {"max_error": 0.9},
        {"strokes": 1500, "max_brush": 4},
        {"strokes": None, "max_brush": 2},
        {"strokes": None, "max_brush": 6, "brush": "circle"},
    ],
    ids=str,
)
def test_oil_leaves_no_bare_canvas(plan_of, cat, choices):
    assert bare_share(plan_of(cat, **choices)) < 0.005


def test_more_strokes_come_closer_and_go_from_broad_to_fine(plan_of, cat):
    few, many, most = (plan_of(cat, strokes=count) for count in (100, 1000, 2200))
    assert error(most, cat) < 0.8 * error(few, cat)
    widths = {layer[0, LAYER]: np.median(layer[:, WIDTH]) for layer in many.layers()}
    assert widths[0] < widths[1], "the main lines come before the masses"
    passes = MEDIA["oil"].style.passes.values()
    searched = [widths[settings.layer] for settings in passes if settings.kind == "brush"]
    assert searched == sorted(searched, reverse=True)
    assert np.mean(np.abs(many.strokes[:, BEND]) > 0.05) > 0.3


def test_the_seed_decides_the_plan(plan_of, cat):
    first, again, other = (plan_of(cat, seed=seed).strokes for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_brush_bounds_are_in_source_pixels(plan_of, cat):
    plan = plan_of(cat, min_brush=6, max_brush=11)
    widths = plan.strokes[:, WIDTH] * pixels_per_point(*plan.size)
    assert widths.min() == pytest.approx(6, abs=0.01)
    assert widths.max() == pytest.approx(11, abs=0.01)


def test_an_error_threshold_stops_early(plan_of, cat):
    plan = plan_of(cat, strokes=3000, max_error=0.06)
    assert len(plan.strokes) < 1500
    assert error(plan, cat) < 0.07


@pytest.mark.parametrize(("order", "first"), [("detail-first", True), ("background-first", False)])
def test_the_order_follows_the_users_mask(plan_of, disc, tmp_path, order, first):
    pixels, mask = disc
    Image.fromarray(mask.astype(np.uint8)).save(tmp_path / "mask.png")
    plan = plan_of(pixels, order=order, segment=tmp_path / "mask.png")
    # By colour: the middle of a stroke that is clipped to the disc may lie outside it.
    on_subject = plan.strokes[:, RED] > plan.strokes[:, BLUE]
    assert np.mean(on_subject[:50] == first) > 0.8
    assert np.mean(on_subject[-50:] != first) > 0.6
    assert error(plan, pixels) < error(plan_of(pixels), pixels) + 0.02


@pytest.mark.parametrize("medium", MEDIA)
def test_alla_prima_is_one_layer_and_a_palette_holds(plan_of, cat, medium):
    plan = plan_of(cat, medium=medium, order="alla-prima", palette="#336699, rgb(204, 102, 51)")
    assert set(plan.strokes[:, LAYER]) == {0}
    used = set(map(tuple, plan.strokes[plan.strokes[:, TOOL] != Tool.LIFT, RED : BLUE + 1]))
    assert used == {(0.2, 0.4, 0.6), (0.8, 0.4, 0.2)}


def test_a_circle_is_round(plan_of, cat):
    strokes = plan_of(cat, brush="circle", max_brush=30).strokes
    assert np.array_equal(strokes[:, LENGTH], strokes[:, WIDTH])


def test_an_oil_of_few_strokes_has_texture_and_is_not_like_cut_paper(plan_of, cat):
    strokes = plan_of(cat, strokes=200).strokes
    assert np.isin(strokes[:, TOOL], [Tool.BRUSH, *HANDLINGS]).mean() > 0.9, "these leave tracks"
    assert np.percentile(strokes[:, BLEND], 25) > 0.1
    assert plan_of(cat, strokes=200, faithful=True).strokes[:, BLEND].max() == 0
