"""Which pictures the page lists, and in what order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from artjudge.imaging.labels.layout import normal_name
from artjudge.imaging.support.errors import UsageError
from artjudge.review_page.index import DOUBTFUL, NO_ARTWORK, SURE
from artjudge.review_page.snapshot import COPY, SETTLED, Snapshot

AUDIT = "audit"
BY_NAME, BY_LOOK = "name", "look"

_URGENCY = {DOUBTFUL: 0, NO_ARTWORK: 1, SURE: 2, SETTLED: 3, COPY: 4}
_FILTERS = {"open": {DOUBTFUL, NO_ARTWORK, SURE}, "all": set(_URGENCY)} | {k: {k} for k in _URGENCY}
_UNCLEAR = "?"  # before a kind, in place of a class, whose name cannot start so
_MOST_BY_LOOK = 96

ByLook = Callable[[str, Snapshot, list[int]], list[int]]
"""Orders pictures by how well some words fit them, best first."""


@dataclass(frozen=True)
class Query:
    show: str = "open"
    medium: str = ""
    search: str = ""
    by: str = ""
    """`BY_NAME`, `BY_LOOK`, or "" to search by look only where no name matches."""
    order: str = "doubt"


def listed(
    now: Snapshot, query: Query, contradicted: Mapping[int, float], by_look: ByLook | None
) -> tuple[list[int], str]:
    """The numbers of the pictures that pass the filters, and what the search went by.

    `contradicted` has the pictures that an audit doubts, each with how strongly.
    """
    entries = now.entries

    def named(number: int) -> str:
        return now.label(number) or entries[number].medium

    def group(number: int) -> str:
        kind = number not in now.labels and entries[number].unclear_kind
        return f"{_UNCLEAR}{kind}" if kind else named(number)

    orders: dict[str, Callable[[int], Any]] = {
        "doubt": lambda n: (_URGENCY[now.standing(n)], entries[n].probability),
        "class": lambda n: (group(n), named(n), -entries[n].probability),
        "name": lambda n: entries[n].relative,
    }
    if query.show not in (*_FILTERS, AUDIT) or query.order not in orders:
        raise UsageError("The page asked for a filter that does not exist. Reload it.")
    if query.show == AUDIT:
        found = [number for number in contradicted if number in entries]
        found = [number for number in found if number not in now.labels]
        orders["doubt"] = lambda number: -contradicted[number]
    else:
        found = [number for number in entries if now.standing(number) in _FILTERS[query.show]]
    if query.medium:
        found = [number for number in found if query.medium in (named(number), group(number))]
    if not (words := normal_name(query.search).split()):
        return sorted(found, key=orders[query.order]), ""

    def matches(number: int) -> bool:
        text = normal_name(f"{entries[number].relative} {named(number)}")
        return all(word in text for word in words)

    # A name that matches under another filter is still what the reader was looking for.
    by_name = set() if query.by == BY_LOOK else set(filter(matches, entries))
    if by_look and not by_name and query.by != BY_NAME:
        return by_look(query.search, now, found)[:_MOST_BY_LOOK], BY_LOOK
    return sorted(filter(by_name.__contains__, found), key=orders[query.order]), BY_NAME


def unclear_groups(now: Snapshot) -> list[tuple[str, str]]:
    """The value and the text of a filter for each kind that has pictures of an unclear medium."""
    kinds = Counter(entry.unclear_kind for entry in now.entries.values() if entry.unclear_kind)
    return [(f"{_UNCLEAR}{kind}", f"{kind}, medium unclear") for kind in sorted(kinds)]
