import json

from markupsafe import escape

from artjudge.eval.measures.table import MEASURES


def test_demo_paints_judges_and_reports(run_cli, tmp_path):
    result = run_cli("demo", "-o", tmp_path, "--json", "--judge", "fast")
    document = json.loads(result.stdout)
    assert result.returncode == 0
    assert {verdict["medium"] for verdict in document["sources"]["images"]} == {"photo"}
    oil = document["scores"]["oil"]["summary"]
    assert oil["count"] == oil["fidelity_count"] == 4
    assert oil["score"]["value"] > oil["score"]["photographs"]["value"]
    pictures = list(tmp_path.glob("*/*.png"))
    page = (tmp_path / "report.html").read_text()
    assert page.count('<p class="name">') == page.count('data-label="Source"') == len(pictures) - 4
    assert "has moved or changed" not in page and "4 of the 4 photographs for photographs" in page
    assert all(escape(MEASURES[name].definition) in page for name in (*oil["fidelity"], "coverage"))
    assert oil["realism"]["value"] > oil["realism"]["photographs"]["value"] + 0.4


def test_demo_overwrites_no_one_else_s_files(run_cli, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert run_cli("demo", "-o", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
