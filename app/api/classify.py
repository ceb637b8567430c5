"""`artjudge.classify`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from artjudge.eval.collection.catalogued import Records
from artjudge.eval.collection.classification import Classification, Classified, classify_pictures
from artjudge.eval.collection.sidecars import Sidecars
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.inputs import Picture, Skipped, collect
from artjudge.imaging.labels.catalogue import CatalogueFile
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def classify(
    pictures: Pictures,
    *,
    labels: PathLike | None = None,
    catalogue: PathLike | CatalogueFile | None = None,
    id_column: str | None = None,
    xmp: PathLike | None = None,
    sort_into: PathLike | None = None,
    copy: bool = False,
    report: PathLike | None = None,
    on_picture: Callable[[Classified | Unreadable], None] | None = None,
    keep: bool = True,
    picture_ids: bool = False,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Classification:
    """The medium and brushwork of each picture.

    Args:
        pictures: Files, folders, PIL images, arrays or tensors.
        labels: The label file of `review`, any other label file, or a catalogue. Its labels win.
        catalogue: A CSV or XLSX file. Each image gets its `accession`, `record` and `aat` terms.
        id_column: The catalogue's heading for accession numbers or paths, if it has no usual name.
        xmp: A folder that gets an XMP sidecar for each sure or decided artwork.
        sort_into: A folder that gets a link to each file, under the name of its medium.
        copy: Sort by copying, not by linking.
        report: Where to write a self-contained HTML page.
        on_picture: Called with each verdict, or unreadable file, as it comes.
        keep: If false, and without a report, the result has no `images` and memory stays low.
        picture_ids: Give each image the `picture_id` by which label files know it.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> for image in artjudge.classify("scans/").images:
        ...     print(image.path, image.medium, image.uncertain)
    """
    if copy and sort_into is None:
        raise UsageError("--copy says how to sort: give --sort-into DIR too.")
    if id_column and catalogue is None:
        raise UsageError("--id-column names a column of the catalogue: give --catalogue FILE too.")
    skipped: list[Skipped] = []
    found = collect(pictures, skipped=skipped)
    check_outputs({"--report": report}, [*found, labels, getattr(catalogue, "path", catalogue)])
    sorter = None if sort_into is None else Sorter(Path(sort_into), copy)
    if sorter:
        found, skipped = sorter.unsorted(found), sorter.others(skipped)
    if catalogue is not None and not isinstance(catalogue, CatalogueFile):
        catalogue = CatalogueFile(Path(catalogue), id_column=id_column, need_wording=False)
    records = Records(found, catalogue, None if labels is None else Path(labels))
    sidecars = None if xmp is None else Sidecars(Path(xmp), found)
    loaded = load_judge(judge, **runtime)

    def place(picture: Picture, verdict: Classified) -> None:
        records.check(verdict)
        if sorter:
            sorter.place(picture, verdict)
        if sidecars:
            sidecars.write(verdict, str(JudgeId.of(loaded)), records.accession(picture))

    with sorter or nullcontext():
        result = classify_pictures(
            loaded,
            found,
            skipped,
            decisions=records.decisions,
            accession=records.accession,
            place=place,
            on_picture=(lambda outcome: on_picture(records.added(outcome))) if on_picture else None,
            keep=keep or report is not None,
            progress=progress,
            picture_ids=picture_ids or sorter is not None,
        )
        remarks = [*result.remarks, *records.notes(), *(sorter.finish() if sorter else ())]
    result = replace(
        result,
        images=tuple(map(records.added, result.images)),
        skipped=tuple(file for file in result.skipped if not records.is_source(file.path)),
        remarks=(*remarks, *(sidecars.notes() if sidecars else ())),
    )
    if report is not None:
        from artjudge.eval.report.reports import write_classification  # slow to import

        write_classification(report, result, loaded, found)
    return result
