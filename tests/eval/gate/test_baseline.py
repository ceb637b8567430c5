from dataclasses import replace

import numpy as np
import pytest

from artjudge.eval.gate.baseline import change_outcome
from artjudge.eval.measures.table import MEASURES

BEFORE = np.linspace(0.5, 0.95, 12)


@pytest.fixture
def check(drawn_judge, score_drawn, gate_drawn):
    """The baseline's check of the same pictures under other scores."""

    def checked(scores, before=BEFORE, names=None, **limits):
        now = drawn_judge.draw("oil", len(scores), 0, np.array(scores), names)
        earlier = score_drawn(drawn_judge.draw("oil", len(before), 0, np.array(before)))
        return gate_drawn(score_drawn(now), earlier, min_score=0, **limits).checks[-1]

    return checked


def test_a_pass_needs_evidence_that_the_drop_is_within_the_margin(check):
    assert check(BEFORE).outcome == check(BEFORE - 0.002).outcome == "pass"
    assert check([0.9], [0.9]).outcome == "pass"
    assert check(BEFORE + np.tile([0.04, -0.05], 6)).outcome == "pass"
    noisy = BEFORE + np.tile([0.04, 0.04, -0.4], 4)
    assert check(noisy).outcome == "inconclusive"
    assert check(noisy, margin_score=0.3).outcome == "pass"
    assert check([0.7], [0.9]).outcome == "inconclusive"


def test_a_steady_drop_fails_inside_the_margin_too(check):
    assert check(BEFORE - 0.05).outcome == "fail"
    assert "0.png 0.50 to 0.10" in check(BEFORE - 0.4).detail


def test_missing_pictures_never_pass(check):
    assert check(BEFORE[:-1]).outcome == "incomplete"
    assert "Only in the baseline: 11.png" in check(BEFORE[:-1]).detail
    assert check([0.9], names=["other.png"]).outcome == "incomplete"
    assert check([*BEFORE, 0.9]).outcome == "pass"


@pytest.mark.parametrize(("count", "score"), [(5, 0.9), (30, 0.9), (300, 0.3)])
def test_three_pictures_that_turn_black_fail(drawn_judge, score_drawn, gate_drawn, count, score):
    seen = drawn_judge.draw("oil", count, scores=score)
    black = [replace(picture, familiarity=0.0) for picture in seen[:3]]
    gate = gate_drawn(score_drawn(black + seen[3:]), score_drawn(seen), min_score=0)
    assert gate.outcome == "fail" and "0.png; 1.png; 2.png" in gate.checks[-1].detail


def test_every_measure_that_both_runs_have_is_guarded(drawn_judge, score_drawn, gate_drawn):
    seen, psnr = drawn_judge.draw("oil", 12, scores=0.9), np.linspace(19, 23, 12)
    before = score_drawn(seen, psnr=psnr, abstraction=[0.5] * 12)

    def faults(pictures=seen, **fidelity):
        gate = gate_drawn(score_drawn(pictures, **fidelity), before)
        assert bool(gate) == all(change.outcome == "pass" for change in gate.changes)
        return [change.measure for change in gate.changes if change.outcome == "fail"]

    assert faults(psnr=psnr + 3) == []
    assert faults(psnr=psnr - 0.7) == faults(psnr=psnr - 9 * np.eye(12)[0]) == ["psnr"]
    assert faults(abstraction=[0.3] * 12) == faults(abstraction=[0.7] * 12) == ["abstraction"]
    assert "reference_distance" in faults(
        [replace(picture, embedding=picture.embedding + 1) for picture in seen]
    )
    assert "share them: psnr; abstraction" in str(gate_drawn(score_drawn(seen), before))


def test_both_error_rates():
    noise = np.random.default_rng(0).normal(0, 0.08, (1000, 20))

    def passes(drop):
        outcomes = [change_outcome(MEASURES["score"], draw - drop, 0.1, 20) for draw in noise]
        return np.mean(np.array(outcomes) == "pass")

    assert passes(0) > 0.99 and passes(0.1) < 0.04


def test_the_pictures_to_blame_are_named_worst_first(drawn_judge, score_drawn, gate_drawn):
    seen, psnr = drawn_judge.draw("oil", 12, scores=0.9), np.linspace(19, 23, 12)
    now = [replace(one, digest=f"repainted {n}") if n > 7 else one for n, one in enumerate(seen)]
    losses = np.array([0] * 8 + [3, 0.1, 6, -1])
    before, after = score_drawn(seen, psnr=psnr), score_drawn(now, psnr=psnr - losses)
    gate = gate_drawn(after, before)
    assert "Worse: PSNR, dB. To blame: 10.png; 8.png. Collapsed: 10.png." in gate.checks[-1].detail
    assert gate.tables()[-2].rows == [
        ("PSNR, dB, against the baseline", "fail", "10.png 22.6 to 16.6; 8.png 21.9 to 18.9")
    ]
    assert "limit of 24: 10.png 16.6; 8.png 18.9; 0.png 19.0" in str(gate_drawn(after, min_psnr=24))
