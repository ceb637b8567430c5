import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from skimage import data

from artjudge.imaging.inputs import collect
from artjudge.imaging.patches import DECODE_SIDE
from artjudge.imaging.region import box_in_picture, crop_work, find_work

WORK = data.chelsea()
SQUARE = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
MOUNTS = {"bare": [], "frame": [(24, "saddlebrown")], "mat": [(50, "ivory"), (18, "black")]}
PATCHES = [(40, 50, 140), (0, 160, 220), (0, 150, 70), (250, 235, 0), (225, 30, 40), (225, 0, 125)]
PATCHES += [(250, 250, 250), (25, 25, 25)]
REAL = [
    ("train/oil/f26ca5eebd.jpg", (0.19, 0.16, 0.82, 0.85)),
    ("train/oil/255b6482e1.jpg", (0.17, 0.15, 0.83, 0.85)),
    ("train/oil/ca2cb89965.jpg", (0.12, 0.15, 0.89, 0.86)),
    ("train/oil/351b0260c9.jpg", (0.11, 0.21, 0.82, 0.81)),
]


def photographed(mount, wall, turn=(0.2, -0.35, 0.05), size=(800, 600), work=WORK):
    """The picture, and the work's corners in it."""
    image, border = Image.fromarray(work), 0
    for width, colour in MOUNTS[mount]:
        image, border = ImageOps.expand(image, width, colour), border + width
    outer = SQUARE * np.float32(image.size)
    points = np.c_[outer / image.width - outer.mean(0) / image.width, np.zeros(4)]
    points = points @ cv2.Rodrigues(np.array(turn))[0].T
    seen = points[:, :2] / (points[:, 2:] + 1.5) * size[0] + np.array(size) / 2
    view = cv2.getPerspectiveTransform(outer, np.float32(seen))
    scene = cv2.resize(np.broadcast_to(np.atleast_3d(wall), (*wall.shape[:2], 3)).copy(), size)
    cv2.warpPerspective(np.asarray(image), view, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    corners = cv2.perspectiveTransform(np.float32(SQUARE * work.shape[1::-1] + border)[None], view)
    return np.uint8(scene * np.linspace(0.7, 1, size[0])[:, None]), corners[0] / size


@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize(
    "wall", [np.full((2, 2), 220, np.uint8), data.brick()[:200, :200], data.rocket()]
)
def test_the_work_is_found_inside_its_mount_and_straightened(mount, wall):
    pixels, corners = photographed(mount, wall)
    region = find_work(pixels)
    assert np.abs(region - corners).max() < (0.03 if mount == "bare" else 0.01)
    box = box_in_picture((0, 0, 1, 1), region)
    assert box == pytest.approx([*corners.min(0), *corners.max(0)], abs=0.02)
    crop = crop_work(*collect(pixels), pixels, region)
    assert crop.shape[1] / crop.shape[0] == pytest.approx(451 / 300, rel=0.05)
    small, expected = (
        cv2.resize(one, (32, 32), None, 0, 0, cv2.INTER_AREA) for one in (crop, WORK)
    )
    assert np.corrcoef(small.ravel(), expected.ravel())[0, 1] > 0.85


@given(st.tuples(st.floats(-0.4, 0.4), st.floats(-0.5, 0.5), st.floats(-0.15, 0.15)))
def test_at_any_usual_angle(turn):
    pixels, corners = photographed("mat", data.grass(), turn, (480, 360))
    assert np.abs(find_work(pixels) - corners).max() < 0.02


@pytest.mark.parametrize("turns", range(4))
def test_a_colour_bar_is_cut_off_though_the_work_fills_the_rest(turns):
    vivid = np.array(PATCHES)
    bar = cv2.resize(np.uint8([vivid // 2 + 127, vivid]), (451, 70), None, 0, 0, cv2.INTER_NEAREST)
    pixels = np.ascontiguousarray(np.rot90(np.vstack([WORK, bar]), turns))
    crop = np.rot90(crop_work(*collect(pixels), pixels, find_work(pixels)), -turns)
    assert 280 < len(crop) <= 300
    assert crop[..., 2].max() <= WORK[..., 2].max()


def test_whole_pictures_a_chart_of_colours_and_a_far_painting_are_left_whole():
    chart = (
        np.uint8([np.roll(PATCHES, row, axis=0) for row in range(8)]).repeat(40, 0).repeat(40, 1)
    )
    room = cv2.resize(data.coffee(), (1500, 1000))
    room[350:650, 525:976] = WORK
    thin = np.asarray(ImageOps.expand(Image.fromarray(WORK), 6, "black"))
    for pixels in (WORK, data.astronaut(), data.coffee(), data.rocket(), chart, room, thin):
        assert find_work(pixels) is None


def nested_squares(rng):
    pixels = np.empty((600, 600, 3))
    for step, colour in enumerate(rng.permutation(PATCHES)[: rng.integers(2, 5)]):
        pixels[90 * step : 600 - 30 * step, 60 * step : 600 - 60 * step] = colour
    return pixels


def shape_on_a_ground(rng):
    pixels = np.full((640, 500, 3), 232.0)
    shape = (250, 320), rng.uniform(250, 380, 2).tolist(), rng.choice([0, rng.uniform(-15, 15)])
    return cv2.fillConvexPoly(pixels, np.int32(cv2.boxPoints(shape)), PATCHES[rng.integers(6)])


def soft_fields(rng):
    pixels = np.full((700, 540, 3), PATCHES[rng.integers(6)], float)
    pixels[50:420, 45:495], pixels[460:650, 45:495] = rng.permutation(PATCHES)[:2]
    return cv2.GaussianBlur(pixels, (0, 0), rng.uniform(1, 4))


def panel_in_a_composition(rng):
    pixels = np.full((520, 640, 3), 225.0)
    for _ in range(120):
        centre, colour = rng.integers(0, 640, 2).tolist(), PATCHES[rng.integers(8)]
        cv2.circle(pixels, centre, int(rng.integers(20, 60)), colour, int(rng.choice([-1, -1, 5])))
    return cv2.rectangle(pixels, (150, 110), (480, 400), (20, 20, 20), 8)


def abstract(style, seed):
    rng = np.random.default_rng(seed)
    pixels = style(rng)
    return np.uint8((pixels + rng.normal(0, 4, (*pixels.shape[:2], 1))).clip(0, 255))


@pytest.mark.parametrize(
    "style", [nested_squares, shape_on_a_ground, soft_fields, panel_in_a_composition]
)
def test_a_painted_rectangle_is_not_the_works_edge(style):
    for seed in range(3):
        assert find_work(abstract(style, seed)) is None, seed
        work = abstract(style, seed)[::2, ::2]
        pixels, corners = photographed("bare", np.uint8([[120]]), size=(640, 740), work=work)
        assert np.abs(find_work(pixels) - corners).max() < 0.03, seed


def test_real_abstract_works_are_left_whole(shared):
    unlabelled = ("unlabelled/2c0333fb9a", "unlabelled/428bd78db3")
    for name in (*unlabelled, "train/oil/bdd80b1a9a", "train/ink/701078e95b"):
        assert find_work(collect(shared / f"corpus/{name}.jpg")[0].load()) is None, name


@given(st.integers(1, 700), st.integers(1, 700), st.sampled_from([1, 256]))
def test_blanks_and_noise_of_any_size_hold_no_work(height, width, levels):
    assert find_work(np.random.default_rng(0).integers(0, levels, (height, width, 3), "u1")) is None


def test_a_large_file_is_decoded_again_for_the_works_detail(tmp_path):
    pixels, _ = photographed("frame", np.full((2, 2), 220, np.uint8), size=(2600, 1950))
    Image.fromarray(pixels).save(tmp_path / "large.jpg")
    [picture] = collect(tmp_path)
    reduced = picture.load(DECODE_SIDE)
    assert len(reduced) == 975
    assert len(crop_work(picture, reduced, find_work(reduced))) > DECODE_SIDE


def test_real_frames_are_cut_off(shared):
    """The left, top, right and bottom of one work are model-labelled."""
    for name, (left, top, right, bottom) in REAL:
        region = find_work(collect(shared / "corpus" / name)[0].load())
        expected = SQUARE * (right - left, bottom - top) + (left, top)
        assert np.abs(region - expected).max() < 0.04, name
