"""`artjudge.study`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import named_runs, stored_run
from artjudge.eval.scoring.seeds import runs_by_method
from artjudge.eval.scoring.sources import collect_sources
from artjudge.eval.study.key import votes_folder
from artjudge.eval.study.pairing import line_up
from artjudge.eval.study.plan import Study
from artjudge.imaging.inputs import Picture, collect, file_picture
from artjudge.imaging.labels.identity import digest_of
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.study_site.site import Wording, check_folders, write_study

QUESTION = "Which picture looks more as if a person made it by hand?"
PAIRS = 40

_MOST_PAIRS = 500
_MOST_METHODS = 30


def study(
    runs: Sequence[Pictures | Score] | Mapping[str, Pictures | Score],
    output: PathLike,
    *,
    sources: Pictures | None = None,
    seeds: bool = False,
    question: str = QUESTION,
    intro: str = "",
    send_to: str = "",
    pairs: int = PAIRS,
    votes: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Study:
    """Write a static site on which people choose, blind, between the pictures of `runs`.

    `compare(runs, medium, votes=...)` reads the answers.

    Args:
        runs: Each a folder or other pictures, a saved run's file, or a result of `score`. A mapping
            names them. Their pictures are paired by name.
        output: A new folder for the site. It names no method, and may be published whole.
        sources: The photographs that were painted. Each is shown above its pair.
        seeds: Take each folder's subfolders as seeds of one method. Sources use them in turn.
        question: What participants are asked of each pair. The picture chosen wins.
        intro: Text for the first page, such as a statement of consent.
        send_to: Where participants send their code, such as an address.
        pairs: How many pairs each participant votes on, from 1 to 500.
        votes: A folder for the key and the answers. By default `output`'s name with "-votes".
        overwrite: Replace an earlier study that has no answers yet.
        progress: Called with the sources done and the sources in all.

    Returns:
        The `site` and `votes` folders, and how many `participants` are needed.

    Example:
        >>> made = artjudge.study(["ours/", "theirs/"], "study", sources="photos/")
        >>> print(made.site, made.participants)
    """
    if not question.strip():
        raise UsageError("--question is empty. Say what participants should choose by.")
    if not 1 <= pairs <= _MOST_PAIRS:
        raise UsageError(f"--pairs must be from 1 to {_MOST_PAIRS}, not {pairs}.")
    named = named_runs(runs)
    if len(named) > _MOST_METHODS:
        raise UsageError(
            f"A study takes up to {_MOST_METHODS} runs. Give folders, not their files."
        )
    site = Path(output)
    answers = votes_folder(site) if votes is None else Path(votes)
    check_folders(site, answers, overwrite)
    pictures: dict[str, list[list[Picture]]] = {name: [] for name in named}
    for (method, seed), run in runs_by_method(named, seeds).items():
        pictures[method].append(_pictures_of(seed, run))
    rows, notes = line_up(pictures, collect_sources(sources))
    wording = Wording(question, intro, send_to)
    made = write_study(site, answers, list(named), rows, pairs, wording, progress)
    return replace(made, remarks=(*notes, *made.remarks))


def _pictures_of(name: str, run: Pictures | Score) -> list[Picture]:
    if not (score := stored_run(run)):
        return collect(run)  # type: ignore[arg-type]
    pictures = [file_picture(Path(seen.path), seen.relative) for seen in score.images]
    for picture, seen in zip(pictures, score.images, strict=True):
        if digest_of(picture) != seen.digest:
            raise ArtjudgeError(
                f"{seen.path} has moved or changed since {name} was scored. Give its folder."
            )
    return pictures
