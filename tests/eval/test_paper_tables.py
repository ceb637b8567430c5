import csv
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from artjudge import UsageError
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.report.plot import check_plot, write_plot
from artjudge.eval.scoring.comparison import compare_runs

NAMES = ["full", "_no_depth & 50% $x^$", '[=1+1] \\input{x} <b>|~#"é水', "=SUM(A1)"]


@pytest.fixture(scope="module")
def comparison(drawn_judge, score_drawn):
    runs = {}
    for step, name in enumerate(NAMES):
        seen = drawn_judge.draw("oil", 12, step, realism=np.linspace(0.5, 0.7, 12) - step / 5)
        psnr = np.linspace(20, 24, 12) + step
        runs[name] = score_drawn(seen, psnr=psnr, ssim=psnr / 40, mse=[0.01] * 12)
    return compare_runs(runs, against="full")


def written(comparison, path):
    write_table(path, comparison)
    return path.read_text("utf-8")


def test_csv_and_pandas_have_one_row_a_run_in_full_precision(comparison, tmp_path):
    rows = list(csv.DictReader(written(comparison, tmp_path / "t.CSV").splitlines()))
    assert [row["run"] for row in rows] == [*NAMES[:3], "'=SUM(A1)"]
    frame = comparison.to_frame()
    assert frame["run"].tolist() == NAMES
    assert [float(row["psnr_low"]) for row in rows] == frame["psnr_low"].tolist()
    assert frame["psnr_differs"].tolist() == [False, True, True, True]
    assert not frame["mse_differs"].any()
    pictures = comparison.runs["full"].to_frame()
    assert len(pictures) == 12 and pictures["realism"].mean() == pytest.approx(frame["realism"][0])


def test_markdown_keeps_names_as_text_and_marks_the_best(comparison, tmp_path):
    page = MarkdownIt().enable("table").render(written(comparison, tmp_path / "t.md"))
    header, *rows = ElementTree.fromstring(f"<div>{page}</div>").iter("tr")
    columns = [cell.text for cell in header]
    assert [row[0].text for row in rows] == NAMES
    for label, best in (("Realism ↑", 0), ("PSNR, dB ↑", 3)):
        cells = [row[columns.index(label)] for row in rows]
        assert [len(cell) for cell in cells] == [int(row == best) for row in range(4)]
        assert ["†" in "".join(cell.itertext()) for cell in cells] == [False, True, True, True]


def test_latex_is_escaped_and_cites_the_fingerprints(comparison, tmp_path):
    table = written(comparison, tmp_path / "t.tex")
    assert r"\_no\_depth \& 50\% \$x" in table and r"\input" not in table
    assert r"MSE$\downarrow$" in table and r"\textbf{0.60}" in table
    full = comparison.runs["full"]
    assert full.judge.fingerprint in table and full.summary.realism.fingerprint in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(comparison, tmp_path):
    write_table(tmp_path / "t.tex", comparison)
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout


def test_a_plot_replaces_only_a_plot(comparison, tmp_path):
    for name in ("p.svg", "p.pdf"):
        write_plot(tmp_path / name, comparison)
        check_plot(tmp_path / name)
    assert all(each in (tmp_path / "p.svg").read_text() for each in ("_no_depth", "Real works"))
    (tmp_path / "painting.svg").write_text("<svg/>")
    for check, name in (
        (check_plot, "painting.svg"),
        (check_plot, "p.tex"),
        (check_table, "t.txt"),
    ):
        with pytest.raises(UsageError):
            check(tmp_path / name)


@pytest.mark.parametrize("name", ["t.csv", "t.md", "t.tex"])
def test_a_table_replaces_an_earlier_one_and_no_other_file(comparison, tmp_path, name):
    table = written(comparison, path := tmp_path / name)
    check_table(path)
    for theirs in ("path,medium\na.jpg,oil\n", f"Our results\n\n{table}"):
        path.write_text(theirs, "utf-8")
        with pytest.raises(UsageError, match="not an earlier table"):
            check_table(path)
