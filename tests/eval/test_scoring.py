import json
from dataclasses import replace
from functools import reduce
from operator import getitem

import pytest

from artjudge import ArtjudgeError, UsageError
from artjudge.eval.gate.decision import decide
from artjudge.eval.scoring.runs import check_run, open_run, save_run


def test_real_works_and_photographs_land_on_their_typical_values(drawn_judge, score_drawn):
    for medium, typical in (("oil", "real"), ("photo", "photographs")):
        summary = score_drawn(drawn_judge.draw(medium, 60)).summary
        for measure in (summary.score, summary.reference_distance, summary.colour_texture_distance):
            assert measure.low <= getattr(measure, typical).value <= measure.high
    assert summary.traits["saturation"].words == "much greyer"
    assert summary.traits["texture"].words == "no clear gap"


def test_only_a_brushwork_class_gets_a_brushwork_score(drawn_judge, score_drawn):
    seen = drawn_judge.draw("pencil", 5, scores=0.75)
    assert score_drawn(seen, "pencil").summary.brushwork_score.value == pytest.approx(0.75)
    assert score_drawn(seen, "oil").summary.brushwork_score is None


def test_copies_count_in_a_mean_and_only_widen_its_interval(drawn_judge, score_drawn, copies_of):
    seen = drawn_judge.draw("oil", 6, scores=[0.9, 0.2, 0.5, 0.6, 0.7, 0.4])
    plain, padded = score_drawn(seen), score_drawn(seen + copies_of(seen[0], 40))
    assert (padded.summary.count, padded.summary.files) == (6, 46)
    assert padded.summary.score.value == pytest.approx((3.3 + 40 * 0.9) / 46)
    assert padded.summary.score.low < plain.summary.score.low
    assert padded.summary.score.high > plain.summary.score.high
    assert padded.summary.reference_distance.value > plain.summary.reference_distance.high
    assert padded.summary.coverage.value < padded.summary.coverage.expected / 2
    assert padded.images[-1].copy_of == seen[0].picture.name


def test_slight_variations_of_one_scene_are_one_picture(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 300)
    one_manner = [
        replace(picture, embedding=seen[0].embedding + picture.embedding / 20) for picture in seen
    ]
    varied = [
        replace(picture, signature=2 * seen[0].signature + picture.signature / 5)
        for picture in one_manner
    ]
    assert score_drawn(varied[:-2] + seen[-2:]).summary.count == 3
    assert score_drawn(one_manner).summary.count == 300
    assert (
        score_drawn([replace(picture, familiarity=0.0) for picture in varied]).summary.count == 300
    )


def test_with_sources_traits_are_what_the_painter_changed(drawn_judge, score_drawn):
    seen = drawn_judge.draw("pencil", 12)  # much greyer than oils, as their sources are
    sources = [{**picture.traits, "texture": picture.traits["texture"] + 2} for picture in seen]
    traits = score_drawn(seen, source_traits=sources).summary.traits
    assert (traits["saturation"].words, traits["saturation"].change) == ("no clear change", 0)
    assert traits["texture"].words == "painted smoother"


def test_order_changes_no_figure(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 15)
    forward, backward = score_drawn(seen).summary, score_drawn(seen[::-1]).summary
    assert forward.reference_distance == backward.reference_distance
    assert forward.score.low == pytest.approx(backward.score.low, abs=1e-12)


def test_pictures_in_the_references_are_named(drawn_judge, score_drawn):
    result = score_drawn(drawn_judge.draw("oil", 4) + drawn_judge.draw("oil", 120, seed=999)[7:8])
    assert [picture.in_references for picture in result.images] == [None] * 4 + ["7.png"]
    assert any("references" in note and "oil-999/7.png" in note for note in result.notes())


def test_one_picture_has_a_score_but_no_distance(drawn_judge, score_drawn):
    result = score_drawn(drawn_judge.draw("oil", 1, scores=0.9))
    assert result.summary.score.value == pytest.approx(0.9)
    assert result.summary.reference_distance is None
    json.dumps(result.to_dict(), allow_nan=False)


def test_names_are_forgiving_and_typos_get_a_suggestion(drawn_judge, score_drawn):
    seen = drawn_judge.draw("oil", 3)
    result = score_drawn(seen, "Oil", "post impressionism")
    assert (result.medium, result.references.name) == ("oil", "post-impressionism")
    with pytest.raises(UsageError, match="Did you mean 'pencil'"):
        score_drawn(seen, "pensil")
    with pytest.raises(UsageError, match="Did you mean 'post-impressionism'"):
        score_drawn(seen, "oil", "postimpresionism")


def test_a_saved_run_comes_back_whole(drawn_judge, score_drawn, tmp_path):
    result = score_drawn(drawn_judge.draw("pencil", 5), "pencil")
    save_run(result, tmp_path / "run.json")
    assert open_run(tmp_path / "run.json") == result
    with pytest.raises(UsageError, match="score its pictures again"):
        check_run("run.json", result, replace(result.judge, fingerprint="other"), "pencil")
    with pytest.raises(UsageError, match="--medium pencil"):
        check_run("run.json", result, result.judge, "oil")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "Cannot read"), ("[]", "not a saved run"), ("{}", "not a saved run")]
    + [(f'{{"{key}": 3}}', "Upgrade artjudge") for key in ("schema", "format")],
)
def test_other_files_are_refused_as_runs(tmp_path, text, cause):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(ArtjudgeError, match=cause):
        open_run(tmp_path / "run.json")


def places(part, path=()):
    yield path
    if isinstance(part, (dict, list)):
        for key in part if isinstance(part, dict) else range(min(len(part), 1)):
            yield from places(part[key], (*path, key))


def test_an_edited_run_is_refused_or_still_serves(drawn_judge, score_drawn, tmp_path):
    run = score_drawn(drawn_judge.draw("oil", 3), psnr=[20, 21, 22])
    text, refused = json.dumps(run.to_dict()), 0
    for *path, last in list(places(json.loads(text)))[1:]:
        for wrong in (None, "x", float("nan"), -1e9, []):
            document = json.loads(text)
            reduce(getitem, path, document)[last] = wrong
            (tmp_path / "run.json").write_text(json.dumps(document))
            try:
                edited = open_run(tmp_path / "run.json")
            except ArtjudgeError:
                refused += 1
            else:
                json.dumps(edited.to_dict(), allow_nan=False)
                json.dumps(decide(run, [], edited).to_dict()["gate"], allow_nan=False)
                assert edited.summary.score.value == run.summary.score.value
    assert refused > 300
