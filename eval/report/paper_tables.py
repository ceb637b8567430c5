"""Runs as one table for a paper or a spreadsheet: CSV, Markdown or LaTeX, one row a run."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.eval.gate.ci_files import markdown_text, visible
from artjudge.eval.measures.table import find_measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.votes import STRENGTH_SPEC
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.labels.table import as_text
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs, write_text
from artjudge.imaging.support.own_files import stamp
from artjudge.imaging.support.results import Table

_MOST_DIFFERENCES = 15  # past this, only those from the first run are listed
_ARROWS = {"higher": ("↑", r"$\uparrow$"), "lower": ("↓", r"$\downarrow$"), "": ("", "")}
_LATEX_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*-`'"},  # or they would join what stands before them
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}
_LATEX_LETTERS = re.compile("[ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĚěŁłŃńŘřŚśŠšŹ-ž]")  # in any font encoding


@dataclass(frozen=True)
class _Cell:
    value: str = ""
    interval: str = ""
    best: bool = False
    differs: bool = False


@dataclass(frozen=True)
class _Column:
    label: str
    better: str
    cells: list[_Cell]
    """One for each run, best first."""


def check_table(path: PathLike | None) -> None:
    if path is not None and Path(path).suffix.lower() not in _WRITERS:
        raise UsageError(f"--table {path} needs one of the suffixes {', '.join(_WRITERS)}.")
    check_outputs({"--table": path})


def write_table(path: PathLike, result: Comparison) -> None:
    write_text(path, _WRITERS[Path(path).suffix.lower()](result))


def _csv(result: Comparison) -> str:
    records = result.records()
    for record, run in zip(records, result.runs.values(), strict=True):
        record["judge"] = run.judge.fingerprint
        if run.summary.realism:
            record["realism_fingerprint"] = run.summary.realism.fingerprint
        record["notes"] = " | ".join(map(visible, [*run.notes(), *result.caveats()]))
        if result.subject:
            record["figures"] = result.subject
        record |= {key: as_text(record[key]) for key in ("run", "versus", "notes")}
    records[0]["checksum"] = stamp("table")
    text = io.StringIO()
    writer = csv.DictWriter(text, {key: 0 for row in records for key in row}, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _markdown(result: Comparison) -> str:
    def written(cell: _Cell) -> str:
        value = f"**{cell.value}**" if cell.best else cell.value
        return value + "†" * cell.differs + f" ({cell.interval})" * bool(cell.interval)

    def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
        lines = [headers, ["---", *["--:"] * (len(headers) - 1)], *rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    columns = _columns(result)
    headers = [f"{column.label} {_ARROWS[column.better][0]}".strip() for column in columns]
    rows = [
        [markdown_text(name), *(written(column.cells[rank]) for column in columns)]
        for rank, name in enumerate(result.runs)
    ]
    blocks = [table(["Run", *headers], rows), _caption(result, markdown_text, "†")]
    for further in _further_tables(result):
        cells = ([*map(markdown_text, row)] for row in further.rows)
        blocks += [f"{markdown_text(further.title)}:", table(further.headers, cells)]
    if notes := result.notes():
        blocks.append("\n".join(f"- {markdown_text(note)}" for note in notes))
    return "\n\n".join([*blocks, f"<!-- {stamp('table')} -->\n"])


def _latex(result: Comparison) -> str:
    def number(text: str) -> str:
        return text.replace("-", "$-$").replace("%", r"\%").replace(" to", ",")

    def written(cell: _Cell) -> str:
        value = rf"\textbf{{{number(cell.value)}}}" if cell.best else number(cell.value)
        interval = rf"\hspace{{1ex}} {{\scriptsize({number(cell.interval)})}}"
        return value + r"\rlap{$^\dagger$}" * cell.differs + interval * bool(cell.interval)

    def header(column: _Column) -> str:
        words = [_latex_text(word) for word in re.split(r"(?<=[a-z]-)|,? ", column.label)]
        words[-1] += _ARROWS[column.better][1]
        return r"\shortstack{" + r"\\".join(words) + "}"

    columns = _columns(result)
    rows = [
        [_latex_text(name), *(written(column.cells[rank]) for column in columns)]
        for rank, name in enumerate(result.runs)
    ]
    caption = _caption(result, _latex_text, r"$\dagger$")
    lines = [
        r"% Needs \usepackage{booktabs}. With graphicx too, a wide table shrinks to fit.",
        f"% {stamp('table')}",
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\medskip\footnotesize\setlength{\tabcolsep}{4pt}",
        *_latex_tabular(["Run", *map(header, columns)], rows),
    ]
    for further in _further_tables(result):
        cells = [
            [_latex_text(name), number(figure), *map(_latex_text, rest)]
            for name, figure, *rest in further.rows
        ]
        lines.append(rf"\par\medskip {_latex_text(further.title)}\par\smallskip")
        lines += _latex_tabular([*map(_latex_text, further.headers)], cells)
    if notes := result.notes():
        lines.append(r"\par\medskip\raggedright\scriptsize")
        lines += [rf"{_latex_text(note)}\par" for note in notes]
    return "\n".join([*lines, r"\end{table*}", ""])


def _latex_tabular(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    return [
        r"\sbox0{%",
        rf"\begin{{tabular}}{{l{'c' * (len(headers) - 1)}}}",
        r"\toprule",
        " & ".join(headers) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\ifdim\wd0>\linewidth\ifdefined\resizebox",
        r"  \sbox0{\resizebox{\linewidth}{!}{\usebox0}}",
        r"\fi\fi",
        r"\makebox[\linewidth]{\usebox0}",
    ]


def _columns(result: Comparison) -> list[_Column]:
    columns = [
        _Column(heading, "", [_Cell(result.counts(name)[heading]) for name in result.runs])
        for heading in result.counts(result.yardstick)
    ]
    if votes := result.votes:
        strengths = [votes.strengths.get(name) for name in result.runs]
        marks = [votes.differs(name, result.yardstick) for name in result.runs]
        cells = _cells(strengths, marks, STRENGTH_SPEC, "higher", with_interval=True)
        columns.append(_Column("Strength", "higher", cells))
    for measure in result.measures:
        figures = [run.summary.measures.get(measure.name) for run in result.runs.values()]
        marks = [result.differs(name, measure) for name in result.runs]
        with_interval = measure.short_name == result.by
        cells = _cells(figures, marks, measure.spec, measure.better, with_interval)
        columns.append(_Column(measure.label, measure.better, cells))
    return columns


def _cells(
    figures: Sequence[Estimate | None],
    differs: Sequence[bool],
    spec: str,
    better: str,
    with_interval: bool,
) -> list[_Cell]:
    """Runs that tie for the best, as far as they are printed, are all in bold."""
    values = [figure.value for figure in figures if figure]
    best = format((min if better == "lower" else max)(values, default=0), spec)
    cells = []
    for figure, marked in zip(figures, differs, strict=True):
        if figure is None:
            cells.append(_Cell())
            continue
        value, low, high = (format(end, spec) for end in (figure.value, figure.low, figure.high))
        wins = value == best and bool(better) and len(figures) > 1
        cells.append(_Cell(value, f"{low} to {high}" * with_interval, wins, marked))
    return cells


def _further_tables(result: Comparison) -> list[Table]:
    """The paired differences, and each measure's agreement with votes. Column 2 is a number."""
    differences = result.differences_table()
    rows = [
        row
        for row, test in zip(differences.rows, result.differences, strict=True)
        if len(differences.rows) <= _MOST_DIFFERENCES
        or result.yardstick in (test.first, test.second)
    ]
    tables = [replace(differences, rows=rows)]
    if result.votes:
        shares = result.votes.agreement.items()
        rows = [(find_measure(name).label, format(share, ".0%")) for name, share in shares]
        title = "How often each measure picks the picture that a participant chose"
        tables.append(Table(title, ("Measure", "Agreement, 95% interval"), rows))
    return [table for table in tables if table.rows]


