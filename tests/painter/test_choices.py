"""What the painter attends to, what it leaves out, and whose manner it takes."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from skimage import data

from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import UsageError
from artjudge.painter.analysis import image_analysis
from artjudge.painter.analysis.contours import arcs, trace_outlines
from artjudge.painter.analysis.faces import find_faces
from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.analysis.manner import MOVEMENTS, Manner, load_manner
from artjudge.painter.media import MEDIA
from artjudge.painter.planners import PLANNERS
from artjudge.painter.render import render
from artjudge.painter.strokes.plan import LENGTH, TOOL, WIDTH, Tool, X, Y, pixels_per_point

ASTRONAUT = data.astronaut()


def test_a_face_gets_far_more_strokes_than_gravel_of_its_size(plan_of):
    picture = np.dstack([data.gravel()] * 3)
    picture[:256, :256] = ASTRONAUT[:256, 96:352]
    plan = plan_of(picture, strokes=1200)
    places = plan.strokes[:, [X, Y]] * pixels_per_point(*plan.size)
    face, gravel = ((abs(places - at) < 45).all(axis=1).sum() for at in ((128, 120), (392, 384)))
    assert face > 3 * gravel


@pytest.mark.parametrize("medium", MEDIA)
def test_a_catchlight_is_kept_and_none_is_made_up(plan_of, medium):
    dull = cv2.resize(ASTRONAUT[20:220, 125:325], (450, 450), interpolation=cv2.INTER_CUBIC)
    eyes = np.rint(find_faces(dull / np.float32(255))[0].eyes).astype(int).tolist()
    for eye in eyes:
        cv2.circle(dull, eye, 13, (25, 18, 15), -1)
    lit = dull.copy()
    for eye in eyes:
        cv2.circle(lit, eye, 1, (255, 255, 255), -1)
    without, with_light = (
        render(plan_of(pixels, medium=medium, strokes=900)) for pixels in (dull, lit)
    )
    # A redrawn eye lies a little off its place in the source.
    for x, y in np.rint(find_faces(with_light / np.float32(255))[0].eyes).astype(int):
        pupil, iris = (np.s_[y - up : y + 5, x - 4 : x + 5, 1] for up in (4, 6))
        assert with_light[iris].max() > max(without[iris].max(), 150)
        assert without[pupil].max() < 150


@pytest.mark.parametrize("medium", ["watercolor", "pencil", "pastel", "ink", "marker"])
def test_a_pale_setting_is_left_as_bare_paper_around_the_subject(plan_of, disc, medium):
    pixels, mask = disc
    pixels = np.where(mask[..., None], pixels, 175 + pixels // 4)
    plan = plan_of(pixels, medium=medium, strokes=900)
    blank = render(replace(plan, strokes=plan.strokes[:0]))
    bare = np.abs(render(plan) / 255 - blank / 255).max(axis=2) < 0.06
    assert bare[~mask].mean() > 0.08
    assert bare[mask].mean() < 0.3


def test_a_disc_is_outlined_in_a_few_long_arcs(disc):
    analysis = ImageAnalysis(working_copy(disc[0], 1), 0)
    outlines = trace_outlines(analysis, np.ones_like(analysis.importance))
    strokes = np.array([arc for outline in outlines for arc in arcs(outline.path, 1.5)])
    zoom = pixels_per_point(160, 120)
    assert len(strokes) <= 20
    assert strokes[:, LENGTH].sum() * zoom > 0.85 * 2 * np.pi * 36
    misses = np.abs(np.hypot(*(strokes[:, [X, Y]] * zoom - (80.5, 60.5)).T) - 36)
    assert np.average(misses, weights=strokes[:, LENGTH]) < 1


@pytest.mark.parametrize("planner", PLANNERS)
def test_faithful_is_nearer_with_the_same_strokes(plan_of, cat, planner):
    usual, faithful = (
        plan_of(cat, planner=planner, faithful=faithful) for faithful in (False, True)
    )
    assert len(faithful.strokes) <= 300
    assert cv2.PSNR(render(faithful), cat) > cv2.PSNR(render(usual), cat) + 1


def test_a_folder_lends_its_palette_its_tones_and_the_size_of_its_marks(plan_of, cat, tmp_path):
    for name, cells in (("fine", 150), ("broad", 12)):
        dabs = np.random.default_rng(0).normal((150, 180, 220), 20, (cells, cells, 3))
        (tmp_path / name).mkdir()
        work = Image.fromarray(dabs.clip(0, 255).astype(np.uint8)).resize((448, 448))
        work.save(tmp_path / name / "work.png")
    (tmp_path / "fine/broken.jpg").write_bytes(b"no picture")
    fine, broad = (plan_of(cat, like=tmp_path / name) for name in ("fine", "broad"))
    assert np.median(broad.strokes[:, WIDTH]) > 1.3 * np.median(fine.strokes[:, WIDTH])
    wanted = load_manner(tmp_path / "fine")
    usual, liked = (Manner.of(collect(render(plan))) for plan in (plan_of(cat), fine))
    for part in ("tones", "tints"):
        gaps = [
            np.abs(getattr(manner, part) - getattr(wanted, part)).mean()
            for manner in (usual, liked)
        ]
        assert gaps[1] < 0.7 * gaps[0]


def test_a_picture_borrows_the_palette_of_the_work_most_like_it():
    noise = np.random.default_rng(0).normal(0, 12, (64, 64, 3))
    blue, orange, teal = (
        (noise + colour).clip(0, 255).astype(np.uint8)
        for colour in ((70, 110, 200), (220, 130, 50), (70, 140, 170))
    )
    both, one = (Manner.of(collect(works)) for works in ([orange, blue], [blue]))
    picture = teal / np.float32(255)
    assert np.array_equal(both.recoloured(picture), one.recoloured(picture))
    assert both.recoloured(picture)[..., 2].mean() > picture[..., 2].mean() + 0.03


def test_oil_is_dabbed_in_a_manner_of_short_marks_and_pulled_in_one_of_long(plan_of, cat, tmp_path):
    for name, cells in (("short", (90, 90)), ("long", (90, 6))):
        marks = np.random.default_rng(0).integers(60, 200, (*cells, 3), dtype=np.uint8)
        Image.fromarray(marks).resize((448, 448)).save(tmp_path / f"{name}.png")
    short, long = (plan_of(cat, like=tmp_path / f"{name}.png") for name in ("short", "long"))
    assert np.mean(short.strokes[:, TOOL] == Tool.DABS) > 0.7
    assert not np.any(long.strokes[:, TOOL] == Tool.DABS)
    assert np.median(long.strokes[:, LENGTH]) > np.median(short.strokes[:, LENGTH])


def test_every_movement_is_shipped_and_another_name_is_refused():
    assert len({load_manner(name).tones.tobytes() for name in MOVEMENTS}) == len(MOVEMENTS)
    assert np.array_equal(load_manner("Post_Impressionism").marks, load_manner(MOVEMENTS[2]).marks)
    with pytest.raises(UsageError, match="impressionism"):
        load_manner("cubism")


def test_coloured_pencil_keeps_a_red_red(plan_of):
    cup = np.ascontiguousarray(data.coffee()[::2, ::2])
    drawing = render(plan_of(cup, medium="pencil", palette=24, strokes=1500))
    saucer = np.s_[120:140, 50:70]
    hues = [
        cv2.cvtColor(np.float32([[pixels[saucer].mean(axis=(0, 1))]]), cv2.COLOR_RGB2HSV)[0, 0, 0]
        for pixels in (cup, drawing)
    ]
    assert hues[1] == pytest.approx(hues[0], abs=8)


def test_a_close_copy_in_oil_is_nearer_and_searches_for_no_face(plan_of, portrait, monkeypatch):
    styled = plan_of(portrait, strokes=MEDIA["oil"].style.strokes)
    monkeypatch.setattr(image_analysis, "find_faces", lambda picture: pytest.fail("searched"))
    copy = plan_of(portrait, strokes=2 * MEDIA["oil"].style.strokes)
    assert cv2.PSNR(render(copy), portrait) > cv2.PSNR(render(styled), portrait) + 3
