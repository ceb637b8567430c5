"""What a catalogue brings to `classify`: its columns and AAT terms, or its labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, cast

from artjudge.eval.collection.aat import Term, terms_for
from artjudge.eval.collection.classification import Classified
from artjudge.eval.collection.contradiction import DOUBTFUL, agreement
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.catalogue import CatalogueFile
from artjudge.imaging.labels.decisions import Decisions
from artjudge.imaging.labels.label_file import decision_table, read_decisions
from artjudge.imaging.labels.reading import is_catalogue, read_labels
from artjudge.imaging.labels.wording import Wording
from artjudge.imaging.support.results import abridged, counted

AAT_COLUMNS = ("aat_type", "aat_type_uri", "aat_material", "aat_material_uri")

_Outcome = TypeVar("_Outcome", bound=Classified | Unreadable)


@dataclass(frozen=True)
class Catalogued(Classified):
    accession: str | None = None
    record: Mapping[str, str] | None = None
    """The catalogue's own columns, or None for a picture with no record."""
    aat: Mapping[str, Term] = field(default_factory=dict)
    """See `terms_for`."""


@dataclass(frozen=True)
class UnreadableRecord(Unreadable):
    record: Mapping[str, str] | None = None


class Records:
    """The files of `--catalogue` and `--labels`, either of which may be absent, joined to pictures.

    Attributes:
        decisions: The labels of `--labels`.
    """

    def __init__(
        self, pictures: Sequence[Picture], file: CatalogueFile | None, labels: Path | None
    ) -> None:
        self._catalogue = file.join(pictures) if file else None
        self._notes = self._catalogue.notes(wording=False) if self._catalogue else []
        self._sources = [path.resolve() for path in (file and file.path, labels) if path]
        self._accessions: dict[str, str] = {}
        self._labels_catalogue: Path | None = None
        self._contradicted: list[str] = []
        self.decisions: Decisions | None = None
        if labels and (table := decision_table(labels)) and is_catalogue(table):
            rows = read_labels(table, pictures=pictures, notes=self._notes)
            self._accessions = {row.picture.name: row.accession for row in rows}
            self._labels_catalogue, self.decisions = table, Decisions.of(rows)
        elif labels:
            self.decisions = read_decisions(labels)

    def accession(self, picture: Picture) -> str | None:
        number = self._catalogue.accession_of(picture) if self._catalogue else None
        return number or self._accessions.get(picture.name) or None

    def is_source(self, path: str) -> bool:
        return Path(path).resolve() in self._sources

    def added(self, outcome: _Outcome) -> _Outcome:
        """The outcome with its record, if there is a `--catalogue`."""
        if not self._catalogue:
            return outcome
        record = self._catalogue.record_of(outcome.path)
        cells, accession = (record.cells, record.accession or None) if record else (None, None)
        if isinstance(outcome, Unreadable):
            return cast(_Outcome, UnreadableRecord(outcome.path, outcome.reason, cells))
        terms = terms_for(cast(Classified, outcome))
        return cast(_Outcome, Catalogued.of(outcome, accession=accession, record=cells, aat=terms))

    def check(self, verdict: Classified) -> None:
        """Remember a catalogue's label that the judge contradicts, for `notes`."""
        if self._labels_catalogue and verdict.decided:
            found = agreement(Wording((verdict.medium,), verdict.medium), verdict)
            if found and found.contradiction >= DOUBTFUL:
                self._contradicted.append(verdict.path)

    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(self._notes))
        if doubtful := self._contradicted:
            notes.append(
                f"The catalogue's labels were taken as true, though the judge contradicts them on "
                f"{counted(len(doubtful))}: {abridged(doubtful)}. To check them, give "
                f"{self._labels_catalogue} to `artjudge audit`."
            )
        return notes


def catalogue_cells(outcome: Classified | Unreadable) -> dict[str, str]:
    """What `--catalogue` adds to a row of `--csv`, by heading."""
    cells = dict(getattr(outcome, "record", None) or {}) | dict.fromkeys(AAT_COLUMNS, "")
    for facet, term in outcome.aat.items() if isinstance(outcome, Catalogued) else ():
        cells |= {f"aat_{facet}": term.term, f"aat_{facet}_uri": term.uri}
    return cells
