from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from artjudge import ArtjudgeError
from artjudge.eval.training.dataset import choose_training_set, with_folds
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.reading import Labelled


def row(seed, label, name=None, mirrored=False, **known):
    blobs = np.random.default_rng(seed).integers(0, 256, (12, 12, 3), np.uint8)
    pixels = np.asarray(Image.fromarray(blobs).resize((160, 160), Image.Resampling.NEAREST))
    name = name or str(seed)
    return Labelled(Picture(name, name, None, pixels[:, :: -1 if mirrored else 1]), label, **known)


def plain_rows():
    return [row(seed, ("oil", "ink")[seed % 2], split="train") for seed in range(12)]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 9)), max_size=60))
def test_no_artist_is_in_two_folds(pairs):
    pairs = [(label, artist) for label in "abc" for artist in (0, 1)] + pairs
    works = [Labelled(Picture("", "", None), label, f"artist {n}") for label, n in pairs]
    folds = defaultdict(set)
    for work in with_folds(works):
        folds[work.artist].add(work.fold)
    assert {len(one) for one in folds.values()} == {1}
    assert len(set.union(*folds.values())) == min(5, len(folds))


def test_a_class_by_one_artist_is_in_every_fold_and_leaky_folds_are_dealt_anew():
    nothing = Picture("", "", None)
    alone = [Labelled(nothing, "oil", "me", fold=1 + n % 2) for n in range(10)]
    others = [Labelled(nothing, "ink", f"artist {n // 2}", fold=1 + n % 2) for n in range(10)]
    folds = [work.fold for work in with_folds(alone + others)]
    assert set(folds[:10]) == {1, 2, 3, 4, 5}
    assert folds[10::2] == folds[11::2]


def test_copies_across_splits_and_copies_with_two_labels_are_left_out():
    extra = [
        row(0, "oil", "held back", mirrored=True, split="test"),
        row(1, "ink", "repeat", split="train"),
        row(2, "ink", "other label", split="train"),
    ]
    chosen = choose_training_set(plain_rows() + extra, None, None)
    assert sorted(chosen.copies) == ["0", "2", "other label", "repeat"]
    assert sorted(int(work.picture.name) for work in chosen.works) == [1, *range(3, 12)]


def test_held_back_pictures_and_their_artists_stay_out_of_the_references():
    extra = [
        row(20, "oil", artist="kept apart", split="test"),
        row(21, "", artist="kept apart", split="unlabelled", movement="realism"),
        row(22, "", artist="free", split="unlabelled", movement="realism"),
    ]
    chosen = choose_training_set(plain_rows() + extra, None, None)
    assert len(chosen.works) == 12
    assert [one.artist for one in chosen.unlabelled] == ["free"]


def test_a_class_that_is_too_small_is_named_with_the_cure():
    rows = [*plain_rows(), row(30, "fresco", split="train")]
    with pytest.raises(ArtjudgeError, match=r"fresco has 1.*--classes"):
        choose_training_set(rows, None, None)
    assert choose_training_set(rows, ["oil", "ink"], None).media == ("oil", "ink")
