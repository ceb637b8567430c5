"""docs/tutorial.md, run as it stands."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)


@pytest.fixture(scope="module")
def followed(tmp_path_factory, cli_path, answer_code):
    """The reader's folder, and what each command printed."""
    folder, printed = tmp_path_factory.mktemp("tutorial"), []
    (folder / "painter.py").write_text(*blocks("python"))
    env = os.environ | {
        "PATH": f"{cli_path.parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": "110",
    }
    for line in "".join(blocks("sh")).splitlines():
        if "--votes" in line:  # eight participants, who like the methods in the order of names
            for number in range(8):
                code = answer_code(folder / "study-votes", number, lambda source, method: -method)
                (folder / "study-votes" / f"{number}.txt").write_text(code)
        done = subprocess.run(line, shell=True, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == line.endswith("# exits 1"), done.stdout + done.stderr
        printed.append(done.stdout + done.stderr)
    return folder, printed


def test_the_ablations_reach_the_table_the_figures_and_the_report(followed):
    folder, printed = followed
    assert "best realism first" in printed[1] and "over seeds and sources" in printed[1]
    rows = re.findall(r"^runs/(\S+) & 18 & 3 & ", (folder / "ablations.tex").read_text(), re.M)
    assert sorted(rows) == ["full", r"no\_detail", r"no\_direction"]
    assert rows.index("full") < rows.index(r"no\_detail")
    assert re.search(r"no_detail +18 +0\.\d\d \*", printed[1])  # edge recall
    for name in ("ablations.pdf", "paintings.pdf", "curves.pdf"):
        assert (folder / name).read_bytes().startswith(b"%PDF")
    page = (folder / "ablations.html").read_text()
    assert all(part in page for part in ("Side by side", "each run away", 'class="map"'))
    assert "moved or changed" not in page


def test_the_curves_and_the_study_reach_their_tables(followed):
    folder, _ = followed
    assert re.search(r"^frames/no\\_detail & 1 & 416 & ", (folder / "areas.tex").read_text(), re.M)
    table = (folder / "study.tex").read_text()
    assert re.search(r"^runs/full & 18 & 3 & \\textbf\{\+", table, re.M)
    assert "by 8 participants" in table and "Agreement" in table


def test_the_gate_names_the_bug_in_lines_that_fit_the_terminal(followed):
    _, printed = followed
    assert re.search(r"PSNR, dB +-.* fail", printed[-1])
    assert max(len(line) for text in printed for line in text.splitlines()) <= 110


def test_the_citation_is_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
