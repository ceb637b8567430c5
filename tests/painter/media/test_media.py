from dataclasses import replace

import cv2
import numpy as np
import pytest

from artjudge.painter.media import MEDIA
from artjudge.painter.media.surfaces.grain import sheet_of
from artjudge.painter.render import render, stages
from artjudge.painter.strokes.brushes import load_brush
from artjudge.painter.strokes.plan import FIELDS, Plan, Tool

WHITE = (1.0, 1.0, 1.0)
MIDDLE = np.s_[204:244, 150:300]


def stroke(**values):
    usual = {"x": 224, "y": 224, "length": 300, "width": 80, "load": 1, "grain": 5}
    usual |= dict.fromkeys(("red", "green", "blue"), 0.4)
    return [(usual | values).get(name, 0) for name in FIELDS]


def drawn(medium, *strokes, brush="bristle", ground=WHITE, scale=1, shapes=()):
    rows = np.array(strokes, float).reshape(-1, len(FIELDS))
    plan = Plan(medium, (448, 448), ground, load_brush(brush), rows, 0, shapes=shapes)
    return render(plan, scale) / 255


@pytest.mark.parametrize("medium", MEDIA)
def test_a_plan_gives_the_same_picture_at_any_scale_and_in_stages(plan_of, cat, medium):
    plan = plan_of(cat, medium=medium)
    small, large = render(plan), render(plan, 7)
    assert large.shape == (7 * cat.shape[0], 7 * cat.shape[1], 3)
    reduced = cv2.resize(large, small.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert np.abs(reduced.astype(int) - small).mean() < 3
    middle = [
        cv2.blur(picture.mean(axis=2), (5, 5))[30:-30, 45:-45].flat for picture in (small, cat)
    ]
    assert np.corrcoef(*middle)[0, 1] > 0.5
    blank, *_, last = stages(plan, 1, 4)
    assert np.array_equal(last, small)
    assert np.array_equal(blank, render(replace(plan, strokes=plan.strokes[:0])))
    even = render(replace(plan, strokes=plan.strokes[:0], unevenness=0))
    assert even.std(axis=(0, 1)).max() < 4, "without strokes there is no picture"


def test_an_edge_is_as_sharp_in_pixels_at_a_larger_scale():
    column = drawn("oil", stroke(), brush="rectangle", scale=5)[:1120, 1120, 0]
    assert np.sum(column < 0.5) > 0
    assert np.sum((column > 0.6) & (column < 0.85)) <= 2


@pytest.mark.parametrize(
    ("brush", "share"), [("rectangle", 1), ("circle", np.pi / 4), ("triangle", 0.5), (None, 0.75)]
)
def test_each_brush_has_its_own_shape(templates, brush, share):
    picture = drawn("oil", stroke(), brush=brush or templates)
    assert np.sum(picture[..., 0] < 0.7) / (300 * 80) == pytest.approx(share, abs=0.04)


def test_wet_oil_drags_the_colour_under_it():
    blue = stroke(angle=np.pi / 2, red=0, green=0, blue=1)
    dry, wet = (
        drawn("oil", blue, stroke(red=1, green=1, blue=0, blend=blend), ground=(1, 1, 0))
        for blend in (0, 1)
    )
    beyond = np.s_[204:244, 266:285, 2]
    assert wet[beyond].mean() > dry[beyond].mean() + 0.04


def test_watercolor_glazes_add_up_and_dry_darker_at_the_edge():
    one = drawn("watercolor", stroke(), brush="rectangle")
    merged = drawn("watercolor", stroke(), stroke(), brush="rectangle")
    glazed = drawn("watercolor", stroke(), stroke(layer=1), brush="rectangle")
    assert merged[MIDDLE].mean() == pytest.approx(one[MIDDLE].mean(), abs=0.01)
    assert glazed[MIDDLE].mean() < 0.6 * one[MIDDLE].mean()
    profile = one[:, 150:300].mean(axis=(1, 2))
    assert profile[183:188].min() < profile[200:250].mean() - 0.04
    assert one[:100].mean() > 0.98


def test_pencil_hatches_along_the_stroke_and_darkens_with_pressure():
    light, hard = (
        drawn("pencil", stroke(load=load, tool=Tool.POINT))[MIDDLE][..., 0] for load in (0.2, 0.8)
    )
    assert hard.mean() < light.mean() - 0.08
    assert np.abs(np.diff(hard, axis=0)).mean() > 1.5 * np.abs(np.diff(hard, axis=1)).mean()


def test_pastel_breaks_on_the_tooth_until_it_is_rubbed():
    broken, rubbed = (
        drawn("pastel", stroke(load=0.55, tool=tool, blend=blend))[MIDDLE][..., 0]
        for tool, blend in ((Tool.BRUSH, 0), (Tool.STUMP, 0.6))
    )
    assert broken.std() > 0.08
    assert np.diff(rubbed).std() < 0.85 * np.diff(broken).std()


@pytest.mark.parametrize(
    ("medium", "tool"),
    [("pastel", Tool.BRUSH), *(("watercolor", tool) for tool in Tool if tool is not Tool.LIFT)],
)
def test_a_stroke_keeps_inside_its_shape(medium, tool):
    left_half = (np.array([[0, 0], [224, 0], [224, 448], [0, 448.0]]),)
    blank = drawn(medium)
    free, kept = (
        blank - drawn(medium, stroke(tool=tool, shape=shape), shapes=left_half) for shape in (0, 1)
    )
    inside, outside = np.s_[204:244, 130:210], np.s_[204:244, 240:320]
    assert min(kept[inside].mean(), free[outside].mean()) > 0.08
    assert kept[outside].max() < (0.05 if tool is Tool.WASH else 0.01), "a wash swells the paper"


def test_glazes_show_through_one_another_and_an_eraser_brings_the_paper_back():
    glaze = stroke(tool=Tool.GLAZE, red=0.7, green=0.7, blue=0.7)
    once, twice = (drawn("watercolor", *[glaze] * count)[MIDDLE].mean() for count in (1, 2))
    assert twice < once - 0.12
    lifted = drawn("watercolor", glaze, stroke(tool=Tool.LIFT, length=200, width=70))
    assert lifted[MIDDLE].mean() > 0.98 > lifted[204:244, 95:115].mean() + 0.08


def test_dabbed_oil_has_shorter_tracks_than_pulled_oil():
    pulled, dabbed = (
        drawn("oil", stroke(tool=tool, blend=0.5))[MIDDLE][..., 0]
        for tool in (Tool.BRUSH, Tool.POINT)
    )
    assert np.diff(dabbed).std() > 1.1 * np.diff(pulled).std()


def test_wet_blue_and_yellow_mix_to_green_where_light_would_make_grey():
    yellow, blue = (0.95, 0.85, 0.1), {"red": 0.1, "green": 0.5, "blue": 0.9}
    glazes = stroke(**blue), stroke(red=0.95, green=0.85, blue=0.1, layer=1)
    for picture in (
        drawn("watercolor", *glazes),
        drawn("pastel", stroke(**blue, load=0.5, tool=Tool.STUMP), ground=yellow),
    ):
        red, green, blue_left = picture[MIDDLE].mean(axis=(0, 1))
        assert green > max(red, blue_left) + 0.15


def test_a_pen_is_never_pale_and_makes_tone_by_its_spacing():
    black = dict.fromkeys(("red", "green", "blue"), 0.05)
    light, dark = (
        drawn("ink", stroke(**black, load=load, tool=Tool.PEN), scale=4)[850:950, 700:1000, 0]
        for load in (0.05, 0.25)
    )
    assert light.mean() > dark.mean() + 0.15
    assert np.percentile(light, 3) < 0.25 and np.median(light) > 0.9


def test_a_marker_is_flat_but_darker_where_its_bands_overlap():
    once, twice = (drawn("marker", *[stroke(tool=Tool.FELT)] * n)[MIDDLE][..., 0] for n in (1, 2))
    assert once.mean(axis=1).std() > 2 * once.mean(axis=0).std()
    assert once.mean() ** 2 < twice.mean() < once.mean() - 0.04


@pytest.mark.parametrize("medium", ["oil", "watercolor", "pastel", "marker"])
def test_any_tool_renders_alike_on_any_number_of_cores(medium, monkeypatch):
    marks = [stroke(angle=1 + tool, bend=0.4, blend=0.5, tool=tool) for tool in Tool]
    pictures = []
    for cores in ("1", "2"):
        monkeypatch.setenv("OMP_NUM_THREADS", cores)
        pictures.append(drawn(medium, *marks))
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("zoom", [0.3, 1.9, 11])
def test_a_sheet_of_grain_has_no_seam_between_its_blocks(zoom):
    rows, columns = np.mgrid[:513, :513] * (2 * np.pi / 512)
    waves = (np.sin(rows) + np.cos(columns)).astype(np.float32)
    sheet = sheet_of(waves, (700, 1500), zoom, (1.0, 1.3))
    steepest = 1.2 * 4 / zoom * 2 * np.pi / 512
    assert all(0 < np.abs(np.diff(sheet, axis=axis)).max() < steepest for axis in (0, 1))


def test_an_uneven_sheet_is_cloudy_and_the_same_at_any_scale():
    blank = Plan("pencil", (300, 200), (0.9,) * 3, load_brush("bristle"), np.zeros((0, 16)), 0)
    sheets = [(blank, 1), *((replace(blank, unevenness=1), scale) for scale in (1, 3))]
    even, small, large = (
        cv2.resize(render(*sheet)[..., 1].astype(float), (30, 20), interpolation=cv2.INTER_AREA)
        for sheet in sheets
    )
    assert even.std() < 0.5 and 1.5 < small.std() < 8
    assert np.abs(small - large).max() < 1.5
