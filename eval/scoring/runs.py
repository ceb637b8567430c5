"""Saved runs, and the pairing of two runs' pictures."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.judge.loaded import Judge, JudgeChoice, RuntimeOptions
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.references.folders import judge_for_references
from artjudge.eval.references.named_judge import named_judge
from artjudge.eval.scoring.relocation import working_folder
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import effective_count
from artjudge.imaging.inputs import PICTURE_SUFFIXES, pair, pairing_key, shown
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_outputs, write_text
from artjudge.imaging.support.own_files import SORTED_TREE, output_folder_kind, output_kind
from artjudge.recognizer.realism.model import RealismChoice, find_realism

Pairs = Sequence[tuple[ScoredPicture, ScoredPicture]]

_ROUNDING = 1e-4  # of a measure's margin: a smaller change is floating-point error


def check_run_file(path: PathLike | None) -> None:
    """`--save` replaces an earlier run, but not one that was added to, nor a file holding one."""

    def objection(existing: Path) -> str | None:
        from artjudge.eval.scoring.run_file import is_plain_run  # pydantic is slow to import

        if not existing.stat().st_size or is_plain_run(existing):
            return None
        return "is not an earlier run, or has been added to. Give another file, or remove it"

    check_outputs({"--save": path}, (), objection)


def save_run(score: Score, path: PathLike) -> None:
    document = score.to_dict()
    if scored_in := working_folder(score, Path(path)):
        document["scored_in"] = scored_in
    write_text(path, json.dumps(document, indent=1, allow_nan=False) + "\n")


def open_run(run: PathLike | Score) -> Score:
    if isinstance(run, Score):
        return run
    from artjudge.eval.scoring.run_file import load_run  # pydantic is slow to import

    return load_run(run)


def run_name(run: object, number: int = 1) -> str:
    run = run[0] if isinstance(run, (list, tuple)) and len(run) == 1 else run
    return shown(Path(run)) if isinstance(run, (str, os.PathLike)) else f"run {number}"


def named_runs(runs: Sequence[Any] | Mapping[str, Any], fewest: int = 2) -> dict[str, Any]:
    """The runs, each under a name of its own: its path, where it has one."""
    if isinstance(runs, (list, tuple)):  # `runs/*` also lists what an earlier comparison wrote
        outputs = [run_name(run) for run in runs if is_own_output(run)]
        runs = [run for run in runs if not is_own_output(run)]
        if outputs and len(runs) < fewest:
            raise UsageError(f"{outputs[0]} is an output of artjudge's, and no run. Give a run.")
    if isinstance(runs, (str, os.PathLike, Score)) or len(runs) < fewest:
        raise UsageError("Give two or more runs to compare. For one, use `artjudge score`.")
    if isinstance(runs, Mapping):
        return dict(runs)
    named: dict[str, Any] = {}
    for number, run in enumerate(runs, 1):
        name = run_name(run, number)
        named[f"{name} ({number})" if name in named else name] = run
    return named


def is_own_output(run: object) -> bool:
    """Whether it is the path of a report, a table, a plot, or a study's site or votes."""
    if not isinstance(run, (str, os.PathLike)):
        return False
    path = Path(run)
    is_votes = path.name.endswith("-votes") and os.path.lexists(path / "key.json")
    return (
        bool(output_kind(path)) or is_votes or output_folder_kind(path) not in (None, SORTED_TREE)
    )


def control_among(runs: Mapping[str, object], against: PathLike) -> str:
    """The name of the run that `against` means: by its name, its path, or its path's last part."""
    paths = {name: Path(run) for name, run in runs.items() if isinstance(run, (str, os.PathLike))}
    wanted = os.fspath(against)
    for found in (
        [name for name in runs if name == wanted],
        [
            name
            for name, path in paths.items()
            if os.path.realpath(path) == os.path.realpath(wanted)
        ],
        [
            name
            for name, path in paths.items()
            if Path(wanted).parts in [(path.name,), (path.stem,)]
        ],
    ):
        if len(found) == 1:
            return found[0]
    return choose(wanted, runs, "run for --against:")


