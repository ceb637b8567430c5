"""The user's own parse tree: a mask, and a table of its regions' categories, levels and parents."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from artjudge.imaging.labels.table import NO_VALUE, read_rows
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.painter.abstraction.evidence import CategoryTable
from artjudge.painter.abstraction.masks import RegionMask, read_mask
from artjudge.painter.abstraction.tree import ParseTree
from artjudge.painter.settings import Settings

_HEADINGS = {
    "region": ("region", "colour", "color", "value", "index", "id"),
    "category": ("category", "class", "label"),
    "level": ("level", "abstraction", "abstraction level", "levels", "level (0-1)"),
    "parent": ("parent", "part of"),
}
_REMARKS = ("notes", "note", "name", "description", "comment", "comments", "Unnamed: 0")


@dataclass(frozen=True, eq=False)
class UserRegions:
    """The mappings go by the tree's nodes."""

    mask: RegionMask
    tree: ParseTree
    names: Mapping[int, str]
    categories: Mapping[int, str]
    levels: Mapping[int, float]
    """A region's own, or else its nearest ancestor's."""


@dataclass(frozen=True)
class _Row:
    category: str | None = None
    level: float | None = None
    parent: int | None = None


def read_regions(mask_path: Path, table_path: Path | None, known: CategoryTable) -> UserRegions:
    mask = read_mask(mask_path)
    rows = dict.fromkeys(range(len(mask.colours)), _Row())
    if table_path is not None:
        rows |= _read_table(table_path, mask, known)

    # Breadth first from the scene, so that a parent comes before its children.
    order: list[int | None] = [None]
    for above in order:
        order += [index for index, row in rows.items() if row.parent == above]
    if looped := [mask.name(index) for index in rows if index not in order]:
        raise UsageError(
            f"{table_path}: the parents of {', '.join(looped)} go round in a circle. "
            "Leave the outermost region's parent empty."
        )
    nodes = {index: order.index(index) for index in rows}
    parents, categories, levels = [-1], {}, dict[int, float]()
    for index in sorted(rows, key=nodes.__getitem__):
        row, node = rows[index], nodes[index]
        parents.append(order.index(row.parent))
        if row.category:
            categories[node] = row.category
        if (level := levels.get(parents[node]) if row.level is None else row.level) is not None:
            levels[node] = level
    tree = ParseTree(tuple(parents), np.array([nodes[index] for index in rows])[mask.labels])
    names = {node: mask.name(index) for index, node in nodes.items()}
    return UserRegions(mask, tree, names, categories, levels)


def regions_of(settings: Settings, known: CategoryTable) -> UserRegions | None:
    """The regions that the settings name, each of which must have a level."""
    if not settings.regions:
        return None
    table = Path(settings.region_table) if settings.region_table else None
    regions = read_regions(Path(settings.regions), table, known)
    unset = [name for node, name in regions.names.items() if node not in regions.levels]
    if unset and settings.abstraction is None:
        raise UsageError(
            f"In {settings.regions}, there is no level for {', '.join(unset)}. "
            "Give --abstraction, or a level for every region in --region-table."
        )
    return regions


def _read_table(path: Path, mask: RegionMask, known: CategoryTable) -> dict[int, _Row]:
    try:
        lines = list(read_rows(path, _HEADINGS, ["region"], _REMARKS))
    except ArtjudgeError as error:
        raise UsageError(str(error)) from error
    rows: dict[int, _Row] = {}
    for line, written in lines:
        cells = written | {field: "" for field, cell in written.items() if cell.lower() in NO_VALUE}
        try:
            index = _region(cells["region"], mask)
            if index in rows:
                raise ValueError(f"the region {mask.name(index)} has a row already. Remove one")
            rows[index] = _Row(
                _category(cells["category"], known) if cells["category"] else None,
                _level(cells["level"]) if cells["level"] else None,
                _region(cells["parent"], mask) if cells["parent"] else None,
            )
        except ValueError as error:
            raise UsageError(f"{path}, line {line}: {error}.") from error
    if all(row == _Row() for row in rows.values()):
        raise UsageError(
            f"{path} says nothing of any region. Fill a column headed 'category', 'level' or "
            "'parent'."
        )
    return rows


def _region(name: str, mask: RegionMask) -> int:
    if (index := mask.find(name)) is None:
        names = ", ".join(map(mask.name, range(len(mask.colours))))
        raise ValueError(
            f"{mask.path} has no region {name!r}, or only a speck of it. Choose from {names}"
        )
    return index


def _category(name: str, known: CategoryTable) -> str:
    plain = " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
    if (category := known.synonyms.get(plain, plain)) not in known.categories:
        raise ValueError(
            f"{name!r} is not a category. Leave it empty, or choose {', '.join(known.categories)}"
        )
    return category


def _level(text: str) -> float:
    try:
        level = float(text.replace(",", "."))
    except ValueError:
        level = math.nan
    if not 0 <= level <= 1:
        raise ValueError(f"the level must be a number from 0 to 1, not {text!r}")
    return level
