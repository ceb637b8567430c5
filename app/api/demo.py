"""`artjudge.demo`."""

from __future__ import annotations

from pathlib import Path

from artjudge.api.paint import paint
from artjudge.eval.classification import classify_pictures
from artjudge.eval.demonstration import REPORT, Demo, picture_files, write_page, write_photographs
from artjudge.eval.judge import load_judge
from artjudge.eval.judging import Progress
from artjudge.eval.outputs import PathLike
from artjudge.eval.scoring import Scorer
from artjudge.imaging.errors import UsageError
from artjudge.imaging.inputs import collect
from artjudge.painter.media import MEDIA


def demo(
    output: PathLike = "artjudge-demo",
    *,
    judge: str | Path | None = None,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Demo:
    """Paint sample photographs in each medium, score them, and write `report.html` in `output`."""
    folder = Path(output)
    loaded = load_judge(judge, backbone_dir=backbone_dir, device=device, cache=cache, ray=ray)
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
        painted = paint(sources, folder / medium, medium=medium)
        paintings = collect([each.path for each in painted.images])
        scores[medium] = Scorer.of(loaded, medium).score(paintings, sources, cache=cache)
    result = Demo(folder / REPORT, verdicts, scores)
    write_page(result)
    advance(len(media) + 1, len(media) + 1)
    return result
