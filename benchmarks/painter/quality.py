"""The thesis's experiments (Wang 2023, 4.4, 4.7 and 4.8.2), on real paintings as the sources.

MSE and local MSE by brush, order and movement; GMM against gradient density; and the colour
temperature of real oils, which `--warmth` aims at.
"""

import random

import cv2
import numpy as np

from artjudge.eval.measures.fidelity import pixel_fidelity
from artjudge.imaging.labels.reading import read_labels
from artjudge.painter.analysis.colour import temperature
from artjudge.painter.analysis.density import DENSITIES
from artjudge.painter.analysis.image_analysis import grey_of
from artjudge.painter.media.passes import ORDERS
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import BRUSHES
from benchmarks.common import parser, print_table

MOVEMENTS = ("realism", "impressionism", "post_impressionism", "expressionism", "abstract")
A_MOVEMENT = 20
A_MOVEMENT_FOR_VARIANTS = 3
STROKES = 1000


def errors(pictures, **settings):
    """(pictures, 2): MSE and local MSE, in oil."""
    plan = Painter(Settings(strokes=STROKES, **settings)).plan
    figures = [pixel_fidelity(render(plan(pixels)), pixels) for pixels in pictures]
    return np.array([[figure["mse"], figure["local_mse"]] for figure in figures])


def means(figures):
    return [f"{value:.4f}" for value in np.mean(figures, axis=0)]


def map_error(density, pixels):
    """The thesis's own measure: the MSE between the density map and the grey picture."""
    grey = grey_of(pixels.astype(np.float32) / 255)
    return np.square(DENSITIES[density](grey) - grey).mean()


def temperatures(rows):
    for medium in ("oil", "photo"):
        pictures = (row.picture.load(128) for row in rows if row.label == medium)
        values = [temperature(cv2.resize(small, (64, 64)) / np.float32(255)) for small in pictures]
        yield [medium, len(values), f"{np.mean(values):.2f}"]


def main():
    rows = read_labels(parser(__doc__).parse_args().shared / "corpus")
    training = [row for row in rows if row.split == "train"]
    print_table(["Training pictures", "Count", "Colour temperature"], temperatures(training))
    pictures = []
    for movement in MOVEMENTS:
        works = random.Random(0).sample(
            [row for row in rows if row.movement == movement], A_MOVEMENT
        )
        pictures.extend(row.picture.load() for row in works)

    by_density = {density: errors(pictures, density=density) for density in DENSITIES}
    default = by_density[Settings.density]
    by_movement = zip(MOVEMENTS, np.split(default, len(MOVEMENTS)), strict=True)
    print_table(["Movement", "MSE", "Local MSE"], [[name, *means(e)] for name, e in by_movement])
    table = [
        [name, *means(figures), f"{np.mean([map_error(name, pixels) for pixels in pictures]):.3f}"]
        for name, figures in by_density.items()
    ]
    print_table(["Density", "MSE", "Local MSE", "Map against the grey picture"], table)
    wins = np.sum(by_density["gradient"][:, 0] < by_density["gmm"][:, 0])
    print(f"Gradient density has the lower MSE on {wins} of {len(pictures)} paintings.\n")

    few = [pixels for i, pixels in enumerate(pictures) if i % A_MOVEMENT < A_MOVEMENT_FOR_VARIANTS]
    for setting, values in (("brush", BRUSHES), ("order", ORDERS)):
        table = [[value, *means(errors(few, **{setting: value}))] for value in values]
        print_table([setting.title(), "MSE", "Local MSE"], table)


if __name__ == "__main__":
    main()
