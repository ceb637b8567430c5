"""A transformer's layers as ONNX graphs with 8-bit weights, written straight from a checkpoint."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from PIL import Image
from scipy.linalg import hadamard

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.patches import PATCH_SIDE

_HEAD_WIDTH = 64
_EPSILON = 1e-6
# Without VNNI, x86 adds the products of two adjacent weights with inputs of up to 255 in 16 bits,
# so such a pair may sum to 128 at most. Backbones without smoothing keep the coarser limit on each
# weight that their released judges were fitted with.
_PAIR_LIMIT, _WEIGHT_LIMIT = 127, 63
_ROTATED_CHANNELS = 32
_NOT_ROTATED = "attn.proj"  # its inputs have no outliers


def layer_graph(
    weights: Mapping[str, Floats],
    layer: str,
    smoothing: Mapping[str, Floats] | None = None,
    quantised: bool = True,
    side: int = PATCH_SIDE,
) -> bytes:
    """`patch_embed`, `blocks.N` or `attn_pool`, from the matrix `x` to another matrix.

    `smoothing` is what `load_smoothing` gives for these weights. `side` is the views', in pixels.
    """
    graph = _Graph(weights, smoothing or {}, quantised and layer != "attn_pool", side)
    build = {"patch_embed": graph.embed, "attn_pool": graph.pool}.get(layer, graph.block)
    given, made = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])]
        for name in ("x", build("x", layer))
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, layer, given, made, graph.constants),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Collects the nodes and constants of one ONNX graph."""

    def __init__(
        self,
        weights: Mapping[str, Floats],
        smoothing: Mapping[str, Floats],
        quantised: bool,
        side: int,
    ) -> None:
        self.weights, self.smoothing = weights, smoothing
        self.quantised, self.side = quantised, side
        self.width = len(weights["blocks.0.norm1.bias"])
        self.heads = self.width // _HEAD_WIDTH
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        # Nodes need names: before 1.22, ONNX Runtime derives those of its fused nodes from them.
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], name, **attributes))
        return name

    def layer(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def embed(self, cells: str, name: str) -> str:
        (kernel, bias), positions = self.layer(f"{name}.proj"), self.weights["pos_embed"][0]
        first = int("cls_token" in self.weights)
        offsets = _resized_grid(positions[first:], self.side // kernel.shape[-1])
        tokens = self.op("MatMul", cells, kernel.reshape(self.width, -1).T)
        tokens = self.op("Add", tokens, offsets + bias)
        if first:
            return self.op("Concat", self.weights["cls_token"][0] + positions[:1], tokens, axis=0)
        return tokens

    def block(self, tokens: str, name: str) -> str:
        mixed = self.attention(self.linear(self.norm(tokens, f"{name}.norm1"), f"{name}.attn.qkv"))
        tokens = self.op("Add", tokens, self.linear(mixed, f"{name}.attn.proj", f"{name}.ls1"))
        return self.mlp(tokens, name, "norm2")

    def pool(self, tokens: str, name: str) -> str:
        """Attention from one fixed query, which is therefore folded into the keys' weights."""
        (to_query, bias), (to_both, both) = self.layer(f"{name}.q"), self.layer(f"{name}.kv")
        query = (to_query @ self.weights[f"{name}.latent"].ravel() + bias).reshape(self.heads, -1)
        to_key, to_value = to_both.reshape(2, self.heads, _HEAD_WIDTH, self.width)
        tokens = self.norm(tokens, "norm")
        keys = np.einsum("hd,hdc->ch", query * _HEAD_WIDTH**-0.5, to_key)
        shares = self.op("Softmax", self.op("Transpose", self.op("MatMul", tokens, keys)))
        mixed = self.op("Unsqueeze", self.op("MatMul", shares, tokens), np.array([1]))
        values = self.op("Flatten", self.op("MatMul", mixed, to_value.transpose(0, 2, 1)), axis=0)
        values = self.op("Add", values, both[self.width :])
        return self.mlp(self.linear(values, f"{name}.proj"), name, "norm")

    def mlp(self, tokens: str, name: str, norm: str) -> str:
        hidden = self.linear(self.norm(tokens, f"{name}.{norm}"), f"{name}.mlp.fc1")
        hidden = self.op("Gelu", hidden, approximate="tanh")
        return self.op("Add", tokens, self.linear(hidden, f"{name}.mlp.fc2", f"{name}.ls2"))

    def norm(self, tokens: str, name: str) -> str:
        return self.op("LayerNormalization", tokens, *self.layer(name), epsilon=_EPSILON)

    def attention(self, qkv: str) -> str:
        split = self.op("Reshape", qkv, np.array([-1, 3, self.heads, _HEAD_WIDTH]))
        split = self.op("Transpose", split, perm=[1, 2, 0, 3])
        query, key, value = (self.op("Gather", split, np.array(part)) for part in range(3))
        scores = self.op(
            "FusedMatMul", query, key, domain="com.microsoft", transB=1, alpha=_HEAD_WIDTH**-0.5
        )
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        mixed = self.op("Transpose", mixed, perm=[1, 0, 2])
        return self.op("Reshape", mixed, np.array([-1, self.width]))

    def linear(self, tokens: str, name: str, layer_scale: str = "") -> str:
        weight, bias = self.layer(name)
        if not self.quantised:
            return self.op("Gemm", tokens, weight, bias, transB=1)
        if name in self.smoothing:
            tokens, weight, bias = self.smooth(tokens, name, weight, bias)
            pairs = weight[:, ::2] + weight[:, 1::2]
            largest = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
            step = np.maximum(largest, 1e-12) / _PAIR_LIMIT
        else:
            step = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_LIMIT
        levels = np.rint(weight / step[:, None]).astype(np.int8).T
        if (gain := self.weights.get(f"{layer_scale}.gamma")) is not None:
            step, bias = step * gain, bias * gain
        # Each token gets a scale of its own: a few are a hundred times the size of the rest.
        peak = self.op("ReduceMax", self.op("Abs", tokens), np.array([-1]))
        scaled = self.op("Div", tokens, peak)
        product = self.op("DynamicQuantizeMatMul", scaled, levels, step, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, peak), bias)

    def smooth(
        self, tokens: str, name: str, weight: Floats, bias: Floats
    ) -> tuple[str, Floats, Floats]:
        """The same linear layer, with inputs and weights that lose less to rounding.

        Each input channel is centred and rescaled, as in SmoothQuant. A Hadamard rotation then
        spreads what outliers remain over groups of channels, as in QuaRot.
        """
        mean, scale = self.smoothing[name]
        tokens = self.op("Mul", self.op("Sub", tokens, mean), 1 / scale)
        weight, bias = weight * scale, bias + weight @ mean
        if name.endswith(_NOT_ROTATED):
            return tokens, weight, bias
        rotation = (hadamard(_ROTATED_CHANNELS) / _ROTATED_CHANNELS**0.5).astype(np.float32)
        groups = self.op("Reshape", tokens, np.array([-1, _ROTATED_CHANNELS]))
        tokens = self.op("Reshape", self.op("MatMul", groups, rotation), np.array([-1, len(mean)]))
        rotated = weight.reshape(-1, _ROTATED_CHANNELS) @ rotation
        return tokens, rotated.reshape(weight.shape), bias


def _resized_grid(vectors: Floats, side: int) -> Floats:
    """Resample a square grid of vectors as timm does: bicubic, with antialiasing."""
    old = round(len(vectors) ** 0.5)
    identity = Image.fromarray(np.eye(old, dtype=np.float32))
    resample = np.asarray(identity.resize((old, side), Image.Resampling.BICUBIC))
    grid = vectors.reshape(old, old, -1)
    resized = np.einsum("ai,bj,ijc->abc", resample, resample, grid, optimize=True)
    return np.asarray(resized.reshape(side * side, -1), np.float32)
