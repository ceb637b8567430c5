"""Terms of the Getty Art & Architecture Thesaurus for a verdict.

`aat.csv` names where each identifier was looked up. A class that it lacks gets its kind's term.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from artjudge.eval.collection.classification import Classified
from artjudge.imaging.labels.table import read_rows
from artjudge.recognizer.taxonomy import kind_of

_FIELDS = ("name", "facet", "id", "term")


@dataclass(frozen=True)
class Term:
    term: str
    uri: str


def terms_for(verdict: Classified) -> dict[str, Term]:
    """Its `type` of work and its `material`, as far as the judge is sure or a person decided."""
    if verdict.not_artwork:
        return {}
    if verdict.uncertain:
        names = [verdict.kind] if verdict.sure_of else []
    else:
        is_sure = verdict.sure_of == "process" and verdict.medium == "print"
        names = [kind_of(verdict.medium), verdict.medium, verdict.process if is_sure else None]
    return {facet: term for name in names for facet, term in _table().get(name or "", {}).items()}


@cache
def _table() -> dict[str, dict[str, Term]]:
    table: dict[str, dict[str, Term]] = {}
    path = Path(__file__).with_name("aat.csv")
    for _, row in read_rows(path, {name: [name] for name in _FIELDS}, _FIELDS):
        term = Term(row["term"], f"http://vocab.getty.edu/aat/{row['id']}")
        table.setdefault(row["name"], {})[row["facet"]] = term
    return table
