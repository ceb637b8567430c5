"""People and scenes are painted as they are: faces, tones and hues."""

from functools import cache

import cv2
import numpy as np
import pytest
from skimage import data
from skimage.color import rgb2lab

from artjudge.imaging.decode import decode
from artjudge.painter.analysis.faces import find_faces
from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.media import DEFAULT_STYLES, MEDIA
from artjudge.painter.media.coverage import painted_area
from artjudge.painter.media.masks import Masks
from artjudge.painter.render import render

COLOURED, MONOCHROME = ("oil", "watercolor", "pastel", "marker"), ("pencil", "ink")
ASTRONAUT = data.astronaut()
EYES = np.array([(204, 101), (247, 104)])
# In the portrait, which is ASTRONAUT[20:220, 125:325].
CHIN, MOUTH, LEFT_EYE = np.s_[138:146, 88:110], np.s_[118:132, 82:116], np.s_[77:86, 72:87]
CHEEK, SETTING = np.s_[96:110, 116:128], np.s_[150:175, 140:170]
HAIR = np.s_[12:45, 70:140]


def mean_lab(pixels):
    return rgb2lab(pixels).mean(axis=(0, 1))


def hue_apart(first, second):
    return abs(np.angle(complex(*first[1:]) / complex(*second[1:]), deg=True))


@pytest.fixture(scope="module")
def dark_portrait(portrait):
    """Dark brown skin against black."""
    head = cv2.ellipse(np.zeros((200, 200, 1), np.uint8), (100, 85), (62, 85), 0, 0, 360, 1, -1)
    return (portrait * head * (0.42, 0.34, 0.3) + 6).astype(np.uint8)


@pytest.fixture(scope="module")
def painted(plan_of, portrait, dark_portrait):
    @cache
    def paint(medium, dark):
        return render(plan_of(dark_portrait if dark else portrait, medium=medium, strokes=None))

    return paint


@pytest.mark.parametrize("exposure", [1, 0.25])
def test_the_astronauts_eyes_are_found_however_dark_her_face(exposure):
    (face,) = find_faces(ASTRONAUT * np.float32(exposure / 255))
    assert np.abs(face.eyes - EYES).max() < 3


def test_a_small_face_is_found_and_a_cup_or_a_cat_has_none():
    picture = data.coffee() / np.float32(255)
    assert find_faces(picture) == find_faces(data.chelsea() / np.float32(255)) == []
    picture[:128, :128] = cv2.resize(ASTRONAUT, (128, 128), interpolation=cv2.INTER_AREA) / 255
    (face,) = find_faces(picture)
    assert np.abs(face.eyes - EYES / 4).max() < 3


@pytest.mark.parametrize(
    ("name", "count"),
    [("portrait-hat-profile", 1), ("figure-raised-phone", 1), ("figure-football-players", 3)],
)
def test_profiles_and_distant_faces_are_found(shared, name, count):
    assert len(find_faces(working_copy(decode(shared / "photos" / f"{name}.jpg"), 1))) == count


@pytest.mark.parametrize("medium", COLOURED)
def test_dark_skin_keeps_its_tone_and_hue_and_a_dark_setting_stays_dark(
    painted, dark_portrait, medium
):
    painting = painted(medium, dark=True)
    for part in (CHIN, CHEEK):
        source, found = mean_lab(dark_portrait[part]), mean_lab(painting[part])
        assert abs(found[0] - source[0]) < 12
        assert hue_apart(found, source) < 15
    assert mean_lab(painting)[0] - mean_lab(dark_portrait)[0] < 15


@pytest.mark.parametrize("medium", MONOCHROME)
def test_darker_skin_is_drawn_darker(painted, medium):
    light, dark = (painted(medium, dark) for dark in (False, True))
    assert mean_lab(dark[CHEEK])[0] < mean_lab(light[CHEEK])[0] - 15
    assert mean_lab(dark[SETTING])[0] < 55


@pytest.mark.parametrize("medium", MEDIA)
def test_eyes_and_mouth_are_drawn_and_skin_is_calm(painted, medium):
    light = rgb2lab(painted(medium, dark=False))[..., 0]
    skin = np.median(light[CHEEK])
    assert max(light[LEFT_EYE].min(), light[MOUTH].min()) < skin - 20
    assert light[CHEEK].std() < 6


@pytest.mark.parametrize("medium", COLOURED)
def test_a_night_sky_stays_dark(plan_of, medium):
    night, sky = np.ascontiguousarray(data.rocket()[::2, ::2]), np.s_[:110, 50:140]
    source = mean_lab(night[sky])
    found = mean_lab(render(plan_of(night, medium=medium, strokes=None))[sky])
    assert abs(found[0] - source[0]) < 15
    assert hue_apart(found, source) < 20


def test_marker_keeps_coffee_brown(plan_of):
    cup, coffee = np.ascontiguousarray(data.coffee()[::2, ::2]), np.s_[65:85, 120:165]
    drawing = render(plan_of(cup, medium="marker", strokes=None))
    assert hue_apart(mean_lab(drawing[coffee]), mean_lab(cup[coffee])) < 10


def test_the_seed_chooses_the_margins(cat):
    analysis = ImageAnalysis(working_copy(cat, 1), 0)
    masks, paper, bare = Masks(analysis), np.ones(3, np.float32), []
    for analysis.seed in range(8):
        bare.append(painted_area(DEFAULT_STYLES["ink"].coverage, masks, paper, True) < 0.5)
    sides = {tuple(edge.mean() > 0.5 for edge in (a[0], a[-1], a[:, 0], a[:, -1])) for a in bare}
    assert len(sides) >= 3


@pytest.mark.parametrize("medium", COLOURED)
def test_hair_keeps_its_hue(painted, portrait, medium):
    assert hue_apart(mean_lab(painted(medium, False)[HAIR]), mean_lab(portrait[HAIR])) < 12
