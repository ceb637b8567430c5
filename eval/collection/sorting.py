"""Sort pictures into one folder a medium, by link or by copy. Nothing is moved or overwritten."""

from __future__ import annotations

import filecmp
import itertools
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from artjudge.eval.judge.assessment import Assessment
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import file_name

UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class Sorter:
    folder: Path
    copy: bool

    def unsorted(self, pictures: Sequence[Picture]) -> list[Picture]:
        """`pictures`, less what an earlier run put in a destination inside the folder walked."""
        if self.folder.exists() and not self.folder.is_dir():
            raise UsageError(f"--sort-into {self.folder} is a file. Give a folder.")
        destination = self.folder.resolve()
        kept = []
        for picture in pictures:
            if picture.path is None:
                raise UsageError(f"{picture.name} is no file, so it cannot be sorted. Save it.")
            below = Path(picture.relative).parts
            walked = picture.path.absolute().parents[max(len(below) - 1, 0)].resolve()
            if walked == destination:
                raise UsageError(
                    f"--sort-into {self.folder} is the folder being sorted. "
                    f"Give a new one, such as {self.folder / 'sorted'}."
                )
            inside = destination.is_relative_to(walked)
            if not (inside and walked.joinpath(*below).is_relative_to(destination)):
                kept.append(picture)
        if not kept:
            raise UsageError(f"Every picture is in {self.folder} already. Sort into a new folder.")
        return kept

    def place(self, seen: Assessment) -> None:
        """Put the picture at `<medium>/<its path below the folder given>`, unless it is there."""
        source = Path(seen.picture.path or "").resolve()
        group = UNCERTAIN if seen.uncertain else file_name(seen.medium)
        wanted = self.folder / group / seen.picture.relative
        others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
        for target in itertools.chain([wanted], others):
            if not os.path.lexists(target):
                self._create(source, target)
                return
            if target.is_file() and filecmp.cmp(source, target, shallow=False):
                return

    def _create(self, source: Path, target: Path) -> None:
        try:
            if self.copy:
                with replacing(target) as draft:
                    shutil.copy2(source, draft)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.symlink_to(source)
        except OSError as error:
            cure = "Check that folder" if self.copy else "If that disk has no links, add --copy"
            raise ArtjudgeError(f"Cannot create {target}: {error.strerror}. {cure}.") from error
