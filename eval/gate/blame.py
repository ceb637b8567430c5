"""The pictures to blame for a measure that did not pass."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from artjudge.eval.measures.measure import Measure
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import PairedValues

# A picture is named if it lost this share of the margin, or of what the worst picture lost.
_SHARE = 0.25


@dataclass(frozen=True)
class Blamed:
    relative: str
    now: float | None
    """None for a measure of the whole set."""
    before: float | None = None

    def values(self, measure: Measure) -> str:
        """Such as "21.0 to 17.3"."""
        known = [value for value in (self.before, self.now) if value is not None]
        return " to ".join(format(value, measure.spec) for value in known)


def worsened(
    measure: Measure, found: PairedValues, margin: float, collapsed: Collection[str]
) -> tuple[Blamed, ...]:
    """Those that lost most since the baseline, worst first. An unchanged file is never named."""
    worse = -measure.sign if measure.better else 1 if found.values.mean() > 0 else -1
    losses = [
        (worse * float(change), now, before)
        for change, (now, before) in zip(found.values, found.pairs, strict=True)
        if (now.digest, now.source_digest) != (before.digest, before.source_digest)
    ]
    losses.sort(key=lambda row: -row[0])
    least = _SHARE * min(margin, losses[0][0]) if losses else 0
    return tuple(
        Blamed(now.relative, now.measures.get(measure.name), before.measures.get(measure.name))
        for loss, now, before in losses
        if loss > max(least, 0) or now.relative in collapsed
    )


def past_limit(score: Score, measure: Measure, limit: float, is_floor: bool) -> tuple[Blamed, ...]:
    """Those on the wrong side of a limit, worst first."""
    sign = 1 if is_floor else -1
    margins = [
        (sign * (value - limit), picture)
        for picture in score.images
        if (value := score.value_of(picture, measure)) is not None
    ]
    return tuple(
        Blamed(picture.relative, picture.measures.get(measure.name))
        for margin, picture in sorted(margins, key=lambda row: row[0])
        if margin < 0
    )
