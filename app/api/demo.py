"""`artjudge.demo`."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from artjudge.api.paint import paint
from artjudge.eval.collection.classification import classify_pictures
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.report.demonstration import (
    REPORT,
    Demo,
    picture_files,
    write_page,
    write_photographs,
)
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.painter.media import MEDIA


def demo(
    output: PathLike = "artjudge-demo",
    *,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Demo:
    """Paint sample photographs in each medium, score them, and write `report.html` in `output`.

    Args:
        output: A folder that is new, or that the demo wrote before.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge.
        progress: Called with the steps done and the steps in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        The path of the `report`, the verdicts on the `sources`, and `scores` for each medium.

    Example:
        >>> print(artjudge.demo("artjudge-demo").report)
    """
    folder = Path(output)
    loaded = load_judge(judge, **runtime)
    media = [medium for medium in MEDIA if medium in loaded.media]
    if not media:
        raise UsageError(f"This judge knows none of {', '.join(MEDIA)}. Leave out --judge.")
    sources = collect(picture_files(write_photographs(folder, media)))

    advance = progress or (lambda done, total: None)
    advance(0, len(media) + 1)
    verdicts = classify_pictures(loaded, sources)
    scores = {}
    for done, medium in enumerate(media, 1):
        advance(done, len(media) + 1)
        painted = paint(sources, folder / medium, medium=medium, overwrite=True)
        paintings = collect([painting.path for painting in painted.images])
        scores[medium] = Scorer.of(loaded, medium).score(paintings, sources)
    result = Demo(folder / REPORT, verdicts, scores)
    write_page(result)
    advance(len(media) + 1, len(media) + 1)
    return result
