"""The pictures that a gate blames, each beside its version in the baseline."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.eval.gate.blame import Blamed
from artjudge.eval.gate.decision import Fault, Gate
from artjudge.eval.report.cards import File, load_thumbnails
from artjudge.eval.report.thumbnails import LARGEST_SIDE, Previews, Thumbnail
from artjudge.eval.scoring.runs import pair_runs

_MOST_SHOWN = 6  # for each measure


@dataclass(frozen=True)
class BeforeAfter:
    blamed: Blamed
    beside: str
    """What stands beside the picture: "Before", or without a baseline "Source", or nothing."""
    before: Thumbnail | None
    after: Thumbnail | None


def before_after(gate: Gate, previews: Previews) -> list[tuple[Fault, list[BeforeAfter]]]:
    now = {seen.relative: (seen.path, seen.digest) for seen in gate.score.images}
    beside: dict[str, tuple[str, File]] = {
        seen.relative: ("Source", (seen.source, seen.source_digest))
        for seen in gate.score.images
        if seen.source
    }
    for seen, before in pair_runs(gate.score, gate.baseline) if gate.baseline else ():
        if before.digest != seen.digest:
            beside[seen.relative] = "Before", (before.path, before.digest)
    names = {blamed.relative for fault in gate.faults for blamed in fault.blamed[:_MOST_SHOWN]}
    files = [now[name] for name in names] + [beside[name][1] for name in names if name in beside]
    shown = load_thumbnails(files, previews, LARGEST_SIDE)

    def pictures(blamed: Blamed) -> BeforeAfter:
        label, file = beside.get(blamed.relative, ("", None))
        return BeforeAfter(
            blamed, label, shown[file] if file else None, shown[now[blamed.relative]]
        )

    return [(fault, list(map(pictures, fault.blamed[:_MOST_SHOWN]))) for fault in gate.faults]
