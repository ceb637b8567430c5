"""The result of scoring a set of pictures: what `score` returns, and what a saved run holds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from artjudge.eval.judge.assessment import Unreadable, unreadable_notes
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.eval.measures.fidelity import MEASURES, Fidelity
from artjudge.eval.measures.traits import TRAITS, TraitGap
from artjudge.eval.references.anchors import Anchor
from artjudge.eval.references.sets import SetInfo
from artjudge.eval.stats.distance import FEWEST_PICTURES, Distance
from artjudge.eval.stats.distributions import Distribution
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.support.results import Result, Table, abridged, counted
from artjudge.painter.abstraction.readings import Perception

SET_MEASURES = {
    "score": ("Score", "higher", ".2f"),
    "brushwork_score": ("Brushwork score", "higher", ".2f"),
    "reference_distance": ("Reference distance", "lower", "z.3f"),
    "colour_texture_distance": ("Colour-texture distance", "lower", "z.3f"),
}
"""For each `Measure` of a summary: its label, which end is better, and its format."""

_MOST_LISTED = 10


@dataclass(frozen=True)
class ScoredPicture(Verdict):
    score: float
    """Probability that the picture is the medium asked for."""
    brushwork_score: float | None
    copy_of: str | None
    """An earlier picture of the set that this one repeats. The two count once."""
    in_references: str | None
    """The reference that this picture is a copy of."""
    influence: float | None
    """Above zero for a picture that raises the set's reference distance."""
    fidelity: Fidelity | None
    abstraction: float | None = None
    """How hard it is to read, from 0 (as plain as its source) to 1, if asked for and measurable."""
    perception: Perception | None = None

    @property
    def original(self) -> str:
        """The same for all copies of one picture."""
        return self.copy_of or self.path


@dataclass(frozen=True)
class Measure(Estimate):
    """A figure with its 95% interval, and what known kinds of picture get."""

    real: Anchor | None
    """Real works by artists whom the judge, or the references, have not seen."""
    photographs: Anchor | None

    def anchor_words(self, spec: str) -> dict[str, str]:
        """By label, and "" for one that is lacking."""
        anchors = {
            "Real works": self.real,
            "One real artist": self.one_artist if isinstance(self, DistanceMeasure) else None,
            "Photographs": self.photographs,
        }
        return {
            label: f"{anchor.value:{spec}} (n={anchor.count:,})" if anchor else ""
            for label, anchor in anchors.items()
        }


@dataclass(frozen=True)
class DistanceMeasure(Measure):
    one_artist: Anchor | None
    """The works of a single real artist, who like a painting program has only one hand."""
    parts: Distance = field(repr=False)


@dataclass(frozen=True)
class Coverage:
    value: float
    """Share of the references that have one of the pictures near them."""
    expected: float
    """What as many real works, drawn as the references were, would cover."""


