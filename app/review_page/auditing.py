"""The audit of a catalogue, kept up with the verdicts of the folder under review."""

from __future__ import annotations

import threading
import time
from pathlib import Path

from artjudge.eval.collection.audit import Finding, audit_catalogue
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.inputs import shown
from artjudge.imaging.labels.catalogue import Catalogue
from artjudge.review_page.judged_folder import JudgedFolder

_REST = 10  # times as long as an audit took, before the next, while judging goes on


class Auditing:
    def __init__(self, catalogue: Catalogue, judged: JudgedFolder) -> None:
        self.catalogue, self._judged = catalogue, judged
        self._findings: dict[int, Finding] = {}
        self._version, self._due, self._lock = -1, 0.0, threading.Lock()

    def contradicted(self) -> dict[int, float]:
        """By picture number: how strongly each doubtful record is contradicted."""
        return {n: found.contradiction for n, found in self._current().items() if found.doubtful}

    def record(self, number: int, relative: str) -> dict[str, str] | None:
        """What the page shows of a picture's record."""
        if not (record := self.catalogue.record_of(shown(self._judged.folder / Path(relative)))):
            return None
        found = self._current().get(number)
        return {
            "accession": record.accession or f"line {record.line}",
            "text": record.text,
            "reason": found.reason.capitalize() if found else "",
            "label": record.wording.label if record.wording else "",
        }

    def _current(self) -> dict[int, Finding]:
        judged = self._judged
        with self._lock:
            start, version = time.monotonic(), judged.version
            if version != self._version and not (judged.busy and start < self._due):
                verdicts = {n: (entry.untaught or entry).verdict() for n, entry in judged.present()}
                numbers = {verdict.path: number for number, verdict in verdicts.items()}
                rows = judged.arrays.get("pooled")
                pooled = None if rows is None else {path: rows[n] for path, n in numbers.items()}
                judge = JudgeId.of(judged.judge)
                audit = audit_catalogue(judge, self.catalogue, verdicts.values(), pooled=pooled)
                # Of two records that share a picture, the more doubtful is shown.
                self._findings = {numbers[f.path or ""]: f for f in reversed(audit.records)}
                self._version, self._due = version, start + _REST * (time.monotonic() - start)
            return self._findings
