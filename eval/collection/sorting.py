"""Sort pictures into one folder a medium, by link or by copy. No original is ever touched.

The tree keeps a record of where each picture was put. One that is still there follows a changed
verdict. One that is anywhere else in the tree was moved by a person, and stays.
"""

from __future__ import annotations

import itertools
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from artjudge.eval.collection.classification import Classified
from artjudge.imaging.inputs import SORTED_RECORD, Picture, Skipped, file_picture
from artjudge.imaging.labels.decisions import COPIES, NOT_ARTWORK, UNCERTAIN
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import file_name
from artjudge.imaging.support.outputs import check_outputs

_FORMAT = 1


class Sorter:
    def __init__(self, folder: Path, copy: bool) -> None:
        check_outputs({"--sort-into": folder / SORTED_RECORD})
        self.folder, self.copy = folder, copy
        self._records = _read_records(folder / SORTED_RECORD)
        self._put = {folder / place: digest for place, digest in self._records.values()}
        self._digest = cache(lambda path: file_picture(path, "").digest())
        self._done: set[str] = set()
        # What the tree holds: links by their target, or its digest if that is gone; files by size.
        self._present: dict[str | int, list[Path]] = defaultdict(list)
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in sorted(names)):
                if path.is_symlink():
                    target = os.path.realpath(path)
                    gone = target in self._records and not os.path.lexists(target)
                    self._present[self._records[target][1] if gone else target].append(path)
                elif path.is_file() and os.access(path, os.R_OK):
                    self._present[path.stat().st_size].append(path)

    def unsorted(self, pictures: Sequence[Picture]) -> list[Picture]:
        """`pictures`, less what an earlier run put in a destination inside the folder walked."""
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
        # A tree may hold the folder being sorted, whose files are then no copies of themselves.
        own = {os.path.realpath(Path(each.path or "").parent) for each in kept}
        for paths in self._present.values():
            paths[:] = [path for path in paths if os.path.realpath(path.parent) not in own]
        return kept

    def others(self, skipped: Sequence[Skipped]) -> list[Skipped]:
        """`skipped`, less this tree."""
        return [each for each in skipped if Path(each.path).resolve() != self.folder.resolve()]

    def place(self, picture: Picture, verdict: Classified) -> None:
        """Put the picture at `<group>/<its path below the folder given>`, unless it was moved."""
        source = os.path.realpath(picture.path or "")
        best = verdict.copy_of and os.path.realpath(verdict.copy_of)
        if source in self._done or source == best:  # a link leads to another of the pictures
            return
        self._done.add(source)
        wanted = self.folder / _group(verdict) / picture.relative
        try:
            found = self._claim(source, verdict.digest, wanted)
            if found and found.is_symlink() and not found.exists():  # the original was renamed
                with replacing(found) as draft:
                    draft.symlink_to(source)
            unrecorded = not self._records and found == self.folder / UNCERTAIN / picture.relative
            if found and self._put.get(found) != verdict.digest and not unrecorded:
                self._record(source, verdict.digest, None)
            elif found and found.parent == wanted.parent:
                self._record(source, verdict.digest, found)
            else:
                self._record(source, verdict.digest, self._create(source, found, wanted))
        except OSError as error:
            cure = "Check that folder" if self.copy else "If that disk has no links, add --copy"
            raise ArtjudgeError(f"Cannot create {wanted}: {error.strerror}. {cure}.") from error

    def _claim(self, source: str, digest: str, wanted: Path) -> Path | None:
        """What stands for the picture in the tree. Of equal files, each gets its own."""
        size = Path(source).stat().st_size
        for key in (source, digest, size):
            present = self._present.get(key, [])
            for path in sorted(present, key=lambda p: (p != wanted, p.name != wanted.name)):
                if key != size or self._digest(path) == digest:
                    present.remove(path)
                    return path
        return None

    def _create(self, source: str, earlier: Path | None, wanted: Path) -> Path:
        others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
        target = next(p for p in itertools.chain([wanted], others) if not os.path.lexists(p))
        target.parent.mkdir(parents=True, exist_ok=True)
        if earlier:
            earlier.rename(target)
            with suppress(OSError):
                os.removedirs(earlier.parent)  # as far as they are empty, which the tree is not
        elif self.copy:
            with replacing(target) as draft:
                shutil.copy2(source, draft)
        else:
            target.symlink_to(source)
        return target

    def _record(self, source: str, digest: str, target: Path | None) -> None:
        place = target.relative_to(self.folder).as_posix() if target else ""
        if self._records.get(source) != (place, digest):
            line = {"format": _FORMAT, "source": source, "place": place, "digest": digest}
            with (self.folder / SORTED_RECORD).open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(line))


def _group(verdict: Classified) -> Path:
    if verdict.copy_of:
        return Path(COPIES, Path(verdict.copy_of).stem.strip(". ") or "_")
    if verdict.not_artwork:
        return Path(NOT_ARTWORK)
    return Path(UNCERTAIN if verdict.uncertain else file_name(verdict.medium))


def _read_records(path: Path) -> dict[str, tuple[str, str]]:
    """The latest place and digest of each source."""
    records = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short
            record = json.loads(line)
            records[record["source"]] = record["place"], record["digest"]
    return records
