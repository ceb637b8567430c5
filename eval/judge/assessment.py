"""What the two judges make of one picture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import Box
from artjudge.imaging.support.errors import Unreadable
from artjudge.recognizer.realism.model import Realism
from artjudge.recognizer.taxonomy import PRINT, kind_of


@dataclass(frozen=True)
class Patch:
    """What one part of a picture reads as."""

    box: Box
    medium: str
    probability: float


Corners = tuple[tuple[float, float], ...]


Level = Literal["kind", "medium", "process"]


class MediumWords:
    """How an assessment or a verdict is shown."""

    medium: str
    probabilities: Mapping[str, float]
    candidates: tuple[str, ...]
    not_artwork: bool
    kind: str | None
    process: str | None
    sure_of: Level | None

    @property
    def words(self) -> str:
        """Such as "oil", "a painting: oil or tempera", "a relief print" or "not an artwork"."""
        if self.not_artwork:
            return "not an artwork"
        if self.sure_of == "process":
            return _with_article(f"{self.process} print")
        if self.sure_of == "medium" and self.medium == PRINT and self.process:
            return "a print, process unclear"
        if self.sure_of == "kind" and self.kind:
            media = [name for name in self.candidates if kind_of(name) == self.kind]
            if len(media) > 1:
                return f"{_with_article(self.kind)}: {_either(media)}"
            return f"{_with_article(self.kind)}, probably {self.medium}"
        return _either(self.candidates or (self.medium,))

    @property
    def probability(self) -> float:
        """Of the likeliest medium."""
        return max(self.probabilities.values())


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _either(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


@dataclass(frozen=True)
class Assessment(MediumWords):
    """Both verdicts on one picture, and the features that sets of pictures are compared by."""

    picture: Picture
    digest: str
    """Hash of the file's bytes, or of the pixels given."""
    medium: str
    """The best guess, `uncertain` or not: one of the judge's media, or `not_artwork`."""
    probabilities: Mapping[str, float]
    """Calibrated, for each medium that the judge knows, given that it is one of them. Sums to 1."""
    familiarity: float
    """1 for a picture like those in training, down to 0 for noise, a blank page or a chart."""
    doubt: str | None
    """Why the verdict is uncertain, in a few plain words, or None."""
    patch_boxes: tuple[Box, ...]
    patch_probabilities: tuple[Mapping[str, float], ...]
    brushwork: str | None
    """None only for a user's judge whose classes gave it no brushwork tree."""
    brushwork_probabilities: Mapping[str, float]
    brushwork_applies: bool
    traits: Mapping[str, float]
    """`saturation`, `colour_temperature` and `texture`, in readable units."""
    embedding: NDArray[np.float32] = field(repr=False, compare=False)
    """Backbone features, reduced without the use of labels: the space of the reference distance."""
    colour_texture: NDArray[np.float32] = field(repr=False, compare=False)
    """Colour and GLCM features, each normalised to [0, 1] over the training pictures."""
    signature: NDArray[np.float32] = field(repr=False, compare=False)
    """For finding copies: see `artjudge.imaging.copies`."""
    candidates: tuple[str, ...] = ()
    """The media that it may be, likeliest first. They hold the truth nine times in ten."""
    not_artwork: bool = False
    """A chart, a screenshot, a blank page. It has no candidates, and is `uncertain`."""
    kind: str | None = None
    """That of `medium`, such as `painting`. None for `not_artwork`, or a class of a user's own."""
    kind_probabilities: Mapping[str, float] = field(default_factory=dict)
    process: str | None = None
    """The likeliest printing process, if it may be a print and the judge knows processes."""
    process_probabilities: Mapping[str, float] = field(default_factory=dict)
    """Given that it is a print. Empty where `process` is None."""
    sure_of: Level | None = None
    """The finest level that is sure. The verdict is `uncertain` if this is `kind` or None."""
    suspected: str | None = None
    """A medium that the judge has no class for, and that this may be in, such as `collage`."""
    region: Corners | None = None
    """The work's corners, as shares of the picture's width and height, if it was cut out."""
    realism: Realism | None = field(default=None, compare=False)
    """None unless it was asked for."""
    lookalikes: tuple[str, ...] = ()
    """The judge's media that count in one another's score, such as oil and acrylic."""
    set_aside: tuple[str, ...] = ()
    """Media that are left out of the choice when another is scored, such as digital."""
    pooled: NDArray[np.float16] | None = field(default=None, repr=False, compare=False)
    """SigLIP's unit embedding of the whole view, in the space of its texts, if the judge has it."""
    arithmetic: str | None = field(default=None, compare=False)
    """The backbone's: `int8`, `float32` or `float16`."""
    picture_id: str | None = field(default=None, compare=False)
    """A hash of its image data, without the metadata. None unless it was asked for."""

    @property
    def path(self) -> str:
        return self.picture.name

    @property
    def relative(self) -> str:
        return self.picture.relative

    @property
    def patches(self) -> tuple[Patch, ...]:
        found = []
        for box, chances in zip(self.patch_boxes, self.patch_probabilities, strict=True):
            best = max(chances, key=chances.__getitem__)
            left, top, right, bottom = (round(edge, 4) for edge in box)
            found.append(Patch((left, top, right, bottom), best, round(float(chances[best]), 4)))
        return tuple(found)

    @property
    def uncertain(self) -> bool:
        return self.doubt is not None

    def score(self, medium: str) -> float:
        """Probability that the picture is `medium` or a lookalike of it, from 0 to 1."""
        counted = self.lookalikes if medium in self.lookalikes else (medium,)
        share = sum(self.probabilities[name] for name in counted)
        if self.set_aside and (medium in self.lookalikes or medium not in self.set_aside):
            ignored = set(self.set_aside) - set(counted)
            share /= sum(p for name, p in self.probabilities.items() if name not in ignored) or 1
        return min(share, 1.0) * self.familiarity


def unreadable_notes(unreadable: Sequence[Unreadable]) -> list[str]:
    return [f"Could not read {file.path}: {file.reason}" for file in unreadable]
