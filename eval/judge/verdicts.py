"""What results say about the judge and about each picture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from artjudge.eval.judge.assessment import Assessment, Corners, Level, MediumWords, Patch


class _Extract:
    @classmethod
    def of(cls, source: object, **further: Any) -> Self:
        """With each field taken from the attribute of its name, unless it is in `further`."""
        names = [part.name for part in fields(cls) if part.name not in further]  # type: ignore[arg-type]
        return cls(**{name: getattr(source, name) for name in names}, **further)


@dataclass(frozen=True)
class JudgeId(_Extract):
    """Which judge made a result. Figures from two fingerprints cannot be compared."""

    name: str
    version: str
    fingerprint: str
    backbone: str

    def __str__(self) -> str:
        return f"{self.name} {self.version} ({self.fingerprint[:12]})"


@dataclass(frozen=True)
class Verdict(_Extract, MediumWords):
    """Kind, medium and brushwork of one picture. `Assessment` describes the fields."""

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
    candidates: tuple[str, ...] = field(default=(), kw_only=True)
    not_artwork: bool = field(default=False, kw_only=True)
    kind: str | None = field(default=None, kw_only=True)
    kind_probabilities: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    process: str | None = field(default=None, kw_only=True)
    process_probabilities: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    sure_of: Level | None = field(default=None, kw_only=True)
    suspected: str | None = field(default=None, kw_only=True)
    region: Corners | None = field(default=None, kw_only=True)

    @property
    def brushwork_words(self) -> str:
        """Brushwork and its probability, or nothing where no brushwork class fits the picture."""
        if self.brushwork is None or not self.brushwork_applies:
            return ""
        return f"{self.brushwork} {self.brushwork_probabilities[self.brushwork]:.2f}"


def brushwork_score(seen: Assessment | Verdict, medium: str) -> float:
    """The brushwork classifier's score: like the recognizer's, low for an unfamiliar picture."""
    return seen.brushwork_probabilities[medium] * seen.familiarity
