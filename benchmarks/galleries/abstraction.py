"""Paint the abstraction strips of docs/gallery.md, and print what each picture measures."""

import tempfile
from pathlib import Path

from skimage import data

import artjudge
from artjudge.imaging.decode import decode
from benchmarks.galleries.media import save

LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
HEIGHT = 360


def painted(photograph, **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "painting.png")
        scale = HEIGHT / len(photograph)
        (painting,) = artjudge.paint(photograph, path, scale=scale, **settings).images
        print(settings, f"measures {painting.abstraction:.2f}")
        return decode(path)


def main():
    astronaut = data.astronaut()
    save("abstraction", [painted(astronaut, abstraction=level) for level in LEVELS])
    media = ("watercolor", "pencil", "pastel")
    save("abstraction-media", [painted(data.coffee(), medium=m, abstraction=0.6) for m in media])


if __name__ == "__main__":
    main()
