"""Can a judge be swayed? `python -m benchmarks.judges.robustness CORPUS JUDGE`."""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter, ImageOps

from artjudge.eval.training.fitting import fit_models
from artjudge.imaging.inputs import collect
from artjudge.recognizer.augmentation import reproductions
from artjudge.recognizer.augmentation.filters import to_pixels
from benchmarks.judges.folds import caching_judge, print_row, split_rows, training_features
from benchmarks.judges.non_artworks import non_artworks


def pillow(change):
    return lambda pixels, _: np.asarray(change(Image.fromarray(pixels)).convert("RGB"))


def vignette(pixels, _):
    y, x = (np.linspace(-1, 1, side) for side in pixels.shape[:2])
    return to_pixels(pixels * (1 - 0.45 * np.add.outer(y**2, x**2))[..., None])


NEVER_TRAINED_ON = {
    "motion blur": lambda pixels, _: cv2.filter2D(pixels, -1, np.eye(13) / 13),
    "mean shift": lambda pixels, _: cv2.pyrMeanShiftFiltering(pixels, 8, 25),
    "erosion": pillow(lambda image: image.filter(ImageFilter.MinFilter(5))),
    "dithering": pillow(lambda image: image.convert("1")),
    "solarising": pillow(ImageOps.solarize),
    "hue turn": lambda pixels, _: np.roll(pixels, 1, axis=2),
    "vignette": vignette,
}
ACCIDENTS = {
    "JPEG quality 60": lambda pixels, _: reproductions.compress(pixels, 60),
    "0.7 times the size": lambda pixels, _: reproductions.rescale(pixels, 0.7),
    "mirrored": lambda pixels, _: pixels[:, ::-1],
    "framed": reproductions.frame,
}


def changed(rows, change):
    for seed, row in enumerate(rows):
        yield np.ascontiguousarray(change(row.picture.load(), np.random.default_rng(seed)))


def print_held_out(measured, without_fold) -> None:
    """The altered copies that training made, each by the judge that never saw its original."""
    filtered, kept = [], []
    for of_work in measured:
        example = of_work.example
        model = without_fold[example.work.fold]

        def medium(rows, model=model):
            chances = model.recognizer.predict(rows, model.design.vote).probabilities
            return model.media[chances.argmax()]

        filtered += [(example.work.era, medium(row[None])) for row in example.filtered]
        if len(example.drift):
            kept.append(medium(example.patches + example.drift) == medium(example.patches))
    print_row("Filtered photographs", "Count", "Not photo")
    for era in sorted({era for era, _ in filtered}):
        verdicts = [verdict for of_era, verdict in filtered if of_era == era]
        print_row(era, len(verdicts), np.mean([verdict != "photo" for verdict in verdicts]))
    print_row("Verdict kept in a poorer reproduction", len(kept), np.mean(kept))


def on_test(corpus: Path, judge) -> None:
    rows = [row for row in split_rows(corpus, "test") if row.label in judge.media]
    photographs = [row for row in rows if row.label == "photo"]

    def assess(pictures):
        return list(judge.assess(picture for source in pictures for picture in collect(source)))

    print_row("No artwork", "Verdict", "Best score")
    for kind, picture in non_artworks():
        (seen,) = assess([picture])
        print_row(kind, seen.medium, max(map(seen.score, judge.media)))

    print_row("Filter never trained on", f"Not photo, of {len(photographs)}", "Sure and wrong")
    for kind, change in NEVER_TRAINED_ON.items():
        wrong = [seen for seen in assess(changed(photographs, change)) if seen.medium != "photo"]
        print_row(kind, len(wrong), sum(not seen.uncertain for seen in wrong))

    quarter = rows[::4]
    plain = assess(row.picture for row in quarter)
    print_row(f"Change to {len(quarter)} pictures", "Verdict kept", "Sure verdict kept")
    for kind, change in ACCIDENTS.items():
        pairs = zip(plain, assess(changed(quarter, change)), strict=True)
        kept, sure = np.array([(a.medium == b.medium, not a.uncertain) for a, b in pairs]).T
        print_row(kind, kept.mean(), kept[sure].mean())


if __name__ == "__main__":
    corpus, judge = Path(sys.argv[1]), caching_judge(sys.argv[2])
    on_test(corpus, judge)
    measured = training_features(corpus, judge)
    _, without_fold = fit_models(measured, judge.media, judge.model.design, judge.extractors, "")
    print_held_out(measured, without_fold)
