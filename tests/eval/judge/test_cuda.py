"""On an NVIDIA GPU: the CPU's verdicts, whatever the batch and the host's settings."""

import numpy as np
import pytest
import torch
from skimage import data

import artjudge
from artjudge.eval.judge import dispatch
from artjudge.imaging.inputs import collect

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")

PHOTOS = [data.astronaut()[:300, :300], data.coffee()[:300, :300], data.chelsea()[:, :300]]


@pytest.fixture(scope="module")
def judge():
    return artjudge.load_judge(cache=False)


def figures(judge, pixels):
    """A row for each picture: its probabilities, and its realism."""
    found = judge.assess(collect(pixels), realism=True, framing="whole")
    return np.array([[*seen.probabilities.values(), seen.realism.value] for seen in found])


@pytest.mark.parametrize(("float32", "bound"), [(True, 1e-4), (False, 0.01)])
def test_figures_are_those_of_float32_on_the_cpu(judge, float32, bound):
    exact = figures(judge.on("cpu", float32=True), PHOTOS)
    assert figures(judge.on("cuda", float32), PHOTOS) == pytest.approx(exact, abs=bound)


def test_no_digit_depends_on_the_batch_or_on_worker_processes(judge, monkeypatch, request):
    gpu, pictures = judge.on("cuda"), [photo[cut:] for photo in PHOTOS for cut in range(15)]
    alone = np.concatenate([figures(gpu, [picture]) for picture in pictures])
    assert np.array_equal(figures(gpu, pictures), alone)
    monkeypatch.setattr(dispatch, "_process_count", lambda *_: 2)
    request.addfinalizer(dispatch.POOL.close)
    assert np.array_equal(figures(gpu, pictures[::-1])[::-1], alone)


def test_the_metric_runs_where_its_tensors_are_whatever_the_hosts_precision(judge, request):
    paintings = [photo // 64 * 64 for photo in PHOTOS]
    expected = artjudge.score(paintings, "oil", sources=PHOTOS, judge=judge.on("cuda"))
    ours, theirs = (torch.tensor(np.stack(batch), device="cuda") for batch in (paintings, PHOTOS))
    metric = artjudge.MediumScore("oil", value_range=(0, 1), judge=judge).to("cuda")
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    torch.set_float32_matmul_precision("medium")
    with torch.autocast("cuda", torch.bfloat16):
        metric.update(ours / 255, sources=theirs / 255)
    found = metric.compute()
    assert found.arithmetic == "float16"
    assert [image.measures for image in found.images] == [i.measures for i in expected.images]


def test_lpips_is_the_cpus(judge):
    options = {"sources": PHOTOS[:1], "lpips": True, "realism": False}
    on_gpu, on_cpu = (
        artjudge.score([PHOTOS[0] // 64 * 64], "oil", judge=judge.on(device), **options)
        for device in ("cuda", "cpu")
    )
    expected = on_cpu.images[0].measures["lpips"]
    assert on_gpu.images[0].measures["lpips"] == pytest.approx(expected, abs=1e-5)
