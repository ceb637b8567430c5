"""How often changed copies of real works are found, and near twins kept apart.

    python -m benchmarks.judges.copies ../shared [--works N]

It measures the comparison of two files, which decides every pair that `classify` groups.
"""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from artjudge.imaging.alignment import same_picture
from artjudge.imaging.inputs import collect
from benchmarks.common import parser, print_table


def as_jpeg(image, quality=85):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def with_mark(image):
    """A zigzag a twentieth of the picture wide, as of a signature or of a later state."""
    marked, step = image.copy(), image.width // 100
    x, y = image.width * 2 // 3, image.height * 2 // 3
    dark = np.mean(image.crop((x, y, x + 5 * step, y + 3 * step))) < 110
    points = [(x + n * step, y + n % 2 * 3 * step) for n in range(6)]
    ImageDraw.Draw(marked).line(points, fill="white" if dark else "black", width=2)
    return marked


def multiplied(image, colour, box=None):
    tinted = Image.fromarray((np.asarray(image) * np.array(colour) / 255).astype(np.uint8))
    if box is None:
        return tinted
    result, box = image.copy(), (np.array(box) * (image.size * 2)).astype(int).tolist()
    result.paste(tinted.crop(box), box)
    return result


COPIES = {
    "Halved": lambda image: ImageOps.scale(image, 0.5),
    "A third of the size, enlarged again": lambda image: ImageOps.scale(image.reduce(3), 4),
    "JPEG at quality 40": lambda image: as_jpeg(image, 40),
    "Mirrored": ImageOps.mirror,
    "Cropped by 3%": lambda image: ImageOps.crop(image, (image.width // 33, 3, 2, 9)),
    "10% brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.1),
    "Smaller and sharpened": lambda image: ImageOps.scale(image, 0.7).filter(ImageFilter.SHARPEN),
}
OTHER_WORKS = {
    "A small mark added": with_mark,
    "A sixteenth tinted by hand": lambda im: multiplied(
        im, (255, 205, 170), (0.4, 0.4, 0.65, 0.65)
    ),
    "On cream paper": lambda image: multiplied(image, (255, 246, 228)),
    "Turned by half a degree": lambda image: image.rotate(0.5, Image.Resampling.BICUBIC),
}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--works", type=int, default=100)
    options = arguments.parse_args()
    pictures = collect(options.shared / "corpus/test")
    works = [picture.load() for picture in pictures[:: len(pictures) // options.works]]
    for heading, changes in (("A copy", COPIES), ("Another work", OTHER_WORKS)):
        rows = []
        for name, change in changes.items():
            pairs = [(work, as_jpeg(change(Image.fromarray(work)))) for work in works]
            grouped = sum(same_picture(*collect(pair)) for pair in pairs)
            rows.append((name, f"{grouped} of {len(works)}"))
        print_table((heading, "Taken for a copy"), rows)


if __name__ == "__main__":
    main()
