"""Saved runs, and the pairing of two runs' pictures."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.scoring.result import Score
from artjudge.eval.stats.distance import Floats
from artjudge.imaging.inputs import PICTURE_SUFFIXES, pair, shown
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike, write_text
from artjudge.imaging.support.results import SCHEMA

_SAVE = "artjudge score PATH --medium {} --save RUN.json"


def save_run(score: Score, path: PathLike) -> None:
    write_text(path, json.dumps(score.to_dict(), indent=1, allow_nan=False) + "\n")


def load_run(path: PathLike) -> Score:
    """Read what `--save` wrote, or what `score --json` or `gate --json` printed."""
    from pydantic import TypeAdapter, ValidationError  # slow to import, and only this needs it

    cure = f"Make one with `{_SAVE.format('M')}`."
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise ArtjudgeError(f"Cannot read the run {path} ({error}). {cure}") from error
    schema = document.get("schema") if isinstance(document, dict) else None
    if isinstance(schema, int) and schema > SCHEMA:
        raise ArtjudgeError(f"{path} has schema {schema}, which is newer. Upgrade artjudge.")
    try:
        run = TypeAdapter(Score).validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"{'.'.join(map(str, first['loc'])) or 'the document'}: {first['msg']}"
        raise ArtjudgeError(f"{path} is not a saved run ({fault}). {cure}") from error
    if not run.images or not all(0 <= each.score <= 1 + 1e-6 for each in run.images):
        raise ArtjudgeError(f"{path} is damaged: it needs pictures with scores from 0 to 1. {cure}")
    return run


def named_runs(runs: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """Two or more runs, each under a name of its own: its path, where it has one."""
    if isinstance(runs, (str, os.PathLike, Score)) or len(runs) < 2:
        raise UsageError("Give two or more runs to compare. For one, use `artjudge score`.")
    if isinstance(runs, Mapping):
        return dict(runs)
    named: dict[str, Any] = {}
    for number, run in enumerate(runs, 1):
        name = shown(Path(run)) if isinstance(run, (str, os.PathLike)) else f"run {number}"
        named[f"{name} ({number})" if name in named else name] = run
    return named


def stored_run(run: object) -> Score | None:
    """The score that `run` is or names, or None where it is pictures still to be scored."""
    if isinstance(run, (str, os.PathLike)):
        path = Path(run)
        is_run = path.is_file() and path.suffix.lower() not in PICTURE_SUFFIXES
        return load_run(path) if is_run else None
    return run if isinstance(run, Score) else None


def check_run(name: str, run: Score, judge: JudgeId, medium: str) -> None:
    """Refuse a run whose scores mean something else."""
    again = f"score its pictures again with `{_SAVE.format(medium)}`"
    if run.judge.fingerprint != judge.fingerprint:
        raise UsageError(
            f"{name} was scored by the judge {run.judge}, not {judge}, and two judges' scores "
            f"cannot be compared. Choose that judge with --judge, or {again}."
        )
    if run.medium != medium:
        raise UsageError(
            f"{name} was scored as {run.medium}, not {medium}. "
            f"Give --medium {run.medium}, or {again}."
        )


def pair_runs(first: Score, second: Score) -> list[tuple[int, int]]:
    return pair([each.relative for each in first.images], [each.relative for each in second.images])


def paired_values(first: Score, second: Score, measure: str) -> Floats:
    """(2, pairs): a measure of the pictures that the runs share by name.

    Pairs that are copies of each other in both runs count once.
    """
    groups = defaultdict(list)
    for ours, theirs in pair_runs(first, second):
        one, other = first.images[ours], second.images[theirs]
        groups[one.original, other.original].append(
            (getattr(one, measure), getattr(other, measure))
        )
    return np.array([np.mean(each, axis=0) for each in groups.values()]).reshape(-1, 2).T
