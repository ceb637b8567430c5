"""Runs as one table for a paper or a spreadsheet: CSV, Markdown or LaTeX, one row a run."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from artjudge.eval.gate.ci_files import markdown_text, visible
from artjudge.eval.measures.measure import Measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.imaging.labels.table import as_text
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs, write_text
from artjudge.imaging.support.own_files import stamp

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
    value: str
    interval: str
    best: bool
    differs: bool


def check_table(path: PathLike | None) -> None:
    if path is not None and Path(path).suffix.lower() not in _WRITERS:
        raise UsageError(f"--table {path} needs one of the suffixes {', '.join(_WRITERS)}.")
    check_outputs({"--table": path})


def write_table(path: PathLike, result: Comparison) -> None:
    write_text(path, _WRITERS[Path(path).suffix.lower()](result))


def _csv(result: Comparison) -> str:
    records = result.records()
    for record, run in zip(records, result.runs.values(), strict=True):
        record |= {"run": as_text(record["run"], "'"), "judge": run.judge.fingerprint}
        for name, figure in run.summary.measures.items():
            if name == "realism":
                record["realism_fingerprint"] = figure.fingerprint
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

    headers = [
        f"{measure.label} {_ARROWS[measure.better][0]}".strip() for measure in result.measures
    ]
    rows = [["Run", "n", *headers], ["---", *["--:"] * (len(headers) + 1)]]
    rows += [[markdown_text(name), n, *map(written, cells)] for name, n, cells in _rows(result)]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    caption = _caption(result, markdown_text, "†")
    return "\n".join([*lines, "", caption, "", f"<!-- {stamp('table')} -->", ""])


def _latex(result: Comparison) -> str:
    def written(cell: _Cell) -> str:
        value = re.sub("^-", "$-$", cell.value).replace("%", r"\%")
        value = rf"\textbf{{{value}}}" if cell.best else value
        interval = cell.interval.replace("-", "$-$").replace("%", r"\%").replace(" to", ",")
        mark = r"\rlap{$^\dagger$}" * cell.differs
        return value + mark + rf"\hspace{{1ex}} {{\scriptsize({interval})}}" * bool(interval)

    def header(measure: Measure) -> str:
        words = [_latex_text(word) for word in re.split(r"(?<=[a-z]-)|,? ", measure.label)]
        words[-1] += _ARROWS[measure.better][1]
        return r"\shortstack{" + r"\\".join(words) + "}"

    rows = [[_latex_text(name), n, *map(written, cells)] for name, n, cells in _rows(result)]
    caption = _caption(result, _latex_text, r"$\dagger$")
    lines = [
        r"% Needs \usepackage{booktabs}. With graphicx too, a wide table shrinks to fit.",
        f"% {stamp('table')}",
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\medskip\footnotesize\setlength{\tabcolsep}{4pt}",
        r"\sbox0{%",
        rf"\begin{{tabular}}{{lr{'c' * len(result.measures)}}}",
        r"\toprule",
        " & ".join(["Run", "$n$", *map(header, result.measures)]) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\ifdim\wd0>\linewidth\ifdefined\resizebox",
        r"  \sbox0{\resizebox{\linewidth}{!}{\usebox0}}",
        r"\fi\fi",
        r"\makebox[\linewidth]{\usebox0}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _rows(result: Comparison) -> Iterator[tuple[str, str, list[_Cell]]]:
    """Runs that tie for the best, as far as they are printed, are all in bold."""
    for name, run in result.runs.items():
        cells = []
        for measure in result.measures:
            if not (figure := run.summary.measures.get(measure.name)):
                cells.append(_Cell("", "", best=False, differs=False))
                continue
            rivals = filter(
                None, (other.summary.measures.get(measure.name) for other in result.runs.values())
            )
            top = max((rival.value for rival in rivals), key=lambda value: measure.sign * value)
            value, low, high, best = (
                format(number, measure.spec)
                for number in (figure.value, figure.low, figure.high, top)
            )
            interval = f"{low} to {high}" if measure.short_name == result.by else ""
            wins = value == best and bool(measure.better) and len(result.runs) > 1
            cells.append(_Cell(value, interval, wins, result.differs(name, measure)))
        yield name, str(run.summary.files), cells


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
    caption = text(
        f"Pictures judged as {result.medium}, with 95% intervals of {result.by}.{typical}"
    )
    if len(result.runs) > 1:
        caption += f" The best is in bold. {dagger} differs from {text(result.yardstick)} "
        caption += text("at the 5% level, with Holm's correction in each column.")
    if result.unpaired:
        caption += " The runs were not all painted from the same sources."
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
