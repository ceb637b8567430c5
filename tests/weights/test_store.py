import numpy as np
import pytest

from artjudge import ArtjudgeError
from artjudge.weights import store


def test_what_is_written_is_read(tmp_path):
    array = np.arange(6.0).reshape(2, 3).T
    store.write_model(tmp_path / "m", "thing", {"names": ["é"]}, {"a": array})
    header, arrays = store.read_model(tmp_path / "m", "thing")
    assert header == {"names": ["é"]}
    assert np.array_equal(arrays["a"], array)


def test_a_newer_a_foreign_and_a_damaged_file_are_refused_with_the_cure(tmp_path):
    path = tmp_path / "m"
    store.write_model(path, "thing", {}, {"a": np.zeros(9)}, version=2)
    with pytest.raises(ArtjudgeError, match="Upgrade artjudge"):
        store.read_model(path, "thing")
    with pytest.raises(ArtjudgeError, match="is not a judge"):
        store.read_model(path, "judge")
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(ArtjudgeError, match="damaged"):
        store.read_model(path, "thing")


def test_shipped_weights_keep_to_their_budget():
    sizes = [path.stat().st_size for path in store.SHIPPED.rglob("*") if path.is_file()]
    assert max(sizes) < 25e6
    assert sum(sizes) < 90e6