def _caption(result: Comparison, text: Callable[[str], str], dagger: str) -> str:
    judge = result.judge
    fingerprints = [f"Judge {judge.name} {judge.version}, fingerprint {judge.fingerprint}"]
    typical = ""
    for run in result.runs.values():
        if (realism := run.summary.realism) and realism.real and realism.photographs:
            fingerprints.append(f"realism {realism.fingerprint}")
            typical = (
                f" Real works have a realism of {realism.real.value:.2f}, "
                f"and photographs of {realism.photographs.value:z.2f}."
            )
        if run.references:
            fingerprints.append(f"references {run.references.name} {run.references.fingerprint}")
    subject = result.subject or f"Pictures judged as {result.medium}"
    over = "seeds and sources" if result.seeds else "pictures"
    caption = text(f"{subject}, with 95% intervals of {result.by} over {over}.{typical}")
    if len(result.runs) > 1:
        caption += f" The best is in bold. {dagger} differs from {text(result.yardstick)} "
        caption += text("at the 5% level, with Holm's correction in each column.")
    if result.votes:
        caption += f" {text(result.votes.caption)}"
    return f"{caption} {text('; '.join(dict.fromkeys(fingerprints)))}."


def _latex_text(text: str) -> str:
    """pdflatex stops at a letter that its fonts lack, so such a one is given by its number."""
    return "".join(
        _LATEX_SIGNS.get(letter, letter)
        if _LATEX_LETTERS.match(letter)
        else f"(U+{ord(letter):04X})"
        for letter in unicodedata.normalize("NFC", visible(text))
    )


_WRITERS = {".csv": _csv, ".md": _markdown, ".tex": _latex}
