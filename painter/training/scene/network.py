"""The scene network in PyTorch, and its export for OpenCV."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.transforms.functional import normalize

from artjudge.imaging.support.atomic import replacing
from artjudge.painter.analysis.scene import KINDS, SIDE

_ENCODER = "mobilenetv3_large_100.ra_in1k"
# At the strides 2 to 32.
_ENCODER_CHANNELS, _DECODER_CHANNELS = (16, 24, 40, 112, 160), (16, 32, 48, 64, 96)
_KERNELS, _CONTEXT_CHANNELS = (3, 3, 5, 5, 5), 96
_BOUNDARY_PRIOR = -2.5  # a logit: few pixels lie on a boundary


def normalised(pictures: Tensor) -> Tensor:
    """From sRGB between 0 and 1 to what ImageNet's networks take."""
    return normalize(pictures, timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD)


class SceneNetwork(nn.Module):
    """MobileNetV3 without its last blocks, under a light U-Net decoder.

    It maps sRGB (count, 3, side, side), from 0 to 1, to the logits of boundaries at that size, and
    of `KINDS` at half that size.
    """

    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        mobile: Any = timm.create_model(_ENCODER, pretrained=pretrained)
        blocks = mobile.blocks
        stem = nn.Sequential(mobile.conv_stem, mobile.bn1, blocks[0])
        self.encoder = nn.ModuleList([stem, blocks[1], blocks[2], blocks[3:5], blocks[5][0]])
        self.decoder = _Decoder()
        # The narrow decoder loses the rare kinds, so they are read from the deepest levels too.
        self.context = nn.Sequential(
            nn.Conv2d(sum(_ENCODER_CHANNELS[-2:]), _CONTEXT_CHANNELS, 1),
            nn.ReLU(),
            nn.Conv2d(_CONTEXT_CHANNELS, len(KINDS), 3, padding=1),
        )
        for weights in self.context[-1].parameters():
            nn.init.zeros_(weights)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        levels = [normalised(pictures).contiguous(memory_format=torch.channels_last)]
        for stage in self.encoder:
            levels.append(stage(levels[-1]))
        lines, kinds = self.decoder(levels[1:])
        deepest = torch.cat([levels[-2], _enlarged(levels[-1], 2)], dim=1)
        return lines, kinds + _enlarged(self.context(deepest), 8)


class _Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = _DECODER_CHANNELS
        self.skips = nn.ModuleList(map(_convolution, _ENCODER_CHANNELS, widths))
        self.mixers = nn.ModuleList(
            nn.Sequential(_separable(width, width, size), _separable(width, finer, size))
            for width, finer, size in zip(widths, (widths[0], *widths[:-1]), _KERNELS, strict=True)
        )
        self.boundaries = nn.Conv2d(widths[0], 4, 1)
        self.kinds = nn.Conv2d(widths[0], len(KINDS), 1)
        nn.init.constant_(self.boundaries.get_parameter("bias"), _BOUNDARY_PRIOR)

    def forward(self, levels: list[Tensor]) -> tuple[Tensor, Tensor]:
        decoded = self.mixers[-1](self.skips[-1](levels[-1]))
        for at in reversed(range(len(levels) - 1)):
            decoded = self.mixers[at](self.skips[at](levels[at]) + _enlarged(decoded, 2))
        return F.pixel_shuffle(self.boundaries(decoded), 2), self.kinds(decoded)


def _enlarged(planes: Tensor, factor: int) -> Tensor:
    return F.interpolate(planes, scale_factor=float(factor), mode="bilinear")


def _convolution(before: int, after: int, size: int = 1, groups: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, size, padding=size // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


def _separable(before: int, after: int, size: int) -> nn.Module:
    return nn.Sequential(_convolution(before, before, size, before), _convolution(before, after))


class _Probabilities(nn.Module):
    def __init__(self, network: SceneNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        lines, kinds = self.network(pictures)
        return lines.sigmoid(), kinds.softmax(1)


def export(network: SceneNetwork, path: Path) -> None:
    """Write it as ONNX, with its large arrays in float16, which halves the file."""
    traced, example = io.BytesIO(), torch.zeros(1, 3, SIDE, SIDE)
    torch.onnx.export(
        _Probabilities(network).eval(),
        (example,),
        traced,  # type: ignore[arg-type]
        output_names=["boundaries", "kinds"],
        opset_version=13,
        dynamo=False,
    )
    model = onnx.load_from_string(traced.getvalue())
    for node in model.graph.node:
        if node.op_type == "ReduceMean":  # which OpenCV 4.8 gets wrong
            node.op_type = "GlobalAveragePool"
            node.ClearField("attribute")
    for stored in model.graph.initializer:
        if len(stored.dims) == 4:
            name, weights = stored.name, onnx.numpy_helper.to_array(stored).astype(np.float16)
            stored.CopyFrom(onnx.numpy_helper.from_array(weights, f"{name}.float16"))
            cast = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())
