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
from artjudge.eval.judge.dispatch import Job
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.eval.measures.measure import (
    Figure,
    PictureMeasure,
    PictureSet,
    SetMeasure,
    SourceMeasure,
)
from artjudge.eval.measures.own_source import are_of_own_sources
from artjudge.eval.measures.reading import Reading
from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.measures.traits import TRAITS, TraitGap
from artjudge.eval.references.held_out import typical_value
from artjudge.eval.references.named_judge import folder_to_record
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.references.target import Target
from artjudge.eval.scoring.repeats import repeat_groups
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.sources import Examined, Paired, examine, with_sources
from artjudge.eval.scoring.summary import ScoredPicture, Summary
from artjudge.eval.stats.distributions import Distribution
from artjudge.imaging.copies import matches
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.views import Framing

THESE = "These pictures"


# Paint covers the whole ground in these. In any other medium, bare paper is a part of the work.
_COVERING_MEDIA = ("oil", "acrylic", "tempera", "gouache")


def framing_for(medium: str) -> Framing:
    """What is judged of a picture that was generated as `medium`."""
    return "whole" if medium in _COVERING_MEDIA else "paper"


class Scorer(Target):
    """Judges pictures one by one, and then takes the measures of their set."""

    def score(
        self,
        pictures: Sequence[Picture],
        sources: Sequence[Picture] = (),
        asked: Collection[str] = (),
        progress: Progress | None = None,
        previews: FeatureCache | None = None,
    ) -> Score:
        """The score of one run.

        Args:
            pictures: Generated pictures, which are scored whole.
            sources: What they were made from, paired by name.
            asked: The measures to take of those that are taken only on request.
            progress: Called with the pictures done and the pictures in all.
            previews: Where to keep a small copy of each picture and source, for a report.
        """
        return self.score_runs([pictures], sources, asked, progress, previews)[0]

    def score_runs(
        self,
        runs: Sequence[Sequence[Picture]],
        sources: Sequence[Picture] = (),
        asked: Collection[str] = (),
        progress: Progress | None = None,
        previews: FeatureCache | None = None,
    ) -> list[Score]:
        """In one stream of work, so that no core waits between runs and Ray starts once."""
        paired = [with_sources(run, sources) for run in runs]
        examined = iter(list(self.examine(list(chain(*paired)), asked, progress, previews)))
        return [self.gather(list(islice(examined, len(run))), bool(sources)) for run in paired]

    def examine(
        self,
        pictures: Sequence[Picture],
        asked: Collection[str],
        progress: Progress | None = None,
        previews: FeatureCache | None = None,
    ) -> Iterator[Examined | Unreadable]:
        """Each picture by itself, in order."""
        meters = {
            measure.meter: None
            for measure in MEASURES.values()
            if isinstance(measure, SourceMeasure)
            and (measure.name in asked or not measure.on_request)
        }
        paired = any(isinstance(picture, Paired) for picture in pictures)
        own_networks = [meter.backbone for meter in meters if meter.backbone and paired]
        on_ray = self.judge.runtime.ray is not None  # whose workers may not see our disk
        realism = self.realism
        job = Job(
            partial(
                examine, [*meters], realism.name if realism else False, None if on_ray else previews
            ),
            framing_for(self.medium),
            own_networks + ([realism.backbone] if realism else []),
            uses_torch=bool(own_networks),
        )
        for done, outcome in enumerate(self.judge.map(job, pictures), 1):
            if progress:
                progress(done, len(pictures))
            yield outcome

    def gather(self, outcomes: Sequence[Examined | Unreadable], has_sources: bool) -> Score:
        """The score of the pictures that `examine` gave."""
        examined = [outcome for outcome in outcomes if isinstance(outcome, Examined)]
        unreadable = [outcome for outcome in outcomes if isinstance(outcome, Unreadable)]
        if not examined:
            raise no_picture_read(unreadable)
        readings, without_source = {}, []
        for found in examined:
            if isinstance(found.reading, Reading):
                readings[found.assessment.path] = found.reading
            elif found.reading:
                unreadable.append(found.reading)
            elif has_sources:
                without_source.append(found.assessment.path)
        seen = [found.assessment for found in examined]
        return self.summarise(seen, unreadable, readings, without_source)

    def summarise(
        self,
        seen: Sequence[Assessment],
        unreadable: Sequence[Unreadable] = (),
        readings: Mapping[str, Reading] | None = None,
        without_source: Sequence[str] = (),
    ) -> Score:
        references = self.references
        groups = repeat_groups(seen, self.held_out.widths["embedding"])
        twins = np.full(len(seen), -1)
        if references:
            found = matches(
                [assessment.signature for assessment in seen], references.features.signature
            )
            np.maximum.at(twins, groups, found)
            twins = twins[groups]
        figures, influences = self._of_the_set(seen, groups, twins)

        reads = [(readings or {}).get(assessment.path, Reading()) for assessment in seen]
        own_sources = _own_sources(reads)
        images = []
        first: dict[int, int] = {}
        for index, (assessment, group, twin) in enumerate(zip(seen, groups, twins, strict=True)):
            original = first.setdefault(group, index)
            read = reads[index]
            images.append(
                ScoredPicture(
                    **vars(Verdict.of(assessment)),
                    measures=self._values(assessment, read),
                    influences={name: values[index] for name, values in influences.items()},
                    copy_of=None if original == index else seen[original].picture.name,
                    in_references=references.pictures[twin] if references and twin >= 0 else None,
                    source=read.source,
                    source_digest=read.source_digest,
                    stretched=read.stretched,
                    of_own_source=own_sources.get(index),
                    realism_map=RealismMap.of(assessment),
                    perception=read.perception,
                )
            )

        distributions = []
        for name, measure in MEASURES.items():
            values = [image.measures[name] for image in images if name in image.measures]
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
            seen[0].arithmetic or self.judge.arithmetic,
            folder_to_record(self.judge),
        )

    def _of_the_set(
        self, seen: Sequence[Assessment], groups: NDArray[np.intp], twins: NDArray[np.intp]
    ) -> tuple[dict[str, Figure], dict[str, list[float]]]:
        """Each measure of the whole set, and each picture's influence on it."""
        # In the order of their hashes, so that no figure depends on the order of the files.
        order = np.argsort([assessment.digest for assessment in seen], kind="stable")
        features = SetFeatures.of([seen[index] for index in order.tolist()])
        pictures = PictureSet(features, twins[order], groups[order].tolist())
        figures, influences = {}, {}
        for name, measure in MEASURES.items():
            if isinstance(measure, SetMeasure) and (measured := measure.figure(pictures, self)):
                figures[name] = replace(measured[0], count=len(set(pictures.groups)))
                influences[name] = measured[1][np.argsort(order)].tolist()
        return figures, influences

    def _traits(
        self, seen: Sequence[Assessment], reads: Sequence[Reading], distinct: int
    ) -> tuple[dict[str, TraitGap], list[Distribution]]:
        paired = [index for index, read in enumerate(reads) if read.source_traits]
        gaps, charts = {}, []
        for name, theirs in self.references.features.traits.items() if self.references else ():
            ours = np.array([assessment.traits[name] for assessment in seen])
            sources = np.array([read.source_traits[name] for read in reads if read.source_traits])
            gap = TraitGap.of(name, ours, theirs, distinct)
            gaps[name] = gap.beside(name, ours[paired], sources, theirs) if paired else gap
            samples = {THESE: ours, "Their sources": sources, "References": theirs}
            charts.append(Distribution.of(TRAITS[name][0], samples))
        return gaps, charts

    def _values(self, seen: Assessment, read: Reading) -> dict[str, float]:
        values = {
            name: measure.value(seen, self)
            if isinstance(measure, PictureMeasure)
            else read.values.get(name)
            for name, measure in MEASURES.items()
            if measure.applies(self)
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
            Figure(0, 0, 0, 0, *typical, fingerprint=measure.fingerprint(self)),
            Distribution.of(measure.label, samples, measure.span),  # type: ignore[arg-type]
        )


def _own_sources(reads: Sequence[Reading]) -> dict[int, bool | None]:
    layouts = {index: read.layouts for index, read in enumerate(reads) if read.layouts}
    found = are_of_own_sources(*zip(*layouts.values(), strict=True)) if layouts else []
    return dict(zip(layouts, found, strict=True))
