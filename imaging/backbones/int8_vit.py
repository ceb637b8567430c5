"""DINOv2 on ONNX Runtime with 8-bit weights: twice torch's speed on a CPU, without torch.

The graph is written straight from the checkpoint, and ends at the last block that is read.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from PIL import Image
from safetensors.numpy import load_file

from artjudge.imaging.patches import PATCH_SIDE

Floats = NDArray[np.float32]

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_HEAD_WIDTH = 64
_EPSILON = 1e-6
# Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, which would overflow.
_WEIGHT_LIMIT = 63


class Int8Vit:
    """Maps one normalised patch, (224, 224, 3), to its tokens after each of `blocks`.

    One patch a call, on the calling thread, so no result depends on a batch or a thread count.
    Calls from several threads run side by side.
    """

    def __init__(self, checkpoint: Path, blocks: Sequence[int]) -> None:
        weights = load_file(checkpoint)
        self.width = weights["cls_token"].shape[-1]
        self._cell = weights["patch_embed.proj.weight"].shape[-1]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _Graph(weights).serialise(blocks), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, patch: Floats) -> list[Floats]:
        """One (1 + cells, width) array a block, the class token first."""
        grid = PATCH_SIDE // self._cell
        cells = patch.reshape(grid, self._cell, grid, self._cell, 3).transpose(0, 2, 4, 1, 3)
        return list(self._session.run(None, {"cells": cells.reshape(grid * grid, -1)}))

    def tokens(self, patches: NDArray[np.uint8]) -> list[list[Floats]]:
        """The same for each of (n, 224, 224, 3) patches of plain pixels."""
        return [self(((patch / 255 - _MEAN) / _DEVIATION).astype(np.float32)) for patch in patches]


class _Graph:
    """Collects the nodes and constants of one ONNX graph."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = weights
        self.width = weights["cls_token"].shape[-1]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def serialise(self, blocks: Sequence[int]) -> bytes:
        tokens = self.embed("cells")
        outputs = []
        for index in range(max(blocks)):
            tokens = self.block(tokens, f"blocks.{index}")
            if index + 1 in blocks:
                outputs.append(helper.make_tensor_value_info(tokens, TensorProto.FLOAT, None))
        cells = helper.make_tensor_value_info("cells", TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self.nodes, "vit", [cells], outputs, self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, ir_version=10, opset_imports=opsets).SerializeToString()
        )

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def embed(self, cells: str) -> str:
        kernel = self.weights["patch_embed.proj.weight"]
        positions = self.weights["pos_embed"][0]
        offsets = _resized_grid(positions[1:], PATCH_SIDE // kernel.shape[-1])
        tokens = self.op("MatMul", cells, kernel.reshape(self.width, -1).T)
        tokens = self.op("Add", tokens, offsets + self.weights["patch_embed.proj.bias"])
        return self.op("Concat", self.weights["cls_token"][0] + positions[:1], tokens, axis=0)

    def block(self, tokens: str, name: str) -> str:
        mixed = self.attention(self.linear(self.norm(tokens, f"{name}.norm1"), f"{name}.attn.qkv"))
        tokens = self.op("Add", tokens, self.linear(mixed, f"{name}.attn.proj", f"{name}.ls1"))
        hidden = self.linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        hidden = self.op("Gelu", hidden, approximate="tanh")
        return self.op("Add", tokens, self.linear(hidden, f"{name}.mlp.fc2", f"{name}.ls2"))

    def norm(self, tokens: str, name: str) -> str:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", tokens, gain, bias, epsilon=_EPSILON)

    def attention(self, qkv: str) -> str:
        heads = self.width // _HEAD_WIDTH
        split = self.op("Reshape", qkv, np.array([-1, 3, heads, _HEAD_WIDTH]))
        split = self.op("Transpose", split, perm=[1, 2, 0, 3])
        query, key, value = (self.op("Gather", split, np.array(part)) for part in range(3))
        scores = self.op(
            "FusedMatMul", query, key, domain="com.microsoft", transB=1, alpha=_HEAD_WIDTH**-0.5
        )
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        mixed = self.op("Transpose", mixed, perm=[1, 0, 2])
        return self.op("Reshape", mixed, np.array([-1, self.width]))

    def linear(self, tokens: str, name: str, layer_scale: str | None = None) -> str:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        step = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_LIMIT
        levels = np.rint(weight / step[:, None]).astype(np.int8).T
        if layer_scale:
            gain = self.weights[f"{layer_scale}.gamma"]
            step, bias = step * gain, bias * gain
        # Each token gets a scale of its own: a few are a hundred times the size of the rest.
        peak = self.op("ReduceMax", self.op("Abs", tokens), np.array([-1]))
        scaled = self.op("Div", tokens, peak)
        product = self.op("DynamicQuantizeMatMul", scaled, levels, step, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, peak), bias)


def _resized_grid(vectors: Floats, side: int) -> Floats:
    """Resample a square grid of vectors as timm does: bicubic, with antialiasing."""
    old = round(len(vectors) ** 0.5)
    identity = Image.fromarray(np.eye(old, dtype=np.float32))
    resample = np.asarray(identity.resize((old, side), Image.Resampling.BICUBIC))
    grid = vectors.reshape(old, old, -1)
    resized = np.einsum("ai,bj,ijc->abc", resample, resample, grid, optimize=True)
    return np.asarray(resized.reshape(side * side, -1), np.float32)
