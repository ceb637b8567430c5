"""Medium and brushwork of each picture in a collection, with its copies and people's decisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.eval.collection.copies import Accession, CopyFinder
from artjudge.eval.collection.labelling import Label, Labelling
from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.batches import Progress, assess_each
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.imaging.inputs import Picture, Skipped, shown
from artjudge.imaging.labels.decisions import NOT_ARTWORK, Decisions, full_path
from artjudge.imaging.labels.identity import identify
from artjudge.imaging.support.results import Result, Table, counted
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer.taxonomy import PRINT, kind_of

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge


@dataclass(frozen=True)
class Classified(Verdict):
    """A verdict on one picture of a collection."""

    copy_of: str | None = None
    """The path of the best version of this picture, if that is another file."""
    decided: bool = False
    """Whether `medium` is a person's decision. `probabilities` are always the judge's."""
    judged_as: str = ""
    """What the judge said, whatever was decided."""
    inherited_from: str | None = None
    """The path of the file that was decided, if that is another version of this picture."""
    picture_id: str | None = field(default=None, repr=False, compare=False)
    """A hash of its image data, without the metadata. None unless it was asked for."""

    @classmethod
    def judged(cls, seen: Assessment, copy_of: str | None = None) -> Classified:
        """The judge's verdict, with no decision."""
        undecided = {"decided": False, "judged_as": seen.medium, "inherited_from": None}
        return cls.of(seen, copy_of=copy_of, **undecided)

    @property
    def probability(self) -> float:
        return 1.0 if self.decided else super().probability

    @property
    def unclear_kind(self) -> str | None:
        """Its kind, if the judge is sure of that and not of the medium."""
        return self.kind if self.sure_of == "kind" else None

    @property
    def note(self) -> str:
        doubt = self.doubt and self.doubt != self.words and f"uncertain: {self.doubt}"
        decided = f"inherited from {self.inherited_from}" if self.inherited_from else "decided"
        decided += f", not {self.judged_as}" * (self.judged_as != self.medium)
        parts = [decided if self.decided else doubt, self.copy_of and f"copy of {self.copy_of}"]
        return "; ".join(part for part in parts if part)

    def with_label(self, found: Label | None) -> Classified:
        if not found:
            return self
        label = found.name
        keeps_process = label == self.medium and self.sure_of == "process"
        return replace(
            self,
            medium=label,
            decided=True,
            inherited_from=shown(Path(found.decision.path)) if found.inherited else None,
            kind=kind_of(label),
            process=self.process if label == PRINT else None,
            sure_of="process" if keeps_process else "medium",
            suspected=None,
            uncertain=False,
            doubt=None,
            not_artwork=label == NOT_ARTWORK,
            candidates=() if label == NOT_ARTWORK else (label,),
            brushwork_applies=self.brushwork_applies and label == self.medium,
        )


@dataclass(frozen=True)
class Tally:
    count: int
    media: Mapping[str, int]
    """How many pictures surely read as each medium, or were decided to be it, most first."""
    uncertain: int
    not_artwork: int
    """Those that the judge found are `uncertain` too."""
    close_calls: int
    """The uncertain pictures that may be artworks."""
    copies: int
    decided: int
    unclear: Mapping[str, int] = field(default_factory=dict)
    """How many of the close calls are surely of each kind, most first."""


@dataclass(frozen=True)
class Classification(Result):
    judge: JudgeId
    images: tuple[Classified, ...]
    unreadable: tuple[Unreadable, ...]
    skipped: tuple[Skipped, ...]
    """Files that may hold pictures, and were not read."""
    summary: Tally
    remarks: tuple[str, ...] = ()
    arithmetic: str | None = None
    """The backbone's: `int8`, `float32` or `float16`."""

    def tables(self) -> list[Table]:
        rows = [
            (
                image.path,
                image.words,
                "" if image.not_artwork else f"{image.probability:.2f}",
                image.brushwork_words,
                image.note,
            )
            for image in self.images
        ]
        headers = ("Picture", "Medium", "Probability", "Brushwork", "Note")
        tables = [Table("", headers, rows)] if rows else []
        return [*tables, self.tally_table()] if self.summary.count > 1 else tables

    def tally_table(self) -> Table:
        tally = self.summary
        counts = [
            *tally.media.items(),
            *((f"{kind}, medium unclear", n) for kind, n in tally.unclear.items()),
            ("uncertain", tally.close_calls - sum(tally.unclear.values())),
            ("not an artwork", tally.not_artwork),
        ]
        rows = [(name, f"{n:,}", f"{n / tally.count:.0%}") for name, n in counts if n]
        return Table("", ("Reads as", "Pictures", "Share"), rows)

    def notes(self) -> list[str]:
        notes = [f"Skipped {file.path}: {file.reason}" for file in self.skipped]
        if self.summary.copies:
            distinct = counted(self.summary.count - self.summary.copies, "distinct picture")
            notes.append(f"Less the copies, there are {distinct}.")
        return [*unreadable_notes(self.unreadable), *notes, *self.remarks]


