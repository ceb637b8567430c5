"""Fit both judges on a training set, and assess every picture out of fold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from artjudge.eval.judge.answers import assessment_of
from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.extraction import (
    PictureFeatures,
    extract,
    find_work,
    judge_sample,
    predict,
)
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.eval.training.dataset import TrainingSet
from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.training import fit_tree
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.colour import Pixels
from artjudge.imaging.copies import signature
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.patches import DECODE_SIDE, PATCH_SIDE, most_textured
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.augmentation import examples as made
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.calibration import candidate_floor, confidence_floor
from artjudge.recognizer.columns import Extractor, describe, extractors_of
from artjudge.recognizer.designs import Design
from artjudge.recognizer.model import PHOTO, Floats
from artjudge.recognizer.text_prior import TextPrior
from artjudge.recognizer.training import (
    ALWAYS_FITTED,
    ColumnLayout,
    Example,
    Layout,
    fit_recognizer,
)

HeldOut = list[tuple[Labelled, Assessment]]

_REDUCTION_SAMPLE = 200
_NON_ARTWORKS = (20, 240)  # fewest and most
_FRESH = (4, 200)
_BRUSHWORK_BALANCE = 0.2


@dataclass(frozen=True)
class Measured:
    """A training picture's features, as each judge learns from them."""

    digest: str
    features: PictureFeatures
    example: Example


def train_judge(
    data: TrainingSet,
    design: Design,
    runtime: Runtime,
    tuned: Path | None,
    name: str,
    progress: Progress | None,
) -> tuple[JudgeModel, HeldOut, HeldOut]:
    """The judge; each work as assessed without its fold; and the unlabelled pictures."""
    extractors = [
        replace(each, keep_features=True).fitted(
            _sample(data.works, each.column.view, design.patches)
        )
        for each in extractors_of(design, runtime, tuned=tuned)
    ]
    measured = measure(data.works, design, extractors, progress)
    model, held_out = cross_validate(measured, data.media, design, extractors, name)

    def assess(row: Labelled) -> tuple[Labelled, Assessment]:
        sample = Sample(row.picture, sizes=design.sizes)
        outputs = judge_sample(model, extractors, sample)
        return row, assessment_of(model, row.picture, sample.digest, outputs)

    return model, held_out, list(map_in_order(assess, data.unlabelled))


def cross_validate(
    measured: Sequence[Measured],
    media: tuple[str, ...],
    design: Design,
    extractors: Sequence[Extractor],
    name: str,
) -> tuple[JudgeModel, HeldOut]:
    """The judge, with the floors that its held-out verdicts call for, and those."""
    model, without_fold = fit_models(measured, media, design, extractors, name)
    measured = [each for each in measured if each.example.work.fold != ALWAYS_FITTED]
    works = [each.example.work for each in measured]
    outputs = [predict(without_fold[each.example.work.fold], each.features) for each in measured]
    probabilities = np.array([each["probabilities"] for each in outputs])
    labels = np.array([media.index(work.label) for work in works])
    right, folds = probabilities.argmax(axis=1) == labels, np.array([work.fold for work in works])
    trusted = [each["familiarity"] * (each["other_medium"] <= 0.5) for each in outputs]
    confidence = probabilities.max(axis=1) * trusted

    def floored(fold: int | None) -> JudgeModel:
        """A fold's own verdicts must not choose the floors that they are then measured by."""
        kept = folds != fold
        limits = Limits(
            confidence=confidence_floor(confidence[kept], right[kept]),
            candidate=candidate_floor(probabilities[kept], labels[kept]),
        )
        return replace(model, limits=limits)

    marking = {fold: floored(fold) for fold in without_fold}
    return floored(None), [
        (work, assessment_of(marking[work.fold], work.picture, each.digest, output))
        for work, each, output in zip(works, measured, outputs, strict=True)
    ]


def _sample(works: Sequence[Labelled], view: str, count: int) -> Pixels:
    """Views to fit channel reductions on: by content, so that the order of files does not count."""
    chosen = sorted((work.picture for work in works), key=lambda picture: picture.digest())
    views = enumerate(Views(each.load(DECODE_SIDE)) for each in chosen[:_REDUCTION_SAMPLE])
    return np.stack(
        [
            v.whole
            if view == "whole"
            else v.patches.pixels[most_textured(v.patches, count)[n % count]]
            for n, v in views
        ]
    )


