"""From the arrays that the cache keeps of a picture to its assessment."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Level
from artjudge.eval.judge.extraction import TRAIT_NAMES
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.imaging.inputs import Picture
from artjudge.recognizer.model import NOT_ARTWORK
from artjudge.recognizer.taxonomy import KINDS, PRINT, PROCESSES, kind_of, kind_probabilities
from artjudge.weights.store import Arrays

_CLOSE_CALL = "a close call"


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
    suspected = _suspected(model, outputs)
    doubt = _doubt(model.limits, outputs, named_so, suspected)
    may_be_print = PRINT in candidates and not not_artwork and len(outputs["process"]) > 0
    processes = named(PROCESSES, outputs["process"]) if may_be_print else {}
    return Assessment(
        picture=picture,
        digest=digest,
        medium=NOT_ARTWORK if named_so else medium,
        probabilities=probabilities,
        familiarity=familiarity,
        doubt=doubt,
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
        kind=None if named_so else kind_of(medium),
        kind_probabilities=kind_probabilities(probabilities),
        process=max(processes, key=processes.__getitem__, default=None),
        process_probabilities=processes,
        sure_of=_sure_of(model.limits, doubt, familiarity, probabilities, processes),
        suspected=suspected,
        region=tuple(map(tuple, outputs["region"].tolist())) if "region" in outputs else None,
        lookalikes=model.design.lookalikes,
        set_aside=model.design.set_aside,
        pooled=outputs.get("pooled"),
    )


def _suspected(model: JudgeModel, outputs: Arrays) -> str | None:
    if model.concepts and outputs["other_medium"].item() > 0.5 >= outputs["not_artwork"].item():
        return model.concepts[outputs["likeliest_other"].item()].replace("-", " ")
    return None


def _sure_of(
    limits: Limits,
    doubt: str | None,
    familiarity: float,
    probabilities: Mapping[str, float],
    processes: Mapping[str, float],
) -> Level | None:
    medium = max(probabilities, key=probabilities.__getitem__)
    if doubt is None:
        has_process = medium == PRINT and max(processes.values(), default=0) >= limits.process
        return "process" if has_process else "medium"
    kind = kind_of(medium)
    if doubt != _CLOSE_CALL or limits.kind is None or kind is None or len(KINDS[kind]) == 1:
        return None
    return "kind" if familiarity * kind_probabilities(probabilities)[kind] >= limits.kind else None


def _doubt(limits: Limits, outputs: Arrays, not_artwork: bool, suspected: str | None) -> str | None:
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
    if suspected:
        return f"may be {suspected}, which the judge has no class for"
    if outputs["other_medium"].item() > 0.5:
        return "may be in a medium that the judge does not know"
    if familiarity * outputs["probabilities"].max() < limits.confidence:
        return _CLOSE_CALL
    return None
