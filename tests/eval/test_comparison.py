from dataclasses import replace

import numpy as np
import pytest

from artjudge import UsageError
from artjudge.eval.scoring.comparison import compare_runs
from artjudge.eval.scoring.runs import control_among


def test_runs_are_ranked_and_only_real_gaps_are_called(drawn_judge, score_drawn):
    runs = {
        name: score_drawn(drawn_judge.draw(medium, 30, seed))
        for seed, (name, medium) in enumerate([("photos", "photo"), ("A", "oil"), ("B", "oil")])
    }
    for by in ("score", "distance"):
        result = compare_runs(runs, by)
        assert result.ranking[2] == "photos"
        assert {test.verdict for test in result.differences} == {
            "A beats photos",
            "B beats photos",
            "cannot tell",
        }
    with pytest.raises(UsageError, match="--by score"):
        compare_runs(runs, "brushwork")


def test_shared_names_are_paired_and_more_runs_widen_the_intervals(drawn_judge, score_drawn):
    scores = np.linspace(0.2, 0.9, 16)
    better = score_drawn(drawn_judge.draw("oil", 16, 1, scores + np.tile([0.03, 0.07], 8)))
    same_names = score_drawn(drawn_judge.draw("oil", 16, 2, scores))
    other_names = score_drawn(drawn_judge.draw("oil", 16, 2, scores, list("abcdefghijklmnop")))

    (paired,) = compare_runs({"A": better, "B": same_names}, "score").differences
    (unpaired,) = compare_runs({"A": better, "B": other_names}, "score").differences
    assert (paired.pairs, paired.verdict) == (16, "A beats B")
    assert (unpaired.pairs, unpaired.verdict) == (0, "cannot tell")
    among_three = compare_runs({"A": better, "B": same_names, "C": other_names}, "score")
    assert among_three.differences[0].difference.low < paired.difference.low


def test_distances_to_different_references_are_not_compared(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 5)
    runs = {"A": score_drawn(seen), "B": score_drawn(seen, references="pencil")}
    assert "Reference distance" not in compare_runs(runs, "score").tables()[0].headers
    with pytest.raises(UsageError, match="different references"):
        compare_runs(runs, "distance")


def test_a_run_of_black_pages_ranks_under_a_middling_one(drawn_judge, score_drawn, copies_of):
    black = copies_of(drawn_judge.draw("photo", 1, scores=1.0)[0], 270)
    bad = drawn_judge.draw("photo", 30, 1)[18:]
    runs = {
        "black": score_drawn(drawn_judge.draw("oil", 30) + black),
        "middling": score_drawn(drawn_judge.draw("oil", 18, 1) + bad),
    }
    for by in ("score", "distance"):
        assert compare_runs(runs, by).ranking == ("middling", "black")


def test_a_control_is_the_only_rival_and_a_run_equals_itself(drawn_judge, score_drawn):
    def run(realism):
        return score_drawn(drawn_judge.draw("oil", 12, realism=realism), psnr=np.arange(12) + 15)

    levels = np.linspace(0.4, 0.7, 12)
    runs = {"full": run(levels), "ablated": run(levels - 0.05 + np.tile([0.038, -0.038], 6))}
    runs |= {f"same {number}": runs["full"] for number in range(7)}
    assert not any(test.winner for test in compare_runs(runs).differences)
    result = compare_runs(runs, against="full")
    *same, ablated = result.differences
    assert (result.by, len(same), ablated.verdict) == ("realism", 7, "full beats ablated")
    for differences in result.tests.values():
        assert vars(differences[0].difference) == {"value": 0, "low": 0, "high": 0}


def test_a_control_is_found_by_its_name_or_its_path():
    runs = {name: name for name in ("runs/full", "old/best.json", "a/x", "b/x")}
    assert {
        control_among(runs, spelling) for spelling in ("full", "runs/full/", "./runs/full")
    } == {"runs/full"}
    assert control_among(runs, "best") == "old/best.json"
    with pytest.raises(UsageError, match="--against"):
        control_among(runs, "x")


def test_runs_of_other_sources_are_not_paired_and_say_so(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 6)
    runs = {name: score_drawn(seen, psnr=[20] * 6, source_digest=[name] * 6) for name in "AB"}
    result = compare_runs(runs, "psnr")
    assert result.differences[0].pairs == 0
    assert any("not painted from the same sources" in note for note in result.notes())


def test_runs_without_one_realism_are_ranked_by_score(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 6)
    new, old = score_drawn(seen), score_drawn([replace(picture, realism=None) for picture in seen])
    measures = {**new.summary.measures, "realism": replace(new.summary.realism, fingerprint="x")}
    other = replace(new, summary=replace(new.summary, measures=measures))
    for run, note in ((old, "No realism for B"), (other, "Realism is left out")):
        result = compare_runs({"A": new, "B": run})
        assert result.by == "score" and note in " ".join(result.notes())
        with pytest.raises(UsageError, match="realism"):
            compare_runs({"A": new, "B": run}, "realism")
