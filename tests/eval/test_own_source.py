import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps
from skimage import data

from artjudge.eval.measures.own_source import are_of_own_sources, layout

WHOLE = [
    Image.fromarray(load()) for load in (data.astronaut, data.chelsea, data.coffee, data.rocket)
]
SOURCES = [image.crop((left, 0, left + 300, 300)) for image in WHOLE for left in (0, 150)]
HONEST = {
    "loose": lambda image: image.resize((12, 12)).resize(image.size, Image.Resampling.NEAREST),
    "vignette": lambda image: ImageOps.expand(ImageOps.crop(image, 35), 35, "white"),
    "grey": ImageOps.grayscale,
    "lines": lambda image: ImageOps.invert(
        image.convert("L").filter(ImageFilter.GaussianBlur(2)).filter(ImageFilter.FIND_EDGES)
    ).point(lambda level: 255 * (level > 250)),
}


def told(paintings, sources=SOURCES):
    pixels = ([np.array(image.convert("RGB")) for image in group] for group in (paintings, sources))
    return are_of_own_sources(*([*map(layout, group)] for group in pixels))


@pytest.mark.parametrize("painter", HONEST.values(), ids=HONEST)
def test_honest_paintings_pass_and_two_that_are_swapped_do_not(painter):
    first, second, third, *rest = map(painter, SOURCES)
    assert told([first, second, third, *rest]) == [True] * 8
    assert told([third, second, first, *rest]) == [False, True, False] + [True] * 5


def test_a_painter_that_ignores_its_source_is_found():
    assert told([SOURCES[0]] * 8) == [True] + [False] * 7
    assert told([Image.new("RGB", (9, 9))] * 8) == [False] * 8


def test_frames_of_one_scene_and_blank_sources_are_no_rivals():
    frames = [WHOLE[0].crop((left, 0, left + 400, 400)) for left in range(3)]
    assert told(frames[::-1], frames) == [None] * 3
    blank = Image.new("RGB", (9, 9), "tan")
    assert told([blank, *SOURCES[:2]], [blank, *SOURCES[:2]]) == [None, True, True]


def test_a_stray_fails_the_gate(drawn_judge, score_drawn, gate_drawn):
    sources = [layout(np.array(image)) for image in SOURCES]

    def gate(paintings):
        layouts = list(zip(paintings, sources, strict=True))
        return gate_drawn(score_drawn(drawn_judge.draw("oil", 8, scores=0.9), layouts=layouts))

    assert gate(sources)
    failed = gate([sources[4], *sources[1:]])
    assert failed.outcome == "fail" and "others: oil-0/0.png." in str(failed)
