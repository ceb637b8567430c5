"""The result of scoring a set of pictures: what `score` returns, as a document and as tables."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from artjudge.eval.judge.assessment import Unreadable, unreadable_notes
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import FIDELITY, Figure, Measure, SetMeasure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.measures.traits import TRAITS
from artjudge.eval.references.sets import SetInfo
from artjudge.eval.scoring.summary import ScoredPicture, Summary
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.eval.stats.distributions import Distribution
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.inputs import Skipped
from artjudge.imaging.support.results import SCHEMA, Result, Table, abridged, counted

RUN_FORMAT = 2
"""Of the document as a saved run. `run_file.py` has its schema, and reads the earlier ones."""

_MOST_LISTED = 10
_STEADY_SIDE = 300  # pixels, from which size hardly moves realism


@dataclass(frozen=True)
class Score(Result):
    judge: JudgeId
    medium: str
    references: SetInfo | None
    """None for a class of a user's judge that had too few pictures for a set."""
    images: tuple[ScoredPicture, ...] = field(repr=False)
    unreadable: tuple[Unreadable, ...]
    without_source: tuple[str, ...]
    summary: Summary
    distributions: tuple[Distribution, ...] = field(repr=False)
    arithmetic: str | None
    """What the backbone computed in, such as `int8`. None in a run of format 1."""
    judge_folder: str | None
    """Where a judge that is not shipped was read from."""
    skipped: tuple[Skipped, ...] = ()
    """Files among the pictures that may hold more, such as an archive, and were not read."""
    strokes: float | None = None
    """The mean number of strokes in a picture, where plans or a table give it."""
    short_side: int | None = None
    """The pictures' median short side, in pixels. None in a run saved by 0.2.0 or earlier."""

    @property
    def complete(self) -> bool:
        """Every file was read, and sources, if given, matched at least one picture."""
        return not self.unreadable and bool(self.summary.fidelity or not self.without_source)

    @property
    def measured(self) -> list[tuple[Measure, Figure]]:
        return [(MEASURES[name], figure) for name, figure in self.summary.measures.items()]

    @property
    def mismatched(self) -> list[str]:
        """The pictures that are no nearer to their own source than to the others."""
        return [picture.path for picture in self.images if picture.of_own_source is False]

    @property
    def title(self) -> str:
        summary = self.summary
        distinct = f" ({summary.count:,} distinct)" * (summary.count != summary.files)
        return f"{counted(summary.files)}{distinct} as {self.medium}"

    @property
    def headline(self) -> Measure:
        """What its pictures are ranked by."""
        return MEASURES["realism" if self.summary.realism else "score"]

    def headline_of(self, picture: ScoredPicture) -> float:
        return picture.measures.get(self.headline.name, 0)

    def value_of(self, picture: ScoredPicture, measure: Measure) -> float | None:
        """A picture's own value, or its pseudo-value for a measure of the whole set."""
        if measure.name in picture.influences:
            return self.summary.measures[measure.name].value + picture.influences[measure.name]
        return picture.measures.get(measure.name)

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "format": RUN_FORMAT,
            "judge": asdict(self.judge),
            "arithmetic": self.arithmetic,
            "judge_folder": self.judge_folder,
            "medium": self.medium,
            "references": self.references and asdict(self.references),
            "images": [_picture_document(picture) for picture in self.images],
            "unreadable": [asdict(file) for file in self.unreadable],
            "skipped": [asdict(file) for file in self.skipped],
            "strokes": self.strokes,
            "short_side": self.short_side,
            "without_source": self.without_source,
            "summary": summary_document(self.summary),
            "distributions": [asdict(chart) for chart in self.distributions],
        }

    def scalars(self, prefix: str = "") -> dict[str, float]:
        """A flat dictionary for any logger: `count`, then `score`, `score_low`, `score_high`..."""
        columns: dict[str, Any] = {"count": self.summary.count}
        for name, figure in self.summary.measures.items():
            columns |= figure_columns(name, figure)
        return {prefix + key: float(value) for key, value in columns.items()}

    def records(self) -> list[dict[str, Any]]:
        """One for each picture."""
        kept = ("path", "relative", "medium", "uncertain", "doubt", "copy_of", "source")
        return [
            {**{key: getattr(picture, key) for key in kept}, **picture.measures}
            for picture in self.images
        ]

    def tables(self) -> list[Table]:
        return [self._pictures_table(), *self.summary_tables()]

    def summary_tables(self) -> list[Table]:
        traits = [self._traits_table()] if self.summary.traits else []
        return [self._measures_table(), *traits]

    def notes(self) -> list[str]:
        notes = unreadable_notes(self.unreadable)
        if skipped := [f"{file.path} ({file.reason})" for file in self.skipped]:
            notes.append(f"Skipped ({len(skipped)}): {abridged(skipped)}")
        for why, count in self.summary.illegible.items():
            notes.append(f"Do not trust these figures: {counted(count)} of this set, each {why}.")
        if self.short_side and self.short_side < _STEADY_SIDE and self.summary.realism:
            notes.append(
                f"Most pictures are under {_STEADY_SIDE} pixels on the short side, where size "
                "alone moves realism. Paint them larger."
            )
        copies = [
            f"{picture.path} = {picture.copy_of}" for picture in self.images if picture.copy_of
        ]
        known = [picture.path for picture in self.images if picture.in_references]
        stretched = [picture.path for picture in self.images if picture.stretched]
        unmeasured = [
            f"{picture.path} ({picture.perception.doubt})"
            for picture in self.images
            if picture.perception and picture.perception.doubt
        ]
        for names, words in (
            (copies, "Copies or near copies, which count in a mean and widen its interval"),
            (known, "In the references, so no evidence about new pictures"),
            (self.without_source, "No source of the same name, so left out of fidelity"),
            (stretched, "Not the shape of their source, and stretched to it for fidelity"),
            (self.mismatched, "No nearer to their own source than to the others"),
            (unmeasured, "Abstraction cannot be measured"),
        ):
            if names:
                notes.append(f"{words} ({len(names)}): {abridged(names)}")
        if not self.summary.score:  # areas under curves, which have no distances
            return notes
        if not self.references:
            notes.append(f"The judge has no references for {self.medium}: give --references.")
        elif not self.summary.reference_distance:
            notes.append(f"A reference distance needs {FEWEST_PICTURES} distinct pictures.")
        return notes

    def _pictures_table(self) -> Table:
        title, listed = "", list(self.images)
        if len(listed) > _MOST_LISTED:
            title = f"The {_MOST_LISTED} lowest of {len(listed):,} in {self.headline.name}"
            listed = sorted(listed, key=self.headline_of)[:_MOST_LISTED]
        shown = [measure for measure, _ in self.measured if measure.listed]
        rows = [
            [
                picture.path,
                picture.words + " (uncertain)" * picture.uncertain,
                *(cell(picture.measures.get(measure.name), measure) for measure in shown),
            ]
            for picture in listed
        ]
        return Table(title, ["Picture", "Reads as", *(measure.label for measure in shown)], rows)

    def _traits_table(self) -> Table:
        rows = [
            {
                "Trait": TRAITS[name][0],
                **({} if trait.sources is None else {"Sources": _trait(trait.sources)}),
                "These": _trait(trait.value),
                "References": _trait(trait.references),
                "Gap": f"{trait.gap:+z.1f} SD",
                "In words" if trait.sources is None else "Beside the sources": trait.words,
            }
            for name, trait in self.summary.traits.items()
        ]
        return Table("", list(rows[0]), [list(row.values()) for row in rows])

    def _measures_table(self) -> Table:
        rows = []
        for measure, figure in self.measured:
            these = cell(figure, measure) + f", n={figure.count}" * (
                figure.count != self.summary.count
            )
            real, one_artist, photographs = typical_words(figure, measure).values()
            rows.append((measure.label, measure.better, these, real, photographs))
            rows += [("  of one real artist", "", "", one_artist, "")] * bool(one_artist)
        title = self.title
        if self.references:
            title += f", against {self.references.count:,} references ({self.references.name})"
        headers = ("Measure", "Better", "These, 95% interval", "Real works", "Photographs")
        return Table(title, headers, rows)


