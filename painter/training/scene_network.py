"""The scene network in PyTorch: its design, its training, and its export for OpenCV."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
import onnx
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from artjudge.painter.training.scene_labels import normalised

_ENCODER = "mobilenetv3_large_100.ra_in1k"
_ENCODER_CHANNELS = (16, 24, 40, 112, 160)  # at strides 2 to 32
_DECODER_CHANNELS = (16, 32, 48, 64, 96)
_BOUNDARY_MAPS = 2
_BATCH, _STEPS, _RATE, _ENCODER_RATE, _DECAY = 48, 4000, 4e-3, 1e-3, 0.05
_BOUNDARY_WEIGHT, _ON_LINE_WEIGHT = 4.0, 3.0
_SMALLEST_CROP, _MOST_TURN, _MOST_SQUEEZE = 0.45, 0.15, 0.25  # of the side; radians; logarithm
_GREY_SHARE, _MOST_CAST, _MOST_GAMMA, _MOST_NOISE = 0.12, 0.2, 0.55, 0.025


class SceneNetwork(nn.Module):
    """MobileNetV3 without its last blocks, under a light U-Net decoder.

    It maps normalised pictures (count, 3, side, side) to the logits of two boundary maps at that
    size, and of `kinds` kinds at half that size.
    """

    def __init__(self, kinds: int, pretrained: bool = True) -> None:
        super().__init__()
        encoder = timm.create_model(_ENCODER, pretrained=pretrained)
        blocks = encoder.blocks
        stem = nn.Sequential(encoder.conv_stem, encoder.bn1, blocks[0])
        self.stages = nn.ModuleList([stem, blocks[1], blocks[2], blocks[3:5], blocks[5][0]])
        widths = _DECODER_CHANNELS
        self.skips = nn.ModuleList(map(_convolution, _ENCODER_CHANNELS, widths))
        self.mixers = nn.ModuleList(
            nn.Sequential(_separable(width, width, size), _separable(width, narrower, size))
            for width, narrower, size in zip(
                widths, (widths[0], *widths), (3, 3, 5, 5, 5), strict=False
            )
        )
        self.boundaries = nn.Sequential(
            nn.Conv2d(widths[0], 4 * _BOUNDARY_MAPS, 1), nn.PixelShuffle(2)
        )
        self.kinds = nn.Conv2d(widths[0], kinds, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        levels = [pictures]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        decoded = None
        for level, skip, mixer in reversed(
            list(zip(levels[1:], self.skips, self.mixers, strict=True))
        ):
            merged = skip(level)
            if decoded is not None:
                merged = merged + F.interpolate(decoded, scale_factor=2.0, mode="bilinear")
            decoded = mixer(merged)
        return self.boundaries(decoded), self.kinds(decoded)


def _convolution(before: int, after: int, size: int = 1, groups: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, size, padding=size // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


def _separable(before: int, after: int, size: int) -> nn.Module:
    return nn.Sequential(_convolution(before, before, size, before), _convolution(before, after))


def train(
    network: SceneNetwork,
    pictures: Tensor,
    targets: Tensor,
    chances: Tensor,
    side: int,
    steps: int = _STEPS,
    batch: int = _BATCH,
) -> None:
    """Fit it in place to uint8 `pictures` and their `targets`, each drawn by its chance."""
    network.to(pictures.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    encoder = set(network.stages.parameters())
    groups = [list(network.stages.parameters())]
    groups.append([weight for weight in network.parameters() if weight not in encoder])
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_ENCODER_RATE, _RATE], steps, pct_start=0.1
    )
    for _ in range(steps):
        drawn = torch.multinomial(chances, batch, replacement=True)
        shown, wanted = _cropped(pictures[drawn], targets[drawn], side)
        with torch.autocast(pictures.device.type, torch.bfloat16):
            lines, kinds = network(normalised(_recoloured(shown)))
        on_line = torch.full((), _ON_LINE_WEIGHT, device=pictures.device)
        loss = _BOUNDARY_WEIGHT * F.binary_cross_entropy_with_logits(
            lines.float(), wanted[:, :_BOUNDARY_MAPS], pos_weight=on_line
        )
        loss += F.cross_entropy(kinds.float(), F.avg_pool2d(wanted[:, _BOUNDARY_MAPS:], 2))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def _cropped(pictures: Tensor, targets: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """A random part of each, turned a little, squeezed, and perhaps mirrored."""
    size, turn, squeeze, mirror, x, y = torch.rand(6, len(pictures), device=pictures.device) * 2 - 1
    size = 1 - (1 - _SMALLEST_CROP) * size.square()
    turn = _MOST_TURN * turn**3
    width = (size * (_MOST_SQUEEZE * squeeze).exp()).clamp(max=1)
    across, x, y = width * mirror.sign(), x * (1 - width), y * (1 - size)
    matrix = [across * turn.cos(), -size * turn.sin(), x, across * turn.sin(), size * turn.cos(), y]
    grid = F.affine_grid(torch.stack(matrix, 1).view(-1, 2, 3), [len(x), 1, side, side], False)
    shown, wanted = (
        F.grid_sample(planes / 255, grid, padding_mode="reflection", align_corners=False)
        for planes in (pictures, targets)
    )
    return shown, wanted


def _recoloured(pictures: Tensor) -> Tensor:
    """As under other light, and from other cameras."""
    draws = torch.rand(len(pictures), 7, 1, 1, device=pictures.device)
    cast, saturation, gamma, noise, softness = draws.split([3, 1, 1, 1, 1], dim=1)
    grey = pictures.mean(1, keepdim=True)
    pictures = grey + (pictures - grey) * (saturation > _GREY_SHARE) * (0.5 + saturation)
    pictures = (pictures * (1 + _MOST_CAST * (2 * cast - 1) ** 3)).clamp(0, 1)
    pictures = pictures ** (_MOST_GAMMA * (2 * gamma - 0.8)).exp()
    blurred = F.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    noisy = pictures.lerp(blurred, softness**3) + _MOST_NOISE * noise**3 * torch.randn_like(grey)
    return noisy.clamp(0, 1)


class _Probabilities(nn.Module):
    def __init__(self, network: SceneNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        lines, kinds = self.network(normalised(pictures))
        return lines.sigmoid(), kinds.softmax(1)


def export(network: SceneNetwork, side: int, path: Path) -> None:
    """Write it as ONNX, with its large arrays in float16, which halves the file."""
    traced, example = io.BytesIO(), torch.zeros(1, 3, side, side)
    torch.onnx.export(
        _Probabilities(network).cpu().eval(),
        (example,),
        traced,  # type: ignore[arg-type]
        output_names=["boundaries", "kinds"],
        opset_version=13,
        dynamo=False,
    )
    model = onnx.load_from_string(traced.getvalue())
    for stored in model.graph.initializer:
        if len(stored.dims) == 4:
            name, weights = stored.name, onnx.numpy_helper.to_array(stored).astype(np.float16)
            stored.CopyFrom(onnx.numpy_helper.from_array(weights, f"{name}.float16"))
            cast = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)
