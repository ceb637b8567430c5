"""One decode and one backbone pass a picture, and what the two judges read from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Corners
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.handcrafted.features import HANDCRAFTED, traits
from artjudge.imaging.backbones.backbone import Passes
from artjudge.imaging.colour import Pixels
from artjudge.imaging.copies import signature
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import most_textured
from artjudge.imaging.views import Views
from artjudge.recognizer.columns import Extractor, describe
from artjudge.recognizer.designs import FIND_WORK, JPEG_PATCHES, Design
from artjudge.recognizer.model import NOT_ARTWORK, PHOTO
from artjudge.weights.store import Arrays

_TRAITS = ("saturation", "colour_temperature", "texture")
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


def extract(
    views: Views, design: Design, extractors: Sequence[Extractor], passes: Passes | None = None
) -> PictureFeatures:
    if JPEG_PATCHES in design.preparation:
        views = views.with_jpeg_patches()
    patches, shape = views.patches, views.pixels.shape[:2]
    numbers = most_textured(patches, design.patches)
    measured = traits(patches.pixels)
    plain = {
        "boxes": np.array([patches.boxes[number] for number in numbers] or [views.box]),
        "extent": np.array([patches.content_side, max(shape) / min(shape)]),
        "traits": np.array([measured[name] for name in _TRAITS]),
        "signature": signature(views.pixels),
    }
    learned = describe(views, numbers, extractors, passes)
    handcrafted = HANDCRAFTED[design.handcrafted](patches.pixels)
    return PictureFeatures(numbers, learned, handcrafted, plain, extractors[0].stem)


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


def judge_picture(
    model: JudgeModel,
    extractors: Sequence[Extractor],
    picture: Picture,
    whole: Views,
    passes: Passes,
) -> Arrays:
    """`predict` for the work that the picture shows."""

    def outputs_of(views: Views) -> Arrays:
        return predict(model, extract(views, model.design, extractors, passes))

    if found := find_work(model.design, picture, whole.pixels):
        from artjudge.imaging.region import box_in_picture

        corners, crop = found
        outputs = outputs_of(Views(crop))
        # By its outline alone, a window or a screen cannot be told from a painting.
        if (
            model.media[outputs["probabilities"].argmax()] != PHOTO
            and outputs["not_artwork"] <= 0.5
        ):
            return outputs | {
                "region": np.array(corners),
                "boxes": np.array([box_in_picture(box, corners) for box in outputs["boxes"]]),
                "signature": signature(whole.pixels),
            }
    return outputs_of(whole)


def assessment_of(model: JudgeModel, picture: Picture, digest: str, outputs: Arrays) -> Assessment:
    def named(names: tuple[str, ...], values: NDArray[np.floating]) -> dict[str, float]:
        return dict(zip(names, values.tolist(), strict=True))

    probabilities = named(model.media, outputs["probabilities"])
    medium, *others = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    candidates = medium, *(each for each in others if probabilities[each] >= model.limits.candidate)
    not_artwork = outputs["not_artwork"].item() > 0.5
    brushworks = named(model.brushworks, outputs["brushwork"])
    familiarity = outputs["familiarity"].item()
    named_so = not_artwork and model.design.names_non_artworks
    return Assessment(
        picture=picture,
        digest=digest,
        medium=NOT_ARTWORK if named_so else medium,
        probabilities=probabilities,
        familiarity=familiarity,
        doubt=_doubt(model.limits, outputs, named_so),
        patch_boxes=tuple(map(tuple, outputs["boxes"].tolist())),
        patch_probabilities=tuple(named(model.media, p) for p in outputs["patch_probabilities"]),
        brushwork=max(brushworks, key=brushworks.__getitem__, default=None),
        brushwork_probabilities=brushworks,
        brushwork_applies=medium in brushworks and familiarity >= model.limits.familiarity,
        traits=named(_TRAITS, outputs["traits"]),
        embedding=outputs["embedding"],
        colour_texture=outputs["colour_texture"],
        signature=outputs["signature"],
        candidates=() if not_artwork else candidates,
        not_artwork=not_artwork,
        region=tuple(map(tuple, outputs["region"].tolist())) if "region" in outputs else None,
        lookalikes=model.design.lookalikes,
        set_aside=model.design.set_aside,
    )


def _doubt(limits: Limits, outputs: Arrays, not_artwork: bool) -> str | None:
    side, aspect = outputs["extent"]
    familiarity = outputs["familiarity"].item()
    if side < limits.side:
        return "too small to show its marks"
    if not_artwork:
        return "not an artwork"
    if familiarity < limits.familiarity:
        return "unlike any artwork or photograph in training"
    if aspect > limits.aspect:
        return "too long for four patches to cover"
    if outputs["other_medium"].item() > 0.5:
        return "may be in a medium that the judge does not know"
    if familiarity * outputs["probabilities"].max() < limits.confidence:
        return "a close call"
    return None
