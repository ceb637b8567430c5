"""What each medium is called, in the space of SigLIP's embeddings: a prior for scarce classes.

Each backbone's table is embedded once, by `make weights`, so that training needs no text tower.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from artjudge.imaging.backbones.activations import Floats, unit_length
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.weights.store import SHIPPED, read_model, write_model

_KIND = "table of prompts"
_TEMPLATES = ("{}", "{} by an artist")
# These are embedded as they stand, and in each of the templates.
_BY_ARTISTS = {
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
}
_OTHER_MEDIA = {
    "photo": "a photograph, a snapshot taken with a camera, a stock photo, an old photograph, "
    "albumen silver print photograph",
    "tempera": "egg tempera painting, tempera on panel, tempera and gold on wood, "
    "tempera on parchment",
    "chalk": "chalk drawing, red chalk on paper, black and white chalk on paper, black chalk",
    "textile": "embroidery, tapestry, woven textile, silk and wool fabric, a carpet, a costume",
    "sculpture": "bronze sculpture, marble statue, carved wood sculpture, carved ivory figure, "
    "stone relief",
    "ceramic": "ceramic vessel, glazed earthenware, porcelain, stoneware pottery",
    "object": "silver metalwork, antique furniture, glass vessel, jewelry, a decorative box, "
    "a tool in a museum",
    "document": "a scanned document, a page of printed text, a handwritten letter, a magazine page",
    "colored-pencil": "colored pencil drawing, coloured pencils on paper",
    "oil-pastel": "oil pastel drawing, oil pastels on paper",
    "crayon": "wax crayon drawing, crayon on paper",
    "fresco": "fresco, wall painting on plaster",
    "collage": "paper collage, mixed media collage",
    "mosaic": "mosaic, mosaic of tesserae",
    "stained-glass": "stained glass, stained glass window",
    "spray-paint": "spray paint graffiti, aerosol mural",
}
_PROCESSES = {
    "intaglio": "etching, engraving, drypoint, aquatint, mezzotint",
    "relief": "woodcut, woodblock print, linocut, wood engraving",
    "planographic": "lithograph, color lithograph, screenprint, offset lithograph poster",
}
_DOCUMENTS = (
    "a handwritten letter, a page of handwriting, a typed letter, a scanned document, a page of "
    "printed text, a page of a book, an invoice, a receipt, a certificate of authenticity, a "
    "newspaper clipping, an envelope with a stamp, a handwritten label, a form to fill in"
)
_NON_ARTWORKS = (
    "the back of a canvas with wooden stretcher bars, the reverse of a framed painting with "
    "gallery labels, verso of a painting, a screenshot of a website, a screenshot of a computer "
    "program, a phone screenshot, a spreadsheet, source code, a line chart, a bar chart, a scatter "
    "plot, a pie chart, a flow diagram, a presentation slide, a qr code, a colour calibration "
    "chart, a blank sheet of paper"
)


@dataclass(frozen=True)
class Prompts:
    """Unit vectors of 768 numbers, by name or in rows."""

    media: dict[str, Floats]
    processes: dict[str, Floats]
    documents: Floats
    non_artworks: Floats


def read_prompts(backbone: Pretrained) -> Prompts:
    header, stored = read_model(SHIPPED / "judges" / _file_name(backbone), _KIND)
    arrays = {name: rows.astype(np.float32) for name, rows in stored.items()}
    media, processes = (
        dict(zip(header[name], arrays[name], strict=True)) for name in ("media", "processes")
    )
    return Prompts(media, processes, arrays["documents"], arrays["non_artworks"])


def write_prompts(backbone: Pretrained, folder: Path) -> None:
    from artjudge.imaging.backbones.text_tower import TextTower

    tower = TextTower(backbone)

    def mean(phrases: str, templates: tuple[str, ...] = ("{}",)) -> Floats:
        texts = [form.format(phrase) for phrase in phrases.split(", ") for form in templates]
        return np.asarray(unit_length(tower.embed(texts).mean(axis=0)))

    media = {name: mean(phrases, _TEMPLATES) for name, phrases in _BY_ARTISTS.items()}
    media |= {name: mean(phrases) for name, phrases in _OTHER_MEDIA.items()}
    rows = {
        "media": [*media.values()],
        "processes": [*map(mean, _PROCESSES.values())],
        "documents": tower.embed(_DOCUMENTS.split(", ")),
        "non_artworks": tower.embed(_NON_ARTWORKS.split(", ")),
    }
    header = {"media": [*media], "processes": [*_PROCESSES], "backbone": str(backbone)}
    arrays = {name: np.array(vectors, np.float16) for name, vectors in rows.items()}
    write_model(folder / _file_name(backbone), _KIND, header, arrays)


def _file_name(backbone: Pretrained) -> str:
    return f"prompts-{backbone.name}.safetensors"
