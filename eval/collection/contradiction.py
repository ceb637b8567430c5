"""How strongly a picture contradicts its record: by the judge, and by the other records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.verdicts import Verdict
from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.labels.wording import Wording
from artjudge.recognizer.taxonomy import DOCUMENT, KINDS, kind_of

DOUBTFUL = 0.9
"""The contradiction from which a record is worth a look."""

_ON_PAPER = ("watercolor", "gouache", "pastel")  # which museums file as paintings or as drawings
_NO_ARTWORK = 0.1  # the probability of a record's kind, for a picture that seems to be no artwork
_RIDGE = 0.7
_SHARPNESS = 7  # from a ridge's scores to log-probabilities
# The other records' weight: at most this, and half of it where so many have the record's kind.
_MOST_SHARE, _HALF_SHARE_RECORDS = 0.5, 4


@dataclass(frozen=True)
class Agreement:
    """The probabilities that a record is right, each given that the one before it is."""

    kind: float
    medium: float = 1.0
    process: float = 1.0

    @property
    def contradiction(self) -> float:
        """From 0 to 1. The square root makes a wrong kind rank above a wrong medium."""
        return round(1 - min(self.kind * float(np.sqrt(self.medium * self.process)), 1), 4)

    @property
    def reason(self) -> str:
        level = next((level for level, chance in vars(self).items() if chance < 0.5), None)
        return f"the {level} is in doubt" if level else ""


def agreement(wording: Wording, verdict: Assessment | Verdict) -> Agreement | None:
    """By the judge alone. None if it knows neither the media nor any other of their kind."""
    chances = verdict.probabilities
    named = [name for name in chances if name in wording.media]
    kinds = _allowed_kinds(wording)
    of_kind = [name for name in chances if name in named or kind_of(name) in kinds]
    if not of_kind:
        return None
    if verdict.not_artwork:
        return Agreement(1.0 if DOCUMENT in wording.media else _NO_ARTWORK)
    kind = sum(chances[name] for name in of_kind)
    # A record that names only a kind, or a medium that the judge lacks, is held to its kind alone.
    medium = sum(chances[name] for name in named) if wording.media[0] in chances else kind
    process = verdict.process_probabilities.get(wording.process or "", 1.0)
    return Agreement(kind, medium / kind if kind else 1.0, process)


def with_other_records(
    agreements: Sequence[Agreement], wordings: Sequence[Wording], pooled: Floats
) -> list[Agreement]:
    """Weigh in whether each picture looks like those of the catalogue's other records of its kind.

    One museum's photography is a style of its own, which its own records know better than the judge
    does. A ridge classifier learns their kinds from `pooled`, (records, width), and each record is
    predicted without itself. Time and memory are linear in the records.
    """
    own = [main_kind(wording) or wording.media[0] for wording in wordings]
    kinds = sorted(set(own))
    if len(kinds) < 2:
        return list(agreements)
    targets = np.eye(len(kinds))[[kinds.index(kind) for kind in own]]
    rows = np.asarray(pooled, np.float32)
    rows = np.column_stack([rows - rows.mean(axis=0), np.ones(len(rows), np.float32)])
    solved = rows @ np.linalg.inv(rows.T @ rows + _RIDGE * np.eye(rows.shape[1], dtype=np.float32))
    leverage = np.einsum("ij,ij->i", solved, rows)[:, None]
    left_out = (solved @ (rows.T @ targets) - leverage * targets) / (1 - leverage)
    chances = np.exp(_SHARPNESS * left_out)
    chances /= chances.sum(axis=1, keepdims=True)
    others = targets @ targets.sum(axis=0) - 1
    shares = (_MOST_SHARE * others / (others + _HALF_SHARE_RECORDS)).tolist()
    weighed = []
    for judged, wording, kind, row, share in zip(
        agreements, wordings, own, chances.tolist(), shares, strict=True
    ):
        allowed = {kind, *_allowed_kinds(wording)}
        by_records = sum(p for name, p in zip(kinds, row, strict=True) if name in allowed)
        weighed.append(replace(judged, kind=judged.kind ** (1 - share) * by_records**share))
    return weighed


def main_kind(wording: Wording) -> str | None:
    return _kind(wording.media[0])


def _allowed_kinds(wording: Wording) -> set[str]:
    kinds = {kind for name in wording.media if (kind := _kind(name))}
    return kinds | {"painting", "drawing"} if {*wording.media} & {*_ON_PAPER} else kinds


def _kind(name: str) -> str | None:
    return name if name in KINDS else kind_of(name)
