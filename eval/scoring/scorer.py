"""Score pictures as one medium, against a set of real works."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Progress, assess_all
from artjudge.eval.judge.verdicts import JudgeId, Verdict, brushwork_score
from artjudge.eval.measures.fidelity import (
    MEASURES,
    Fidelity,
    fidelity_interval,
    measure_fidelity,
    partners,
)
from artjudge.eval.measures.traits import TRAITS, TraitGap
from artjudge.eval.references.anchors import PHOTO, Anchor, Anchors, artist_distances, mean_anchor
from artjudge.eval.references.folders import find_references
from artjudge.eval.references.own_sets import own_set, references_folder
from artjudge.eval.references.sets import ReferenceSet, SetFeatures
from artjudge.eval.scoring.repeats import repeat_groups
from artjudge.eval.scoring.result import (
    Coverage,
    DistanceMeasure,
    Measure,
    Score,
    ScoredPicture,
    Summary,
)
from artjudge.eval.stats.distance import (
    FEWEST_PICTURES,
    Floats,
    coverage,
    expected_coverage,
    kernel_distance,
)
from artjudge.eval.stats.distributions import Distribution
from artjudge.eval.stats.intervals import score_interval
from artjudge.imaging.copies import matches
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.support.errors import UnreadablePictureError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge
    from artjudge.eval.measures.abstraction import AbstractionMeter, Reading

THESE = "These pictures"


@dataclass(frozen=True)
class Scorer:
    """A judge, a medium and references: all that a score depends on but the pictures."""

    judge: Judge
    medium: str
    anchors: Anchors
    references: ReferenceSet | None
    photographs: ReferenceSet | None
    unreadable_references: tuple[Unreadable, ...]

    @classmethod
    def of(
        cls,
        judge: Judge,
        medium: str,
        references: PathLike | None = None,
        progress: Progress | None = None,
    ) -> Scorer:
        medium = choose(medium, judge.media, "medium")
        anchors = Anchors.read(references_folder(judge))
        chosen, unreadable = find_references(judge, medium, references, progress)
        return cls(judge, medium, anchors, chosen, own_set(judge, PHOTO), tuple(unreadable))

    def score(
        self,
        pictures: Sequence[Picture],
        sources: Sequence[Picture] = (),
        *,
        meter: AbstractionMeter | None = None,
        progress: Progress | None = None,
    ) -> Score:
        source_of = partners(pictures, sources) if sources else {}
        seen, unreadable = assess_all(self.judge, pictures, progress)
        store = FeatureCache() if self.judge.runtime.cache else None
        fidelity, readings = {}, {}
        for done, each in enumerate(seen, 1):
            if source := source_of.get(each.picture.name):
                try:
                    fidelity[each.picture.name] = measure_fidelity(self.judge, each, source, store)
                    if meter:
                        readings[each.picture.name] = meter.measure(each, source, store)
                except UnreadablePictureError as error:
                    unreadable.append(Unreadable(source.name, str(error)))
                if progress:
                    progress(done, len(seen))
        names = [each.picture.name for each in seen] if sources else []
        alone = [name for name in names if name not in source_of]
        return self.summarise(seen, unreadable, fidelity, alone, readings)

    def summarise(
        self,
        seen: Sequence[Assessment],
        unreadable: Sequence[Unreadable],
        fidelity: Mapping[str, Fidelity],
        without_source: Sequence[str],
        readings: Mapping[str, Reading] | None = None,
    ) -> Score:
        leaders = repeat_groups(seen, self.anchors.widths["embedding"]).tolist()
        # In the order of their hashes, so that no figure depends on the order of the files.
        standing = sorted(set(leaders), key=lambda index: seen[index].digest)
        rows = {leader: row for row, leader in enumerate(standing)}
        groups = [rows[leader] for leader in leaders]
        distinct = SetFeatures.of([seen[index] for index in standing])

        references = self.references
        same = np.full(len(standing), -1)
        if references:
            twins = matches([each.signature for each in seen], references.features.signature)
            np.maximum.at(same, groups, twins)
        distance, influences = self._distance("embedding", distinct, same)

        images = []
        first: dict[int, int] = {}
        for index, (each, group) in enumerate(zip(seen, groups, strict=True)):
            original = first.setdefault(group, index)
            twin = references.pictures[same[group]] if references and same[group] >= 0 else None
            reading = (readings or {}).get(each.picture.name)
            images.append(
                ScoredPicture(
                    **vars(Verdict.of(each)),
                    score=float(each.score(self.medium)),
                    brushwork_score=self._brushwork_score(each),
                    copy_of=None if original == index else seen[original].picture.name,
                    in_references=twin,
                    influence=None if influences is None else float(influences[group]),
                    fidelity=fidelity.get(each.picture.name),
                    abstraction=reading.abstraction if reading else None,
                    perception=reading.perception if reading else None,
                )
            )

        score, spread = self._mean("Score", per_picture(images, "score"), self.anchors.scores)
        distributions, brushwork = [spread], None
        if self.medium in self.judge.brushworks:
            values = per_picture(images, "brushwork_score")
            brushwork, spread = self._mean("Brushwork score", values, self.anchors.brushwork_scores)
            distributions.append(spread)

        traits, cover = {}, None
        if references:
            share = coverage(distinct.embedding, references.features.embedding)
            cover = Coverage(share, expected_coverage(len(seen), len(references)))
            for name, (label, _, _) in TRAITS.items():
                ours, theirs = distinct.traits[name], references.features.traits[name]
                traits[name] = TraitGap.of(name, ours, theirs)
                distributions.append(Distribution.of(label, {THESE: ours, "References": theirs}))

        measured = [(each.original, each.fidelity.values) for each in images if each.fidelity]
        levels = group_means(
            (each.original, each.abstraction) for each in images if each.abstraction is not None
        )
        summary = Summary(
            len(standing),
            score,
            brushwork,
            distance,
            self._distance("colour_texture", distinct, same)[0],
            cover,
            traits,
            {
                name: fidelity_interval(name, group_means((k, v[name]) for k, v in measured))
                for name in (MEASURES if measured else ())
            },
            len({original for original, _ in measured}),
            score_interval(levels) if len(levels) else None,
            len(levels),
        )
        return Score(
            JudgeId.of(self.judge),
            self.medium,
            references.info() if references else None,
            tuple(images),
            (*unreadable, *self.unreadable_references),
            tuple(without_source),
            summary,
            tuple(distributions),
        )

    def _brushwork_score(self, seen: Assessment) -> float | None:
        known = self.medium in self.judge.brushworks
        return float(brushwork_score(seen, self.medium)) if known else None

    def _mean(
        self, title: str, values: Floats, known: Mapping[str, Floats]
    ) -> tuple[Measure, Distribution]:
        real, photographs = (
            known[self.medium][self.anchors.rows(label)] for label in (self.medium, PHOTO)
        )
        samples = {THESE: values, f"Real {self.medium}, unseen artists": real}
        return (
            Measure(
                **vars(score_interval(values)),
                real=mean_anchor(real),
                photographs=mean_anchor(photographs),
            ),
            Distribution.of(title, samples | {"Photographs": photographs}, (0.0, 1.0)),
        )

    def _distance(
        self, space: str, pictures: SetFeatures, same: NDArray[np.intp]
    ) -> tuple[DistanceMeasure | None, Floats | None]:
        if not self.references or len(same) < FEWEST_PICTURES:
            return None, None
        width, theirs = self.anchors.widths[space], getattr(self.references.features, space)
        distance, influences = kernel_distance(getattr(pictures, space), theirs, width, same)
        photographs = None
        if self.photographs:
            features = self.photographs.features
            known = matches(features.signature, self.references.features.signature)
            value = kernel_distance(getattr(features, space), theirs, width, known)[0].value
            photographs = Anchor(value, len(self.photographs))
        real, one_artist = artist_distances(theirs, self.references.artists, width)
        measure = DistanceMeasure(
            **vars(distance.interval()),
            real=real,
            photographs=photographs,
            one_artist=one_artist,
            parts=distance,
        )
        return measure, influences


def per_picture(images: Sequence[ScoredPicture], measure: str) -> Floats:
    """A measure for each distinct picture: the mean over its copies."""
    return group_means((each.original, getattr(each, measure)) for each in images)


def group_means(values: Iterable[tuple[Hashable, float]]) -> Floats:
    groups = defaultdict(list)
    for key, value in values:
        groups[key].append(value)
    return np.array([sum(each) / len(each) for each in groups.values()])
