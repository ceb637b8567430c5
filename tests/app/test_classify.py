import csv
import io
import json
import subprocess

import pytest
from PIL import Image
from skimage import data

import artjudge


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    Image.fromarray(data.coffee()).save(folder / "=coffee.png")
    Image.new("RGB", (500, 500), "white").save(folder / "blank.png")
    (folder / "cut.png").write_bytes((folder / "=coffee.png").read_bytes()[:9000])
    return folder


def test_json_follows_the_design_and_an_unreadable_file_exits_3(run_cli, folder, tmp_path):
    report, tree = tmp_path / "report.html", tmp_path / "sorted"
    result = run_cli("classify", folder, "--json", "--report", report, "--sort-into", tree)
    document = json.loads(result.stdout)
    photograph, blank = document["images"]
    assert result.returncode == 3
    assert document["schema"] == 1 and {"version", "fingerprint"} <= document["judge"].keys()
    assert (photograph["medium"], photograph["brushwork_applies"]) == ("photo", False)
    assert sum(photograph["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert blank["uncertain"] and "score" not in blank
    assert [entry["path"] for entry in document["unreadable"]] == [str(folder / "cut.png")]
    assert document["summary"]["count"] == 2
    assert report.read_text().count("data:image/webp") >= 2
    sorted_files = sorted(path.relative_to(tree).as_posix() for path in tree.glob("*/*"))
    assert sorted_files == ["not_artwork/blank.png", "photo/=coffee.png"]


def test_table_csv_and_json_lines_agree(run_cli, folder):
    rows = list(csv.DictReader(io.StringIO(run_cli("classify", ".", "--csv", cwd=folder).stdout)))
    lines = list(map(json.loads, run_cli("classify", folder, "--jsonl").stdout.splitlines()))
    assert [row["path"] for row in rows] == ["./=coffee.png", "blank.png", "cut.png"]
    assert float(rows[0]["p_photo"]) == round(lines[0]["probabilities"]["photo"], 4)
    assert rows[2]["error"] == lines[2]["reason"]
    table = run_cli("classify", folder / "=coffee.png")
    assert table.returncode == 0 and "photo" in table.stdout.splitlines()[-1]


def test_rows_are_handed_over_as_they_come_and_not_kept(folder):
    events = []
    result = artjudge.classify(
        folder, on_picture=events.append, keep=False, progress=lambda done, _: events.append(done)
    )
    assert events[::2] == [1, 2, 3]
    assert (result.images, result.summary.count) == ((), 2)


def test_a_cached_run_imports_nothing_heavy(cli_path, folder, monkeypatch):
    artjudge.classify(folder)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    run = subprocess.run([cli_path, "classify", folder], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sklearn", "scipy.stats", "matplotlib", "jinja2"}


@pytest.mark.parametrize(
    "arguments", [["--csv", "out.csv"], ["--csv", "--json"], ["--copy"], ["--report", "blank.png"]]
)
def test_wrong_usage_exits_2(run_cli, folder, arguments):
    result = run_cli("classify", ".", *arguments, cwd=folder)
    assert (result.returncode, result.stdout) == (2, "")
