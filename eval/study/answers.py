"""Read a folder of answers, and set aside the repeated, the careless and the foreign ones."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Literal

import numpy as np

from artjudge.eval.stats.bradley_terry import PairedVotes
from artjudge.eval.study.codes import Answer, find_answers
from artjudge.eval.study.key import KEY_FILE, README_FILE, Key, read_key, votes_folder
from artjudge.eval.study.schedule import ATTENTION_PAIRS, LEFT, PRACTICE_PAIRS, Trial
from artjudge.imaging.inputs import shown
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.own_files import output_kind
from artjudge.imaging.support.results import abridged

Fault = Literal["repeated", "careless", "foreign", "unreadable"]

_HASTY_SECONDS = 0.5  # a median under this is too short to look at two pictures
_ONE_SIDE_SHARE, _ONE_SIDE_PAIRS = 0.9, 20  # by chance, at most 1 participant in 2,000
_MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Rejected:
    """An answer, or a file, that is not counted."""

    name: str
    fault: Fault
    reason: str


@dataclass(frozen=True)
class Answers:
    key: Key
    counted: Mapping[str, Answer]
    """By the name of its file."""
    rejected: tuple[Rejected, ...]

    def votes(self) -> PairedVotes:
        """The votes that count: neither practice nor attention pairs."""
        rows = [
            (participant, trial.source, trial.left, trial.right, side == LEFT)
            for participant, answer in enumerate(self.counted.values())
            for trial, side in zip(_trials(self.key, answer), answer.sides, strict=True)
            if trial.instructed is None
        ]
        participant, source, left, right, left_won = np.array(rows).T
        return PairedVotes(participant, source, left, right, left_won.astype(float))


def read_answers(given: Path) -> Answers:
    """`given` holds the key and the answers, or is the site that lies beside such a folder."""
    folder = _folder_with_key(given)
    key = read_key(folder)
    first_seen: dict[str, tuple[str, Answer]] = {}
    counted, rejected = [], []
    for found in _named_answers(folder):
        if isinstance(found, Rejected):
            rejected.append(found)
            continue
        name, answer = found
        if not _belongs(key, answer):
            reason = f"answers the study {answer.study}, and this is {key.study}"
            rejected.append(Rejected(name, "foreign", reason))
        elif answer.participant in first_seen:
            earlier, same = first_seen[answer.participant]
            reason = f"the same {'answers' if same == answer else 'participant'} as {earlier}"
            rejected.append(Rejected(name, "repeated", reason))
        else:
            first_seen[answer.participant] = found
            if reasons := _carelessness(key, answer):
                rejected.append(Rejected(name, "careless", "; ".join(reasons)))
            else:
                counted.append(found)
    if not counted:
        why = abridged([f"{entry.name} ({entry.fault}: {entry.reason})" for entry in rejected])
        raise ArtjudgeError(
            f"No answer in {shown(folder)} can be counted. Save the participants' files or codes "
            "there." + f" Set aside: {why}." * bool(why)
        )
    # In an order of their own, so that no figure depends on the names of the files.
    counted.sort(key=lambda named: named[1].participant)
    return Answers(key, dict(counted), tuple(rejected))


def answer_files(folder: Path) -> list[Path]:
    """Every file below `folder` but hidden ones, the study's own, and reports of its result."""
    own = (folder / KEY_FILE, folder / README_FILE)
    return [
        path
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file() and path not in own and not output_kind(path)
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def _folder_with_key(given: Path) -> Path:
    if not given.is_dir():
        raise UsageError(f"--votes {shown(given)} is not a folder. Give the one with {KEY_FILE}.")
    for folder in (given, votes_folder(given)):
        if (folder / KEY_FILE).is_file():
            return folder
    raise UsageError(
        f"--votes {shown(given)} has no {KEY_FILE}. Copy it there from the folder that `artjudge "
        "study` wrote beside the site, whose name ends in -votes. Or move the answers to that one."
    )


def _named_answers(folder: Path) -> Iterator[tuple[str, Answer] | Rejected]:
    for path in answer_files(folder):
        file = shown(path.relative_to(folder))
        try:
            answers = list(find_answers(_content(path)))
        except (OSError, ValueError, RuntimeError, zipfile.BadZipFile) as error:
            yield Rejected(file, "unreadable", str(error))
            continue
        if not answers:
            yield Rejected(file, "foreign", "holds no code; paste any that it has into a text file")
        for number, answer in enumerate(answers, 1):
            name = file + f", code {number}" * (len(answers) > 1)
            if answer:
                yield name, answer
            else:
                yield Rejected(name, "unreadable", "cut short or mistyped; ask for it again")


def _content(path: Path) -> bytes:
    """An Excel or Word file is a ZIP archive, and so is the export of many a web form."""
    too_large = ValueError(f"it holds over {_MOST_BYTES // 2**20} MB; save the codes alone")
    if path.stat().st_size > _MOST_BYTES:
        raise too_large
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise too_large
        return b"|".join(map(archive.read, archive.infolist()))


def _trials(key: Key, answer: Answer) -> tuple[Trial, ...]:
    return key.schedules[answer.schedule][PRACTICE_PAIRS:]


def _belongs(key: Key, answer: Answer) -> bool:
    return (
        answer.study == key.study
        and answer.schedule < len(key.schedules)
        and len(answer.sides) == len(_trials(key, answer))
    )


def _carelessness(key: Key, answer: Answer) -> list[str]:
    """No rule looks at which method was chosen, so setting answers aside favours none."""
    choices = list(zip(_trials(key, answer), answer.sides, strict=True))
    missed = sum(trial.instructed not in (None, side) for trial, side in choices)
    sides = [side for trial, side in choices if trial.instructed is None]
    one_side = max(sides.count(LEFT), len(sides) - sides.count(LEFT))
    seconds = median(answer.seconds)
    reasons = []
    if missed:
        reasons.append(f"missed {missed} of the {ATTENTION_PAIRS} attention pairs")
    if seconds < _HASTY_SECONDS:
        reasons.append(f"took about {seconds:.1f} s a pair")
    if len(sides) >= _ONE_SIDE_PAIRS and one_side >= _ONE_SIDE_SHARE * len(sides):
        reasons.append(f"chose one side in {one_side} of {len(sides)} pairs")
    return reasons
