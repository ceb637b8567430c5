"""One decode and one backbone pass a picture, and what the two judges read from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Corners
from artjudge.eval.judge.model import JudgeModel
from artjudge.handcrafted.features import HANDCRAFTED, traits
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.colour import Pixels
from artjudge.imaging.copies import signature
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import most_textured
from artjudge.imaging.sample import Sample
from artjudge.imaging.views import Views
from artjudge.recognizer.columns import (
    POOLED_WIDTH,
    Extractor,
    describe_columns,
    joined,
    pooled_column,
)
from artjudge.recognizer.designs import FIND_WORK, JPEG_PATCHES, Design
from artjudge.recognizer.taxonomy import is_cropped
from artjudge.weights.store import Arrays

TRAIT_NAMES = ("saturation", "colour_temperature", "texture")
_SMALLEST_WORK = 180  # pixels; part of `FIND_WORK`


@dataclass(frozen=True)
class PictureFeatures:
    """All that is measured on a picture before any judge's head is applied."""

    patch_numbers: list[int]
    """Which of the four patches went through the backbone."""
    learned: NDArray[np.float16]
    """(patches, features)."""
    handcrafted: NDArray[np.float32]
    plain: Arrays
    """What passes into an assessment as it is."""
    stem: int = 0
    """How many leading features come from the network's first layer."""

    @property
    def for_brushwork(self) -> NDArray[np.float32]:
        """The learned features that the BT-SVM reads: as in its paper, not the first layer's."""
        return np.asarray(self.learned[:, self.stem :].mean(axis=0, dtype=np.float32))


def prepared_views(views: Views, design: Design) -> Views:
    return views.with_jpeg_patches() if JPEG_PATCHES in design.preparation else views


def extract(
    views: Views,
    design: Design,
    extractors: Sequence[Extractor],
    passes: ForwardPasses | None = None,
) -> PictureFeatures:
    views = prepared_views(views, design)
    patches, shape = views.patches, views.pixels.shape[:2]
    numbers = most_textured(patches, design.patches)
    measured = traits(patches.pixels)
    plain = {
        "boxes": np.array([patches.boxes[number] for number in numbers] or [views.box]),
        "extent": np.array([patches.content_side, max(shape) / min(shape)]),
        "traits": np.array([measured[name] for name in TRAIT_NAMES]),
        "signature": signature(views.pixels),
    }
    columns = describe_columns(views, numbers, extractors, passes)
    if pooled := pooled_column(extractors):
        plain["pooled"] = columns[extractors.index(pooled)][0, -POOLED_WIDTH:]
    handcrafted = HANDCRAFTED[design.handcrafted](patches.pixels)
    return PictureFeatures(numbers, joined(columns), handcrafted, plain, extractors[0].stem)


def predict(model: JudgeModel, features: PictureFeatures) -> Arrays:
    """Both judges' outputs: a few kilobytes, which is what the cache keeps."""
    prediction = model.recognizer.predict(features.learned, model.design.vote)
    inputs = features.handcrafted[None], features.for_brushwork[None]
    return {
        **features.plain,
        **{name: np.asarray(value) for name, value in vars(prediction).items()},
        "colour_texture": model.colour_scale.apply(features.handcrafted),
        "brushwork": model.tree.probabilities(*inputs)[0] if model.tree else np.empty(0),
    }


def find_work(design: Design, picture: Picture, pixels: Pixels) -> tuple[Corners, Pixels] | None:
    """Where the design looks for it: the corners and pixels of a work large enough to judge."""
    if FIND_WORK not in design.preparation:
        return None
    from artjudge.imaging import region  # imports OpenCV

    if corners := region.find_work(pixels):
        crop = region.crop_work(picture, pixels, corners)
        return (corners, crop) if min(crop.shape[:2]) >= _SMALLEST_WORK else None
    return None


def reads_as_work(model: JudgeModel, outputs: Arrays) -> bool:
    """Of a crop. By its outline alone, a window or a screen cannot be told from a painting."""
    medium = model.media[outputs["probabilities"].argmax()]
    return is_cropped(medium) and outputs["not_artwork"].item() <= 0.5


def judge_sample(model: JudgeModel, extractors: Sequence[Extractor], sample: Sample) -> Arrays:
    """`predict` for the work that a picture shows, or for all of a generated picture."""
    whole = sample.views()

    def outputs_of(views: Views) -> Arrays:
        return predict(model, extract(views, model.design, extractors, sample.passes))

    if sample.framing != "work":
        return outputs_of(whole) | {"painted": np.array(sample.painted)}
    if found := find_work(model.design, sample.held, whole.pixels):
        from artjudge.imaging.region import box_in_picture

        corners, crop = found
        outputs = outputs_of(Views(crop, sizes=sample.sizes))
        if reads_as_work(model, outputs):
            return outputs | {
                "region": np.array(corners),
                "boxes": np.array([box_in_picture(box, corners) for box in outputs["boxes"]]),
                "signature": signature(whole.pixels),
            }
    return outputs_of(whole)
