"""An animation of the painting process gives its finished picture."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

from artjudge.imaging import decode as decoder
from artjudge.imaging.decode import decode, process_order
from artjudge.imaging.formats.animation import painting_order, thumbnail
from artjudge.imaging.support.errors import UnreadablePictureError

PHOTO = data.chelsea()[::2, ::2]
HEIGHT, WIDTH = PHOTO.shape[:2]


def dabs(ground, counts=(0, 10, 30, 100, 300, 1000, 3000)):
    random, canvas = np.random.default_rng(0), Image.new("RGB", (WIDTH, HEIGHT), ground)
    frames = []
    for number in range(counts[-1] + 1):
        if number in counts:
            frames.append(np.array(canvas))
        x, y, radius = random.integers(WIDTH), random.integers(HEIGHT), 2 + 900 / (number + 30)
        ImageDraw.Draw(canvas).circle((x, y), radius, tuple(PHOTO[y, x]))
    return frames


def revealed(ground):
    rows = np.arange(HEIGHT)[:, None, None]
    return [
        np.where(rows < HEIGHT * share, PHOTO, ground) for share in (0.1, 0.3, 0.5, 0.7, 0.9, 1)
    ]


def denoised():
    noise = np.random.default_rng(0).integers(0, 256, PHOTO.shape)
    return [(noise + (PHOTO - noise) * share).astype("u1") for share in np.linspace(0, 1, 8)]


PROCESSES = {
    "on black": dabs("black"),
    "on white, begun already": dabs("white")[1:],
    "well under way": dabs("white")[3:],
    "two frames": dabs("black")[2::4],
    "row by row": revealed(0),
    "row by row, on white": revealed(255)[1:],
    "out of random strokes": [dabs("black")[-1][::-1], *dabs("black")[4:]],
    "out of noise": denoised(),
}


def animation(frames, file_format, **options):
    first, *rest = map(Image.fromarray, frames)
    file = io.BytesIO()
    first.save(file, file_format, save_all=True, append_images=rest, lossless=True, **options)
    return file.getvalue()


@pytest.mark.parametrize("name", PROCESSES)
def test_the_order_of_painting_is_found_whichever_end_is_finished(name):
    frames = [thumbnail(frame) for frame in PROCESSES[name]]
    steps = list(range(len(frames)))
    for stored in (steps, steps[::-1], [steps[-1], *steps[:-1]]):
        order = painting_order([frames[step] for step in stored], [100] * len(stored))
        assert [stored[index] for index in order] == steps


def test_a_loop_that_clears_the_canvas_or_holds_its_ends_gives_the_finished_picture():
    *stages, finished = (thumbnail(frame) for frame in PROCESSES["on black"])
    for frames, durations in (
        ([*stages, finished, stages[0]], [1] * 8),
        ([*stages, finished, *stages[:0:-1]], [1] * 12),
        ([finished, *stages, finished], [1] * 8),
        ([finished, *stages], [20] + [1] * 6),
        ([thumbnail(PHOTO), *stages, finished, finished], [1] * 9),
        ([thumbnail(PHOTO), *stages, finished], [1] * 7 + [20]),
    ):
        assert frames[painting_order(frames, durations)[-1]] is finished


@pytest.mark.parametrize("ending", ["wiped", "faded", "played back", "partly played back"])
def test_gaps_between_early_strokes_do_not_pass_for_the_finished_picture(ending):
    finished = thumbnail(data.rocket())
    painted_at = np.random.default_rng(0).random((24, 24, 1)).repeat(4, 0).repeat(4, 1)
    frames = [np.where(painted_at < share, finished, 255) for share in np.linspace(0, 1, 9)]
    frames += {
        "wiped": [frames[0]] * 2,
        "faded": [(finished + (255 - finished) * (step / 5)).astype("u1") for step in range(1, 6)],
        "played back": frames[::-1],
        "partly played back": frames[-2:1:-1],
    }[ending]
    assert painting_order(frames, [1] * len(frames)) == list(range(9))


@pytest.mark.parametrize("file_format", ["GIF", "PNG", "WEBP", "AVIF"])
def test_every_animated_format_gives_the_finished_picture_and_is_damaged_if_cut(file_format):
    frames = PROCESSES["on black"]
    for stored in (frames[::-1], frames):
        file = animation(stored, file_format)
        assert np.abs(decode(file).astype(int) - frames[-1]).mean() < 4
        assert decode(file, 50).shape == (50, 76, 3)
    assert process_order(file) == list(range(len(frames)))
    for percent in range(15, 100, 20):
        with pytest.raises(UnreadablePictureError, match="damaged"):
            decode(file[: len(file) * percent // 100])


def test_an_animation_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decoder, "MAX_FRAMES", 5)
    with pytest.raises(UnreadablePictureError, match="7 frames are over the limit"):
        decode(animation(PROCESSES["on black"], "GIF"))
