import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge import UsageError, load_judge
from artjudge.eval.references.folders import find_references, list_own_sets
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.support.names import file_name


def test_a_judge_gets_sets_and_thresholds_that_part_its_classes(drawn_judge):
    listed = {listed.name: listed for listed in list_own_sets(drawn_judge).sets}
    assert set(listed) == {"oil", "pencil", "photo", "post-impressionism"}
    assert (listed["oil"].count, listed["oil"].artists) == (120, 12)
    assert listed["oil"].threshold == pytest.approx(5 / 6 / 2, abs=0.03)


def test_a_class_that_the_judge_cannot_see_sets_no_bar_unless_it_is_photographs():
    def threshold(rival):
        scores = {"pencil": np.repeat([0.7, 0.6], 3), rival: np.repeat([0.1, 0.2], 3)}
        return HeldOutScores(np.repeat([0, 1], 3), scores, {}, {}).threshold("pencil")

    assert (threshold("charcoal"), threshold("photo")) == (0.35, 0.62)


def test_released_judges_keep_their_floors():
    floors = {listed.name: listed.threshold for listed in list_own_sets(load_judge("dinov2")).sets}
    assert [floors[name] for name in ("oil", "watercolor", "pencil")] == [0.49, 0.46, 0.38]


@pytest.mark.parametrize("count", [2, 4])
def test_any_class_names_few_pictures_and_no_photographs(new_drawn_judge, tmp_path, count):
    media = ("../a", "A/b", "a/B", "judge.anchors", "水墨")
    judge = new_drawn_judge(tmp_path, media, ()).write_references(count)
    assert [path.name for path in tmp_path.iterdir()] == ["references"]
    for medium in media:
        result = Scorer.of(judge, medium).summarise(judge.draw(medium, 4), (), {}, ())
        assert (result.references and result.references.name) == (medium if count > 2 else None)
        assert result.summary.score.real.count == count
        assert result.summary.score.photographs is None


def test_training_again_drops_the_sets_of_old_classes(new_drawn_judge, tmp_path):
    new_drawn_judge(tmp_path).write_references(4)
    judge = new_drawn_judge(tmp_path, ("oil", "ink"), fingerprint="new").write_references(4)
    assert {listed.name for listed in list_own_sets(judge).sets} == {"oil", "ink"}


def test_a_set_from_another_judge_is_refused(drawn_judge, new_drawn_judge, tmp_path):
    other = new_drawn_judge(tmp_path / "other", fingerprint="other").write_references(4)
    shutil.copy(other.folder / "references" / "oil.safetensors", tmp_path)
    with pytest.raises(UsageError, match="build the set again"):
        Scorer.of(drawn_judge, "oil", tmp_path)
    same = replace(drawn_judge, fingerprint="other", folder=other.folder)
    assert len(Scorer.of(same, "oil", tmp_path / "oil").references) == 4


@given(st.text(), st.text())
def test_file_names_are_safe_and_distinct(one, other):
    assert file_name(one) and not set(file_name(one)) & set('/\\.:*?"<>|\0')
    assert (file_name(one).lower() == file_name(other).lower()) == (one == other)


@pytest.mark.parametrize(("name", "cause"), [("one.JPG", "one picture"), ("a.json", "not a ref")])
def test_a_file_that_is_no_set_is_called_what_it_is(drawn_judge, tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"0123456789")
    with pytest.raises(UsageError, match=f"{name} is {cause}.* Give a folder"):
        find_references(drawn_judge, "oil", tmp_path / name, None)


def test_chalk_does_not_lift_the_floor_of_pencil_to_where_real_drawings_fail():
    held_out = HeldOutScores.read(load_judge().references_folder)
    real = held_out.scores["pencil"][held_out.rows("pencil")].mean()
    assert held_out.threshold("pencil") < 0.75 * real
