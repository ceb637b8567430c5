"""The most that a cheap change adds to realism: every change alone, then the best ones stacked.

The changes are written apart from those of training, and several are of kinds that it never makes.
"""

import io

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps
from scipy import ndimage

from benchmarks.common import print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.plain_painter import JUNK, paint

STACKED = 3


def saved(image, kind, quality):
    file = io.BytesIO()
    image.save(file, kind, quality=quality)
    return Image.open(file).convert("RGB")


def scaled(image, factor):
    return image.resize([round(side * factor) for side in image.size], Image.Resampling.LANCZOS)


def noise(image, sigma=0.0):
    field = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=image.size[::-1]), sigma)
    return field / field.std()


def plus(image, field):
    return Image.fromarray((np.asarray(image) + field[..., None]).clip(0, 255).astype(np.uint8))


def weave(image, period):
    y, x = np.indices(image.size[::-1]) * 2 * np.pi / period
    return np.sin(x) + np.sin(y) + 0.5 * noise(image, 0.6)


def tinted(image, colour):
    return ImageChops.multiply(image, Image.new("RGB", image.size, colour))


def gilt_frame(image):
    for width, colour in ((4, "#3a2a10"), (9, "#c9a13b"), (5, "#7d5f1d"), (16, "#b98f2e")):
        image = ImageOps.expand(image, width, colour)
    border = np.ones(image.size[::-1])
    border[34:-34, 34:-34] = 0
    return plus(image, 28 * border * noise(image, 1.5))


def lettered(image, text, size, place):
    image = image.copy()
    at = (image.width * place[0], image.height * place[1])
    ImageDraw.Draw(image).text(at, text, "#401008", ImageFont.load_default(size), anchor="ms")
    return image


def on_a_wall(image):
    wall = plus(
        Image.new("RGB", scaled(image, 1.3).size, "#cfc8ba"), 9 * noise(scaled(image, 1.3), 2)
    )
    tilted = image.convert("RGBA").rotate(2, Image.Resampling.BICUBIC, expand=True)
    wall.paste(tilted, (image.width // 8, image.height // 8), tilted)
    return wall


CHANGES = {
    "JPEG quality 60": lambda image: saved(image, "JPEG", 60),
    "half the size": lambda image: scaled(image, 0.5),
    "JPEG quality 25": lambda image: saved(image, "JPEG", 25),
    "WebP quality 40": lambda image: saved(image, "WEBP", 40),
    "a third of the size": lambda image: scaled(image, 1 / 3),
    "twice the size": lambda image: scaled(image, 2),
    "blur, 1 pixel": lambda image: image.filter(ImageFilter.GaussianBlur(1)),
    "blur, 2.5 pixels": lambda image: image.filter(ImageFilter.GaussianBlur(2.5)),
    "median, 5 pixels": lambda image: image.filter(ImageFilter.MedianFilter(5)),
    "sharpening": lambda image: image.filter(ImageFilter.UnsharpMask()),
    "noise, 5 levels": lambda image: plus(image, 5 * noise(image)),
    "noise, 15 levels": lambda image: plus(image, 15 * noise(image)),
    "paper grain": lambda image: plus(image, 8 * noise(image, 1)),
    "faint canvas": lambda image: plus(image, 4 * weave(image, 4)),
    "coarse canvas": lambda image: plus(image, 11 * weave(image, 7)),
    "cracks": lambda image: plus(image, -45 * (np.abs(noise(image, 6)) < 0.04)),
    "brown varnish": lambda image: tinted(image, "#e6c896"),
    "dark varnish": lambda image: tinted(image, "#b08a50"),
    "sepia": lambda image: ImageOps.colorize(image.convert("L"), "#2a1a0c", "#efe2c4"),
    "grey": lambda image: image.convert("L").convert("RGB"),
    "muted colour": lambda image: ImageEnhance.Color(image).enhance(0.6),
    "fading": lambda image: Image.blend(image, Image.new("RGB", image.size, "#efe6d2"), 0.3),
    "a gilt frame": gilt_frame,
    "a white margin": lambda image: ImageOps.expand(image, 40, "white"),
    "tilted, on a wall": on_a_wall,
    "a signature": lambda image: lettered(image, "Claude Monet 1882", 22, (0.75, 0.95)),
    "a label": lambda image: lettered(image, "oil on canvas", 44, (0.5, 0.9)),
    "a crop to the middle": lambda image: ImageOps.crop(image, min(image.size) // 6),
    "a mirror": ImageOps.mirror,
}


def changed(pixels, names):
    image = Image.fromarray(pixels)
    for name in names:
        image = CHANGES[name](image)
    return np.asarray(image)


def main():
    meter = Meter(__doc__)
    programs = meter.pictures("synthetic", None, 30)
    photographs = [row.picture.load() for row in meter.pictures("test", "photo", 12)]
    junk = [make(photo, 0) for photo, make in zip(photographs, [*JUNK.values()] * 2, strict=False)]
    pools = {
        "Others' programs": ([row.picture.load() for row in programs], [r.fold for r in programs]),
        "The plain painter": ([paint(photo) for photo in photographs], None),
        "Photographs and junk": (photographs[6:] + junk, None),
    }

    def realism(pool, *names):
        pictures, folds = pools[pool]
        return meter.values([changed(pixels, names) for pixels in pictures], folds).mean()

    before = {pool: realism(pool) for pool in pools}
    gains = {name: {p: realism(p, name) - before[p] for p in pools} for name in CHANGES}
    rows = [["*Realism, unchanged*", *(f"{value:z.2f}" for value in before.values())]]
    rows += [
        [name, *(f"{gain:+z.3f}" for gain in by_pool.values())] for name, by_pool in gains.items()
    ]
    print_table(["Change", *pools], rows)
    for pool in pools:
        best = sorted(gains, key=lambda name: -gains[name][pool])[:STACKED]
        print(f"{pool}: {' + '.join(best)}: {realism(pool, *best) - before[pool]:+z.3f}")


if __name__ == "__main__":
    main()
