"""What each medium is called, in the space of SigLIP's embeddings: a prior for scarce classes.

The table is embedded once, by `make weights`, so neither judging nor training needs a tokenizer.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP
from artjudge.imaging.backbones.text_tower import TextTower
from artjudge.weights.store import SHIPPED, read_model, write_model

PROMPTS_FILE = SHIPPED / "judges/prompts.safetensors"

_KIND = "table of prompts"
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
    embedded = TextTower(PINNED[SIGLIP]).embed([text for group in texts for text in group])
    groups = np.split(embedded, np.cumsum([len(group) for group in texts])[:-1])
    means = _unit(np.array([group.mean(axis=0) for group in groups])).astype(np.float16)
    arrays = {"media": means[: len(MEDIA)], "non_artworks": means[len(MEDIA) :]}
    write_model(path, _KIND, {"media": list(MEDIA), "backbone": str(PINNED[SIGLIP])}, arrays)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))
