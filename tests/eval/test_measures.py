"""A measure is one declaration, which everything else reads from the table."""

import re

import pytest

from artjudge.eval.gate.config import read_config
from artjudge.eval.measures.measure import PictureMeasure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.report.reports import write_comparison, write_score
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import compare_runs
from artjudge.eval.scoring.runs import open_run, save_run

GAUDINESS = PictureMeasure(
    name="gaudiness",
    label="Gaudiness",
    better="lower",
    span=(0, 100),
    spec=".1f",
    margin=5,
    value=lambda seen, target: seen.traits["saturation"],
)


def test_a_toy_measure_is_scored_saved_gated_compared_and_reported(
    drawn_judge, score_drawn, gate_drawn, monkeypatch, tmp_path
):
    monkeypatch.setitem(MEASURES, "gaudiness", GAUDINESS)
    loud, quiet = (score_drawn(drawn_judge.draw(medium, 20)) for medium in ("oil", "pencil"))
    assert loud.summary.gaudiness.low < 50 < loud.summary.gaudiness.high
    assert loud.to_dict()["images"][0]["gaudiness"] == loud.images[0].gaudiness > 30

    save_run(quiet, tmp_path / "run.json")
    saved = open_run(tmp_path / "run.json")
    assert saved == quiet

    (tmp_path / "pyproject.toml").write_text("[tool.artjudge]\nmax-gaudiness = 40")
    assert read_config(tmp_path).limits[0].measure is GAUDINESS
    assert gate_drawn(loud, max_gaudiness=60)
    assert gate_drawn(loud, max_gaudiness=40).outcome == "fail"
    changes = {change.measure: change.outcome for change in gate_drawn(loud, saved).changes}
    assert (changes["gaudiness"], changes["score"]) == ("fail", "pass")

    comparison = compare_runs({"loud": loud, "quiet": saved}, "gaudiness")
    assert comparison.differences[0].winner == "quiet"

    write_score(tmp_path / "score.html", loud, Previews())
    write_comparison(tmp_path / "compare.html", comparison, Previews())
    for page in tmp_path.glob("*.html"):
        assert format(loud.summary.gaudiness, ".1f") in re.sub("</?small>", "", page.read_text())
        assert f"Gaudiness&nbsp;{loud.images[0].gaudiness:.1f}" in page.read_text()

    monkeypatch.delitem(MEASURES, "gaudiness")
    assert open_run(tmp_path / "run.json").summary.score == quiet.summary.score


@pytest.mark.parametrize("values", [[0.02], [0.001, 0.9], [0.0, 0.0]])
@pytest.mark.parametrize("name", MEASURES)
def test_intervals_stay_in_the_range_of_the_measure(name, values):
    estimate, (lowest, highest) = MEASURES[name].estimate(values, len(values)), MEASURES[name].span
    assert lowest <= estimate.low <= estimate.value <= estimate.high <= highest
