"""Fit both judges on a training set, assess every picture out of fold, and write the folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.extraction import (
    Features,
    assessment_of,
    brushwork_input,
    extract,
    read,
)
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.model import TUNED_FILE, Design, JudgeModel
from artjudge.eval.references.own_sets import write_judge_references
from artjudge.eval.training.dataset import TrainingSet
from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.training import fit_tree
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree
from artjudge.imaging.backbones.backbone import Backbone, Pixels
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.patches import DECODE_SIDE, cut_patches
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer import hardening
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.calibration import confidence_floor
from artjudge.recognizer.model import Floats
from artjudge.recognizer.training import ALWAYS_FITTED, Example, fit_recognizer

HeldOut = list[tuple[Labelled, Assessment]]

_REDUCTION_SAMPLE = 200
_NON_ARTWORKS = (20, 240)  # fewest and most
_BRUSHWORK_BALANCE = 0.5


@dataclass(frozen=True)
class Measured:
    """A training picture's features, as each judge learns from them."""

    digest: str
    features: Features
    example: Example


def train_judge(
    data: TrainingSet, design: Design, backbone: Backbone, folder: Path, progress: Progress | None
) -> HeldOut:
    """Write the judge and its references. Gives each work's assessment by a judge without it."""
    backbone.fit_reductions(reduction_sample(data.works))
    measured = measure(data.works, backbone, design, progress)
    model, held_out = cross_validate(measured, data.media, design, backbone, folder.resolve().name)
    if backbone.tuned:
        backbone.tuned = backbone.tuned.replace(folder / TUNED_FILE)
    model.write(folder)
    judge = Judge(folder, backbone.runtime)
    judge.network = backbone
    others = zip(data.unlabelled, judge.assess(r.picture for r in data.unlabelled), strict=True)
    write_judge_references(
        judge, held_out + [(row, seen) for row, seen in others if isinstance(seen, Assessment)]
    )
    return held_out


def cross_validate(
    measured: Sequence[Measured],
    media: tuple[str, ...],
    design: Design,
    backbone: Backbone,
    name: str,
) -> tuple[JudgeModel, HeldOut]:
    """The judge, with the confidence floor that its held-out verdicts call for, and those."""
    model, without_fold = fit_models(measured, media, design, backbone, name)
    measured = [each for each in measured if each.example.work.fold != ALWAYS_FITTED]
    works = [each.example.work for each in measured]
    outputs = [read(without_fold[each.example.work.fold], each.features) for each in measured]
    probabilities = np.array([each["probabilities"] * each["familiarity"] for each in outputs])
    right = np.array(media)[probabilities.argmax(axis=1)] == [w.label for w in works]
    confidence, folds = probabilities.max(axis=1), np.array([work.fold for work in works])

    def floored(fold: int | None) -> JudgeModel:
        """A fold's own verdicts must not choose the floor that they are then measured by."""
        kept = folds != fold
        return replace(model, confidence_floor=confidence_floor(confidence[kept], right[kept]))

    marking = {fold: floored(fold) for fold in without_fold}
    return floored(None), [
        (work, assessment_of(marking[work.fold], work.picture, each.digest, output))
        for work, each, output in zip(works, measured, outputs, strict=True)
    ]


def reduction_sample(works: Sequence[Labelled]) -> Pixels:
    """Chosen by content, so that the order of files does not change the judge."""
    chosen = sorted((work.picture for work in works), key=lambda picture: picture.digest())
    patches = [
        cut_patches(picture.load(DECODE_SIDE)).pixels[index % 4]
        for index, picture in enumerate(chosen[:_REDUCTION_SAMPLE])
    ]
    return np.stack(patches)


def measure(
    works: Sequence[Labelled], backbone: Backbone, design: Design, progress: Progress | None
) -> list[Measured]:
    def one(work: Labelled) -> Measured:
        digest, pixels = work.picture.digest(), work.picture.load(DECODE_SIDE)
        seed = hardening.seed_of(digest)
        features = extract(pixels, backbone, design.patches)
        place = seed % len(features.patch_numbers)
        poorer = hardening.reproduced_patch(pixels, features.patch_numbers[place], seed)
        drift = backbone.describe(poorer[None]) - features.learned[place]
        filtered = features.learned[:0]
        if work.label == hardening.PHOTO:
            patches = [patch for _, patch in hardening.filtered_patches(pixels, seed)]
            filtered = backbone.describe(np.stack(patches))
        return Measured(digest, features, Example(work, features.learned, drift, filtered))

    measured = []
    for each in map_in_order(one, works):
        measured.append(each)
        if progress:
            progress(len(measured), len(works))
    return measured


def non_artwork_features(backbone: Backbone, pictures: int) -> Floats:
    def one(seed: int) -> Floats:
        return backbone.describe(hardening.non_artwork_patch(seed)[None])

    return np.concatenate(list(map_in_order(one, range(np.clip(pictures // 4, *_NON_ARTWORKS)))))


def fit_models(
    measured: Sequence[Measured],
    media: tuple[str, ...],
    design: Design,
    backbone: Backbone,
    name: str,
) -> tuple[JudgeModel, dict[int | None, JudgeModel]]:
    """The judge, and one without each fold. Their confidence floor is still to be set."""
    examples = [each.example for each in measured]
    strangers = non_artwork_features(backbone, len(measured))
    fitted = fit_recognizer(examples, strangers, media, backbone.gram_sizes, design.vote)
    # A brushwork that only one fold has cannot be measured on unseen artists: it is not offered.
    folds = Counter(label for label, _ in {(each.work.label, each.work.fold) for each in examples})
    brushworks = {name for name in BRUSHWORKS if folds[name] > 1}
    brushed = [each for each in measured if each.example.work.label in brushworks]
    handcrafted = np.array([each.features.handcrafted for each in measured])
    model = JudgeModel(
        name=name,
        version=version("artjudge"),
        design=design,
        revision=backbone.revision,
        tuned=backbone.tuned is not None,
        media=media,
        confidence_floor=1.0,
        reductions=backbone.reductions,
        recognizer=fitted.final,
        colour_scale=ProbabilityNormalisation.fit(handcrafted),
        tree=_fit_tree(brushed, without=None),
    )
    return model, {
        fold: replace(model, recognizer=recognizer, tree=_fit_tree(brushed, without=fold))
        for fold, recognizer in fitted.without_fold.items()
    }


def _fit_tree(measured: Sequence[Measured], without: int | None) -> BrushworkTree | None:
    chosen = [each for each in measured if each.example.work.fold != without]
    works = [each.example.work for each in chosen]
    if len({work.label for work in works}) < 2:
        return None
    return fit_tree(
        [each.features.handcrafted for each in chosen],
        [brushwork_input(each.features) for each in chosen],
        [work.label for work in works],
        [work.artist for work in works],
        balanced_weights(works, _BRUSHWORK_BALANCE),
    )
