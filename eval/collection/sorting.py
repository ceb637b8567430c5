"""Sort pictures into one folder a medium, by link or by copy. No original is ever touched.

The tree keeps a record of where each picture was put. One that is still there follows a changed
verdict or name. One that is anywhere else in the tree was moved by a person, and stays.
"""

from __future__ import annotations

import errno
import itertools
import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from artjudge.eval.collection.classification import Classified
from artjudge.imaging.inputs import PICTURE_SUFFIXES, SORTED_RECORD, Picture, Skipped, file_picture
from artjudge.imaging.labels.decisions import COPIES, NOT_ARTWORK, UNCERTAIN
from artjudge.imaging.labels.identity import digest_of, picture_id
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.locks import locked
from artjudge.imaging.support.names import file_name
from artjudge.imaging.support.outputs import check_outputs
from artjudge.imaging.support.results import abridged, counted

_FORMAT = 2
_LOCK = ".artjudge-sorting"
_LONGEST_NAME = 255  # bytes, on every common file system
_NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
_NO_PRIVILEGE = 1314


class Record(NamedTuple):
    """What is known of one original. The record file holds these, and a later one wins."""

    source: str
    """Its real path."""
    place: str
    """Where it was put, below the tree. "" if a person moved it."""
    digest: str
    picture_id: str = ""
    copy_of: str = ""
    """The real path of its best version."""
    removed_from: str = ""
    """Where a person had moved its link, which was removed when the original went missing."""


class _Job(NamedTuple):
    record: Record
    """Of the original as it is now, without a place."""
    wanted: Path


