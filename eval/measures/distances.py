"""How far a run lies from its references, and how much of them it covers."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from artjudge.eval.measures.measure import Figure, PictureSet, SetMeasure
from artjudge.eval.references.held_out import TypicalValue, artist_distances
from artjudge.eval.references.target import Target
from artjudge.eval.stats.distance import (
    FEWEST_PICTURES,
    Floats,
    coverage,
    expected_coverage,
    kernel_distance,
)
from artjudge.eval.stats.intervals import effective_count
from artjudge.imaging.copies import matches


def _distance(space: str, pictures: PictureSet, target: Target) -> tuple[Figure, Floats] | None:
    references = target.references
    if not references or len(set(pictures.groups)) < FEWEST_PICTURES:
        return None
    width, theirs = target.held_out.widths[space], getattr(references.features, space)
    ours, count = getattr(pictures.features, space), effective_count(pictures.groups)
    distance, influences = kernel_distance(ours, theirs, width, pictures.twins, count)
    photographs = None
    if target.photographs:
        features = target.photographs.features
        twins = matches(features.signature, references.features.signature)
        value = kernel_distance(getattr(features, space), theirs, width, twins)[0].value
        photographs = TypicalValue(value, len(target.photographs))
    real, one_artist = artist_distances(theirs, references.artists, width)
    figure = Figure(
        **vars(distance.interval().within(*REFERENCE_DISTANCE.span)),
        real=real,
        photographs=photographs,
        one_artist=one_artist,
        fingerprint=references.info().fingerprint,
        parts=distance,
    )
    return figure, influences


def _coverage(pictures: PictureSet, target: Target) -> tuple[Figure, Floats] | None:
    if not (references := target.references):
        return None
    share, influences = coverage(pictures.features.embedding, references.features.embedding)
    count = effective_count(pictures.groups)
    estimate = COVERAGE.estimate(share + influences, count)
    real = TypicalValue(expected_coverage(len(influences), len(references)), len(influences))
    # The jackknife sees no error where nothing is covered, so allow for one picture that is real.
    high = min(max(estimate.high, share + real.value / count), 1)
    fingerprint = references.info().fingerprint
    return Figure(share, estimate.low, high, real=real, fingerprint=fingerprint), influences


REFERENCE_DISTANCE = SetMeasure(
    name="reference_distance",
    alias="distance",
    label="Reference distance",
    definition="How unlike real works of the medium the pictures are as a set, in subject and "
    "variety as well as in marks. Two samples of one set get about 0.",
    better="lower",
    span=(-2, 2),
    spec="z.3f",
    margin=0.075,
    needs=f"{FEWEST_PICTURES} distinct pictures, and references for the medium: --references",
    applies=lambda target: target.references is not None,
    figure=partial(_distance, "embedding"),
)
COLOUR_TEXTURE_DISTANCE = replace(
    REFERENCE_DISTANCE,
    name="colour_texture_distance",
    alias="",
    label="Colour-texture distance",
    definition="How unlike real works of the medium the set is in colour and texture alone.",
    figure=partial(_distance, "colour_texture"),
)
COVERAGE = SetMeasure(
    name="coverage",
    label="Coverage",
    definition="The share of the real works that one of these pictures closely resembles. "
    "It grows with the number of pictures.",
    better="higher",
    span=(0, 1),
    spec="z.1%",
    margin=0.15,
    needs="references for the medium: --references",
    applies=REFERENCE_DISTANCE.applies,
    figure=_coverage,
)
