import copy
import json
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from skimage import data
from torchmetrics import MetricCollection

import artjudge

PIXELS = np.stack([picture[:256, :256] for picture in (data.astronaut(), data.coffee())])
TENSORS = torch.from_numpy(PIXELS).permute(0, 3, 1, 2) / 127.5 - 1


def test_batches_add_up_to_score_and_every_picture_counts():
    metric = artjudge.MediumScore("photo", value_range=(-1, 1))
    with torch.autocast("cpu"):
        for tensor in TENSORS.clone().requires_grad_():
            metric.update(tensor)
    result = metric.compute()
    assert result.summary.count == 2
    assert result.summary.score == artjudge.score(PIXELS, "photo").summary.score
    metric.update(-torch.ones(2, 3, 256, 256))
    assert metric.compute().summary.score.value == pytest.approx(
        result.summary.score.value / 2, abs=0.01
    )
    assert "<table>" in result._repr_html_()

    metric.reset()
    with pytest.raises(artjudge.ArtjudgeError, match="update"):
        metric.compute()


@pytest.mark.parametrize("media", [("oil", "acrylic"), ("oil", "pencil")])
def test_metrics_in_a_collection_count_each_picture_once(media):
    options = {"cache": True, "compute_on_cpu": True}
    metrics = {medium: artjudge.MediumScore(medium, **options) for medium in media}
    collection = MetricCollection(metrics)
    collection.update(PIXELS[0])
    assert {result.summary.files for result in collection(PIXELS[1]).values()} == {1}
    assert {result.summary.files for result in collection.compute().values()} == {2}
    # They share their work only where they would judge alike.
    assert len(collection.compute_groups) == 1 + (media[1] == "pencil")
    collection.reset()
    collection.update(PIXELS[0])
    assert {result.summary.files for result in collection.compute().values()} == {1}


WORKER = """
import json, os, sys, torch, artjudge
rank, folder = int(sys.argv[1]), sys.argv[2]
os.environ["GLOO_SOCKET_IFNAME"] = sys.argv[3]
torch.distributed.init_process_group("gloo", f"file://{folder}/meet", rank=rank, world_size=2)
options = {"value_range": (-1, 1), "judge": "fast", "cache": True, "compute_on_cpu": True}
metric = artjudge.MediumScore("oil", **options)
pictures, sources = torch.load(f"{folder}/batch.pt")
mine, found = slice(0, 2) if rank == 0 else slice(2, 3), []
for takes_part in (True, rank == 0):
    if takes_part:
        metric.update(pictures[mine], sources[mine])
    found.append(metric.compute().scalars())
    metric.reset()
own_group = [torch.distributed.new_group([member]) for member in (0, 1)][rank]
metric = artjudge.MediumScore("oil", process_group=own_group, **options)
metric.update(pictures[mine], sources[mine])
assert metric.compute().summary.files == 2 - rank
print(json.dumps(found))
"""


def test_two_processes_gather_what_one_would(tmp_path):
    sources = torch.cat([TENSORS, TENSORS[:1].rot90(1, (2, 3))])
    pictures = (sources * 3).round() / 3
    torch.save((pictures, sources), tmp_path / "batch.pt")
    metric = artjudge.MediumScore("oil", value_range=(-1, 1), judge="fast", cache=True)
    first_two = metric(pictures[:2], sources[:2]).scalars()
    metric = copy.deepcopy(metric)
    metric.update(pictures[2], sources[2])
    result = metric.compute()
    assert result.scalars("val/")["val/psnr"] == float(result.summary.psnr) > 20
    assert [image.of_own_source for image in result.images] == [True] * 3
    assert result.summary.realism and not metric.state_dict()
    with pytest.raises(artjudge.UsageError, match="one source for each"):
        metric.update(pictures, sources[:2])

    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    commands = ([sys.executable, "-c", WORKER, rank, tmp_path, loopback] for rank in "01")
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    try:
        printed = [worker.communicate(timeout=300)[0].splitlines()[-1] for worker in workers]
    finally:
        for worker in workers:
            worker.kill()
    for everything, without_the_second in map(json.loads, printed):
        assert everything == pytest.approx(result.scalars())
        assert without_the_second == pytest.approx(first_two)


@pytest.mark.parametrize(
    ("value_range", "batch", "cure"),
    [
        (None, TENSORS.abs(), "value_range"),
        ((0, 1), TENSORS, "value_range"),
        ((0, 1), torch.zeros(2, 3, 8, 3), "layout"),
        ((0, 1), torch.full((1, 3, 8, 8), torch.nan), "NaN"),
    ],
)
def test_an_ambiguous_batch_is_refused(value_range, batch, cure):
    with pytest.raises(artjudge.UsageError, match=cure):
        artjudge.MediumScore("oil", value_range=value_range).update(batch)
