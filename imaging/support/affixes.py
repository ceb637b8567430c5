"""Pair `A2-painted` with `A2`, where every name of a set starts or ends with the same words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product

_SEPARATOR = r"[-_. ()\[\]+]"
_MOST_WORDS = 8  # of an affix
_SAMPLE = 200  # names by which each way of trimming is tried


def without_affixes(first: Sequence[str], second: Sequence[str]) -> tuple[list[str], list[str]]:
    """Two sets of names without suffixes, less the affixes whose removal pairs the most of them.

    They come back unchanged if nothing pairs them, or if two ways pair as many differently. Both
    sets may lose an affix, as in `A2-fake` and `A2-real`, but not down to bare numbers: `cat_1` is
    no painting of `dog_1`.
    """
    best, most = (list(first), list(second)), 0
    partners: set[tuple[int, int]] = set()
    trimmings = [(names, set(names)) for names in _trimmings(second)]
    for ours, (theirs, known) in product(_trimmings(first), trimmings):
        sample = ours[:: len(ours) // _SAMPLE + 1]
        shared = [(place, name) for place, name in enumerate(sample) if name in known]
        if not shared or len(shared) < most:
            continue
        if ours[0] != first[0] and theirs[0] != second[0]:
            are_numbers = all(name.rpartition("/")[2].isdecimal() for _, name in shared)
            if are_numbers or len(shared) < 2:
                continue
        if len(shared) > most:
            best, most, partners = (ours, theirs), len(shared), set()
        place, name = shared[0]
        partners.add((place, theirs.index(name)))
    return best if len(partners) == 1 else (list(first), list(second))


def _trimmings(names: Sequence[str]) -> list[list[str]]:
    """The names without each affix that all of their last parts share, starting with none."""
    folders, stems = zip(
        *(re.split(r"(?=[^/]*\Z)", name, maxsplit=1) for name in names), strict=True
    )
    starts = _cuts(stems)
    ends = _cuts([stem[::-1] for stem in stems])
    return [
        [
            folder + stem[start : len(stem) - end]
            for folder, stem in zip(folders, stems, strict=True)
        ]
        for start, end in product(starts, ends)
        if start + end < min(map(len, stems)) or start == end == 0
    ]


def _cuts(stems: Sequence[str]) -> list[int]:
    """0, and the length of each start that all of `stems` share and that ends with a separator."""
    first, last = min(stems), max(stems)
    ends = (found.end() for found in re.finditer(_SEPARATOR, first))
    return [0, *(end for end in ends if first[:end] == last[:end])][: _MOST_WORDS + 1]
