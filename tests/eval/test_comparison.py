from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from artjudge import ArtjudgeError, UsageError
from artjudge.eval.scoring.comparison import compare_methods, compare_runs
from artjudge.eval.scoring.run_input import RunInput
from artjudge.eval.scoring.runs import control_among, open_run, save_run
from artjudge.eval.scoring.seeds import loose_picture_notes, runs_by_method
from artjudge.imaging.inputs import collect


def test_runs_are_ranked_and_only_real_gaps_are_called(drawn_judge, score_drawn):
    runs = {
        name: score_drawn(drawn_judge.draw(medium, 30, seed))
        for seed, (name, medium) in enumerate([("photos", "photo"), ("A", "oil"), ("B", "oil")])
    }
    for by in ("score", "distance"):
        result = compare_runs(runs, by)
        assert result.ranking[2] == "photos"
        assert {test.verdict for test in result.differences} == {
            "A beats photos in these two runs",
            "B beats photos in these two runs",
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
    assert (paired.pairs, paired.verdict) == (16, "A beats B in these two runs")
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
    assert (result.by, len(same), ablated.winner) == ("realism", 7, "full")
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


def test_seeds_of_one_method_differ_as_runs_and_not_as_methods(drawn_judge, score_drawn):
    by_source = np.linspace(0.3, 0.6, 12)

    def seeds(name, shifts):
        runs = {}
        for seed, shift in enumerate(shifts):
            names = [f"{source}x_{name}{seed}.png" for source in range(12)]
            seen = drawn_judge.draw("oil", 12, seed, names=names, realism=by_source + shift)
            runs[f"{name}/{seed}"] = score_drawn(seen)
        return runs

    methods = {
        "A": seeds("a", [0.04, -0.02, 0.01]),
        "B": seeds("b", [-0.03, 0.02, -0.02]),
        "worse": seeds("c", [-0.3, -0.27, -0.33]),
    }
    as_runs = compare_runs({"A": methods["A"]["a/0"], "B": methods["B"]["b/0"]})
    assert as_runs.differences[0].verdict == "A beats B in these two runs"
    assert "--seeds" in as_runs.notes()[-1]

    result = compare_methods(methods)
    assert [(test.pairs, test.verdict) for test in result.differences] == [
        (12, "cannot tell"),
        (12, "A beats worse"),
        (12, "B beats worse"),
    ]
    pooled, single = (run.summary.realism for run in (result.runs["A"], methods["A"]["a/2"]))
    assert pooled.value == pytest.approx(single.value) and pooled.low < single.low
    assert result.counts("A") == {"n": "36", "Seeds": "3"}
    assert len(result.to_dict()["ranking"][0]["seeds"]) == 3

    beside_one = compare_methods({"A": methods["A"], "B": {"b": methods["B"]["b/0"]}})
    assert not beside_one.differences[0].winner and "One seed only" in beside_one.notes()[-1]


def write_pictures(folder, *names, size=(8, 8)):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, (number, 0, 0)).save(folder / name)


def test_seeds_are_the_subfolders_that_hold_pictures(tmp_path):
    write_pictures(tmp_path, "a/s1/x.png", "a/s2/deep/x.png", "a/grid.png", "b/x.png")
    (tmp_path / "a/logs").mkdir()
    named = {name: tmp_path / name for name in "ab"}
    runs = runs_by_method(named, seeds=True)
    assert list(runs.values()) == [tmp_path / name for name in ("a/s1", "a/s2", "b")]
    assert loose_picture_notes(named, runs.values())[0].endswith("grid.png")
    with pytest.raises(UsageError, match="subfolder for each seed"):
        runs_by_method({"b": tmp_path / "b", "c": tmp_path / "a/s1"}, seeds=True)


def test_strokes_come_from_plans_or_a_table_if_every_picture_has_them(tmp_path):
    write_pictures(tmp_path, "A-painted.png", "B-painted.png")
    (tmp_path / "log.csv").write_text("step,strokes\n1,5\n2,6\n")
    (tmp_path / "A-painted.json").write_text('{"strokes": [[0], [1]]}')
    assert RunInput.of(tmp_path).strokes is None
    (tmp_path / "B-painted.json").write_text('{"strokes": 4}')
    assert RunInput.of(tmp_path).strokes == 3
    (tmp_path / "results.csv").write_text('input,strokes\nA.jpg,"1,000"\nB.jpg,3000\n')
    assert RunInput.of(tmp_path).strokes == 2000
    (tmp_path / "strokes.csv").write_text("strokes\n500\n")
    assert RunInput.of(tmp_path).strokes == 500
    (tmp_path / "strokes.csv").write_text("strokes\nmany\n")
    with pytest.raises(ArtjudgeError, match="line 2"):
        RunInput.of(tmp_path)


def test_small_runs_and_runs_of_different_sizes_are_named(drawn_judge, score_drawn):
    def notes(*sides):
        run = score_drawn(drawn_judge.draw("oil", 4))
        inputs = {str(side): RunInput.of(Image.new("RGB", (side, 999))) for side in sides}
        return " ".join(compare_runs({k: v.added_to(run) for k, v in inputs.items()}).notes())

    assert "pixels" not in notes(500, 512)
    assert "differ in size" in notes(300, 512) and "under 300" not in notes(300, 512)
    assert "Every run: Most pictures are under 300" in notes(240, 256)


@pytest.mark.parametrize("saved", ["run.json", "results/run.json", "../elsewhere/run.json"])
@pytest.mark.parametrize("absolute", [False, True])
def test_a_saved_run_finds_its_pictures_from_another_folder_and_after_a_move(
    drawn_judge, score_drawn, tmp_path, monkeypatch, saved, absolute
):
    write_pictures(project := tmp_path / "old/project", "out/0.png", "out/1.png")
    write_pictures(tmp_path, "out/0.png", size=(9, 9))  # another picture under the same name
    monkeypatch.chdir(project)
    pictures = collect(project / "out" if absolute else "out")
    seen = [
        replace(drawn, picture=picture, digest=picture.digest())
        for drawn, picture in zip(drawn_judge.draw("oil", 2), pictures, strict=True)
    ]
    save_run(score_drawn(seen), saved)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").rename("new")
    found = [Path(picture.path).resolve() for picture in open_run(f"new/project/{saved}").images]
    assert found == [tmp_path / f"new/project/out/{number}.png" for number in (0, 1)]
