"""`artjudge.audit`."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from artjudge.eval.collection.audit import Audit, audit_catalogue
from artjudge.eval.judge.batches import Pictures, Progress, assess_each
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.inputs import Skipped, collect
from artjudge.imaging.labels.catalogue import CatalogueFile
from artjudge.imaging.support.outputs import PathLike, check_outputs


def audit(
    catalogue: PathLike,
    among: Pictures | None = None,
    *,
    label_column: str | None = None,
    id_column: str | None = None,
    report: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Audit:
    """Rank a catalogue's records by how strongly their pictures contradict them.

    Args:
        catalogue: A CSV or XLSX file, with a column of paths or accession numbers and one of media.
        among: The pictures' files or folders. By default, the catalogue's folder.
        label_column: The heading of the media, if it has no usual name.
        id_column: The heading of the accession numbers or paths, if it has no usual name.
        report: Where to write a self-contained HTML page.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> for record in artjudge.audit("works.xlsx", "scans/").doubtful:
        ...     print(record.accession, record.wording, record.looks_like)
    """
    file = CatalogueFile(Path(catalogue), label_column, id_column)
    skipped: list[Skipped] = []
    found = collect(file.path.parent if among is None else among, skipped=skipped)
    skipped = [other for other in skipped if Path(other.path).resolve() != file.path.resolve()]
    check_outputs({"--report": report}, [*found, catalogue])
    joined = file.join(found)
    wanted = {p.name: p for record in joined.records if record.wording for p in record.pictures}
    loaded = load_judge(judge, **runtime)
    outcomes = assess_each(loaded, list(wanted.values()), progress)
    result = audit_catalogue(JudgeId.of(loaded), joined, outcomes, skipped)
    if report is not None:
        from artjudge.eval.report.audit import write_audit  # slow to import

        write_audit(report, result, found)
    return result
