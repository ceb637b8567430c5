"""Paint the pictures of docs/gallery.md and the README's, from bundled photographs."""

from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data
from sklearn.datasets import load_sample_image

from artjudge.painter.analysis.manner import MOVEMENTS
from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import ORDERS
from artjudge.painter.planning import Painter
from artjudge.painter.render import render, stages
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import BRUSHES

GALLERY = Path(__file__).resolve().parents[2] / "docs/gallery"
HEIGHT = 400
GAP = 6


def plan(photograph, **settings):
    return Painter(Settings(**settings)).plan(photograph)


def painted(photograph, **settings):
    return render(plan(photograph, **settings), HEIGHT / len(photograph))


def save(name, pictures, folder=GALLERY):
    gapped = [
        np.pad(picture, ((0, 0), (0, GAP), (0, 0)), constant_values=255) for picture in pictures
    ]
    Image.fromarray(np.hstack(gapped)[:, :-GAP]).save(folder / f"{name}.jpg", quality=82)


def main():
    GALLERY.mkdir(exist_ok=True)
    cat, coffee, astronaut, rocket = data.chelsea(), data.coffee(), data.astronaut(), data.rocket()
    portrait, palace = np.ascontiguousarray(astronaut[:330, 80:380]), load_sample_image("china.jpg")
    for medium in MEDIA:
        save(
            medium,
            [painted(photograph, medium=medium) for photograph in (portrait, palace, coffee)],
        )
    plans = [plan(cat, medium=medium) for medium in MEDIA]
    save("close-ups", [render(planned, 4)[280 : 280 + HEIGHT, 560:840] for planned in plans])
    source = np.asarray(Image.fromarray(portrait).resize((HEIGHT * 300 // 330, HEIGHT)))
    shown = [painted(portrait, medium=medium) for medium in list(MEDIA)[:5]]
    save("demo", [source, *shown], GALLERY.parent)
    save("seeds", [painted(portrait, medium="ink", seed=seed) for seed in range(1, 5)])
    save("night", [painted(rocket, medium=medium) for medium in ("watercolor", "pastel", "marker")])
    save("like", [painted(palace[:, :460], like=movement) for movement in MOVEMENTS[:4]])
    save("faithful", [painted(cat, faithful=faithful) for faithful in (False, True)])
    save("brushes", [painted(astronaut, brush=brush, strokes=700) for brush in BRUSHES])
    for order in ORDERS:
        segment = "adapted" if order.endswith("first") else None
        frames = list(stages(plan(astronaut, order=order, segment=segment), 0.55, 21))
        save(order, [frames[index] for index in (3, 6, 11, 16, -1)])
    colours = (
        {},
        {"warmth": 0.5},
        {"palette": "#0b1020,#1c2b4d,#33507f,#6b6a80,#b0703a,#fcb040,#f4efe6"},
    )
    save("colour", [painted(rocket, **choice) for choice in colours])
    save(
        "coloured-pencil",
        [painted(photograph, medium="pencil", palette=24) for photograph in (cat, coffee)],
    )


if __name__ == "__main__":
    main()
