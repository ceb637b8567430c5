import numpy as np
import pytest

from artjudge import ArtjudgeError
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP2, find_checkpoint
from artjudge.imaging.backbones.text_tower import TextTower

SOURCE = PINNED[SIGLIP2]


@pytest.fixture(scope="module")
def tower():
    loaded = TextTower(SOURCE)
    loaded.load()
    return loaded


def test_texts_are_unit_vectors_that_follow_meaning_in_any_case_language_or_length(tower):
    texts = ["an oil painting", "  An OIL painting", "ein Ölgemälde", "a bronze horse", "ink " * 99]
    oil, shouted, german, horse, _ = vectors = tower.embed(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(oil, shouted)
    assert oil @ german > oil @ horse + 0.1
    # As the model's tokenizer.json has it: no start token, the end token, and zeros up to 64.
    assert tower.load().tokenize("red chalk") == [854, 41023, 1] + [0] * 61
    assert TextTower(SOURCE, int8=True).embed(texts[:1])[0] @ oil > 0.999


def test_a_backbone_folder_needs_the_vocabulary_beside_the_weights(tmp_path, tower):
    checkpoint = find_checkpoint(SOURCE, cache=Runtime().feature_cache())
    (tmp_path / f"{SIGLIP2}.safetensors").symlink_to(checkpoint)
    offline = TextTower(SOURCE, Runtime(tmp_path))
    with pytest.raises(ArtjudgeError, match=r"tokenizer\.model, and save it as"):
        offline.embed(["a tapestry"])
    (tmp_path / "tokenizer.model").symlink_to(checkpoint.with_name("tokenizer.model"))
    assert offline.load().tokenize("a tapestry") == tower.load().tokenize("a tapestry")
