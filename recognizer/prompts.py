"""What each medium is called, in the space of SigLIP's embeddings: a prior for scarce classes.

The table is embedded once, by `make weights`, so neither judging nor training needs a tokenizer.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP, find_checkpoint
from artjudge.imaging.backbones.int8_vit import run_graph
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.recognizer.descriptors import standardised
from artjudge.weights.store import SHIPPED, read_model, write_model

PROMPTS_FILE = SHIPPED / "judges/prompts.safetensors"

_KIND = "table of prompts"
_LENGTH, _PADDING = 64, 1
_TEMPLATES = ("{}", "{} by an artist", "untitled 2015 {}")
MEDIA = {
    "oil": "oil painting, oil on canvas, oil on panel, oil on linen",
    "acrylic": "acrylic painting, acrylic on canvas, acrylic on board, acrylics",
    "gouache": "gouache painting, gouache on paper, gouache illustration, opaque watercolor",
    "watercolor": "watercolor painting, watercolor on paper, watercolour sketch, aquarelle",
    "pastel": "pastel painting, pastel on paper, soft pastel drawing, pastels on sanded paper",
    "pencil": "pencil drawing, graphite on paper, pencil sketch, colored pencil drawing",
    "charcoal": "charcoal drawing, charcoal on paper, charcoal sketch, vine charcoal study",
    "ink": "ink drawing, pen and ink on paper, brush and ink wash, fineliner pen sketch",
    "marker": "marker drawing, copic markers on paper, felt tip pen drawing, marker rendering",
    "print": "etching, woodcut print, lithograph, linocut print, engraving, screenprint",
    "digital": "digital painting, digital art made in photoshop, procreate illustration, "
    "digital drawing",
    "photo": "a photograph, a snapshot taken with a camera, a stock photo",
    "colored-pencil": "colored pencil drawing, coloured pencils on paper",
    "chalk": "chalk drawing, red chalk on paper, black and white chalk on paper",
    "oil-pastel": "oil pastel drawing, oil pastels on paper",
    "tempera": "egg tempera painting, tempera on panel",
    "crayon": "wax crayon drawing, crayon on paper",
    "fresco": "fresco, wall painting on plaster",
    "collage": "paper collage, mixed media collage",
    "mosaic": "mosaic, stained glass",
    "textile": "embroidery, tapestry",
    "sculpture": "bronze sculpture, marble statue, ceramic sculpture",
}
NON_ARTWORKS = (
    "a handwritten letter, a page of handwriting, a typed letter, a scanned document, a page of "
    "printed text, a page of a book, an invoice, a receipt, a certificate of authenticity, a "
    "newspaper clipping, an envelope with a stamp, a handwritten label, a form to fill in, "
    "the back of a canvas with wooden stretcher bars, the reverse of a framed painting with "
    "gallery labels, verso of a painting, a screenshot of a website, a screenshot of a computer "
    "program, a phone screenshot, a spreadsheet, source code, a line chart, a bar chart, a scatter "
    "plot, a pie chart, a flow diagram, a presentation slide, a qr code, a colour calibration "
    "chart, a blank sheet of paper"
)


def read_prompts() -> tuple[dict[str, Floats], Floats]:
    """A unit vector for each medium, and a row for each kind of picture that is no artwork."""
    header, arrays = read_model(PROMPTS_FILE, _KIND)
    media, others = (arrays[name].astype(np.float32) for name in ("media", "non_artworks"))
    return dict(zip(header["media"], media, strict=True)), others


def write_prompts(path: Path) -> None:
    texts = [
        [template.format(each) for each in words.split(", ") for template in _TEMPLATES]
        for words in MEDIA.values()
    ]
    texts[list(MEDIA).index("photo")] = MEDIA["photo"].split(", ")
    texts += [[each] for each in NON_ARTWORKS.split(", ")]
    embedded = embed_texts([text for group in texts for text in group])
    groups = np.split(embedded, np.cumsum([len(group) for group in texts])[:-1])
    means = _unit(np.array([group.mean(axis=0) for group in groups])).astype(np.float16)
    arrays = {"media": means[: len(MEDIA)], "non_artworks": means[len(MEDIA) :]}
    write_model(path, _KIND, {"media": list(MEDIA), "backbone": str(PINNED[SIGLIP])}, arrays)


def embed_texts(texts: Sequence[str]) -> Floats:
    """Unit vectors from SigLIP's text tower, which reads its last, padded place.

    Texts are in lower case and without punctuation, as in its training.
    """
    from huggingface_hub import hf_hub_download
    from sentencepiece import SentencePieceProcessor  # comes with the `dev` extra

    from artjudge.imaging.backbones.vit_graph import layer_graph

    source = PINNED[SIGLIP]
    vocabulary = hf_hub_download(source.repository, "spiece.model", revision=source.commit)
    pieces = SentencePieceProcessor(model_file=vocabulary).encode(list(texts))
    weights = VitWeights(find_checkpoint(source), "text_model")
    numbers = [each + [_PADDING] * (_LENGTH - len(each)) for each in pieces]
    tokens = weights["embeddings.token_embedding.weight"][numbers] + weights["pos_embed"]
    for index in range(12):
        block = run_graph(layer_graph(weights, f"blocks.{index}", quantised=False))
        tokens = np.array([block(each) for each in tokens])
    last = standardised(tokens[:, -1]) * weights["final_norm.weight"] + weights["final_norm.bias"]
    return _unit(last @ weights["attn_pool.weight"].T + weights["attn_pool.bias"])


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))