@dataclass(frozen=True)
class Summary:
    count: int
    """Distinct pictures: copies count once."""
    score: Measure
    brushwork_score: Measure | None
    """None unless the medium is one of the brushwork classifier's."""
    reference_distance: DistanceMeasure | None
    """None for fewer than three pictures."""
    colour_texture_distance: DistanceMeasure | None
    coverage: Coverage | None
    traits: Mapping[str, TraitGap]
    fidelity: Mapping[str, Estimate]
    """Empty without sources."""
    fidelity_count: int
    abstraction: Estimate | None = None
    abstraction_count: int = 0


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

    @property
    def complete(self) -> bool:
        """Every file was read, and sources, if given, matched at least one picture."""
        return not self.unreadable and bool(self.summary.fidelity or not self.without_source)

    def tables(self) -> list[Table]:
        return [self._pictures_table(), *self.summary_tables()]

    def summary_tables(self) -> list[Table]:
        tables = [self._measures_table()]
        if self.references:
            rows = [
                (
                    TRAITS[name][0],
                    f"{each.value:.4g}",
                    f"{each.references:.4g}",
                    f"{each.gap:+z.1f} SD",
                    each.words,
                )
                for name, each in self.summary.traits.items()
            ]
            tables.append(Table("", ("Trait", "These", "References", "Gap", "In words"), rows))
        return tables

    def notes(self) -> list[str]:
        notes = unreadable_notes(self.unreadable)
        copies = [f"{each.path} = {each.copy_of}" for each in self.images if each.copy_of]
        known = [each.path for each in self.images if each.in_references]
        stretched = [each.path for each in self.images if each.fidelity and each.fidelity.stretched]
        unmeasured = [
            f"{each.path} ({each.perception.doubt})"
            for each in self.images
            if each.perception and each.perception.doubt
        ]
        for names, words in (
            (copies, "Copies or near copies, each counted once"),
            (known, "In the references, so no evidence about new pictures"),
            (self.without_source, "No source of the same name, so left out of fidelity"),
            (stretched, "Not the shape of their source, and stretched to it for fidelity"),
            (unmeasured, "Abstraction cannot be measured"),
        ):
            if names:
                notes.append(f"{words} ({len(names)}): {abridged(names)}")
        if not self.references:
            notes.append(f"The judge has no references for {self.medium}: give --references.")
        elif not self.summary.reference_distance:
            notes.append(f"A reference distance needs {FEWEST_PICTURES} distinct pictures.")
        return notes

    def _pictures_table(self) -> Table:
        title, listed = "", list(self.images)
        if len(listed) > _MOST_LISTED:
            title = f"The {_MOST_LISTED} lowest scores of {len(listed):,}"
            listed = sorted(listed, key=lambda each: each.score)[:_MOST_LISTED]
        headers = ["Picture", "Score", "Reads as"]
        if self.summary.brushwork_score:
            headers.append("Brushwork score")
        shown = ("psnr", "ssim") if self.summary.fidelity else ()
        headers += [MEASURES[name].label for name in shown]
        if self.summary.abstraction:
            headers.append("Abstraction")
        rows = []
        for each in listed:
            row = [each.path, f"{each.score:.2f}", each.medium + " (uncertain)" * each.uncertain]
            if each.brushwork_score is not None:
                row.append(f"{each.brushwork_score:.2f}")
            for name in shown:
                values = each.fidelity and each.fidelity.values
                row.append(format(values[name], MEASURES[name].spec) if values else "")
            if self.summary.abstraction:
                row.append("" if each.abstraction is None else f"{each.abstraction:.2f}")
            rows.append(row)
        return Table(title, headers, rows)

    def _measures_table(self) -> Table:
        summary = self.summary
        rows = []
        for name, (label, better, spec) in SET_MEASURES.items():
            if each := getattr(summary, name):
                real, one_artist, photographs = each.anchor_words(spec).values()
                rows.append((label, better, format(each, spec), real, photographs))
                rows += [("  of one real artist", "", "", one_artist, "")] * bool(one_artist)
        if cover := summary.coverage:
            expected = f"{cover.expected:.0%} (n={len(self.images):,})"
            rows.append(("Coverage", "higher", f"{cover.value:.0%}", expected, ""))
        fewer = summary.fidelity_count != summary.count
        for name, estimate in summary.fidelity.items():
            measure = MEASURES[name]
            words = format(estimate, measure.spec) + f", n={summary.fidelity_count}" * fewer
            rows.append((measure.label, measure.better, words, "", ""))
        if summary.abstraction:
            fewer = summary.abstraction_count != summary.count
            words = f"{summary.abstraction:.2f}" + f", n={summary.abstraction_count}" * fewer
            rows.append(("Abstraction", "", words, "", ""))
        title = f"{counted(summary.count)} as {self.medium}"
        if self.references:
            title += f", against {self.references.count:,} references ({self.references.name})"
        these = f"These (n={summary.count:,}), 95% interval"
        return Table(title, ("Measure", "Better", these, "Real works", "Photographs"), rows)
