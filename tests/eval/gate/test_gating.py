from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from artjudge import UsageError
from artjudge.eval.gate.ci_files import CiFiles, junit_xml, markdown_summary
from artjudge.eval.gate.config import read_config
from artjudge.eval.gate.limits import Limit, gather_limits
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.report.reports import write_gate
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.support.outputs import check_outputs


@pytest.fixture
def run(drawn_judge, score_drawn):
    return lambda scores: score_drawn(drawn_judge.draw("oil", len(scores), 0, np.array(scores)))


def test_only_a_clear_lower_end_passes(run, gate_drawn):
    assert gate_drawn(run([0.9] * 12))
    assert gate_drawn(run([0.1] * 12)).outcome == "fail"
    assert gate_drawn(run([0.9] * 12), min_score=0.99).outcome == "fail"


def test_an_inconclusive_gate_names_a_count_that_settles_it(run, gate_drawn):
    unsure = gate_drawn(run([0.3, 0.9] * 4), min_score=0.5)
    needed = unsure.checks[0].pictures_needed
    assert not unsure and unsure.outcome == "inconclusive"
    assert f"About {needed} pictures" in str(unsure)
    assert gate_drawn(run([0.3, 0.9] * -(-needed // 2)), min_score=0.5)
    assert not gate_drawn(run([0.3, 0.9] * (needed // 2 - 1)), min_score=0.5)


def test_copies_of_a_bad_picture_fail_and_of_a_good_one_prove_nothing(
    drawn_judge, score_drawn, gate_drawn, copies_of
):
    good, bad = drawn_judge.draw("oil", 30, 1, 0.8), drawn_judge.draw("oil", 30, 2, 0.0)
    black = score_drawn(good + copies_of(bad[0], 270))
    assert black.summary.score.value == pytest.approx(0.08)
    assert gate_drawn(black).outcome == "fail"
    assert gate_drawn(score_drawn(bad + copies_of(good[0], 270))).outcome == "inconclusive"


@pytest.mark.parametrize(
    ("score", "small", "outcome"),
    [
        (0.9, 20, "inconclusive"),
        (0.1, 20, "inconclusive"),
        (0.9, 5, "inconclusive"),
        (0.1, 5, "fail"),
        (0.9, 1, "pass"),
    ],
)
def test_pictures_too_small_to_judge_settle_nothing(
    drawn_judge, score_drawn, gate_drawn, score, small, outcome
):
    seen, why = drawn_judge.draw("oil", 20, scores=score), "too small to show its marks"
    result = score_drawn([replace(picture, doubt=why) for picture in seen[:small]] + seen[small:])
    assert result.to_dict()["summary"]["doubts"] == {why: small}
    assert gate_drawn(result).outcome == outcome


def test_the_default_gate_needs_realism(drawn_judge, score_drawn, gate_drawn):
    junk, honest = (score_drawn(drawn_judge.draw("oil", 20, 0, 0.9, realism=r)) for r in (0, 0.6))
    assert gate_drawn(junk).outcome == gate_drawn(junk, min_score=0).outcome == "fail"
    assert gate_drawn(honest) and gate_drawn(honest, min_realism=0.9).outcome == "fail"
    crude = drawn_judge.draw("oil", 12, 0, 0.9, realism=[0.1, 0.15, 0.21] * 4)
    assert gate_drawn(score_drawn(crude), min_realism=0.2).outcome == "fail"
    assert gate_drawn(junk, min_realism=0) and gate_drawn(junk, junk, min_score=0)
    assert not gate_drawn(junk, junk)
    assert gate_drawn(score_drawn(drawn_judge.draw("photo", 20, scores=0.9), "photo"))


def test_an_unreadable_file_never_passes(run, gate_drawn):
    score = replace(run([0.9] * 12), unreadable=(Unreadable("cut.jpg", "cut off"),))
    assert gate_drawn(score, min_score=0).outcome == "incomplete"


def test_sources_that_match_nothing_never_pass(run, gate_drawn):
    score = replace(run([0.9] * 12), without_source=("0.png",))
    assert gate_drawn(score).outcome == "incomplete"


def test_further_limits(drawn_judge, score_drawn, gate_drawn):
    def outcomes(medium, **changes):
        fidelity = {"psnr": [19, 21] * 15, "ssim": [0.2, 0.7] * 15, "mse": [0.02] * 30}
        score = score_drawn(drawn_judge.draw(medium, 30), "pencil", **fidelity)
        limits = {"max_distance": 0.08, "min_psnr": 18, "min_ssim": 0.45, "max_mse": 0.01}
        gate = gate_drawn(replace(score, **changes), min_brushwork=0.99, **limits)
        found = {check.name: check.outcome for check in gate.checks}
        return [found[name] for name in ("brushwork", "distance", "psnr", "ssim", "mse")]

    assert outcomes("pencil") == ["fail", "pass", "pass", "inconclusive", "fail"]
    assert outcomes("oil", without_source=("0.png",))[1:] == ["fail", *["incomplete"] * 3]


@pytest.mark.parametrize(
    "limit",
    [
        {"min_score": 70},
        {"min_score": float("nan")},
        {"min_brushwork": 0.5},
        {"min_ssim": 0.5},
        {"least_score": 0.5},
        {"margin_score": -0.1},
    ],
)
def test_limits_that_mean_nothing_are_refused(run, gate_drawn, limit):
    with pytest.raises(UsageError):
        gate_drawn(run([0.9] * 3), **limit)


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt, UsageError, RuntimeError])
def test_no_earlier_pass_outlives_an_error(run, gate_drawn, tmp_path, error):
    files = CiFiles(tmp_path / "g.xml", tmp_path / "g.md", tmp_path / "g.html")
    passed = gate_drawn(run([0.9] * 12))
    files.write(passed.checks, passed.tables()[::-1], [])
    write_gate(files.report, passed, Previews())
    with pytest.raises(error), files.until_judged():
        for path in (files.markdown, files.report):  # as a kill would leave them
            assert "Gate: incomplete" in path.read_text() and "Gate: pass" not in path.read_text()
        raise error("the <cause>")
    assert ElementTree.parse(files.junit).find(".//error").text == "the <cause>"
    assert r"the \<cause\>" in files.markdown.read_text()
    assert "the &lt;cause&gt;" in files.report.read_text()


@pytest.mark.parametrize("option", ["--junit", "--markdown", "--report"])
def test_a_file_that_no_gate_wrote_or_that_was_edited_is_kept(tmp_path, option):
    ours, theirs = tmp_path / "ours", tmp_path / "README.md"
    files = {"junit": None, "markdown": None, option[2:]: ours}
    CiFiles(**files).mark_incomplete()
    for text in ("# My project", ours.read_text() + "My remark"):
        theirs.write_text(text)
        CiFiles(**files | {option[2:]: theirs}).mark_incomplete()
        assert theirs.read_text() == text
        with pytest.raises(UsageError, match=option):
            check_outputs({option: theirs})


def test_file_names_stay_text_in_junit_and_markdown(run, gate_drawn):
    name = "<img src=x>|[a](b) *c* `d` &amp;\n\x01.png"
    gate = gate_drawn(replace(run([0.1] * 9), unreadable=(Unreadable(name, "cut"),)))
    suite = ElementTree.fromstring(junit_xml(gate.checks, gate.notes()).encode())[0]
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "1", "1")
    shown = name.replace("\n", "\\n").replace("\x01", "\\x01")
    assert shown in suite.find("testcase/error").text

    parser = MarkdownIt().enable("table")
    page = parser.render(markdown_summary(gate.tables(), gate.notes()))
    cells = ElementTree.fromstring(f"<div>{page}</div>").iter("td")
    assert f"Could not read: {shown}" in [cell.text for cell in cells]


def test_config_is_found_above_and_yields_to_arguments(tmp_path, drawn_judge):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.artjudge]\nmedium = "oil"\nmin-score = 0.6\nmin_ssim = 0.4\nbaseline = "run.json"'
    )
    config = read_config(tmp_path / "deeper")
    given = [*config.limits, Limit.parse("min_score", 0)]
    limits = gather_limits(Scorer.of(drawn_judge, "oil"), given, has_sources=True)
    assert {str(limit): limit.value for limit in limits}.items() >= {
        "min-score": 0,
        "min-ssim": 0.4,
    }.items()
    assert config.get("baseline", None) == tmp_path / "run.json"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("min-scor = 0.5", "Did you mean 'score'"),
        ('min-score = "1"', "a number"),
        ('medum = "oil"', "Did you mean 'medium'"),
        ("=", "read"),
    ],
)
def test_a_wrong_setting_is_an_error(tmp_path, line, cause):
    (tmp_path / "pyproject.toml").write_text(f"[tool.artjudge]\n{line}")
    with pytest.raises(UsageError, match=cause):
        read_config(tmp_path)
