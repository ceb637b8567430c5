"""What counts as a copy, and which version is the better."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from skimage import data

from artjudge.imaging.alignment import same_picture
from artjudge.imaging.inputs import collect
from artjudge.imaging.quality import pixels_mislead

CAT = Image.fromarray(data.chelsea())
PRINT = Image.fromarray(data.page()).convert("RGB")


def as_jpeg(image, quality=75):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def multiplied(image, colour, box=np.s_[:]):
    pixels = np.array(image)
    pixels[box] = pixels[box] * (np.array(colour) / 255)
    return Image.fromarray(pixels)


def marked(image):
    image = image.copy()
    ImageDraw.Draw(image).line([(330, 170), (336, 180), (342, 170)], "black", 2)
    return image


COPIES = {
    "cropped": lambda image: ImageOps.crop(image, (15, 6, 0, 4)),
    "mirrored": ImageOps.mirror,
    "darker": lambda image: ImageEnhance.Brightness(image).enhance(0.8),
    "halved": lambda image: ImageOps.scale(image, 0.5),
    "enlarged thumbnail": lambda image: ImageOps.scale(ImageOps.scale(image, 0.4), 5),
}
OTHER_WORKS = {
    "later state": marked,
    "red ink": lambda image: ImageOps.colorize(image.convert("L"), "darkred", "white"),
    "partly coloured": lambda image: multiplied(image, (190, 220, 255), np.s_[100:130, 300:330]),
    "cream paper": lambda image: multiplied(image, (255, 244, 220)),
    "another sheet": lambda image: image.rotate(0.5, Image.Resampling.BICUBIC),
    "blank": lambda image: Image.new("RGB", image.size),
    "one row": lambda image: image.crop((0, 0, 300, 1)),
    "a strip": lambda image: image.crop((0, 0, 300, 50)),
}


@pytest.mark.parametrize("change", [*COPIES, *OTHER_WORKS])
def test_a_copy_agrees_in_colour_and_everywhere(change):
    for image in (CAT, PRINT):
        pair = collect([image, as_jpeg((COPIES | OTHER_WORKS)[change](image))])
        assert same_picture(*pair) == same_picture(*pair[::-1]) == (change in COPIES)


def test_real_variants_are_other_works(shared):
    for names in (("red", "blue"), ("plain", "coloured"), ("state1", "state2")):
        assert not same_picture(*collect([shared / f"cases/not-copies/{n}.jpg" for n in names]))


@pytest.mark.parametrize(
    ("larger", "smaller", "misleads"),
    [
        (ImageOps.scale(CAT.reduce(3), 6), CAT, True),
        (ImageOps.scale(CAT, 2), CAT, True),
        (CAT.filter(ImageFilter.GaussianBlur(1.5)), CAT, True),
        (CAT.convert("L"), CAT.reduce(2), True),
        (CAT, CAT.reduce(2).convert("L"), False),
        (CAT, ImageOps.scale(CAT, 0.8), False),
        (CAT, as_jpeg(ImageOps.scale(CAT, 0.5).filter(ImageFilter.SHARPEN), 40), False),
        (CAT, as_jpeg(CAT, 30), False),
    ],
)
def test_the_better_version_has_the_real_detail_and_the_colour(larger, smaller, misleads):
    assert pixels_mislead(*collect([larger, smaller])) == misleads
