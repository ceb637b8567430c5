import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as strategies

from artjudge.imaging.support.cache import FeatureCache, cache_folder
from artjudge.imaging.support.errors import UsageError

ENTRY = {"features": np.arange(2000, dtype=np.float16)}


def entries(folder):
    return list(folder.rglob("*.entry"))


@given(
    st.text(),
    strategies.arrays(
        st.sampled_from([np.float16, np.float32, np.float64, np.int64, np.uint8, np.bool_]),
        strategies.array_shapes(min_dims=0, min_side=0),
    ),
)
def test_what_is_put_comes_back_exactly(key, array):
    FeatureCache().put(key, {"array": array.T})
    np.testing.assert_array_equal(FeatureCache().get(key)["array"], array.T, strict=True)


def test_the_environment_moves_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARTJUDGE_CACHE", str(tmp_path))
    assert cache_folder() == tmp_path
    assert FeatureCache().get("a") is None
    FeatureCache().put("a", ENTRY)
    assert len(entries(tmp_path)) == 1


def test_a_damaged_or_misplaced_entry_is_a_miss_and_is_replaced(tmp_path):
    cache = FeatureCache(tmp_path)
    cache.put("other", ENTRY)
    [other] = entries(tmp_path)
    cache.put("a", ENTRY)
    [path] = set(entries(tmp_path)) - {other}
    whole = path.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for damaged in (b"", whole[:100], flipped, bytes(len(whole)), other.read_bytes()):
        path.write_bytes(damaged)
        assert cache.get("a") is None
    cache.put("a", ENTRY)
    assert cache.get("a") is not None


def test_a_cache_that_cannot_be_written_is_harmless(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    blocked = FeatureCache(tmp_path / "file")
    blocked.put("a", ENTRY)
    assert blocked.get("a") is None

    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    cache = FeatureCache(tmp_path)
    cache.put("a", ENTRY)
    monkeypatch.setattr(os, "utime", refuse)
    monkeypatch.setattr(Path, "write_bytes", refuse)
    cache.put("b", ENTRY)
    assert cache.get("a") is not None
    assert cache.get("b") is None


def test_the_cache_stays_bounded_and_keeps_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("ARTJUDGE_CACHE_GIB", str(2**-10))
    cache = FeatureCache(tmp_path)
    cache.put("favourite", ENTRY)
    stranger = entries(tmp_path)[0].with_name("mine.txt")
    stranger.touch()
    for index in range(700):
        cache.put(str(index), ENTRY)
        assert cache.get("favourite") is not None
    assert 0.9 < sum(path.stat().st_size for path in entries(tmp_path)) / 2**20 < 1.3
    assert cache.get("0") is None
    assert stranger.exists()


def test_a_put_seldom_lists_a_folder(tmp_path, monkeypatch):
    listed = []
    scandir = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    for index in range(200):
        FeatureCache(tmp_path).put(str(index), ENTRY)
    assert len(listed) < 15


def test_a_reader_never_sees_half_of_a_write(tmp_path):
    FeatureCache(tmp_path).put("a", {"x": np.zeros(9000)})

    def write_then_read(value):
        FeatureCache(tmp_path).put("a", {"x": np.full(9000, float(value))})
        return len(set(FeatureCache(tmp_path).get("a")["x"]))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_then_read, range(100))) == {1}


@pytest.mark.parametrize("limit", ["lots", "-1", "nan", "inf"])
def test_a_senseless_limit_is_refused(limit, monkeypatch):
    monkeypatch.setenv("ARTJUDGE_CACHE_GIB", limit)
    with pytest.raises(UsageError, match="ARTJUDGE_CACHE_GIB"):
        FeatureCache()
