from types import SimpleNamespace

import numpy as np
import pytest

from artjudge.eval.collection.contradiction import Agreement, agreement, with_other_records
from artjudge.imaging.labels.wording import WordingTable

read = WordingTable().read
INK = SimpleNamespace(
    probabilities={"ink": 0.72, "pencil": 0.08, "oil": 0.04, "print": 0.16},
    process_probabilities={"intaglio": 0.75, "relief": 0.25},
    not_artwork=False,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pen and ink over graphite", (0.8, 1, 1)),
        ("Graphite", (0.8, 0.1, 1)),
        ("Red chalk", (0.8, 1, 1)),  # which this judge has no class for
        ("Watercolor", (0.84, 1, 1)),
        ("Woodcut", (0.16, 1, 0.25)),
    ],
)
def test_a_record_is_held_to_as_much_as_the_judge_knows(text, expected):
    assert tuple(vars(agreement(read(text), INK)).values()) == pytest.approx(expected)


def test_a_wrong_kind_ranks_above_an_equally_unlikely_medium():
    assert Agreement(0.1).contradiction > Agreement(1, 0.1).contradiction > 0


def test_the_other_records_expose_a_wrong_kind_and_leave_a_lone_one_to_the_judge():
    looks = np.eye(32)[[0] * 20 + [1] * 20 + [2]]
    pooled = 0.6 * looks + np.random.default_rng(0).normal(0, 0.05, looks.shape)
    texts = ["Oil"] + ["Etching"] * 19 + ["Oil"] * 20 + ["Bronze"]
    found = with_other_records([Agreement(0.5)] * 41, [*map(read, texts)], pooled)
    wrong, *right, lone = (record.contradiction for record in found)
    assert wrong > 0.9
    assert max(right) < lone == 0.5
