from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge.eval.judge.answers import assessment_of
from artjudge.eval.judge.model import JudgeModel, Limits
from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.training.shipped import MEDIA, shipped_design
from artjudge.imaging.inputs import Picture
from artjudge.recognizer.taxonomy import KINDS

LIMITS = Limits(confidence=0.7, kind=0.8, process=0.7)
MODEL = JudgeModel("", "", shipped_design("siglip2"), False, MEDIA, LIMITS, (), None, None, None)


def answer(model=MODEL, process=(0.4, 0.35, 0.25), other_medium=0, familiarity=1, **chances):
    outputs = {
        "probabilities": [chances.get(name, 0.0) for name in MEDIA],
        "process": process,
        "other_medium": other_medium,
        "likeliest_other": 1,
        "familiarity": familiarity,
        "not_artwork": 0,
        "extent": (500, 1),
        "traits": (0, 0, 0),
    }
    outputs |= dict.fromkeys(("boxes", "patch_probabilities", "brushwork"), ())
    outputs |= dict.fromkeys(("embedding", "colour_texture", "signature"), ())
    arrays = {name: np.array(value) for name, value in outputs.items()}
    return assessment_of(model, Picture("", "", None), "", arrays)


@pytest.mark.parametrize(
    ("given", "sure_of", "words"),
    [
        ({"oil": 0.95, "tempera": 0.05}, "medium", "oil"),
        ({"oil": 0.55, "tempera": 0.4, "ink": 0.05}, "kind", "a painting: oil or tempera"),
        ({"oil": 0.55, "pastel": 0.45}, None, "oil or pastel"),
        ({"oil": 0.55, "tempera": 0.45, "familiarity": 0.4}, None, "oil or tempera"),
        ({"print": 1.0}, "medium", "a print, process unclear"),
        ({"print": 1.0, "process": (0.9, 0.05, 0.05)}, "process", "an intaglio print"),
        ({"print": 0.6, "ink": 0.4, "process": (0.9, 0.05, 0.05)}, None, "print or ink"),
    ],
)
def test_it_answers_as_far_as_it_is_sure(given, sure_of, words):
    verdict = Verdict.of(answer(**given))
    assert (verdict.sure_of, verdict.words) == (sure_of, words)
    assert verdict.uncertain == (sure_of in (None, "kind"))


def test_only_what_may_be_a_print_has_a_process():
    assert answer(ink=0.8, print=0.2).process == "intaglio"
    assert answer(ink=0.98, print=0.02).process is None
    assert answer(print=1.0, process=()).words == "print"


def test_a_suspected_medium_is_named():
    seen = answer(replace(MODEL, concepts=("oil", "oil-pastel")), other_medium=0.9, oil=1.0)
    assert (seen.suspected, seen.sure_of) == ("oil pastel", None)
    assert "oil pastel" in seen.doubt


def test_a_painter_is_not_marked_down_for_the_classes_of_museums_but_an_object_fails():
    assert answer(oil=0.1, tempera=0.9).score("oil") == pytest.approx(1)
    assert answer(pastel=0.3, chalk=0.4, tempera=0.3).score("pastel") == pytest.approx(1)
    for medium in ("photo", "sculpture", "ceramic", "object", "textile", "document"):
        assert answer(oil=0.02, **{medium: 0.98}).score("oil") == pytest.approx(0.02)


@given(st.integers(0, 10_000))
def test_the_levels_agree(seed):
    chances = np.random.default_rng(seed).dirichlet([0.1] * len(MEDIA))
    seen = answer(**dict(zip(MEDIA, chances, strict=True)))
    assert seen.medium in KINDS[seen.kind]
    assert sum(seen.kind_probabilities.values()) == pytest.approx(1)
    assert all(0 <= seen.score(medium) <= 1 for medium in MEDIA)