def stored_run(run: object) -> Score | None:
    """The score that `run` is or names, or None where it is pictures still to be scored."""
    if isinstance(run, (str, os.PathLike)):
        path = Path(run)
        is_run = path.is_file() and path.suffix.lower() not in PICTURE_SUFFIXES
        return open_run(path) if is_run else None
    return run if isinstance(run, Score) else None


def check_run(name: str, run: Score, judge: JudgeId, medium: str) -> None:
    """Refuse a run whose scores mean something else."""
    again = f"score its pictures again with `artjudge score PATH --medium {medium} --save RUN.json`"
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


def judge_for_run(
    judge: JudgeChoice,
    earlier: Score | None,
    medium: str,
    references: PathLike | None,
    runtime: RuntimeOptions,
) -> Judge:
    """The judge given, else the one that an `earlier` run or the references name.

    It computes as the earlier run's did, or another machine's rounding would look like a change.
    """
    loaded = None
    if earlier and judge is None:
        loaded = named_judge(earlier.judge, earlier.judge_folder, runtime)
    loaded = loaded or judge_for_references(judge, medium, references, runtime)
    return loaded.with_arithmetic(earlier.arithmetic) if earlier and earlier.arithmetic else loaded


def realism_for_run(realism: RealismChoice, earlier: Iterable[Score | None]) -> RealismChoice:
    """The model chosen by name, else the first that an `earlier` run was measured with."""
    named = (run.summary.realism.fingerprint for run in earlier if run and run.summary.realism)
    return next(filter(find_realism, named), True) if realism is True else realism


def pair_runs(first: Score, second: Score) -> Pairs:
    """By name. If no names pair, by the source that each picture was measured against."""
    names = ([picture.relative for picture in run.images] for run in (first, second))
    if pairs := pair(*names):
        return [(first.images[ours], second.images[theirs]) for ours, theirs in pairs]
    ours, theirs = ({seen.source_digest: seen for seen in run.images} for run in (first, second))
    return [(ours[digest], theirs[digest]) for digest in ours if digest and digest in theirs]


def by_source(runs: Sequence[Score]) -> list[dict[str, ScoredPicture]]:
    """Each run's pictures, under the names of their partners in the largest run, if any."""
    largest = max(runs, key=lambda run: len(run.images))
    lined_up = []
    for run in runs:
        pairs = () if run is largest else pair_runs(run, largest)
        partners = {id(picture): partner for picture, partner in pairs}
        pictures: dict[str, ScoredPicture] = {}
        for number, picture in enumerate(run.images):
            key = pairing_key(partners.get(id(picture), picture).relative)
            pictures[f"{key} ({number})" if key in pictures else key] = picture
        lined_up.append(pictures)
    return lined_up


def without_rounding(changes: Floats, measure: Measure) -> Floats:
    return np.where(abs(changes) < _ROUNDING * measure.margin, 0, changes)


@dataclass(frozen=True)
class PairedValues:
    """One measure of the pictures that two runs share by name: the first's less the second's."""

    pairs: Pairs
    values: Floats
    count: float
    """How many independent pairs they are worth: some may be copies in both runs."""

    @classmethod
    def of(
        cls,
        first: Score,
        second: Score,
        pairs: Pairs,
        measure: Measure,
    ) -> PairedValues | None:
        """None where no pair has the measure on both sides."""
        both = np.array(
            [(first.value_of(a, measure), second.value_of(b, measure)) for a, b in pairs], float
        ).reshape(-1, 2)
        rows = np.flatnonzero(~np.isnan(both).any(axis=1))
        if not len(rows):
            return None
        kept = [pairs[row] for row in rows.tolist()]
        count = effective_count((one.original, other.original) for one, other in kept)
        return cls(kept, without_rounding(both[rows, 0] - both[rows, 1], measure), count)


def comparable(runs: Sequence[Score], measure: Measure) -> bool:
    """Whether every run has the measure, and on one scale."""
    if isinstance(measure, SetMeasure):
        # A run of format 1 left its copies out of such a figure, and has no features to redo it.
        earlier = [run.summary for run in runs if run.arithmetic is None]
        if len(earlier) < len(runs) and any(summary.count < summary.files for summary in earlier):
            return False
    figures = [run.summary.measures.get(measure.name) for run in runs]
    return all(figures) and len({figure.fingerprint for figure in figures if figure}) == 1
