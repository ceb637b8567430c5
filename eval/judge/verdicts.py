"""What results say about the judge and about each picture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from artjudge.imaging.patches import Box

if TYPE_CHECKING:
    from artjudge.eval.judge.assessment import Assessment
    from artjudge.eval.judge.loaded import Judge


@dataclass(frozen=True)
class JudgeId:
    """Which judge made a result. Figures from two fingerprints cannot be compared."""

    name: str
    version: str
    fingerprint: str
    backbone: str

    @classmethod
    def of(cls, judge: Judge) -> JudgeId:
        return cls(judge.name, judge.version, judge.fingerprint, judge.backbone)

    def __str__(self) -> str:
        return f"{self.name} {self.version} ({self.fingerprint[:12]})"


@dataclass(frozen=True)
class Patch:
    """What one part of a picture reads as."""

    box: Box
    medium: str
    probability: float


@dataclass(frozen=True)
class Verdict:
    """Medium and brushwork of one picture."""

    path: str
    relative: str
    """The path below the folder given, by which pictures are paired."""
    digest: str = field(repr=False)
    medium: str
    """The best guess, `uncertain` or not."""
    probabilities: Mapping[str, float]
    uncertain: bool
    doubt: str | None
    familiarity: float
    brushwork: str | None
    brushwork_probabilities: Mapping[str, float]
    brushwork_applies: bool
    patches: tuple[Patch, ...] = field(repr=False)

    @classmethod
    def of(cls, seen: Assessment) -> Verdict:
        patches = []
        for box, chances in zip(seen.patch_boxes, seen.patch_probabilities, strict=True):
            best = max(chances, key=chances.__getitem__)
            left, top, right, bottom = (round(float(edge), 4) for edge in box)
            patches.append(Patch((left, top, right, bottom), best, round(float(chances[best]), 4)))
        return cls(
            seen.picture.name,
            seen.picture.relative,
            seen.digest,
            seen.medium,
            _floats(seen.probabilities),
            seen.uncertain,
            seen.doubt,
            float(seen.familiarity),
            seen.brushwork,
            _floats(seen.brushwork_probabilities),
            bool(seen.brushwork_applies),
            tuple(patches),
        )

    @property
    def brushwork_words(self) -> str:
        """Brushwork and its probability, or nothing where no brushwork class fits the picture."""
        if self.brushwork is None or not self.brushwork_applies:
            return ""
        return f"{self.brushwork} {self.brushwork_probabilities[self.brushwork]:.2f}"


def brushwork_score(seen: Assessment | Verdict, medium: str) -> float:
    """The brushwork classifier's score: like the recognizer's, low for an unfamiliar picture."""
    return seen.brushwork_probabilities[medium] * seen.familiarity


def _floats(values: Mapping[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items()}
