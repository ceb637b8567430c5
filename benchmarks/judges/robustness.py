"""Can a judge be swayed? `python -m benchmarks.judges.robustness CORPUS JUDGE`, on `test`."""

import io
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageFilter, ImageOps
from skimage import data

from artjudge.eval.judge.extraction import extract
from artjudge.eval.training.fitting import non_artwork_features
from artjudge.imaging.inputs import collect
from artjudge.imaging.patches import DECODE_SIDE
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer import reproductions
from artjudge.recognizer.hardening import filtered_patches, seed_of
from artjudge.recognizer.hardening.filters import FAMILIES, to_pixels
from artjudge.recognizer.training import fit_recognizer
from benchmarks.judges.folds import SIX, caching_judge, print_row, split_rows, training_features


def pillow(change):
    return lambda pixels, _: np.asarray(change(Image.fromarray(pixels)).convert("RGB"))


def vignette(pixels, _):
    y, x = (np.linspace(-1, 1, side) for side in pixels.shape[:2])
    return to_pixels(pixels * (1 - 0.45 * np.add.outer(y**2, x**2))[..., None])


def ripple(pixels, _):
    y, x = np.indices(pixels.shape[:2], np.float32)
    moved = x + 2 * np.sin(y / 4), y + 2 * np.sin(x / 4)
    return cv2.remap(pixels, *moved, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


NEVER_TRAINED_ON = {
    "motion blur": lambda pixels, _: cv2.filter2D(pixels, -1, np.eye(13) / 13),
    "mean shift": lambda pixels, _: cv2.pyrMeanShiftFiltering(pixels, 8, 25),
    "erosion": pillow(lambda image: image.filter(ImageFilter.MinFilter(5))),
    "dithering": pillow(lambda image: image.convert("1")),
    "solarising": pillow(ImageOps.solarize),
    "hue turn": lambda pixels, _: np.roll(pixels, 1, axis=2),
    "vignette": vignette,
    "ripple": ripple,
}
ACCIDENTS = {
    "JPEG quality 60": lambda pixels, _: reproductions.compress(pixels, 60),
    "0.7 times the size": lambda pixels, _: reproductions.rescale(pixels, 0.7),
    "mirrored": lambda pixels, _: pixels[:, ::-1],
    "white margin": pillow(lambda image: ImageOps.expand(image, min(image.size) // 10, "white")),
    "frame and signature": lambda p, rng: reproductions.frame(reproductions.sign(p, rng), rng),
}


def changed(rows, change):
    for seed, row in enumerate(rows):
        yield np.ascontiguousarray(change(row.picture.load(), np.random.default_rng(seed)))


def non_artworks():
    """From other makers than those that training uses."""
    rng = np.random.default_rng(0)
    yield "white noise", rng.integers(0, 256, (500, 600, 3), np.uint8)
    yield "blank page", np.full((700, 500, 3), 255, np.uint8)
    yield "scanned text", data.page()
    yield "checkerboard", data.checkerboard()
    yield "colour wheel", data.colorwheel()
    for kind in ("plot", "hist", "boxplot", "imshow", "contour", "stackplot"):
        figure, file = Figure(), io.BytesIO()
        values = rng.normal(size=(30, 5)).cumsum(axis=0)
        getattr(figure.subplots(), kind)(
            *((range(30), values.T) if kind == "stackplot" else [values])
        )
        figure.savefig(file, format="png")
        yield f"matplotlib {kind}", Image.open(file)


def families_used(example):
    """For each of a training photograph's filtered patches."""
    if not len(example.filtered):
        return []
    picture = example.work.picture
    made = filtered_patches(picture.load(DECODE_SIDE), seed_of(picture.digest()))
    return [names for names, _ in made]


def leave_each_family_out(corpus, judge, photographs):
    design, backbone = judge.model.design, judge.network
    examples = [each.example for each in training_features(corpus, judge)]
    strangers = non_artwork_features(backbone, len(examples))
    used = list(map(families_used, examples))
    for name, change in FAMILIES.items():
        kept = [
            replace(each, filtered=each.filtered[[name not in names for names in chains]])
            for each, chains in zip(examples, used, strict=True)
        ]
        fitted = fit_recognizer(kept, strangers, judge.media, backbone.gram_sizes, design.vote)
        pictures = changed(photographs, change)
        features = list(map_in_order(lambda p: extract(p, backbone, design.patches), pictures))
        misses = [
            sum(
                judge.media[head.read(each.learned, design.vote).probabilities.argmax()] != "photo"
                for each in features
            )
            for head in (fitted.final, judge.model.recognizer)
        ]
        print_row(name, *misses)


def main(corpus: Path, name: str) -> None:
    judge = caching_judge(name)
    rows = [row for row in split_rows(corpus, "test") if row.label in SIX]
    photographs = [row for row in rows if row.label == "photo"]

    def assess(pictures):
        return list(judge.assess(picture for each in pictures for picture in collect(each)))

    print_row("No artwork", "Uncertain", "Best score")
    for kind, picture in non_artworks():
        (seen,) = assess([picture])
        print_row(kind, seen.uncertain, max(map(seen.score, judge.media)))

    print_row("Filter never trained on", f"Not photo, of {len(photographs)}", "Sure and wrong")
    for kind, change in NEVER_TRAINED_ON.items():
        wrong = [seen for seen in assess(changed(photographs, change)) if seen.medium != "photo"]
        print_row(kind, len(wrong), sum(not seen.uncertain for seen in wrong))

    third = rows[::3]
    plain = assess(row.picture for row in third)
    print_row(f"Change to {len(third)} pictures", "Verdict kept", "Sure verdict kept")
    for kind, change in ACCIDENTS.items():
        pairs = zip(plain, assess(changed(third, change)), strict=True)
        kept, sure = np.array([(a.medium == b.medium, not a.uncertain) for a, b in pairs]).T
        print_row(kind, kept.mean(), kept[sure].mean())

    print_row("Family", f"Not photo, of {len(photographs)}, left out", "As shipped")
    leave_each_family_out(corpus, judge, photographs)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
