"""From the arrays that the cache keeps of a picture to its assessment."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.extraction import TRAIT_NAMES
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.imaging.inputs import Picture
from artjudge.recognizer.model import NOT_ARTWORK
from artjudge.weights.store import Arrays


def assessment_of(model: JudgeModel, picture: Picture, digest: str, outputs: Arrays) -> Assessment:
    def named(names: tuple[str, ...], values: NDArray[np.floating]) -> dict[str, float]:
        return dict(zip(names, values.tolist(), strict=True))

    probabilities = named(model.media, outputs["probabilities"])
    medium, *others = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    candidates = medium, *(name for name in others if probabilities[name] >= model.limits.candidate)
    not_artwork = outputs["not_artwork"].item() > 0.5
    brushworks = named(model.brushworks, outputs["brushwork"])
    familiarity = outputs["familiarity"].item() * outputs.get("painted", np.ones(())).item()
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
        traits=named(TRAIT_NAMES, outputs["traits"]),
        embedding=outputs["embedding"],
        colour_texture=outputs["colour_texture"],
        signature=outputs["signature"],
        candidates=() if not_artwork else candidates,
        not_artwork=not_artwork,
        region=tuple(map(tuple, outputs["region"].tolist())) if "region" in outputs else None,
        lookalikes=model.design.lookalikes,
        set_aside=model.design.set_aside,
        pooled=outputs.get("pooled"),
    )


def _doubt(limits: Limits, outputs: Arrays, not_artwork: bool) -> str | None:
    side, aspect = outputs["extent"]
    familiarity = outputs["familiarity"].item()
    if side < limits.side:
        return "too small to show its marks"
    if outputs.get("painted", 1) < limits.familiarity:
        return "much of it is blank or noise"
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
