"""Write a study: its site in one folder, and its key in another."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from artjudge.eval.study import codes
from artjudge.eval.study.answers import answer_files
from artjudge.eval.study.key import KEY_FILE, Key, write_key
from artjudge.eval.study.pairing import SourcePictures
from artjudge.eval.study.plan import Study, minutes_for
from artjudge.eval.study.schedule import PRACTICE_PAIRS, draw_schedule
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import check_outputs, write_text
from artjudge.imaging.support.results import abridged
from artjudge.imaging.support.workers import map_in_order
from artjudge.study_site.pictures import FILE_PATTERN, Written, write_pictures

PAGE = "index.html"

_MARKER = ".artjudge-study"
_PICTURES = "pictures"
_SCHEDULES = 128


@dataclass(frozen=True)
class Wording:
    """The researcher's own words, which participants read."""

    question: str
    intro: str
    send_to: str


def check_folders(site: Path, votes: Path, overwrite: bool) -> None:
    """Refuse to publish a key, to mix the site with other files, or to orphan any answers."""
    if votes.resolve().is_relative_to(site.resolve()):
        raise UsageError(f"--votes {votes} is inside the site, where the key would be published.")
    if site.resolve().is_relative_to(votes.resolve()):
        raise UsageError(f"-o {site} is inside --votes {votes}. Give two separate folders.")
    check_outputs({"-o": site / PAGE, "--votes": votes / KEY_FILE}, (), lambda _: None)
    earlier = os.path.lexists(site / _MARKER)
    if not earlier and any(site.glob("[!.]*")):
        raise UsageError(f"{site} holds other files. Give -o a new or empty folder.")
    if files := answer_files(votes):
        raise UsageError(
            f"{votes} holds answers or other files, such as {files[0].name}, and a new key would "
            "not fit them. Give -o or --votes a new folder."
        )
    if not overwrite and any(map(os.path.lexists, (site / PAGE, votes / KEY_FILE))):
        raise UsageError(
            f"{site if earlier else votes} holds a study, whose answers a new key would not fit. "
            "Give -o a new folder, or --overwrite if nobody has taken part."
        )


def write_study(
    site: Path,
    votes: Path,
    methods: Sequence[str],
    rows: Sequence[SourcePictures],
    pairs: int,
    wording: Wording,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """An earlier study in these folders stays whole until every new picture is written."""
    folder = site / _PICTURES
    write_text(site / _MARKER, "This folder is the site of a study.\n")
    folder.mkdir(exist_ok=True)
    earlier = set(folder.glob(FILE_PATTERN))
    pairs = min(pairs, len(rows) * math.comb(len(methods), 2))
    written: list[Written] = []
    try:
        for found in map_in_order(partial(write_pictures, folder), rows):
            written.append(found)
            if progress:
                progress(len(written), len(rows))
        random = np.random.default_rng()  # unseeded, or the order would give the methods away
        schedules = [
            draw_schedule(len(methods), len(rows), pairs, random) for _ in range(_SCHEDULES)
        ]
        sources = tuple(found.source for found in written)
        name = codes.new_study_name()
        key = Key(name, wording.question, tuple(methods), sources, tuple(map(tuple, schedules)))
        page = _page(key, wording, pairs)
        write_key(votes, key)
    except BaseException:
        for path in set(folder.glob(FILE_PATTERN)) - earlier:
            path.unlink()
        raise
    write_text(site / PAGE, page)
    for path in earlier:
        path.unlink()
    return Study(site, votes, key.question, key.methods, len(rows), pairs, _remarks(written))


def _page(key: Key, wording: Wording, pairs: int) -> str:
    """Pictures are listed in the order of their random names, and a trial holds places in it."""
    files = sorted(
        file
        for source in key.sources
        for file in (source.file, *(painting.file for painting in source.paintings))
        if file
    )
    place = {file: index for index, file in enumerate(files)}
    shown = [
        (place.get(source.file or ""), [place[painting.file] for painting in source.paintings])
        for source in key.sources
    ]
    schedules = [
        [
            (shown[source][0], shown[source][1][left], shown[source][1][right], instructed)
            for source, left, right, instructed in schedule
        ]
        for schedule in key.schedules
    ]
    study = {
        "name": key.study,
        "pictures": [f"{_PICTURES}/{file}" for file in files],
        "schedules": schedules,
        "practice": PRACTICE_PAIRS,
        "code": {
            "prefix": codes.PREFIX,
            "shortest": codes.SHORTEST_SECONDS,
            "ratio": codes.TIME_RATIO,
            "factor": codes.CHECK_FACTOR,
            "modulus": codes.CHECK_MODULUS,
        },
    }
    loader = FileSystemLoader(Path(__file__).parent / "static")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(PAGE).render(
        vars(wording),
        study=study,
        minutes=minutes_for(pairs),
        has_sources=bool(key.sources[0].file),
    )


def _remarks(written: Sequence[Written]) -> tuple[str, ...]:
    lists = {
        "Stretched to the shape of the others, since a shape would give their method away": [
            path for found in written for path in found.stretched
        ],
        "Enlarged twice or more to the size of the others, so they will look blurred": [
            path for found in written for path in found.enlarged
        ],
    }
    return tuple(
        f"{why} ({len(paths)}): {abridged(paths)}" for why, paths in lists.items() if paths
    )