class Sorter:
    """Call `place` for each picture and then `finish`, inside a `with` block.

    The block holds a lock on the tree, so a second sort waits for the first.
    """

    def __init__(self, folder: Path, copy: bool) -> None:
        check_outputs({"--sort-into": folder / SORTED_RECORD})
        self.folder, self.copy = folder, copy
        self._digest = cache(lambda path: digest_of(file_picture(path, "")))
        self._source_folders: set[str] = set()
        self._done: set[str] = set()
        self._changed: list[_Job] = []
        self._moved_by_hand = 0
        self._exit = ExitStack()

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
                # A tree may hold the folder being sorted, whose files must not be moved.
                self._source_folders.add(os.path.realpath(picture.path.parent))
        if not kept:
            raise UsageError(f"Every picture is in {self.folder} already. Sort into a new folder.")
        return kept

    def others(self, skipped: Sequence[Skipped]) -> list[Skipped]:
        """`skipped`, less this tree."""
        return [file for file in skipped if Path(file.path).resolve() != self.folder.resolve()]

    def __enter__(self) -> Self:
        with self._explained(self.folder), ExitStack() as stack:
            self.folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(self.folder / _LOCK))
            self._read_tree()
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def place(self, picture: Picture, verdict: Classified) -> None:
        """Put the picture at `<group>/<its path below the folder given>`, unless it was moved.

        The verdict must have its `picture_id`.
        """
        source = os.path.realpath(picture.path or "")
        best = os.path.realpath(verdict.copy_of) if verdict.copy_of else ""
        if source in self._done or source == best:  # a link leads to another of the pictures
            return
        self._done.add(source)
        earlier = self._records.get(source, Record(source, "", ""))
        unchanged = earlier.digest == verdict.digest
        wanted = self.folder / self._group(verdict, best) / picture.relative
        job = _Job(Record(source, "", verdict.digest, verdict.picture_id or "", best), wanted)
        if unchanged or not self._records:
            with self._explained(wanted):
                self._put(job, self._claim_link(source) or self._claim_file(job))
        else:  # what stands for it in the tree depends on what became of the other originals
            self._changed.append(job)

    def finish(self) -> list[str]:
        """Place the new and changed originals, and remove dead links. Gives notes for the user."""
        with self._explained(self.folder):
            found = self._claim_changed()
            dead = self._remove_dead_links()
            # These are made anew, and go first, since originals may have swapped names.
            links = {p for p in found if p and p in self._targets and self._is_where_put(p)}
            for path in links:
                self._remove(path)
            for job, standing in zip(self._changed, found, strict=True):
                self._put(job, None if standing in links else standing)
            others = [path for paths in self._links.values() for path in paths]
            for path in others if self.copy else ():
                if self._targets[path] in self._records:
                    self._fill(path, self._targets[path])
        others += [path for paths in self._files.values() for path in paths]
        return self._notes(sorted(p for p in others if p.suffix.lower() in PICTURE_SUFFIXES), dead)

    def _notes(self, others: Sequence[Path], dead: int) -> list[str]:
        notes = []
        if self._moved_by_hand:
            notes.append(f"Left in place: {counted(self._moved_by_hand)} that you had moved.")
        if others:
            notes.append(
                f"Left in place: {counted(len(others), 'file')} whose original was changed, "
                f"removed or not given: {abridged([str(path) for path in others])}."
            )
        if dead:
            notes.append(f"Removed {counted(dead, 'link')} whose original is gone.")
        return notes

    def _read_tree(self) -> None:
        self._records = _read_records(self.folder / SORTED_RECORD)
        self._places: set[tuple[str, str]] = set()
        self._by_id: dict[str, list[Record]] = defaultdict(list)
        self._copy_folders: dict[str, str] = {}
        for record in self._records.values():
            for key in filter(None, (record.digest, record.picture_id)):
                self._by_id[key].append(record)
                self._places.add((record.place, key))
            if record.place.startswith(f"{COPIES}/") and os.path.lexists(record.copy_of):
                self._copy_folders[record.place.split("/")[1].casefold()] = record.copy_of
        # What no picture has claimed yet: links by their target, and files by their size.
        self._links: dict[str, list[Path]] = defaultdict(list)
        self._files: dict[int, list[Path]] = defaultdict(list)
        self._targets: dict[Path, str] = {}
        self._files_named: dict[str, list[Path]] = defaultdict(list)
        for parent, _, names in os.walk(self.folder):
            if os.path.realpath(parent) in self._source_folders:
                continue
            for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
                if path.is_symlink():
                    self._targets[path] = os.path.realpath(path)
                    self._links[self._targets[path]].append(path)
                elif path.is_file():
                    self._files[path.stat().st_size].append(path)
                    self._files_named[path.name].append(path)

    def _group(self, verdict: Classified, best: str) -> Path:
        if not verdict.copy_of:
            return _class_folder(verdict)
        stem = Path(verdict.copy_of).stem.strip(". ") or "_"
        names = (_numbered(stem, "", number) for number in itertools.count(1))
        owners = self._copy_folders
        return Path(COPIES, next(n for n in names if owners.setdefault(n.casefold(), best) == best))

    def _claim_link(self, target: str) -> Path | None:
        links = self._links.get(target)
        return links.pop(0) if links else None

    def _claim_file(self, job: _Job) -> Path | None:
        """A copy of the original. Of equal files, each gets its own."""
        source, wanted = job.record.source, job.wanted
        earlier = self._records.get(source)
        nearest = wanted, earlier and self.folder / earlier.place
        files = self._files.get(Path(source).stat().st_size, [])
        for path in sorted(files, key=lambda path: (path not in nearest, path.name != wanted.name)):
            if self._digest(path) == job.record.digest:
                files.remove(path)
                return path
        # Then one whose metadata differs, since the original or the copy was given a keyword.
        for record in self._by_id.get(job.record.picture_id, ()):
            if record.source == source or not os.path.lexists(record.source):
                named = self._files_named[Path(record.source).name]
                for path in (self.folder / record.place, *named):
                    files = self._files.get(path.stat().st_size, []) if path.is_file() else []
                    if path in files and picture_id(file_picture(path, "")) == record.picture_id:
                        files.remove(path)
                        return path
        return None

    def _claim_changed(self) -> list[Path | None]:
        """For each new or changed original: what had its content, or else the link to its path."""
        changed = {job.record.source for job in self._changed}

        def by_content(job: _Job) -> Path | None:
            source = job.record.source
            for key in (job.record.digest, job.record.picture_id):
                for record in sorted(self._by_id.get(key, ()), key=lambda r: r.source != source):
                    left = record.source in changed or not os.path.lexists(record.source)
                    if left and (link := self._claim_link(record.source)):
                        return link
            return self._claim_file(job)

        found = [by_content(job) for job in self._changed]
        return [
            path or self._claim_link(job.record.source)
            for job, path in zip(self._changed, found, strict=True)
        ]

    def _remove_dead_links(self) -> int:
        """Only those that a sort made. A place that a person chose is recorded, for a return."""
        count = 0
        for target in self._links.keys() & self._records.keys():
            for path in () if os.path.lexists(target) else self._links.pop(target):
                if not self._is_where_put(path):
                    self._write(self._records[target]._replace(removed_from=self._below(path)))
                self._remove(path)
                count += 1
        return count

    def _is_where_put(self, path: Path) -> bool:
        place = self._below(path)
        if not self._records:  # a tree of 0.1.0, which kept none
            return place.startswith(f"{UNCERTAIN}/")
        if path in self._targets:
            record = self._records.get(self._targets[path])
            return record is not None and record.place == place
        return (place, self._digest(path)) in self._places or (
            (place, picture_id(file_picture(path, ""))) in self._places
        )

    def _put(self, job: _Job, found: Path | None) -> None:
        """`found` is what stands for the original in the tree already."""
        source, wanted = job.record.source, job.wanted
        chosen = next((r.removed_from for r in self._same(job) if r.removed_from), None)
        if found:
            by_hand = not self._is_where_put(found)
        else:
            by_hand, wanted = bool(chosen), self.folder / chosen if chosen else wanted
        target = found if found and (by_hand or _is_named(found, wanted)) else _free(wanted)
        target.parent.mkdir(parents=True, exist_ok=True)
        if found and found not in self._targets:
            # A copy is refreshed only while it is exactly what an earlier sort wrote.
            digest = self._digest(found)
            found.rename(target)
            if digest != job.record.digest and digest in self._by_id:
                self._fill(target, source, as_file=True)
        elif found != target or self.copy or self._targets[target] != source:
            self._fill(target, source)
        if found and found != target:
            self._remove(found)
        self._moved_by_hand += by_hand
        record = job.record._replace(place="" if by_hand else self._below(target))
        if record != self._records.get(source):
            self._write(record)

    def _same(self, job: _Job) -> list[Record]:
        """The records of this original, under its present name or one that is gone."""
        source, records = job.record.source, self._by_id.get(job.record.digest, ())
        return [r for r in records if r.source == source or not os.path.lexists(r.source)]

    def _fill(self, path: Path, source: str, as_file: bool = False) -> None:
        if self.copy or as_file:
            with replacing(path) as draft:
                shutil.copy2(source, draft)
        else:
            path.unlink(missing_ok=True)  # a link, if anything
            path.symlink_to(source)

    def _remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs(path.parent)  # as far as they are empty, which the tree is not

    def _below(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _write(self, record: Record) -> None:
        with (self.folder / SORTED_RECORD).open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({"format": _FORMAT, **record._asdict()}))

    @contextmanager
    def _explained(self, place: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Windows refuses links by a code of its own; FAT and most shares, by these.
            no_links = error.errno in _NO_LINKS or getattr(error, "winerror", 0) == _NO_PRIVILEGE
            cure = "If that disk has no links, add --copy" if no_links and not self.copy else None
            raise ArtjudgeError(
                f"Cannot write {place}: {error.strerror}. "
                f"{cure or 'Check that folder and its disk, or sort into another'}."
            ) from error


def _class_folder(verdict: Classified) -> Path:
    if verdict.not_artwork:
        return Path(NOT_ARTWORK)
    if verdict.uncertain:
        return Path(UNCERTAIN, verdict.unclear_kind or "")
    process = verdict.process if verdict.sure_of == "process" else None
    return Path(file_name(verdict.medium), process or "")


def _numbered(stem: str, suffix: str, number: int) -> str:
    """`a.jpg`, `a-2.jpg`..., cut to the length that a file system allows."""
    ending = f"-{number}" * (number > 1) + suffix
    while len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending


def _free(wanted: Path) -> Path:
    names = (_numbered(wanted.stem, wanted.suffix, number) for number in itertools.count(1))
    return next(path for path in map(wanted.with_name, names) if not os.path.lexists(path))


def _is_named(path: Path, wanted: Path) -> bool:
    """Whether `path` is `wanted`, or what `_free` gives in its place."""
    number = re.search(r"-(\d+)$", path.stem)
    numbered = number and _numbered(wanted.stem, wanted.suffix, int(number[1]))
    return path.parent == wanted.parent and path.name in (wanted.name, numbered)


def _read_records(path: Path) -> dict[str, Record]:
    """The latest of each original."""
    records = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short
            fields = json.loads(line)
            if fields.pop("format") > _FORMAT:
                raise ArtjudgeError(f"A newer artjudge sorted {path.parent}. Upgrade this one.")
            records[fields["source"]] = Record(**fields)
    return records
