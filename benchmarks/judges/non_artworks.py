"""Pictures that are no artwork, from other makers than those that training uses."""

import io

import cv2
import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from skimage import data

from artjudge.recognizer.augmentation.filters import grain, to_pixels

LETTER = (
    "Dear Margaret, thank you for your kind letter of the ninth. The two pictures left by the "
    "morning train and should reach you before the week is out. I am afraid that the larger one "
    "was still a little wet. We are all well here, though it has rained since Easter. Yours, Tom"
)


def letter(rng):
    page = to_pixels(
        (232, 220, 190) + 4 * grain((800, 600, 1), 1, rng) + 4 * grain((800, 600, 1), 30, rng)
    )
    x, y = 50, 80
    for word in LETTER.split():
        size = rng.uniform(0.9, 1.1)
        width = cv2.getTextSize(word, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, size, 1)[0][0]
        x, y = (50, y + 55) if x + width > 560 else (x, y)
        place = (x, y + int(rng.integers(5)))
        cv2.putText(page, word, place, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, size, (70, 55, 50), 1, 16)
        x += width + 16
    return page


def back_of_a_canvas(rng):
    y, x = np.indices((600, 760))
    linen = (190, 172, 140) + 9 * grain((600, 760, 1), 0.6, rng) + 5 * grain((600, 760, 1), 40, rng)
    depth = np.minimum.reduce([y, x, y[::-1], x[:, ::-1], np.abs(x - 380) + 35])
    streaks = cv2.blur(grain((600, 760), 0.8, rng), (60, 1))
    upright = cv2.blur(grain((600, 760), 0.8, rng), (1, 60))
    wood = (176, 128, 78) + 40 * np.where(np.minimum(y, y[::-1]) == depth, streaks, upright)[
        ..., None
    ]
    shadow = 1 - 0.5 * np.exp(-np.maximum(depth - 60, 0) / 8)[..., None]
    back = to_pixels(np.where(depth[..., None] < 60, wood, linen * shadow))
    back[120:200, 470:650] = 235, 230, 215
    for line, words in enumerate(["Lot 114", "Harbour, 1962"]):
        cv2.putText(back, words, (480, 150 + 32 * line), 3, 0.65, (30, 30, 30), 1, 16)
    return back


def non_artworks():
    rng = np.random.default_rng(0)
    yield "white noise", rng.integers(0, 256, (500, 600, 3), np.uint8)
    yield "blank page", np.full((700, 500, 3), 255, np.uint8)
    yield "scanned text", data.page()
    yield "handwritten formulas", data.text()
    yield "drawn letter", letter(rng)
    yield "drawn back of a canvas", back_of_a_canvas(rng)
    yield "checkerboard", data.checkerboard()
    yield "colour wheel", data.colorwheel()
    for kind in ("plot", "hist", "boxplot", "imshow", "contour", "stackplot"):
        figure, file = Figure(), io.BytesIO()
        values = rng.normal(size=(30, 5)).cumsum(axis=0)
        arguments = (range(30), values.T) if kind == "stackplot" else [values]
        getattr(figure.subplots(), kind)(*arguments)
        figure.savefig(file, format="png")
        yield f"matplotlib {kind}", Image.open(file)
