"""Threads, worker processes and batches give one answer. The torch path runs on the CPU here."""

import operator
import os
import subprocess
import sys
from dataclasses import replace

import joblib
import numpy as np
import pytest
from skimage import data

import artjudge
from artjudge.eval.judge import dispatch, loaded
from artjudge.imaging.backbones import batching
from artjudge.imaging.backbones.readers import Request
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.processes import WorkerProcesses
from artjudge.imaging.views import Views

PHOTOS = [data.astronaut()[:300, :300], data.coffee()[:300, :300], data.chelsea()]


@pytest.fixture(scope="module")
def in_torch():
    return artjudge.load_judge("fast", cache=False).on("cpu", float32=True)


@pytest.fixture
def processes(monkeypatch):
    """Makes two worker processes worth their start, for any job."""
    monkeypatch.setattr(dispatch, "_process_count", lambda *_: 2)
    yield
    dispatch.POOL.close()


def table(assessments):
    return np.array([list(seen.probabilities.values()) for seen in assessments])


def test_a_views_features_are_the_same_in_any_batch_and_in_numpy(in_torch):
    (extractor,) = in_torch.extractors
    views = [Views(photo).whole for photo in PHOTOS]
    requests = [Request(extractor, (view,)) for view in views]
    together = np.float32(batching.run_batch(requests))
    alone = np.float32([batching.run_batch([request])[0] for request in requests])
    activations = extractor.backbone.run(np.stack(views), extractor.column.blocks)
    in_numpy = np.float32([extractor.reduce(view) for view in activations])
    for other in (alone, in_numpy):
        np.testing.assert_allclose(other, together, rtol=2e-3, atol=2e-4)


def test_workers_share_batches_and_get_the_verdicts_of_threads(in_torch, processes, monkeypatch):
    pictures = collect([*PHOTOS, "missing.png"])
    expected = [in_torch.assess_one(picture) for picture in pictures]
    run_batch, batches = batching.run_batch, []

    def recorded(requests):
        batches.append(run_batch(requests))
        return batches[-1]

    monkeypatch.setattr(batching, "run_batch", recorded)
    monkeypatch.setattr(in_torch, "runtime", replace(in_torch.runtime, device="like a GPU"))
    monkeypatch.setitem(batching._BATCH_VIEWS, "like a GPU", 64)
    *found, missing = in_torch.assess(pictures)
    assert missing == expected[-1]
    assert all(seen.picture is picture for seen, picture in zip(found, pictures, strict=False))
    np.testing.assert_allclose(table(found), table(expected[:-1]), atol=1e-3)
    assert sum(map(len, batches)) == 3 * len(PHOTOS) and len(batches) <= len(PHOTOS)


def test_a_pair_is_scored_alike_in_worker_processes(monkeypatch, processes):
    options = {"sources": PHOTOS[:2], "judge": "fast", "realism": False}
    paintings = [photo // 64 * 64 for photo in PHOTOS[:2]]
    in_processes = artjudge.score(paintings, "oil", **options, cache=False)
    assert dispatch.POOL.judge
    monkeypatch.undo()
    assert in_processes.to_dict() == artjudge.score(paintings, "oil", **options).to_dict()


def test_a_worker_that_dies_or_raises_is_an_error_and_no_hang():
    workers = WorkerProcesses(1, 1, [], None)
    try:
        with pytest.raises(RuntimeError, match="TypeError"):
            workers.submit(divmod, 1).result()
        waiting = workers.submit(print, "printed beside the pipe")
        assert waiting.result() is None
        workers._processes[0].kill()
        with pytest.raises(artjudge.ArtjudgeError, match="worker process stopped"):
            workers.submit(print, "").result()
        assert not workers.alive
    finally:
        workers.close()


def test_an_error_on_the_gpu_reaches_the_caller_with_its_cause_first(capfd):
    errors = [MemoryError(), OSError(28, "No space"), KeyError("CUDA out of memory")]

    def answer(_):
        raise errors.pop()

    workers = WorkerProcesses(1, 1, [], answer)
    try:
        for kind, start in (
            (RuntimeError, "KeyError: 'CUDA"),
            (OSError, "[Errno"),
            (MemoryError, ""),
        ):
            with pytest.raises(kind) as raised:
                workers.submit(operator.call, operator.methodcaller("__call__", 1)).result()
            assert str(raised.value).startswith(start) and "Traceback" not in str(raised.value)
        assert workers.alive and not capfd.readouterr().err
    finally:
        workers.close()


UNGUARDED = """
import multiprocessing, operator
from artjudge.imaging.support.processes import WorkerProcesses
print("started", flush=True)
def work():
    print(WorkerProcesses(1, 1, [], None).submit(operator.is_, 1).result(), flush=True)
daemon = multiprocessing.get_context("fork").Process(target=work, daemon=True)
daemon.start()
daemon.join()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_script_without_a_main_guard_runs_once_even_in_a_daemonic_process(tmp_path):
    (script := tmp_path / "script.py").write_text(UNGUARDED)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("started\nFalse\n", "")


def test_the_work_left_decides_on_a_gpu_and_on_processes(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    monkeypatch.setattr(dispatch, "memory_bytes", lambda: 16 * 2**30)
    monkeypatch.setattr(loaded, "likely_gpu", lambda: "cuda")
    judge = artjudge.load_judge("fast")
    gpu = judge.on("cpu", float32=True)
    monkeypatch.setattr(judge, "on", lambda *_: gpu)
    cached, new = collect([PHOTOS[0], PHOTOS[0] // 2 + 1])
    judge.assess_one(cached)
    monkeypatch.setattr(
        loaded,
        "dispatch",
        lambda judge, job, _, left: (judge is gpu, dispatch._process_count(judge, job, left)),
    )
    assert judge.assess([new]) == judge.assess([cached] * 500) == (False, 0)
    assert judge.assess([new] * 50) == (False, 4)
    assert judge.assess([new]) == (False, 0)  # a second start has to be repaid anew
    assert judge.assess([new] * 500)[0]
    assert not artjudge.load_judge("fast", device="cpu").assess([new] * 500)[0]


@pytest.mark.parametrize(("gib", "count"), [(2, 0), (8, 7), (128, 16)])
def test_no_more_processes_start_than_fit_in_memory(monkeypatch, gib, count):
    monkeypatch.setenv("OMP_NUM_THREADS", "16")
    monkeypatch.setattr(joblib, "cpu_count", lambda: 16)
    monkeypatch.setattr(dispatch, "memory_bytes", lambda: gib * 2**30)
    judge = artjudge.load_judge("fast", device="cpu")
    assert dispatch._process_count(judge, dispatch.Job(print), lambda: 1000) == count
