"""Find a catalogue record's pictures: by a path, or by an accession number in the file's name."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from artjudge.imaging.inputs import Picture, pairing_key

_RUN = re.compile(r"(\d+|[^\W\d_]+)")
_LONGEST_PART_SUFFIX = 2  # letters, as in 1998.12.ab


def join_by_path(cells: Sequence[str], start: Path, pictures: Sequence[Picture]) -> list[list[int]]:
    """For each cell, the indices of the pictures that it names, with `;` or `|` between several.

    A path is taken from `start`, the catalogue's folder. If that leads to none of `pictures`, it
    may be the end of one picture's path, or end with it, in any case and with any suffix: the
    catalogue may come from another machine, and name the TIFF of a JPEG.
    """
    exact = {os.path.abspath(p.path): [index] for index, p in enumerate(pictures) if p.path}  # noqa: PTH100
    by_stem = defaultdict(list)
    for index, picture in enumerate(pictures):
        by_stem[_parts(picture.relative)[-1]].append(index)

    def named(text: str) -> list[int]:
        text = text.strip().replace("\\", "/")
        if not text.strip("./"):
            return []
        if found := exact.get(os.path.abspath(start / text)):  # noqa: PTH100
            return found
        return _nearest_paths(text, by_stem.get(_parts(text)[-1], []), pictures)

    joined = [
        named(cell) or [index for text in re.split(r"[;|]", cell) for index in named(text)]
        for cell in cells
    ]
    return [list(dict.fromkeys(indices)) for indices in joined]


def _nearest_paths(text: str, candidates: Sequence[int], pictures: Sequence[Picture]) -> list[int]:
    parts = _parts(text)
    fits: dict[tuple[int, bool], list[int]] = defaultdict(list)
    for index in candidates:
        picture = pictures[index]
        relative, whole = _parts(picture.relative), _parts(Path(picture.name).absolute().as_posix())
        same_suffix = Path(text).suffix.lower() == Path(picture.relative).suffix.lower()
        if parts[-len(relative) :] == relative:
            fits[len(relative), same_suffix].append(index)
        elif whole[-len(parts) :] == parts:
            fits[0, same_suffix].append(index)
    best = fits[max(fits)] if fits else []
    folders = {Path(pictures[index].name).parent for index in best}
    return best if len(folders) == 1 else []


def _parts(path: str) -> list[str]:
    return [part for part in pairing_key(path).casefold().split("/") if part not in ("", ".", "..")]


@dataclass(frozen=True)
class _Name:
    """A name as runs of digits or of letters, and what stands before each run."""

    runs: tuple[str, ...]
    before: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> _Name:
        pieces = _RUN.split(unicodedata.normalize("NFKC", text).casefold())
        return cls(tuple(pieces[1::2]), tuple(pieces[:-1:2]))

    def unpadded(self) -> tuple[str, ...]:
        return tuple(run.lstrip("0") for run in self.runs)


def join_by_accession(numbers: Sequence[str], pictures: Sequence[Picture]) -> list[list[int]]:
    """For each accession number, the indices of the pictures that are named after it.

    `1998.12` has `1998.12_front.jpg`, `1998_012-2.jpg` and `1998.12/front.jpg`, and neither
    `1998.120.jpg`, `1998.12.1.jpg` nor `1998.12a.jpg`. A picture that two different numbers fit
    equally well goes to neither.
    """
    names = [_Name.of(number) for number in numbers]
    known: dict[tuple[str, ...], set[_Name]] = defaultdict(set)
    for name in names:
        known[name.unpadded()].add(name)
    lengths = sorted({len(runs) for runs in known} - {0}, reverse=True)
    found: dict[_Name, list[int]] = defaultdict(list)
    for index, picture in enumerate(pictures):
        *folders, stem = pairing_key(picture.relative).split("/")
        for text in (stem, *folders[-1:]):
            if fits := next(_fits(_Name.of(text), known, lengths), None):
                if len(fits) == 1:
                    found[fits[0]].append(index)
                break
    return [found.get(name, []) for name in names]


def _fits(
    file: _Name, known: dict[tuple[str, ...], set[_Name]], lengths: Sequence[int]
) -> Iterator[list[_Name]]:
    """The numbers that fit best at each place in a file's name: longest, then earliest, first."""
    runs = file.unpadded()
    for length in lengths:
        # A bare number further on is as likely a view's or a camera's, as in `IMG_12`.
        for start in range(min(len(runs) - length + 1, 1 if length == 1 else len(runs))):
            span = slice(start, start + length)
            fits = [n for n in known.get(runs[span], ()) if _stands_alone(n, file, span)]
            same_digits = [name for name in fits if name.runs == file.runs[span]] or fits
            same = [name for name in same_digits if name.before[1:] == file.before[span][1:]]
            if fits:
                yield same or same_digits


def _stands_alone(number: _Name, file: _Name, span: slice) -> bool:
    """Whether the file writes `number`'s separators in one way, and the number goes no further."""
    written = file.before[span][1:]
    pairs = set(zip(number.before[1:], written, strict=True))
    if len(pairs) > len(set(number.before[1:])):
        return False
    for run, separator in ((span.start - 1, span.start), (span.stop, span.stop)):
        if 0 <= run < len(file.runs):
            is_digits, between = file.runs[run].isdigit(), file.before[separator]
            is_part = is_digits or len(file.runs[run]) <= _LONGEST_PART_SUFFIX
            if (is_part and between in ("", ".")) or (is_digits and between in written):
                return False
    return True
