"""`artjudge.similar`."""

from __future__ import annotations

from pathlib import Path

from artjudge.eval.judge import load_judge
from artjudge.eval.judging import Pictures, Progress, assess_all
from artjudge.eval.similar import Similar, nearest
from artjudge.eval.verdicts import JudgeId
from artjudge.imaging.errors import UsageError
from artjudge.imaging.inputs import PictureSource, collect


def similar(
    picture: PictureSource,
    among: Pictures,
    *,
    top: int = 10,
    judge: str | Path | None = None,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Similar:
    """The `top` works in `among` nearest to `picture` in technique, less its own copies."""
    wanted, works = collect(picture), collect(among)
    if len(wanted) != 1:
        raise UsageError(f"Give one picture to match, not {len(wanted)}. The folder goes in --in.")
    if top < 1:
        raise UsageError("--top is a number from 1.")
    loaded = load_judge(judge, backbone_dir=backbone_dir, device=device, cache=cache, ray=ray)
    (query,), _ = assess_all(loaded, wanted, None)
    return nearest(JudgeId.of(loaded), query, *assess_all(loaded, works, progress), top)