def classify_each(
    judge: Judge,
    pictures: Sequence[Picture],
    labelling: Labelling | None = None,
    progress: Progress | None = None,
    stream: bool = True,
    accession: Accession | None = None,
    picture_ids: bool = False,
) -> Iterator[tuple[Assessment, Classified] | Unreadable]:
    """In order. Without `stream`, all are judged first, which saves looking ahead for copies."""
    copies = CopyFinder(judge, pictures, accession)

    def judged() -> Iterator[Assessment | Unreadable]:
        for index, seen in enumerate(assess_each(judge, pictures, progress, picture_ids)):
            copies.add(index, seen)
            yield seen

    outcomes: Iterable[Assessment | Unreadable] = judged()
    if not stream:
        outcomes = list(outcomes)
        copies.compare_ahead()
    for index, seen in enumerate(outcomes):
        if isinstance(seen, Unreadable):
            yield seen
            continue
        versions = copies.versions(index)
        copy_of = None if versions[0] == index else pictures[versions[0]].name
        verdict = Classified.judged(seen, copy_of)
        yield seen, verdict.with_label(labelling.of(index, versions) if labelling else None)


def classify_pictures(
    judge: Judge,
    pictures: Sequence[Picture],
    skipped: Sequence[Skipped] = (),
    *,
    decisions: Decisions | None = None,
    accession: Accession | None = None,
    place: Callable[[Picture, Classified], None] | None = None,
    on_picture: Callable[[Classified | Unreadable], None] | None = None,
    keep: bool = True,
    progress: Progress | None = None,
    picture_ids: bool = False,
) -> Classification:
    images, unreadable, arithmetic = [], [], None
    media: Counter[str] = Counter()
    unclear: Counter[str] = Counter()
    counts = Counter(count=0, uncertain=0, not_artwork=0, close_calls=0, copies=0, decided=0)
    stream = on_picture is not None or not keep
    labelling = None
    if decisions is not None:
        paths = [full_path(picture.path) for picture in pictures]
        identities = list(map_in_order(identify, pictures))
        numbers = list(map(accession, pictures)) if accession else ()
        labelling = Labelling(decisions, identities, paths, judge.media, numbers)
    outcomes = classify_each(judge, pictures, labelling, progress, stream, accession, picture_ids)
    for outcome in outcomes:
        if on_picture:
            on_picture(outcome if isinstance(outcome, Unreadable) else outcome[1])
        if isinstance(outcome, Unreadable):
            unreadable.append(outcome)
            continue
        seen, verdict = outcome
        arithmetic = seen.arithmetic
        media[verdict.medium] += not (verdict.uncertain or verdict.not_artwork)
        if verdict.unclear_kind:
            unclear[verdict.unclear_kind] += 1
        counts.update(
            count=1,
            uncertain=verdict.uncertain,
            not_artwork=verdict.not_artwork,
            close_calls=verdict.uncertain and not verdict.not_artwork,
            copies=verdict.copy_of is not None,
            decided=verdict.decided,
        )
        if place:
            place(seen.picture, verdict)
        if keep:
            images.append(verdict)
    tally = Tally(media=dict((+media).most_common()), unclear=dict(unclear.most_common()), **counts)
    remarks = tuple(labelling.notes()) if labelling else ()
    return Classification(
        JudgeId.of(judge),
        tuple(images),
        tuple(unreadable),
        tuple(skipped),
        tally,
        remarks,
        arithmetic,
    )
