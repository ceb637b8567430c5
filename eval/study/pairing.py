"""Line the runs' pictures up by source: a study shows only sources that every run has painted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from artjudge.imaging.inputs import Picture, pair
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import abridged, counted

_FEWEST_SOURCES = 2
_MOST_SOURCES = 200  # more would add to the site's size and hardly to the study's power


@dataclass(frozen=True)
class SourcePictures:
    name: str
    photograph: Picture | None
    paintings: tuple[Picture, ...]
    """One for each method."""


def line_up(
    runs: Mapping[str, Sequence[Sequence[Picture]]], photographs: Sequence[Picture]
) -> tuple[list[SourcePictures], list[str]]:
    """Each source with its paintings, and notes on those that are left out.

    Args:
        runs: For each method, the pictures of each of its seeds. Sources take the seeds in turn.
        photographs: The sources. Without any, pictures are paired with those of the first run.
    """
    sources = photographs or next(iter(runs.values()))[0]
    by_method = {name: [_by_source(seed, sources) for seed in run] for name, run in runs.items()}
    rows: list[SourcePictures] = []
    incomplete = []
    for index, source in enumerate(sources):
        choices = {
            name: [seed[index] for seed in seeds if index in seed]
            for name, seeds in by_method.items()
        }
        lacking = [name for name, found in choices.items() if not found]
        if not lacking:
            paintings = tuple(found[len(rows) % len(found)] for found in choices.values())
            rows.append(SourcePictures(source.key, source if photographs else None, paintings))
        elif len(lacking) < len(runs):
            incomplete.append(f"{source.key} (not in {', '.join(lacking)})")
    if len(rows) < _FEWEST_SOURCES:
        examples = abridged([f"{name} has {run[0][0].relative}" for name, run in runs.items()])
        raise UsageError(
            f"A study needs {_FEWEST_SOURCES} or more sources that every run has painted, and "
            f"these runs share {len(rows)}. Name each painting as its source is named, such as "
            f"{sources[0].relative}. Now {examples}."
        )

    notes = []
    if incomplete:
        notes.append(f"Left out, since a run lacks them: {abridged(incomplete)}")
    strays = []
    for name, run in runs.items():
        for seed, paired in zip(run, by_method[name], strict=True):
            kept = {picture.name for picture in paired.values()}
            strays += [picture.name for picture in seed if picture.name not in kept]
    if strays:
        notes.append(f"Left out, since they pair with no source: {abridged(strays)}")
    if len(rows) > _MOST_SOURCES:
        notes.append(f"The study takes {_MOST_SOURCES} of the {counted(len(rows), 'source')}.")
        rows = [rows[step * len(rows) // _MOST_SOURCES] for step in range(_MOST_SOURCES)]
    return rows, notes


def _by_source(pictures: Sequence[Picture], sources: Sequence[Picture]) -> dict[int, Picture]:
    names = ([picture.relative for picture in group] for group in (pictures, sources))
    return {source: pictures[index] for index, source in pair(*names)}
