"""Measure a judge on labelled pictures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.stats.accuracy import Accuracy, measure_accuracy
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.results import Result, Table, counted
from artjudge.recognizer.taxonomy import has_process, kind_of

Judged = Sequence[tuple[Labelled, Assessment]]


@dataclass(frozen=True)
class ConfidentVerdicts:
    """The pictures not marked `uncertain`."""

    share: float
    accuracy: float | None


@dataclass(frozen=True)
class CandidateSets:
    coverage: float
    """The share of pictures whose label is among their `candidates`."""
    mean_size: float


@dataclass(frozen=True)
class Levels:
    """Shares of right answers, above and below the medium. None where no label tells."""

    kind: float | None
    process: float | None
    """Of the prints whose process is labelled. A null `process` is wrong."""
    sure_of_kind: ConfidentVerdicts
    """The pictures that are sure of their kind, or of more."""


@dataclass(frozen=True)
class OtherClass:
    """A label that was not measured: how often its pictures are misfiled with confidence."""

    name: str
    count: int
    uncertain: float


@dataclass(frozen=True)
class Benchmark(Result):
    judge: JudgeId
    medium: Accuracy
    brushwork: Accuracy | None
    sure: ConfidentVerdicts
    candidates: CandidateSets
    by_era: dict[str, Accuracy]
    others: tuple[OtherClass, ...]
    unreadable: tuple[Unreadable, ...]
    remarks: tuple[str, ...]
    levels: Levels

    def tables(self) -> list[Table]:
        tables = [_class_table("Medium", self.medium)]
        if self.brushwork:
            tables.append(_class_table("Brushwork", self.brushwork))
        if self.by_era:
            rows = [
                (era, str(accuracy.count), f"{accuracy.macro_f1}", most_confused(accuracy))
                for era, accuracy in self.by_era.items()
            ]
            tables.append(Table("By era", ("Era", "Pictures", "Macro-F1", "Most confused"), rows))
        if self.others:
            shares = [
                (other.name, str(other.count), f"{other.uncertain:.0%}") for other in self.others
            ]
            tables.append(Table("Labels not measured", ("Label", "Pictures", "Uncertain"), shares))
        sure = "none" if self.sure.accuracy is None else f"{self.sure.accuracy:.2f}"
        figures = [
            ("Accuracy", f"{self.medium.accuracy}"),
            ("Not marked uncertain", f"{self.sure.share:.0%}"),
            ("Accuracy on those", sure),
            ("Candidates hold the label", f"{self.candidates.coverage:.0%}"),
            ("Candidates a picture", f"{self.candidates.mean_size:.2f}"),
            ("Calibration error", f"{self.medium.calibration_error:.3f}"),
        ]
        levels = (
            ("Accuracy of kind", self.levels.kind),
            ("Accuracy of process", self.levels.process),
        )
        figures += [(name, f"{share:.2f}") for name, share in levels if share is not None]
        return [*tables, Table("", ("Medium verdicts", ""), figures)]

    def notes(self) -> list[str]:
        lost = [f"Unreadable: {file.path}: {file.reason}" for file in self.unreadable]
        return [*self.remarks, *lost]


def summarise(
    judge: JudgeId,
    judged: Judged,
    names: Sequence[str],
    unreadable: Sequence[Unreadable] = (),
    remarks: Sequence[str] = (),
) -> Benchmark:
    """Verdicts are chosen among `names`. At least one picture has such a label."""
    known = [(row, seen) for row, seen in judged if row.label in names]
    sure = [seen.medium == row.label for row, seen in known if not seen.uncertain]
    others, eras = defaultdict(list), defaultdict(list)
    for row, seen in judged:
        if row.label not in names:
            others[row.label].append(seen.uncertain)
        elif row.era:
            eras[row.era].append((row, seen))
    if not any(row.artist for row, _ in known):
        remarks = [*remarks, _NO_ARTISTS]
    return Benchmark(
        judge,
        medium_accuracy(known, names),
        brushwork_accuracy(known, [n for n in known[0][1].brushwork_probabilities if n in names]),
        ConfidentVerdicts(len(sure) / len(known), _share(sure)),
        CandidateSets(
            fmean(row.label in seen.candidates for row, seen in known),
            fmean(len(seen.candidates) for _, seen in known),
        ),
        {era: medium_accuracy(eras[era], names) for era in sorted(eras) if len(eras) > 1},
        tuple(OtherClass(n, len(o), sum(o) / len(o)) for n, o in sorted(others.items())),
        tuple(unreadable),
        tuple(remarks),
        _levels(known),
    )


def _levels(judged: Judged) -> Levels:
    kinds = [(seen, seen.kind == kind) for row, seen in judged if (kind := kind_of(row.label))]
    sure = [right for seen, right in kinds if seen.sure_of]
    processes = [seen.process == row.process for row, seen in judged if has_process(row)]
    knows_processes = any(seen.process for _, seen in judged)
    return Levels(
        _share([right for _, right in kinds]),
        _share(processes) if knows_processes else None,
        ConfidentVerdicts(len(sure) / len(judged), _share(sure)),
    )


def _share(outcomes: Sequence[bool]) -> float | None:
    return fmean(outcomes) if outcomes else None


_NO_ARTISTS = (
    "No artists are named, so each picture counts as its own. If works share an artist, "
    "these figures look better and surer than they are: add an artist column or subfolders."
)


def medium_accuracy(judged: Judged, names: Sequence[str]) -> Accuracy:
    """On the pictures whose label is among `names`, choosing among those."""
    rows = [(r.label, seen.probabilities, r.artist) for r, seen in judged if r.label in names]
    labels, probabilities, artists = zip(*rows, strict=True)
    return measure_accuracy(labels, probabilities, artists, names)


def brushwork_accuracy(judged: Judged, names: Sequence[str]) -> Accuracy | None:
    rows = [(r.label, s.brushwork_probabilities, r.artist) for r, s in judged if r.label in names]
    if not rows or len(names) < 2:
        return None
    labels, probabilities, artists = zip(*rows, strict=True)
    return measure_accuracy(labels, probabilities, artists, names)


def most_confused(accuracy: Accuracy) -> str:
    count, label, verdict = max(
        (count * (label != verdict), label, verdict)
        for label, row in zip(accuracy.names, accuracy.confusion, strict=True)
        for verdict, count in zip(accuracy.names, row, strict=True)
    )
    return f"{label} as {verdict} ({counted(count)})" if count else "none"


def _class_table(title: str, accuracy: Accuracy) -> Table:
    rows = [
        (c.name, str(c.count), str(c.artists), f"{c.precision}", f"{c.recall}", f"{c.f1}")
        for c in accuracy.classes
    ]
    rows.append(("macro average", str(accuracy.count), "", "", "", f"{accuracy.macro_f1}"))
    headers = ("Class", "Pictures", "Artists", "Precision", "Recall", "F1")
    return Table(f"{title}, with 95% intervals over artists", headers, rows)
