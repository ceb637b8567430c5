import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from safetensors import safe_open
from skimage import data

import artjudge
from artjudge.eval.judge.model import MODEL_FILE, JudgeModel
from artjudge.handcrafted import tree
from artjudge.imaging.inputs import collect


@pytest.fixture(scope="module")
def released():
    return artjudge.load_judge("fast", device="cpu")


def test_a_first_version_judge_says_the_same_once_written_in_the_second(released, tmp_path):
    released.model.write(tmp_path)
    with safe_open(tmp_path / MODEL_FILE, "numpy") as stored:
        header = json.loads(stored.metadata()["artjudge"])
    assert header["format"] == 2
    assert header["brushworks"] == ["ink", "watercolor", "pencil", "marker"]
    assert len(header["design"]["columns"][0]["backbone"]["commit"]) == 40
    (picture,) = collect(data.coffee())
    assert artjudge.load_judge(tmp_path).assess_one(picture) == released.assess_one(picture)


def test_stored_brushworks_do_not_follow_the_codes_list(released, monkeypatch):
    monkeypatch.setattr(tree, "BRUSHWORKS", ("oil", *tree.BRUSHWORKS))
    assert JudgeModel.read(released.folder).brushworks == released.brushworks


def test_a_judge_with_feature_code_from_a_later_version_is_refused(released, tmp_path):
    design = released.model.design
    later = replace(design, columns=(replace(design.columns[0], descriptor="wavelets"),))
    replace(released.model, design=later).write(tmp_path)
    with pytest.raises(artjudge.ArtjudgeError, match=r"wavelets.*Upgrade artjudge"):
        artjudge.load_judge(tmp_path)


def test_a_judge_gives_the_arithmetic_asked_for_or_the_nearest(released):
    exact = released.with_arithmetic("float16")
    assert (released.arithmetic, exact.arithmetic) == ("int8", "float32")
    assert exact.with_arithmetic("int8").arithmetic == "int8"
    pictures = collect(data.coffee())
    (first,), (second,) = released.assess(pictures), exact.assess(pictures)
    assert 0 < np.abs(first.embedding - second.embedding).max() < 0.05  # so no shared cache entry


def test_a_judge_that_is_sent_away_keeps_its_device():
    judge = pickle.loads(pickle.dumps(artjudge.load_judge("fast")))
    assert judge.extractors[0].backbone.runtime.device == judge.runtime.device != "auto"


def test_options_that_a_loaded_judge_would_ignore_are_refused(released):
    assert artjudge.load_judge(released, device="cpu") is released
    with pytest.raises(artjudge.UsageError, match="cache"):
        artjudge.load_judge(released, cache=False)
