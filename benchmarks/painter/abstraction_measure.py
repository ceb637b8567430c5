"""What the measure of abstraction knows, and what it says of pictures that are no paintings.

The first table is the accuracy on COCO's test photographs, beside the slides' own descriptor. The
second is what altered copies of those photographs measure.
"""

import io
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image
from sklearn.cluster import MiniBatchKMeans

from artjudge.imaging.decode import decode
from artjudge.painter.abstraction.descriptors import unit
from artjudge.painter.abstraction.measure import AmbiguityModel
from artjudge.painter.abstraction.tree import SIDE
from artjudge.painter.media import MEDIA
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.segmentation.learned import CellFeatures
from artjudge.painter.settings import Settings
from artjudge.painter.training.category_table import COUNT, best_table, examples, verdicts
from benchmarks.common import parser, print_table

OPPONENT = np.array([[1, -1, 0], [1, 1, -2], [1, 1, 1]]) / np.array([[2], [4], [3]])
STEP = 7
WORDS = 400
PAINTED = 25


def opponent_sift(pixels):
    """One descriptor every STEP pixels of the squeezed picture, row by row."""
    square = cv2.resize(pixels, (2 * SIDE, 2 * SIDE), interpolation=cv2.INTER_AREA)
    channels = (square @ OPPONENT.T + (128, 128, 0)).clip(0, 255).astype(np.uint8)
    steps = range(STEP, 2 * SIDE, 2 * STEP)
    points = [cv2.KeyPoint(x, y, 4, 0) for y in steps for x in steps]
    planes = cv2.split(channels)
    return unit(np.hstack([cv2.SIFT_create().compute(plane, points)[1] for plane in planes]))


def as_bags_of_words(training, test):
    """The same examples, described by the roots of their histograms of Opponent-SIFT words."""
    sifts = [opponent_sift(example.pixels) for example in (*training, *test)]
    sample = np.concatenate(sifts[: len(training)])[::3]
    vocabulary = MiniBatchKMeans(WORDS, random_state=0).fit(sample)
    described = []
    for example, sift in zip((*training, *test), sifts, strict=True):
        inside = example.masks[:, STEP // 2 :: STEP, STEP // 2 :: STEP].reshape(
            len(example.masks), -1
        )
        counts = inside @ np.eye(WORDS)[vocabulary.predict(sift)]
        described.append(replace(example, views=[unit(np.sqrt(counts))]))
    return described[: len(training)], described[len(training) :]


def accuracy_table(table, training, test):
    def row(name, table, held_out, guess=None):
        shares, truths, beliefs = map(np.array, zip(*verdicts(table, held_out), strict=True))
        right = truths == (beliefs.argmax(axis=1) if guess is None else guess)
        return name, len(right), f"{right.mean():.1%}", f"{np.average(right, weights=shares):.1%}"

    # The commonest in the test set itself, which no fixed guess can beat.
    commonest = np.bincount([truth for _, truth, _ in verdicts(table, test)]).argmax()
    bagged_training, bagged_test = as_bags_of_words(training, test)
    sift = best_table(bagged_training, sharpnesses=(6, 9, 12, 15, 20))
    rows = [
        row(f"Always {table.categories[commonest]}, the commonest", table, test, commonest),
        row("Opponent-SIFT", sift, bagged_test),
        row("DINOv2, each region alone", replace(table, compatibility=np.ones((COUNT,) * 2)), test),
        row("DINOv2 with belief propagation (shipped)", table, test),
    ]
    print_table(("Estimator", "Regions", "Right", "Right, by area"), rows)


def recompressed(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).reduce(2).save(file, "JPEG", quality=60)
    return decode(file.getvalue())


def scale_table(model, photographs):
    rng = np.random.default_rng(0)
    planners = {medium: Painter(Settings(medium=medium)).plan for medium in MEDIA}
    values = {}
    for index, source in enumerate(photographs):
        pictures = {
            "The source itself": source,
            "Half the size, at JPEG quality 60": recompressed(source),
            "Blurred by 20 pixels": cv2.GaussianBlur(source, (0, 0), 20),
            "Another photograph": photographs[index - len(photographs) // 2],
            "Noise": rng.integers(0, 256, source.shape, np.uint8),
            "A blank page": np.full_like(source, 255),
        }
        if index < PAINTED:
            pictures |= {f"Plain {name}": render(plan(source)) for name, plan in planners.items()}
        scene = model.scene(source)
        for name, picture in pictures.items() if not scene.doubt else ():
            value = scene.abstraction(scene.read(scene.observe(model.cell_features(picture))))
            values.setdefault(name, []).append(value)
    rows = [
        (name, len(measured), *(f"{value:.2f}" for value in np.percentile(measured, (10, 50, 90))))
        for name, measured in sorted(values.items(), key=lambda item: np.median(item[1]))
    ]
    print_table(("Picture", "Sources", "10th percentile", "Median", "90th percentile"), rows)


def main():
    shared = parser(__doc__).parse_args().shared
    features, model = CellFeatures(), AmbiguityModel()
    training, test = (
        list(examples(shared / "regions", split, features)) for split in ("train", "test")
    )
    accuracy_table(model.table, training, test)
    scale_table(model, [example.pixels for example in test])


if __name__ == "__main__":
    main()
