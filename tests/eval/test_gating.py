from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from artjudge import UsageError
from artjudge.eval.gate.checks import Limits, decide
from artjudge.eval.gate.ci_files import junit_xml, markdown_summary
from artjudge.eval.gate.config import read_config
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.stats.intervals import Estimate


@pytest.fixture
def run(drawn_judge, score_drawn):
    def scored(scores, seed=0, **options):
        return score_drawn(drawn_judge.draw("oil", len(scores), seed, np.array(scores), **options))

    return scored


def test_only_a_clear_lower_end_passes(run):
    assert decide(run([0.9] * 12), Limits(), 0.5, None)
    assert decide(run([0.1] * 12), Limits(), 0.5, None).outcome == "fail"
    assert decide(run([0.9] * 12), Limits(min_score=0.99), 0.5, None).outcome == "fail"


def test_an_inconclusive_gate_names_a_count_that_settles_it(run):
    unsure = decide(run([0.3, 0.9] * 4), Limits(), 0.5, None)
    needed = unsure.checks[0].pictures_needed
    assert not unsure and unsure.outcome == "inconclusive"
    assert f"About {needed} pictures" in str(unsure)
    assert decide(run([0.3, 0.9] * -(-needed // 2)), Limits(), 0.5, None)


def test_an_unreadable_file_never_passes(run):
    score = replace(run([0.9] * 12), unreadable=(Unreadable("cut.jpg", "cut off"),))
    assert decide(score, Limits(min_score=0), 0.5, None).outcome == "incomplete"


def test_sources_that_match_nothing_never_pass(run):
    score = replace(run([0.9] * 12), without_source=("0.png",))
    assert decide(score, Limits(), 0.5, None).outcome == "incomplete"


def test_further_limits(drawn_judge, score_drawn):
    def outcomes(medium, **changes):
        score = score_drawn(drawn_judge.draw(medium, 30), "pencil")
        fidelity = {"psnr": Estimate(20, 19, 21), "ssim": Estimate(0.5, 0.4, 0.6)}
        summary = replace(score.summary, fidelity=fidelity, fidelity_count=30)
        limits = Limits(0, min_brushwork=0.99, max_distance=0.08, min_psnr=18, min_ssim=0.45)
        gate = decide(replace(score, summary=summary, **changes), limits, 0.5, None)
        return [check.outcome for check in gate.checks[1:]]

    assert outcomes("pencil") == ["fail", "pass", "pass", "inconclusive"]
    assert outcomes("oil", without_source=("0.png",))[1:] == ["fail", "incomplete", "incomplete"]


@pytest.mark.parametrize(
    "limits",
    [Limits(min_score=70), Limits(float("nan")), Limits(min_brushwork=0.5), Limits(min_ssim=0.5)],
)
def test_limits_that_mean_nothing_are_refused(drawn_judge, limits):
    with pytest.raises(UsageError):
        limits.check(Scorer.of(drawn_judge, "oil"), has_sources=False)


def test_baseline(run):
    before = np.linspace(0.5, 0.95, 12)

    def check(scores, **options):
        return decide(run(scores, 1, **options), Limits(0), 0.5, run(before)).checks[1]

    assert check(before).outcome == "pass"
    assert check(before - 0.002).outcome == "pass"
    assert check(before + np.tile([0.04, -0.05], 6)).outcome == "pass"
    assert check(before - 0.05).outcome == "fail"
    assert "0.png 0.50 to 0.10" in check(before - 0.4).detail
    assert decide(run([0.01]), Limits(0), 0.5, run([0.9])).outcome == "inconclusive"
    assert check(before[:-1]).outcome == "incomplete"
    assert "Only in the baseline: 11.png" in check(before[:-1]).detail
    assert check([0.9], names=["other.png"]).outcome == "incomplete"


def test_file_names_stay_text_in_junit_and_markdown(run):
    name = "<img src=x>|[a](b) *c* `d` &amp;\n\x01.png"
    gate = decide(
        replace(run([0.1] * 9), unreadable=(Unreadable(name, "cut"),)), Limits(), 0.5, None
    )
    suite = ElementTree.fromstring(junit_xml(gate.checks, gate.notes()).encode())[0]
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "1")
    shown = name.replace("\n", "\\n").replace("\x01", "\\x01")
    assert shown in suite.find("testcase/error").text

    parser = MarkdownIt().enable("table")
    page = parser.render(markdown_summary(gate.tables(), gate.notes()))
    cells = ElementTree.fromstring(f"<div>{page}</div>").iter("td")
    assert f"Could not read: {shown}" in [cell.text for cell in cells]


def test_config_is_found_above_and_yields_to_arguments(tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.artjudge]\nmedium = "oil"\nmin-score = 0.6\nmin_ssim = 0.4\nbaseline = "run.json"'
    )
    config = read_config(tmp_path / "deeper")
    assert config.limits(Limits(min_score=0)) == Limits(min_score=0, min_ssim=0.4)
    assert config.get("baseline", None) == tmp_path / "run.json"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("min-scor = 0.5", "Did you mean 'min-score'"),
        ('min-score = "1"', "a number"),
        ("=", "read"),
    ],
)
def test_a_wrong_setting_is_an_error(tmp_path, line, cause):
    (tmp_path / "pyproject.toml").write_text(f"[tool.artjudge]\n{line}")
    with pytest.raises(UsageError, match=cause):
        read_config(tmp_path)
