"""Which labelled pictures a judge may fairly be measured on."""

from __future__ import annotations

from collections.abc import Sequence

from artjudge.eval.benchmark.figures import Benchmark, summarise
from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Progress, assess_each
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.own_sets import own_set
from artjudge.imaging.copies import matches
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.results import abridged, counted
from artjudge.recognizer.model import PHOTO

EVERY_SPLIT = "all"


def run_benchmark(
    judge: Judge,
    rows: Sequence[Labelled],
    split: str | None,
    classes: Sequence[str] | None,
    progress: Progress | None,
) -> Benchmark:
    """By default on the `test` split, if there is one."""
    names = list(dict.fromkeys(choose(n, judge.media, "class") for n in classes or judge.media))
    splits = sorted({row.split for row in rows} - {""})
    default = "test" if "test" in splits else EVERY_SPLIT
    split = choose(split or default, [*splits, EVERY_SPLIT], "split")
    trained_artists = {row.artist for row in rows if row.split == "train" and row.label != PHOTO}
    rows = [row for row in rows if row.label and split in (row.split, EVERY_SPLIT)]
    rows = [row for row in rows if row.label in names or row.label not in judge.media]
    if len(names) < 2 or not any(row.label in names for row in rows):
        found = abridged(sorted({row.label for row in rows})) or "none"
        raise ArtjudgeError(
            f"Nothing to measure: the verdict is chosen among {abridged(names)}, and the "
            f"labels are: {found}. Name the class folders or labels after two or more "
            "of the judge's."
        )
    outcomes = list(assess_each(judge, [row.picture for row in rows], progress))
    judged = [(r, o) for r, o in zip(rows, outcomes, strict=True) if isinstance(o, Assessment)]
    unreadable = [outcome for outcome in outcomes if isinstance(outcome, Unreadable)]
    if not any(row.label in names for row, _ in judged):
        reasons = abridged([f"{file.path}: {file.reason}" for file in unreadable])
        raise ArtjudgeError(f"No labelled picture could be read. {reasons}")
    remarks = [f"Measured on the {split} split."] if split != EVERY_SPLIT else []
    if split == "test" and (both := sorted({row.artist for row in rows} & trained_artists - {""})):
        remarks.append(f"These artists are in `train` too, which flatters: {abridged(both)}.")
    if known := _trained_on(judge, [seen for _, seen in judged]):
        remarks.append(
            f"The judge was trained on {counted(known)} of these {len(judged):,}, so the figures "
            "flatter it. Measure on other artists."
        )
    return summarise(JudgeId.of(judge), judged, names, unreadable, remarks)


def _trained_on(judge: Judge, seen: Sequence[Assessment]) -> int:
    sets = filter(None, (own_set(judge, medium) for medium in judge.media))
    trained = [row for stored in sets for row in stored.features.signature]
    return int((matches([one.signature for one in seen], trained) >= 0).sum()) if trained else 0
