import csv
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from artjudge import ArtjudgeError, UsageError
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.report.plot import write_plot
from artjudge.eval.report.qualitative import differing_region
from artjudge.eval.scoring.comparison import compare_runs
from artjudge.eval.scoring.runs import check_run_file, named_runs, save_run
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.figures import check_figure

pytestmark = pytest.mark.filterwarnings("ignore:Glyph 27700")

NAMES = ["full", "_no_depth & 50% $x^$", '[=1+1] \\input{x} <b>|~#"é水', "=SUM(A1)"]


@pytest.fixture(scope="module")
def comparison(drawn_judge, score_drawn):
    runs = {}
    for step, name in enumerate(NAMES):
        seen = drawn_judge.draw("oil", 12, step, realism=np.linspace(0.5, 0.7, 12) - step / 5)
        psnr = np.linspace(20, 24, 12) + step
        runs[name] = score_drawn(seen, psnr=psnr, ssim=psnr / 40, mse=[0.01] * 12)
    runs["full"] = replace(runs["full"], strokes=1200.4)
    small = replace(runs[NAMES[1]].summary, doubts={"too small to show its marks": 12})
    runs[NAMES[1]] = replace(runs[NAMES[1]], summary=small)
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
    assert frame["psnr_difference"].tolist()[1:] == pytest.approx([1, 2, 3])
    pictures = comparison.runs["full"].to_frame()
    assert len(pictures) == 12 and pictures["realism"].mean() == pytest.approx(frame["realism"][0])


def test_markdown_keeps_names_as_text_and_marks_the_best(comparison, tmp_path):
    page = MarkdownIt().enable("table").render(written(comparison, tmp_path / "t.md"))
    figures, differences = ElementTree.fromstring(f"<div>{page}</div>").iter("table")
    assert [row[1].text for row in differences.iter("tr")][1].startswith("-0.200 (-0.2")
    header, *rows = figures.iter("tr")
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


@pytest.mark.parametrize("name", ["t.csv", "t.md", "t.tex"])
def test_every_table_has_strokes_differences_and_warnings(comparison, tmp_path, name):
    table = written(comparison, tmp_path / name).replace("$-$", "-").replace("1,200", "1200")
    for part in ("1200", "-0.2", "Do not trust these figures", "about these runs"):
        assert part in table


def test_the_figures_detail_lies_where_the_paintings_differ():
    plain = Image.new("RGB", (400, 300), "grey")
    tinted = Image.new("RGB", (200, 150), "teal")
    tinted.paste("white", (150, 20, 165, 35))
    left, top, right, bottom = differing_region([plain, tinted], 0.75)
    assert left < 150 / 200 < 165 / 200 < right and top < 20 / 150 < 35 / 150 < bottom
    assert right - left == 0.25


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(comparison, tmp_path):
    write_table(tmp_path / "t.tex", comparison)
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout


def test_a_plot_replaces_only_an_unedited_plot(comparison, tmp_path):
    for name in ("p.svg", "p.pdf", "p.png"):
        write_plot(tmp_path / name, comparison)
        check_figure("--plot", tmp_path / name)
    Image.open(tmp_path / "p.png").verify()
    drawing = (tmp_path / "p.svg").read_text()
    assert "_no_depth" in drawing and "Real works" in drawing
    (tmp_path / "p.svg").write_text(drawing.replace("#0072b2", "#ff0000"))
    (tmp_path / "painting.svg").write_text("<svg/>")
    for name, why in (("p.svg", "edited"), ("painting.svg", "not a plot"), ("p.tex", "suffixes")):
        with pytest.raises(UsageError, match=why):
            check_figure("--plot", tmp_path / name)


@pytest.mark.parametrize("name", ["t.csv", "t.md", "t.tex"])
def test_a_table_replaces_only_an_unedited_table(comparison, tmp_path, name):
    table = written(comparison, path := tmp_path / name)
    path.write_bytes(table.replace("\n", "\r\n").encode())  # as git checks it out on Windows
    check_table(path)
    for theirs in ("path,medium\n", f"Our results\n\n{table}", table.replace("full", "Ours", 1)):
        path.write_text(theirs, "utf-8")
        with pytest.raises(UsageError, match=r"edited|is not a table"):
            check_table(path)
    with pytest.raises(UsageError, match="suffixes"):
        check_table(tmp_path / "t.txt")


def test_a_run_replaces_only_a_run_that_holds_nothing_more(comparison, tmp_path):
    save_run(comparison.runs["full"], path := tmp_path / "run.json")
    check_run_file(path)
    run = path.read_text()
    for theirs in (f'{{"ours": {run}}}', run.replace("{", '{"note": "keep",', 1), "[]", "# notes"):
        path.write_text(theirs)
        with pytest.raises(UsageError, match="not an earlier run"):
            check_run_file(path)


def test_our_outputs_are_never_pictures_or_runs(comparison, tmp_path):
    for name in ("a.png", "site/b.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (8, 8)).save(tmp_path / name)
    (tmp_path / "site-votes").mkdir()
    for name in ("site/.artjudge-study", "site-votes/key.json"):
        (tmp_path / name).touch()
    with pytest.raises(ArtjudgeError, match="a study's site"):
        collect(tmp_path / "site")
    write_table(tmp_path / "table.tex", comparison)
    for name in ("plot.png", "plot.svg", "plot.pdf"):
        write_plot(tmp_path / name, comparison)
    listed = sorted(tmp_path.iterdir())  # as a shell's `*`
    for given in (tmp_path, listed):
        assert [picture.relative for picture in collect(given)] == ["a.png"]
    assert list(named_runs([*listed, "theirs"]).values()) == [tmp_path / "a.png", "theirs"]
