"""The scene network: what it finds in pictures that it never saw, and how it is fitted."""

import shutil

import cv2
import numpy as np
import torch
from skimage import data

from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.analysis.scene import KINDS, SIDE, parse_scene
from artjudge.painter.training.scene.examples import examples
from artjudge.painter.training.scene.learning import calibrate, train, train_context
from artjudge.painter.training.scene.network import SceneNetwork, export


def test_a_man_is_the_subject_under_a_sky_and_his_outline_outweighs_the_grass():
    grey = cv2.cvtColor(data.camera(), cv2.COLOR_GRAY2RGB)
    analysis = ImageAnalysis(working_copy(grey, 1), 0)
    coat, sky, grass = np.s_[200:300, 60:130], np.s_[10:50, 280:430], np.s_[330:430, 380:440]
    subject = analysis.attention.subject
    assert subject[coat].mean() > 0.8 > 0.1 > max(subject[sky].mean(), subject[grass].mean())
    assert analysis.scene.share("sky")[sky].mean() > 0.5
    shoulder = analysis.boundaries[90:140, 60:110].max(axis=0).mean()
    assert shoulder > 0.3 and shoulder > 4 * analysis.boundaries[grass].max(axis=0).mean()


def test_a_fit_leaves_out_what_is_measured_on_and_runs_alike_in_opencv(shared, tmp_path):
    regions, first, second = (
        tmp_path / "regions/coco",
        *sorted(shared.glob("*/coco/train/*.jpg"))[:2],
    )
    shutil.copytree(shared / "regions/coco", regions, ignore=shutil.ignore_patterns("0*"))
    for path in (first, second, first.with_suffix(".png"), second.with_suffix(".png")):
        shutil.copy(path, regions / "train")
    shutil.copy(second, regions / "test")
    (example,) = examples(tmp_path)
    assert example.has_boundaries and 0 < (example.planes[3] > 127).mean() < 0.1

    torch.manual_seed(0)
    network, picture = (
        SceneNetwork(pretrained=False),
        np.float32(data.astronaut()[:SIDE, :SIDE] / 255),
    )
    before = network.decoder.kinds.bias.detach().clone()
    train(network, [example], 2, np.random.default_rng(0))
    commonest = example.planes[4:].mean(axis=(1, 2)).argmax()
    assert network.decoder.kinds.bias[commonest] > before[commonest]
    assert not network.context[-1].weight.any()
    train_context(network, [example], 2, np.random.default_rng(0))
    assert network.context[-1].weight.any()
    calibrate(network, [example])
    whole = torch.from_numpy(example.planes)[None] / 255
    areas = network(torch.nn.functional.interpolate(whole[:, :3], SIDE))[1].softmax(1).mean((2, 3))
    assert torch.allclose(areas, whole[:, 4:].mean((2, 3)), atol=0.02)

    export(network, tmp_path / "scene.onnx")
    lines, kinds = network.eval()(torch.from_numpy(picture).permute(2, 0, 1)[None])
    found = parse_scene(picture, tmp_path / "scene.onnx")
    assert found.kinds.shape[0] == len(KINDS)
    assert np.allclose(found.kinds, kinds.softmax(1)[0].detach(), atol=0.002)
    assert np.allclose(found.boundaries, lines.sigmoid()[0, 0].detach(), atol=0.002)
