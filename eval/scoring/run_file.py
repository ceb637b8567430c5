"""The schema of a saved run, which no result class can change, and its earlier formats.

A field added here needs a default. Any other change needs a new `RUN_FORMAT` and a migration.
Measures lie under their names, so the table of measures can grow without either.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from artjudge.eval.judge.assessment import Level, Patch, Unreadable
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import FIDELITY, Figure, SetMeasure
from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.measures.traits import TraitGap
from artjudge.eval.references.sets import SetInfo
from artjudge.eval.scoring.relocation import relocated
from artjudge.eval.scoring.result import RUN_FORMAT, Score
from artjudge.eval.scoring.summary import ScoredPicture, Summary
from artjudge.eval.stats.distributions import Distribution
from artjudge.imaging.inputs import PICTURE_SUFFIXES, Skipped
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.results import SCHEMA
from artjudge.painter.abstraction.readings import Perception

_CURE = "Make one with `artjudge score PATH --medium M --save RUN.json`."
_ROUNDING = 1e-5
_OBJECT = TypeAdapter(dict[str, Any])


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Picture(_Part):
    path: str
    relative: str
    digest: str
    medium: str
    probabilities: Annotated[dict[str, float], Field(min_length=1)]
    uncertain: bool
    doubt: str | None
    familiarity: float
    brushwork: str | None
    brushwork_probabilities: dict[str, float]
    brushwork_applies: bool
    patches: tuple[Patch, ...]
    candidates: tuple[str, ...] = ()
    not_artwork: bool = False
    kind: str | None = None
    kind_probabilities: dict[str, float] = {}
    process: str | None = None
    process_probabilities: dict[str, float] = {}
    sure_of: Level | None = None
    suspected: str | None = None
    region: tuple[tuple[float, float], ...] | None = None
    measures: dict[str, float]
    influences: dict[str, float]
    copy_of: str | None
    in_references: str | None
    source: str | None = None
    source_digest: str | None = None
    stretched: bool = False
    of_own_source: bool | None = None
    realism_map: RealismMap | None = None
    perception: Perception | None = None

    @model_validator(mode="before")
    @classmethod
    def _gather(cls, stored: Any) -> dict[str, Any]:
        fidelity = _OBJECT.validate_python(_OBJECT.validate_python(stored).get(FIDELITY) or {})
        values = stored | _OBJECT.validate_python(fidelity.get("values", {}))
        return {**stored, **fidelity, "measures": _measures_in(values)}

    @model_validator(mode="after")
    def _in_range(self) -> _Picture:
        if "score" not in self.measures:
            raise ValueError("it has no score")
        for name, value in self.measures.items():
            lowest, highest = MEASURES[name].span
            if not lowest - _ROUNDING <= value <= highest + _ROUNDING:
                raise ValueError(f"{name} must be from {lowest} to {highest}")
        return self


class _Summary(_Part):
    measures: dict[str, Figure]
    traits: dict[str, TraitGap]

    @model_validator(mode="before")
    @classmethod
    def _gather(cls, stored: Any) -> dict[str, Any]:
        fidelity = _OBJECT.validate_python(_OBJECT.validate_python(stored).get(FIDELITY, {}))
        return {**stored, "measures": _measures_in(stored | fidelity)}

    @model_validator(mode="after")
    def _has_a_score(self) -> _Summary:
        if "score" not in self.measures or self.measures["score"].fingerprint:
            raise ValueError("it needs a score that depends on the judge alone")
        return self


class _Run(_Part):
    judge: JudgeId
    arithmetic: str | None
    judge_folder: str | None = None
    medium: str
    references: SetInfo | None
    images: Annotated[tuple[_Picture, ...], Field(min_length=1)]
    unreadable: tuple[Unreadable, ...]
    without_source: tuple[str, ...]
    summary: _Summary
    distributions: tuple[Distribution, ...]
    skipped: tuple[Skipped, ...] = ()
    strokes: float | None = None
    short_side: int | None = None
    scored_in: str | None = None


def load_run(path: PathLike) -> Score:
    """Read what `--save` wrote, or what `score --json` or `gate --json` printed."""
    if Path(path).is_dir() or Path(path).suffix.lower() in PICTURE_SUFFIXES:
        what = "a folder" if Path(path).is_dir() else "a picture"
        raise ArtjudgeError(f"{path} is {what}, and not a saved run. {_CURE}")
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise ArtjudgeError(f"Cannot read the run {path} ({error}). {_CURE}") from error
    try:
        version = _OBJECT.validate_python(document).get("format", 1)
        if document.get("schema", 1) > SCHEMA or version > RUN_FORMAT:
            raise ArtjudgeError(f"{path} was saved by a newer version. Upgrade artjudge.")
        run = _Run.model_validate(_from_format_1(document) if version == 1 else document)
        return relocated(_score(run), Path(path), run.scored_in)
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"{'.'.join(map(str, first['loc'])) or 'the document'}: {first['msg']}"
    except (KeyError, TypeError, AttributeError) as error:
        fault = f"a field is missing or of the wrong kind: {error}"
    raise ArtjudgeError(f"{path} is not a saved run ({fault}). {_CURE}")


def is_plain_run(path: Path) -> bool:
    """Whether the file is a saved run of any format, with no keys of the user's own."""
    try:
        keys = _OBJECT.validate_json(path.read_bytes()).keys()
    except ValidationError:
        return False
    return {"images", "without_source"} <= keys <= {"schema", "format", "gate", *_Run.model_fields}


def _from_format_1(run: dict[str, Any]) -> dict[str, Any]:
    """0.1.0 kept no arithmetic, no fingerprint in a figure, and only one distance's influences."""
    summary = run["summary"]
    for picture in run["images"]:
        influence = picture["influence"]
        picture["influences"] = {} if influence is None else {"reference_distance": influence}
    if coverage := summary["coverage"]:
        real = {"value": coverage["expected"], "count": len(run["images"])}
        coverage.update(low=0, high=1, real=real)
    for name in ("reference_distance", "colour_texture_distance", "coverage"):
        if figure := summary[name]:
            figure.update(count=summary["count"], fingerprint=run["references"]["fingerprint"])
    return run | {"arithmetic": None}


def _measures_in(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: stored[name] for name in MEASURES if stored.get(name) is not None}


def _score(run: _Run) -> Score:
    """Means are taken again from the pictures, so that every run counts its copies alike."""
    images = tuple(ScoredPicture(**dict(picture)) for picture in run.images)
    figures = {
        name: figure
        for name, figure in run.summary.measures.items()
        if isinstance(MEASURES[name], SetMeasure)
        or any(name in picture.measures for picture in images)
    }
    for picture in images:
        if unknown := picture.influences.keys() & MEASURES.keys() - figures.keys():
            raise KeyError(unknown.pop())
    summary = Summary.of(images, figures, run.summary.traits)
    parts: dict[str, Any] = {**dict(run), "images": images, "summary": summary}
    del parts["scored_in"]
    return Score(**parts)