def measure(
    works: Sequence[Labelled],
    design: Design,
    extractors: Sequence[Extractor],
    progress: Progress | None,
) -> list[Measured]:
    def one(work: Labelled) -> Measured:
        digest, pixels = work.picture.digest(), work.picture.load(DECODE_SIDE)
        seed = made.seed_of(digest)
        whole = signature(pixels)
        if work.label != PHOTO and (found := find_work(design, work.picture, pixels)):
            pixels = found[1]
        features = extract(Views(pixels), design, extractors)
        features.plain["signature"] = whole
        place = seed % len(features.learned)
        # In a mirror image, each patch is found in its neighbour's place.
        mirrored = seed // 4 % 2
        poorer = Views(made.reproduced(pixels, seed)[:, :: -1 if mirrored else 1])
        drift = describe(
            poorer, [n ^ mirrored for n in features.patch_numbers[place:][:1]], extractors
        )
        copies = made.filtered(pixels, seed) if work.label == PHOTO else ()
        filtered = [_one_row(copy, seed + n, extractors) for n, (_, copy) in enumerate(copies)]
        example = Example(
            work,
            features.learned,
            drift - features.learned[place],
            np.concatenate([drift[:0], *filtered]),
        )
        return Measured(digest, features, example)

    measured = []
    for each in map_in_order(one, works):
        measured.append(each)
        if progress:
            progress(len(measured), len(works))
    return measured


def negative_features(extractors: Sequence[Extractor], pictures: int) -> Floats:
    seeds = range(np.clip(pictures // 4, *_NON_ARTWORKS))
    rows = map_in_order(lambda seed: _one_row(made.negative(seed), seed, extractors), seeds)
    return np.concatenate(list(rows))


def fresh_drift(works: Sequence[Labelled], whole: Extractor) -> Floats:
    """How compression moves the whole view's features in pictures that programs made."""

    def one(job: tuple[str, Labelled]) -> Floats:
        pair = made.fresh_and_compressed(job[1].picture.load(DECODE_SIDE), made.seed_of(job[0]))
        fresh, compressed = whole.describe(np.stack([Views(each).whole for each in pair]))
        return compressed - fresh

    by_content = sorted({work.picture.digest(): work for work in works}.items())
    return np.array(list(map_in_order(one, by_content[: np.clip(len(works) // 10, *_FRESH)])))


def _one_row(pixels: Pixels, seed: int, extractors: Sequence[Extractor]) -> Floats:
    return describe(Views(pixels), [seed % 4], extractors)


def feature_layout(extractors: Sequence[Extractor]) -> Layout:
    blank = np.zeros((1, PATCH_SIDE, PATCH_SIDE, 3), np.uint8)
    sizes = [[*e.gram_sizes, e.describe(blank).size - sum(e.gram_sizes)] for e in extractors]
    return [
        ColumnLayout(s, e.column.weight, e.pooled) for s, e in zip(sizes, extractors, strict=True)
    ]


def fit_models(
    measured: Sequence[Measured],
    media: tuple[str, ...],
    design: Design,
    extractors: Sequence[Extractor],
    name: str,
) -> tuple[JudgeModel, dict[int | None, JudgeModel]]:
    """The judge, and one without each fold. Their limits are still to be set."""
    examples = [each.example for each in measured]
    negatives = negative_features(extractors, len(measured))
    layout, works = feature_layout(extractors), [each.work for each in examples]
    fresh = fresh_drift(works, extractors[0]) if extractors[0].pooled else None
    fitted = fit_recognizer(examples, negatives, media, layout, design.vote, fresh)
    text = fitted.final.text
    # A brushwork that only one fold has cannot be measured on unseen artists: it is not offered.
    folds = Counter(label for label, _ in {(each.work.label, each.work.fold) for each in examples})
    brushworks = {name for name in BRUSHWORKS if folds[name] > 1}
    brushed = [each for each in measured if each.example.work.label in brushworks]
    handcrafted = np.array([each.features.handcrafted for each in measured])
    model = JudgeModel(
        name=name,
        version=version("artjudge"),
        design=design,
        tuned=extractors[0].backbone.tuned is not None,
        media=media,
        limits=Limits(),
        reductions=tuple(each.reductions for each in extractors),
        recognizer=fitted.final,
        colour_scale=ProbabilityNormalisation.fit(handcrafted),
        tree=_fit_tree(brushed, text, media, without=None),
    )
    return model, {
        fold: replace(
            model, recognizer=recognizer, tree=_fit_tree(brushed, text, media, without=fold)
        )
        for fold, recognizer in fitted.without_fold.items()
    }


def _fit_tree(
    measured: Sequence[Measured], text: TextPrior | None, media: Sequence[str], without: int | None
) -> BrushworkTree | None:
    chosen = [each for each in measured if each.example.work.fold != without]
    works = [each.example.work for each in chosen]
    if len({work.label for work in works}) < 2:
        return None
    width = len(chosen[0].features.for_brushwork)
    return fit_tree(
        [each.features.handcrafted for each in chosen],
        [each.features.for_brushwork for each in chosen],
        [work.label for work in works],
        [work.artist for work in works],
        balanced_weights(works, _BRUSHWORK_BALANCE),
        dict(zip(media, text.directions(width).T, strict=True)) if text else None,
    )
