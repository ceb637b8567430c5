"""The levels of an answer, from coarse to fine: kind, medium and, for a print, process."""

from __future__ import annotations

from collections.abc import Mapping

from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.labels.wording import PROCESSES as PROCESSES

PRINT, DOCUMENT = "print", "document"

KINDS: Mapping[str, tuple[str, ...]] = {
    "painting": ("oil", "acrylic", "tempera"),
    # As museums file them: a unique work on paper is a drawing, even if it was made with a brush.
    "drawing": ("watercolor", "gouache", "pastel", "chalk", "charcoal", "pencil", "ink", "marker"),
    "print": (PRINT,),
    "photograph": ("photo",),
    "textile": ("textile",),
    "object": ("sculpture", "ceramic", "object"),
    "document": (DOCUMENT,),
    "digital": ("digital",),
}
"""The media of each kind."""

_KIND_OF = {medium: kind for kind, media in KINDS.items() for medium in media}
_JUDGED_WHOLE = ("photograph", "textile", "object", "document")


def kind_of(medium: str) -> str | None:
    """None for `not_artwork`, and for a class of the user's own."""
    return _KIND_OF.get(medium)


def kind_probabilities(probabilities: Mapping[str, float]) -> dict[str, float]:
    """For each kind that has a medium among `probabilities`, the sum of theirs."""
    return {
        kind: sum(probabilities[medium] for medium in known)
        for kind, media in KINDS.items()
        if (known := [medium for medium in media if medium in probabilities])
    }


def has_process(work: Labelled) -> bool:
    return work.label == PRINT and work.process in PROCESSES


def is_cropped(medium: str) -> bool:
    """Whether a rectangle that reads as `medium` is a work, to be judged without its surround.

    If it reads as a photograph it may be a window, and if as an object, a panel of a larger one.
    """
    return kind_of(medium) not in _JUDGED_WHOLE
