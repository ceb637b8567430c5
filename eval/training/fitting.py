"""Fit both judges on a training set, and assess every picture out of fold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from artjudge.eval.judge.answers import assessment_of
from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.extraction import judge_sample, predict, reads_as_work
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.eval.training.dataset import TrainingSet
from artjudge.eval.training.features import (
    Measured,
    feature_layout,
    fitted_extractors,
    fresh_drift,
    measure,
    negative_features,
)
from artjudge.eval.training.floors import fit_limits
from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.training import fit_tree
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.columns import Extractor, pooled_column
from artjudge.recognizer.designs import Design
from artjudge.recognizer.prompts import read_prompts
from artjudge.recognizer.text_prior import TextPrior
from artjudge.recognizer.training import ALWAYS_FITTED, fit_recognizer
from artjudge.weights.store import Arrays

HeldOut = list[tuple[Labelled, Assessment]]

_BRUSHWORK_BALANCE = 0.2


def train_judge(
    data: TrainingSet,
    design: Design,
    runtime: Runtime,
    tuned: Path | None,
    name: str,
    progress: Progress | None,
) -> tuple[JudgeModel, HeldOut, HeldOut]:
    """The judge; each work as assessed without its fold; and the unlabelled pictures."""
    extractors = fitted_extractors(data.works, design, runtime, tuned)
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
    measured = [of_work for of_work in measured if of_work.example.work.fold != ALWAYS_FITTED]
    works = [of_work.example.work for of_work in measured]
    outputs = [
        held_out_outputs(without_fold[work.fold], of_work)
        for work, of_work in zip(works, measured, strict=True)
    ]

    def floored(fold: int | None) -> JudgeModel:
        """A fold's own verdicts must not choose the floors that they are then measured by."""
        kept = [pair for pair in zip(works, outputs, strict=True) if pair[0].fold != fold]
        return replace(model, limits=fit_limits(kept, media))

    marking = {fold: floored(fold) for fold in without_fold}
    return floored(None), [
        (work, assessment_of(marking[work.fold], work.picture, of_work.digest, output))
        for work, of_work, output in zip(works, measured, outputs, strict=True)
    ]


def held_out_outputs(model: JudgeModel, measured: Measured) -> Arrays:
    """As `judge_sample` chooses between the crop and the whole: without the label."""
    if measured.cropped and reads_as_work(model, outputs := predict(model, measured.cropped)):
        return outputs
    return predict(model, measured.whole)


def fit_models(
    measured: Sequence[Measured],
    media: tuple[str, ...],
    design: Design,
    extractors: Sequence[Extractor],
    name: str,
) -> tuple[JudgeModel, dict[int | None, JudgeModel]]:
    """The judge, and one without each fold. Their limits are still to be set."""
    examples = [of_work.example for of_work in measured]
    pooled = pooled_column(extractors)
    prompts = read_prompts(pooled.column.backbone) if pooled else None
    fitted = fit_recognizer(
        examples,
        negative_features(design, extractors, len(measured)),
        media,
        feature_layout(design, extractors),
        design.vote,
        prompts,
        fresh_drift(measured, design, pooled) if pooled else None,
    )
    text = fitted.final.text
    # A brushwork that only one fold has cannot be measured on unseen artists: it is not offered.
    places = {(example.work.label, example.work.fold) for example in examples}
    folds = Counter(label for label, _ in places)
    brushworks = {name for name in BRUSHWORKS if folds[name] > 1}
    brushed = [of_work for of_work in measured if of_work.example.work.label in brushworks]
    handcrafted = np.array([of_work.features.handcrafted for of_work in measured])
    model = JudgeModel(
        name=name,
        version=version("artjudge"),
        design=design,
        tuned=extractors[0].backbone.tuned is not None,
        media=media,
        limits=Limits(),
        reductions=tuple(extractor.reductions for extractor in extractors),
        recognizer=fitted.final,
        colour_scale=ProbabilityNormalisation.fit(handcrafted),
        tree=_fit_tree(brushed, text, media, without=None),
        concepts=tuple(prompts.media) if prompts else (),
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
    chosen = [of_work for of_work in measured if of_work.example.work.fold != without]
    works = [of_work.example.work for of_work in chosen]
    if len({work.label for work in works}) < 2:
        return None
    width = len(chosen[0].features.for_brushwork)
    return fit_tree(
        [of_work.features.handcrafted for of_work in chosen],
        [of_work.features.for_brushwork for of_work in chosen],
        [work.label for work in works],
        [work.artist for work in works],
        balanced_weights(works, _BRUSHWORK_BALANCE),
        dict(zip(media, text.directions(width).T, strict=True)) if text else None,
    )
