"""A plain painter that stamps a brush on a jittered grid, and its ablations. No model sees it."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

WIDTHS = (40, 20, 10, 6)


def brush(width, textured, rng):
    """Shade and opacity of one stroke that lies along the x axis."""
    y, x = np.mgrid[-1 : 1 : (width + 2) * 1j, -1 : 1 : 3j * width]
    if not textured:
        return np.ones_like(x), np.ones_like(x)
    hairs = ndimage.gaussian_filter(rng.normal(size=x.shape), (0.5, width / 2))
    hairs /= hairs.std()
    return 1 + 0.07 * hairs, (3 * (1 - x**4 - y**4) + 0.35 * hairs).clip(0, 1)


def paint(source, texture=True, direction=1, widths=WIDTHS, seed=0):
    """`direction` multiplies each stroke's angle: 0 lays them all level, and -1 mirrors them."""
    rng = np.random.default_rng(seed)
    image = Image.fromarray(source)
    canvas = image.filter(ImageFilter.GaussianBlur(40))
    for width in widths:
        target = np.asarray(image.filter(ImageFilter.GaussianBlur(width / 4)), float)
        down, across = np.gradient(ndimage.gaussian_filter(target.mean(axis=2), width / 3))
        wrong = ndimage.uniform_filter(np.abs(np.asarray(canvas) - target).mean(axis=2), width)
        brushes = [brush(width, texture, rng) for _ in range(6)]
        grid = np.mgrid[0 : image.height : width, 0 : image.width : width].reshape(2, -1).T
        grid = (grid + rng.integers(0, width, grid.shape)).clip(0, np.array(wrong.shape) - 1)
        for y, x in rng.permutation(grid):
            if width == widths[0] or wrong[y, x] > 7:
                shade, opacity = brushes[rng.integers(6)]
                stamp = np.dstack([shade[..., None] * target[y, x], 255 * opacity]).clip(0, 255)
                angle = direction * np.degrees(np.arctan2(across[y, x], down[y, x]))
                stamp = Image.fromarray(stamp.astype(np.uint8)).rotate(angle, 2, expand=True)
                canvas.paste(stamp, (x - stamp.width // 2, y - stamp.height // 2), stamp)
    return np.asarray(canvas)


def shuffled(source, seed):
    """The same colours, in blocks of 12 pixels, at random places."""
    rng = np.random.default_rng(seed)
    height, width = source.shape[:2]
    blocks = rng.choice(source.reshape(-1, 3), (height // 12, width // 12))
    return np.asarray(Image.fromarray(blocks).resize((width, height), Image.Resampling.NEAREST))


def scribble(source, seed):
    rng = np.random.default_rng(seed)
    page = Image.new("RGB", source.shape[1::-1], (246, 243, 235))
    for _ in range(400):
        points = rng.random(2) * page.size + np.cumsum(rng.normal(0, 18, (8, 2)), axis=0)
        colour = tuple(rng.choice(source.reshape(-1, 3)).tolist())
        ImageDraw.Draw(page).line([*map(tuple, points)], colour, 2, joint="curve")
    return np.asarray(page)


def huge_strokes(source, seed):
    width = round((source.shape[0] * source.shape[1] / 60) ** 0.5)
    return paint(source, widths=(width,), seed=seed)


ABLATIONS = {
    "whole": lambda source, seed: paint(source, seed=seed),
    "no texture": lambda source, seed: paint(source, False, seed=seed),
    "nor direction": lambda source, seed: paint(source, False, 0, seed=seed),
    "nor detail": lambda source, seed: paint(source, False, 0, WIDTHS[:2], seed),
    "nor source": lambda source, seed: paint(shuffled(source, seed), False, 0, WIDTHS[:2], seed),
}
JUNK = {
    "confetti": lambda source, seed: paint(shuffled(source, seed), seed=seed),
    "scribble": scribble,
    "60 huge strokes": huge_strokes,
}
