"""Painters whose seeds matter, and their paintings of twenty test photographs, kept on disk."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

import artjudge
from benchmarks.common import parser, photographs

COUNT = 20
SIDE = 512
SEEDS = (1, 2)


def strokes(source, seed, widths):
    """Straight strokes at random places, coarse to fine, each in the colour under its middle."""
    random = np.random.default_rng(seed)
    canvas = Image.new("RGB", source.size, "white")
    draw = ImageDraw.Draw(canvas)
    for width in widths:
        for _ in range(source.width * source.height // width**2):
            middle = random.random(2) * source.size
            reach = 1.5 * width * np.exp(1j * random.normal(0.8, 0.5))
            step = np.array([reach.real, reach.imag])
            colour = np.array(source.getpixel(tuple(middle))) + random.normal(0, 6)
            fill = tuple(colour.clip(0, 255).astype(int).tolist())
            draw.line([*(middle - step), *(middle + step)], fill, width)
    return canvas


def plain(widths, grey=False):
    def paint(source, output, seed):
        image = Image.open(source)
        image = ImageOps.grayscale(image).convert("RGB") if grey else image
        strokes(image, [seed, *source.stem.encode()], widths).save(output)

    return paint


def ours(medium):
    return lambda source, output, seed: artjudge.paint(source, output, medium=medium, seed=seed)


PAINTERS = {
    "oil": ("oil", ours("oil")),
    "pencil": ("pencil", ours("pencil")),
    "plain": ("oil", plain((24, 12, 6))),
    "loose-grey": ("oil", plain((40, 20), grey=True)),
}
"""For each name, the medium aimed at and `paint(source, output, seed)`."""
OILS = ("oil", "plain", "loose-grey")
"""The painters that aim at oil."""


def write_sources(shared, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(photographs(shared, "test")[:COUNT]):
        image = Image.fromarray(picture.load())
        image.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
        image.save(folder / f"{number:02}.png")
    return folder


def judge_and_sources(description):
    """As the command line gives them."""
    arguments = parser(description)
    arguments.add_argument("work", type=Path, help="a folder that keeps the paintings")
    arguments.add_argument("--judge")
    options = arguments.parse_args()
    sources = write_sources(options.shared, options.work / "sources")
    return artjudge.load_judge(options.judge), sources


def paintings(name, seed, sources):
    """The folder of one painter's work under one seed, beside `sources`. Finished files stay."""
    folder = sources.parent / f"{name}-{seed}"
    folder.mkdir(exist_ok=True)
    for source in sorted(sources.iterdir()):
        if not (folder / source.name).exists():
            PAINTERS[name][1](source, folder / source.name, seed)
    return folder
