"""The text tower of SigLIP and SigLIP 2: words to unit vectors in the space of the pictures'."""

from __future__ import annotations

import string
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.backbones.checkpoints import (
    SIGLIP,
    SIGLIP2,
    Pretrained,
    file_revision,
    find_checkpoint,
    given_folder,
)
from artjudge.imaging.backbones.int8_vit import run_graph
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.imaging.support.cache import get_or_compute
from artjudge.imaging.support.errors import ArtjudgeError

_LENGTH = 64  # tokens: every text is padded to this, and the last place is the one that is read
_END_TOKEN = 1
_DEPTH = 12
_EPSILON = 1e-6
_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"


@dataclass(frozen=True)
class _Tokenizer:
    """As `tokenizer_config.json` in the model's repository has it. Both take lower case."""

    file: str
    revision: str
    """Start of the file's SHA-256."""
    padding: int
    removed: str = ""
    """Characters that the model was trained without."""


_TOKENIZERS = {
    SIGLIP: _Tokenizer("spiece.model", "1e5036bed065526c", 1, string.punctuation),
    SIGLIP2: _Tokenizer("tokenizer.model", "61a7b147390c6458", 0),
}


def has_text_tower(source: Pretrained) -> bool:
    return source.name in _TOKENIZERS


class TextTower:
    """Embeds words, so that their dot product with a picture's unit embedding is a cosine.

    It runs on the CPU. The first text that the feature cache lacks loads the blocks, which stay
    loaded for as long as the tower is kept. It can be shared between threads.

    Args:
        source: A backbone for which `has_text_tower` is true.
        runtime: Its `backbone_dir` and `cache` are used.
        int8: In place of float32: over twice as quick, in 90 MB of 350, within a cosine of 0.999.
    """

    def __init__(
        self, source: Pretrained, runtime: Runtime | None = None, int8: bool = False
    ) -> None:
        self._source, self._runtime, self._int8 = source, runtime or Runtime(), int8
        self._cache = self._runtime.feature_cache()
        self._network: _Network | None = None
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        """(len(texts), 768), each row of length 1. Case and words past 63 tokens are ignored."""
        removed = str.maketrans("", "", _TOKENIZERS[self._source.name].removed)
        plain = [" ".join(text.lower().translate(removed).split()) for text in texts]
        return np.array([self._embedding(text) for text in plain])

    def load(self) -> _Network:
        """Call it ahead of time to make the first `embed` as quick as the rest."""
        with self._loading:
            if not self._network:
                checkpoint = find_checkpoint(self._source, self._runtime.backbone_dir, self._cache)
                vocabulary = _vocabulary(self._source, checkpoint, self._runtime)
                padding = _TOKENIZERS[self._source.name].padding
                self._network = _Network(checkpoint, vocabulary, padding, self._int8)
            return self._network

    def _embedding(self, text: str) -> Floats:
        key = f"text {self._source}{' int8' * self._int8} {text!a}"
        entry = get_or_compute(self._cache, key, lambda: {"embedding": self.load()(text)})
        return entry["embedding"]


class _Network:
    def __init__(self, checkpoint: Path, vocabulary: Path, padding: int, int8: bool) -> None:
        from sentencepiece import SentencePieceProcessor

        from artjudge.imaging.backbones.vit_graph import layer_graph  # onnx is slow to import

        self._pieces = SentencePieceProcessor(model_proto=vocabulary.read_bytes())
        self._padding = padding
        # SigLIP 2's token table is 790 MB, so only the rows in use are read.
        self._table = safe_open(checkpoint, "numpy").get_slice(_TOKEN_TABLE)
        self._weights = VitWeights(checkpoint, "text_model")
        self._blocks = [
            run_graph(layer_graph(self._weights, f"blocks.{index}", quantised=int8))
            for index in range(_DEPTH)
        ]

    def tokenize(self, text: str) -> list[int]:
        numbers = [*self._pieces.encode(text.encode(errors="replace"))[: _LENGTH - 1], _END_TOKEN]
        return numbers + [self._padding] * (_LENGTH - len(numbers))

    def __call__(self, text: str) -> Floats:
        weights = self._weights
        tokens = np.concatenate([self._table[row : row + 1] for row in self.tokenize(text)])
        tokens = tokens + weights["pos_embed"][0]
        for block in self._blocks:
            tokens = block(tokens)
        last = (tokens[-1] - tokens[-1].mean()) / np.sqrt(tokens[-1].var() + _EPSILON)
        last = last * weights["final_norm.weight"] + weights["final_norm.bias"]
        embedding = weights["attn_pool.weight"] @ last + weights["attn_pool.bias"]
        return np.asarray(embedding / np.linalg.norm(embedding), np.float32)


def _vocabulary(source: Pretrained, checkpoint: Path, runtime: Runtime) -> Path:
    """The SentencePiece file beside the weights. Only weights from the hub get it from the hub."""
    tokenizer = _TOKENIZERS[source.name]
    path = checkpoint.with_name(tokenizer.file)
    cure = (
        f"Download https://huggingface.co/{source.repository}/resolve/{source.commit}/"
        f"{tokenizer.file}, and save it as {path}."
    )
    if not (path.is_file() or given_folder(runtime.backbone_dir)):
        from huggingface_hub import hf_hub_download

        try:
            path = Path(hf_hub_download(source.repository, tokenizer.file, revision=source.commit))
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise ArtjudgeError(
                f"The hub did not serve {source.name}'s vocabulary ({type(error).__name__}). {cure}"
            ) from error
    if not path.is_file() or file_revision(path) != tokenizer.revision:
        raise ArtjudgeError(f"Reading words needs the vocabulary of {source.name}. {cure}")
    return path
