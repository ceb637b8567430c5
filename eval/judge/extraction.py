"""One decode and one backbone pass a picture, and what the two judges read from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.model import JudgeModel
from artjudge.handcrafted.features import colour_texture_features, traits
from artjudge.imaging.backbones.backbone import Backbone, Pixels
from artjudge.imaging.copies import signature
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import cut_patches, most_textured
from artjudge.weights.store import Arrays

_TRAITS = ("saturation", "colour_temperature", "texture")
_SMALLEST_SIDE = 160  # pixels of content; below it, strokes are lost in the enlargement
_LONGEST_ASPECT = 8  # beyond it, four patches see an eighth of the picture or less
_LEAST_FAMILIARITY = 0.5


@dataclass(frozen=True)
class Features:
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


def extract(pixels: Pixels, backbone: Backbone, count: int) -> Features:
    patches = cut_patches(pixels)
    numbers = most_textured(patches, count)
    measured = traits(patches.pixels)
    plain = {
        "boxes": np.array(patches.boxes)[numbers],
        "extent": np.array([patches.content_side, max(pixels.shape[:2]) / min(pixels.shape[:2])]),
        "traits": np.array([measured[name] for name in _TRAITS]),
        "signature": signature(pixels),
    }
    learned = backbone.describe(patches.pixels[numbers])
    stem = 0 if backbone.column.blocks else backbone.gram_sizes[0]
    return Features(numbers, learned, colour_texture_features(patches.pixels), plain, stem)


def brushwork_input(features: Features) -> NDArray[np.float32]:
    """The learned features that the BT-SVM reads: as in its paper, not the first layer's."""
    return np.asarray(features.learned[:, features.stem :].mean(axis=0, dtype=np.float32))


def read(model: JudgeModel, features: Features) -> Arrays:
    """Both judges' outputs: a few kilobytes, which is what the cache keeps."""
    reading = model.recognizer.read(features.learned, model.design.vote)
    handcrafted, learned = features.handcrafted[None], brushwork_input(features)[None]
    return features.plain | {
        "probabilities": reading.probabilities,
        "patch_probabilities": reading.patch_probabilities,
        "familiarity": np.array([reading.familiarity]),
        "embedding": reading.embedding,
        "colour_texture": model.colour_scale.apply(handcrafted)[0].astype(np.float32),
        "brushwork": model.tree.probabilities(handcrafted, learned)[0]
        if model.tree
        else np.empty(0),
    }


def assessment_of(model: JudgeModel, picture: Picture, digest: str, outputs: Arrays) -> Assessment:
    def named(names: tuple[str, ...], values: NDArray[np.floating]) -> dict[str, float]:
        return dict(zip(names, values.tolist(), strict=True))

    probabilities = named(model.media, outputs["probabilities"])
    medium = max(probabilities, key=probabilities.__getitem__)
    brushworks = named(model.tree.classes if model.tree else (), outputs["brushwork"])
    familiarity = float(outputs["familiarity"][0])
    return Assessment(
        picture=picture,
        digest=digest,
        medium=medium,
        probabilities=probabilities,
        familiarity=familiarity,
        doubt=_doubt(model, outputs),
        patch_boxes=tuple(map(tuple, outputs["boxes"].tolist())),
        patch_probabilities=tuple(named(model.media, p) for p in outputs["patch_probabilities"]),
        brushwork=max(brushworks, key=brushworks.__getitem__, default=None),
        brushwork_probabilities=brushworks,
        brushwork_applies=medium in brushworks and familiarity >= _LEAST_FAMILIARITY,
        traits=named(_TRAITS, outputs["traits"]),
        embedding=outputs["embedding"],
        colour_texture=outputs["colour_texture"],
        signature=outputs["signature"],
    )


def _doubt(model: JudgeModel, outputs: Arrays) -> str | None:
    side, aspect = outputs["extent"]
    familiarity = outputs["familiarity"][0]
    if side < _SMALLEST_SIDE:
        return "too small to show its marks"
    if familiarity < _LEAST_FAMILIARITY:
        return "unlike any artwork or photograph in training"
    if aspect > _LONGEST_ASPECT:
        return "too long for four patches to cover"
    if familiarity * outputs["probabilities"].max() < model.confidence_floor:
        return "a close call"
    return None
