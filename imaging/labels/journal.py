"""The recent saves of a label file, from which decisions are restored after a stale save.

A spreadsheet writes back the file as it was when opened, over whatever was decided meanwhile. So
each save puts a new mark in the file's header, and lists its changes here under that mark. A file
with an earlier mark lacks the changes that are listed after it.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from artjudge.imaging.labels.decisions import Decision
from artjudge.imaging.labels.identity import Identity
from artjudge.imaging.support.atomic import replacing

UNMARKED = "unmarked"
"""Stands for the mark of a file that artjudge has not saved yet, or that 0.2.0 saved."""

_FORMAT = "artjudge journal 1"
_MOST_SAVES = 10_000


class Change(NamedTuple):
    before: str
    decision: Decision


def journal_path(label_file: Path) -> Path:
    return label_file.with_name(f".{label_file.name}.journal")


class Journal:
    """One line a save: its mark, a tab, and its changes as JSON."""

    def __init__(self, label_file: Path) -> None:
        self._label_file = label_file
        self.path = journal_path(label_file)
        self._saves: dict[str, str] = {}
        with suppress(OSError, ValueError):  # without it, the label file is still whole
            heading, *lines = self.path.read_text("ascii").splitlines()
            if heading == _FORMAT:
                self._saves = dict(line.split("\t", 1) for line in lines)

    def __contains__(self, mark: str) -> bool:
        return mark in self._saves

    def changes_after(self, mark: str) -> list[Change]:
        """Those of every save, if `mark` is not among them."""
        marks = list(self._saves)
        changes = []
        for later in marks[marks.index(mark) + 1 :] if mark in self else marks:
            with suppress(ValueError, TypeError):
                for before, (label, hashes, path, folder, copies, _) in json.loads(
                    self._saves[later]
                ):
                    decision = Decision(label, Identity(*hashes), path, folder, tuple(copies))
                    changes.append(Change(before, decision))
        return changes

    def restart(self, mark: str | None) -> None:
        """Forget every save. `mark` is that of the label file, or None if there is no file."""
        self._saves = {mark: "[]"} if mark else {}

    def add(self, mark: str, changes: Sequence[Change]) -> None:
        self._saves[mark] = json.dumps(changes)
        lines = [f"{key}\t{text}" for key, text in self._saves.items()][-_MOST_SAVES:]
        with suppress(OSError):
            write_shared(self.path, "\n".join([_FORMAT, *lines]).encode("ascii"))
            # Whoever may use the labels may use their journal.
            shutil.copymode(self._label_file, self.path)
            if hasattr(os, "chown"):
                os.chown(self.path, -1, self._label_file.stat().st_gid)


def write_shared(path: Path, content: bytes) -> None:
    """Replace a file that may be another user's, and wait until it is on the disk."""

    def write(target: Path) -> None:
        with target.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    try:
        with replacing(path) as draft:
            write(draft)
    except PermissionError:  # in a folder with the sticky bit, only its owner may replace a file
        write(path)
