"""What a measure declares. There are three kinds: of a picture, of a pair, and of a whole set."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.reading import Reading
from artjudge.eval.references.held_out import TypicalValue
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.references.target import Target
from artjudge.eval.stats.distance import Distance, Floats
from artjudge.eval.stats.intervals import LEVEL, Estimate, student_interval
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.errors import UsageError

FIDELITY = "fidelity"


@dataclass(frozen=True)
class Figure(Estimate):
    """A measure of a run with its 95% interval, and what known kinds of picture get."""

    count: int = 0
    """Distinct pictures that have the measure."""
    real: TypicalValue | None = None
    """Real works by artists whom the judge, or the references, have not seen."""
    photographs: TypicalValue | None = None
    one_artist: TypicalValue | None = None
    """The works of a single real artist, who like a painting program has only one style."""
    fingerprint: str = ""
    """Of what it depends on beside the judge. Figures of two fingerprints cannot be compared."""
    parts: Distance | None = field(default=None, repr=False)

    @property
    def expected(self) -> float | None:
        """What real works get."""
        return self.real.value if self.real else None

    def typical_values(self) -> dict[str, TypicalValue | None]:
        return {
            "Real works": self.real,
            "One real artist": self.one_artist,
            "Photographs": self.photographs,
        }


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str
    """In JSON, as an attribute of results, in `--by` and in limits."""
    label: str
    definition: str = ""
    """What it measures, in a sentence or two that a report shows to a newcomer."""
    better: Literal["higher", "lower", ""]
    span: tuple[float, float]
    spec: str
    margin: float
    """The mean change for the worse that a baseline allows: above a painter's own noise."""
    margin_share: float = 0
    """Of the baseline's figure. It widens `margin` where the noise grows with the figure."""
    collapse: float = float("inf")
    """A change for the worse in one picture that no new seed explains."""
    interval: Callable[[Floats, float, float], Estimate] = student_interval
    """From the pictures' values, the level, and how many independent pictures they are worth."""
    alias: str = ""
    """A short name for the command line."""
    group: str = ""
    """`FIDELITY` for those that JSON keeps under that key."""
    listed: bool = True
    """Whether tables and reports show it for each picture."""
    needs: str = ""
    """What a run lacks that does not have it, with the cure."""
    applies: Callable[[Target], bool] = lambda target: True
    floor: Callable[[Target], float | None] = lambda target: None
    """The gate's default."""

    @property
    def short_name(self) -> str:
        return self.alias or self.name

    @property
    def change_spec(self) -> str:
        """With a sign, and one more digit."""
        return "+z" + re.sub(r"\d", lambda digit: str(int(digit[0]) + 1), self.spec.lstrip("z"))

    @property
    def sign(self) -> int:
        return -1 if self.better == "lower" else 1

    def of_figure(self, figure: Figure) -> Measure:
        """With the margin and the interval that suit the model which took `figure`."""
        return self

    def margin_from(self, baseline: Figure) -> float:
        return float(f"{max(self.margin, self.margin_share * baseline.value):.2g}")

    def require(self, asker: str, target: Target, has_sources: bool) -> None:
        """Refuse, before any picture is judged, a measure that was asked for in vain."""
        if not self.applies(target) or (isinstance(self, SourceMeasure) and not has_sources):
            raise UsageError(f"{asker} needs {self.needs}.")

    def estimate(self, values: Floats, count: float, level: float = LEVEL) -> Estimate:
        return self.interval(values, level, count).within(*self.span)


@dataclass(frozen=True, kw_only=True)
class PictureMeasure(Measure):
    """Read from the judge's assessment of each picture."""

    value: Callable[[Assessment, Target], float | None]
    known: Callable[[Target], tuple[Floats, Floats]] | None = None
    """The values of real works by unseen artists, and of photographs."""
    fingerprint: Callable[[Target], str] = lambda target: ""


@dataclass(frozen=True)
class Meter:
    """Reads a painting beside its source, for one measure or several. It must pickle."""

    key: Callable[[Judge], str]
    """For the cache: all that shapes a reading but the two pictures and the code of `read`."""
    read: Callable[[Judge, Sample, Sample], Reading]
    """From the painting and the source."""
    backbone: Pretrained | None = None
    """A network that it runs itself, on the judge's device."""


@dataclass(frozen=True, kw_only=True)
class SourceMeasure(Measure):
    """Of each picture beside the photograph that it was made from."""

    meter: Meter
    on_request: bool = False
    """Too slow to take unless it is asked for, by name."""
    needs: str = "the photographs that were painted: give --sources DIR"


@dataclass(frozen=True)
class PictureSet:
    features: SetFeatures
    twins: NDArray[Any]
    """For each picture, the row of the references that is a copy of it, or -1."""
    groups: Sequence[int]
    """Equal for copies of one picture."""


@dataclass(frozen=True, kw_only=True)
class SetMeasure(Measure):
    """Of the pictures together."""

    figure: Callable[[PictureSet, Target], tuple[Figure, Floats] | None]
    """With each picture's influence: added to the figure, these are the jackknife's pseudo-values,
    by which two runs are compared picture by picture."""
    listed: bool = False
