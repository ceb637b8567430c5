"""`artjudge.classify`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from artjudge.eval.collection.classification import Classification, Classified, classify_pictures
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.imaging.inputs import Skipped, collect
from artjudge.imaging.labels.label_file import read_decisions
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def classify(
    pictures: Pictures,
    *,
    labels: PathLike | None = None,
    sort_into: PathLike | None = None,
    copy: bool = False,
    report: PathLike | None = None,
    on_picture: Callable[[Classified | Unreadable], None] | None = None,
    keep: bool = True,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Classification:
    """The medium and brushwork of each picture.

    Args:
        pictures: Files, folders, PIL images, arrays or tensors.
        labels: The label file of `review`, or any CSV of paths and media. Its labels win.
        sort_into: A folder that gets a link to each file, under the name of its medium.
        copy: Sort by copying, not by linking.
        report: Where to write a self-contained HTML page.
        on_picture: Called with each verdict, or unreadable file, as it comes.
        keep: If false, and without a report, the result has no `images` and memory stays low.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> for image in artjudge.classify("scans/").images:
        ...     print(image.path, image.medium, image.uncertain)
    """
    if copy and sort_into is None:
        raise UsageError("--copy says how to sort: give --sort-into DIR too.")
    skipped: list[Skipped] = []
    found = collect(pictures, skipped=skipped)
    check_outputs({"--report": report}, [*found, labels])
    decisions = None if labels is None else read_decisions(Path(labels))
    sorter = None if sort_into is None else Sorter(Path(sort_into), copy)
    if sorter:
        found, skipped = sorter.unsorted(found), sorter.others(skipped)
    loaded = load_judge(judge, **runtime)
    keep = keep or report is not None
    with sorter or nullcontext():
        result = classify_pictures(
            loaded,
            found,
            skipped,
            decisions=decisions,
            place=sorter.place if sorter else None,
            on_picture=on_picture,
            keep=keep,
            progress=progress,
        )
        if sorter:
            result = replace(result, remarks=(*result.remarks, *sorter.finish()))
    if report is not None:
        from artjudge.eval.report.reports import write_classification  # slow to import

        write_classification(report, result, loaded, found)
    return result
