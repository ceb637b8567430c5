import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import onnx
import pytest
import timm
import torch
from safetensors.torch import save_file
from skimage import data

from artjudge import ArtjudgeError, UsageError
from artjudge.imaging.backbones import checkpoints, devices, vit_graph
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import DINOV2_SMALL, PINNED, SIGLIP2, pretrained
from artjudge.imaging.backbones.smoothing import load_smoothing
from artjudge.imaging.backbones.timm_network import TimmNetwork
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.imaging.patches import cut_patches

PATCHES = cut_patches(data.astronaut()).pixels[:2]
SMALL = PINNED[DINOV2_SMALL]
CPU = Runtime(device="cpu")


@pytest.mark.parametrize(("name", "bound"), [(DINOV2_SMALL, 0.3), (SIGLIP2, 0.15)])
def test_int8_follows_float32(name, bound):
    int8, exact = (Backbone(PINNED[name], replace(CPU, float32=exact)) for exact in (False, True))
    assert (int8.arithmetic, exact.arithmetic) == ("int8", "float32")
    ours, theirs = (
        np.array(
            [
                [seen.summary(8), seen.embedding if name == SIGLIP2 else seen.summary(12)]
                for seen in backbone.run(PATCHES)
            ]
        )
        for backbone in (int8, exact)
    )
    between_patches = np.linalg.norm(theirs[0] - theirs[1], axis=-1)
    assert np.all(np.linalg.norm(ours - theirs, axis=-1) < bound * between_patches)


def test_our_siglip_is_timms():
    source = PINNED[SIGLIP2]
    (ours,) = Backbone(source, replace(CPU, float32=True)).run(PATCHES[:1])
    network = TimmNetwork(source, checkpoints.find_checkpoint(source))
    (theirs,) = network.on_host(PATCHES[:1], None, half=False)
    assert (ours.stages, ours.class_tokens) == (theirs.stages, {})
    for found, expected in zip(
        *([*seen.tokens.values(), seen.embedding] for seen in (ours, theirs)), strict=True
    ):
        assert np.linalg.norm(found - expected) < 1e-4 * np.linalg.norm(expected)


def test_no_pair_of_int8_weights_can_overflow_on_a_cpu_without_vnni():
    source = PINNED[SIGLIP2]
    weights = VitWeights(checkpoints.find_checkpoint(source))
    model = onnx.load_from_string(
        vit_graph.layer_graph(weights, "blocks.0", load_smoothing(source))
    )
    constants = map(onnx.numpy_helper.to_array, model.graph.initializer)
    matrices = [matrix.astype(int) for matrix in constants if matrix.dtype == np.int8]
    assert len(matrices) == 4
    assert all(255 * np.abs(matrix[::2] + matrix[1::2]).max() < 2**15 for matrix in matrices)


def test_a_view_does_not_depend_on_its_neighbours_the_depth_or_the_process():
    backbone = Backbone(SMALL, CPU)
    together = backbone.run(PATCHES, [3])[1]
    (alone,) = pickle.loads(pickle.dumps(backbone)).run(PATCHES[1:], [2])
    assert np.array_equal(together.tokens[2], alone.tokens[2])


def test_a_second_start_neither_hashes_nor_quantises(monkeypatch):
    (first,) = Backbone(SMALL, CPU).run(PATCHES[:1], [1])
    monkeypatch.delattr(checkpoints, "file_revision")
    monkeypatch.delattr(vit_graph, "layer_graph")
    (second,) = Backbone(SMALL, CPU).run(PATCHES[:1], [1])
    assert np.array_equal(first.tokens[1], second.tokens[1])


def test_other_weights_under_the_same_name_are_refused_even_after_the_right_ones(tmp_path):
    path = tmp_path / f"{SMALL.name}.safetensors"
    path.symlink_to(checkpoints.find_checkpoint(SMALL))
    Backbone(SMALL, Runtime(tmp_path, "cpu")).run(PATCHES, [1])
    path.unlink()
    path.write_bytes(b"cut off")
    with pytest.raises(ArtjudgeError, match="was fitted on revision"):
        Backbone(SMALL, Runtime(tmp_path, "cpu")).run(PATCHES, [1])


@pytest.mark.parametrize(
    ("name", "cells", "stages"),
    [
        ("vit_tiny_patch16_224", 196, (3, 5, 8, 10, 12)),  # first published as .npz
        ("eva02_tiny_patch14_224", 256, (3, 5, 8, 10, 12)),
        ("vit_small_patch16_dinov3", 196, (3, 5, 8, 10, 12)),
        ("resnet10t", 49, (1, 2, 3, 4, 5)),
    ],
)
def test_any_timm_model_is_read_as_what_it_is(name, cells, stages, tmp_path):
    if not timm.is_model(name):
        pytest.skip("this timm does not have it")
    path = tmp_path / "weights.safetensors"
    save_file(timm.create_model(name).state_dict(), path)
    (seen,) = Backbone(pretrained(name, path), Runtime(path, "cpu")).run(PATCHES[:1])
    assert (seen.stages, len(seen.tokens[stages[-1]])) == (stages, cells)
    assert bool(seen.class_tokens) == (name != "resnet10t")


@pytest.mark.parametrize("device", ["tpu", "cuda:99"])
def test_a_device_that_is_not_there_is_a_usage_error(device):
    with pytest.raises(UsageError, match=device):
        devices.resolve_device(device)


@pytest.mark.parametrize(
    ("settings", "name", "value", "exact"),
    [
        (torch.backends.cudnn, "allow_tf32", True, False),
        (torch.backends.cudnn, "benchmark", True, False),
        (torch.backends.cuda.matmul, "fp32_precision", "tf32", "ieee"),
    ],
    ids=["convolutions", "kernels by timing", "products"],
)
def test_torch_runs_in_full_float32_and_gets_the_hosts_settings_back(
    request, settings, name, value, exact
):
    if not hasattr(settings, name):
        pytest.skip("this torch does not have it")
    request.addfinalizer(partial(setattr, settings, name, getattr(settings, name)))
    setattr(settings, name, value)
    with devices.one_torch_call():
        assert getattr(settings, name) == exact
    assert getattr(settings, name) == value


def test_auto_passes_over_a_gpu_that_is_listed_and_does_not_work(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("no kernel image is available for execution on the device")

    monkeypatch.setattr(devices, "likely_gpu", lambda: "cuda")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(devices, "_failure", devices._failure.__wrapped__)
    assert devices.resolve_device("auto") == "cpu"