def cell(value: object, measure: Measure) -> str:
    return "" if value is None else format(value, measure.spec)


def figure_columns(name: str, figure: Estimate | None) -> dict[str, float | None]:
    ends = {name: "value", f"{name}_low": "low", f"{name}_high": "high"}
    return {column: getattr(figure, end, None) for column, end in ends.items()}


def typical_words(figure: Figure, measure: Measure) -> dict[str, str]:
    """By label, and "" for one that is lacking."""
    return {
        label: f"{typical.value:{measure.spec}} (n={typical.count:,})" if typical else ""
        for label, typical in figure.typical_values().items()
    }


def summary_document(summary: Summary) -> dict[str, Any]:
    figures = {name: asdict(figure) for name, figure in summary.measures.items()}
    if summary.coverage:
        figures["coverage"]["expected"] = summary.coverage.expected
    return {
        "count": summary.count,
        "files": summary.files,
        **{name: figures.get(name) for name, measure in MEASURES.items() if not measure.group},
        FIDELITY: {name: figures[name] for name in summary.fidelity},
        "fidelity_count": summary.fidelity_count,
        "abstraction_count": summary.abstraction_count,
        "traits": {name: asdict(trait) for name, trait in summary.traits.items()},
        "doubts": summary.doubts,
    }


def _trait(value: float) -> str:
    return format(value, ",.0f" if value >= 1000 else ".1f")


def _picture_document(picture: ScoredPicture) -> dict[str, Any]:
    document = asdict(picture)
    values = document.pop("measures")
    fidelity = {
        name: document.pop(name)
        for name in ("source", "source_digest", "stretched", "of_own_source")
    }
    for name, measure in MEASURES.items():
        if not measure.group and not isinstance(measure, SetMeasure):
            document[name] = values.get(name)
    document[FIDELITY] = picture.fidelity and fidelity | {"values": picture.fidelity.values}
    return document | {"influence": picture.influence}
