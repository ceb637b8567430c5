"""Score pictures as one medium: take every measure of the table that applies."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Progress, no_picture_read
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.eval.measures.measure import (
    Figure,
    PictureMeasure,
    PictureSet,
    SetMeasure,
    SourceMeasure,
)
from artjudge.eval.measures.own_source import are_of_own_sources
from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.measures.traits import TRAITS, TraitGap
from artjudge.eval.references.held_out import typical_value
from artjudge.eval.references.named_judge import folder_to_record
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.references.target import Target
from artjudge.eval.scoring.repeats import repeat_groups
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.sources import Readings, examine, with_sources
from artjudge.eval.scoring.summary import ScoredPicture, Summary
from artjudge.eval.stats.distributions import Distribution
from artjudge.imaging.copies import matches
from artjudge.imaging.inputs import Picture
from artjudge.painter.abstraction.readings import Perception

Examined = tuple[Assessment, Readings] | Unreadable

THESE = "These pictures"


class Scorer(Target):
    def score(
        self,
        pictures: Sequence[Picture],
        sources: Sequence[Picture] = (),
        asked: Collection[str] = (),
        progress: Progress | None = None,
    ) -> Score:
        """`asked` names the measures to take of those that are taken only on request."""
        return self.score_runs([pictures], sources, asked, progress)[0]

    def score_runs(
        self,
        runs: Sequence[Sequence[Picture]],
        sources: Sequence[Picture] = (),
        asked: Collection[str] = (),
        progress: Progress | None = None,
    ) -> list[Score]:
        """In one stream of work, so that no core waits between runs and Ray starts once."""
        paired = [with_sources(run, sources) for run in runs]
        examined = iter(list(self.examine(list(chain(*paired)), asked, progress)))
        return [self.gather(list(islice(examined, len(run))), bool(sources)) for run in paired]

    def examine(
        self, pictures: Sequence[Picture], asked: Collection[str], progress: Progress | None = None
    ) -> Iterator[Examined]:
        meters = {
            each.meter: None
            for each in MEASURES.values()
            if isinstance(each, SourceMeasure) and (each.name in asked or not each.on_request)
        }
        work = partial(examine, [*meters], self.realism)
        for done, outcome in enumerate(self.judge.map(work, pictures), 1):
            if progress:
                progress(done, len(pictures))
            yield outcome

    def gather(self, examined: Sequence[Examined], has_sources: bool) -> Score:
        read = [each for each in examined if not isinstance(each, Unreadable)]
        unreadable = [each for each in examined if isinstance(each, Unreadable)]
        if not read:
            raise no_picture_read(unreadable)
        unreadable += [found["source_fault"] for _, found in read if "source_fault" in found]
        readings = {seen.picture.name: found for seen, found in read}
        alone = [name for name, found in readings.items() if has_sources and not found]
        return self.summarise([seen for seen, _ in read], unreadable, readings, alone)

    def summarise(
        self,
        seen: Sequence[Assessment],
        unreadable: Sequence[Unreadable] = (),
        readings: Mapping[str, Readings] | None = None,
        without_source: Sequence[str] = (),
    ) -> Score:
        references = self.references
        groups = repeat_groups(seen, self.held_out.widths["embedding"])
        twins = np.full(len(seen), -1)
        if references:
            found = matches([each.signature for each in seen], references.features.signature)
            np.maximum.at(twins, groups, found)
            twins = twins[groups]
        figures, influences = self._of_the_set(seen, groups, twins)

        reads = [(readings or {}).get(each.picture.name, {}) for each in seen]
        own_sources = _own_sources(reads)
        images = []
        first: dict[int, int] = {}
        for index, (each, group, twin) in enumerate(zip(seen, groups, twins, strict=True)):
            original = first.setdefault(group, index)
            read = reads[index]
            images.append(
                ScoredPicture(
                    **vars(Verdict.of(each)),
                    measures=self._values(each, read),
                    influences={name: values[index] for name, values in influences.items()},
                    copy_of=None if original == index else seen[original].picture.name,
                    in_references=references.pictures[twin] if references and twin >= 0 else None,
                    source=read.get("source"),
                    source_digest=read.get("source_digest"),
                    stretched=read.get("stretched", False),
                    of_own_source=own_sources.get(index),
                    realism_map=RealismMap.of(each),
                    perception=_perception(read.get("perception")),
                )
            )

        distributions = []
        for name, measure in MEASURES.items():
            values = [each.measures[name] for each in images if name in each.measures]
            if isinstance(measure, PictureMeasure) and values:
                figures[name], distribution = self._with_typical_values(measure, values)
                distributions.append(distribution)
        traits, charts = self._traits(seen, reads, len(first))
        return Score(
            JudgeId.of(self.judge),
            self.medium,
            references.info() if references else None,
            tuple(images),
            (*unreadable, *self.unreadable_references),
            tuple(without_source),
            Summary.of(images, figures, traits),
            (*distributions, *charts),
            self.judge.arithmetic,
            folder_to_record(self.judge),
        )

    def _of_the_set(
        self, seen: Sequence[Assessment], groups: NDArray[np.intp], twins: NDArray[np.intp]
    ) -> tuple[dict[str, Figure], dict[str, list[float]]]:
        """Each measure of the whole set, and each picture's influence on it."""
        # In the order of their hashes, so that no figure depends on the order of the files.
        order = np.argsort([each.digest for each in seen], kind="stable")
        features = SetFeatures.of([seen[index] for index in order.tolist()])
        pictures = PictureSet(features, twins[order], groups[order].tolist())
        figures, influences = {}, {}
        for name, measure in MEASURES.items():
            if isinstance(measure, SetMeasure) and (measured := measure.figure(pictures, self)):
                figures[name] = replace(measured[0], count=len(set(pictures.groups)))
                influences[name] = measured[1][np.argsort(order)].tolist()
        return figures, influences

    def _traits(
        self, seen: Sequence[Assessment], reads: Sequence[Readings], distinct: int
    ) -> tuple[dict[str, TraitGap], list[Distribution]]:
        paired = [index for index, read in enumerate(reads) if "source_traits" in read]
        gaps, charts = {}, []
        for name, theirs in self.references.features.traits.items() if self.references else ():
            ours = np.array([each.traits[name] for each in seen])
            sources = np.array([reads[index]["source_traits"][name] for index in paired])
            gap = TraitGap.of(name, ours, theirs, distinct)
            gaps[name] = gap.beside(name, ours[paired], sources, theirs) if paired else gap
            samples = {THESE: ours, "Their sources": sources, "References": theirs}
            charts.append(Distribution.of(TRAITS[name][0], samples))
        return gaps, charts

    def _values(self, seen: Assessment, read: Readings) -> dict[str, float]:
        values = {
            name: each.value(seen, self) if isinstance(each, PictureMeasure) else read.get(name)
            for name, each in MEASURES.items()
            if each.applies(self)
        }
        return {name: float(value) for name, value in values.items() if value is not None}

    def _with_typical_values(
        self, measure: PictureMeasure, values: Sequence[float]
    ) -> tuple[Figure, Distribution]:
        """A figure that lacks only its mean, and the histogram that goes with it."""
        real, photographs = measure.known(self) if measure.known else (np.empty(0), np.empty(0))
        typical = typical_value(real), typical_value(photographs)
        samples = {THESE: values, "Real works, unseen artists": real, "Photographs": photographs}
        return (
            Figure(0, 0, 0, 0, *typical, fingerprint=measure.fingerprint()),
            Distribution.of(measure.label, samples, measure.span),  # type: ignore[arg-type]
        )


def _own_sources(reads: Sequence[Readings]) -> dict[int, bool | None]:
    layouts = {index: read["layouts"] for index, read in enumerate(reads) if "layouts" in read}
    found = are_of_own_sources(*zip(*layouts.values(), strict=True)) if layouts else []
    return dict(zip(layouts, found, strict=True))


def _perception(read: object) -> Perception | None:
    if read is None:
        return None
    from pydantic import TypeAdapter  # slow to import, and only abstraction needs it

    return TypeAdapter(Perception).validate_python(read)
