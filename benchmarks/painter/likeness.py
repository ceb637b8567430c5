"""How far each medium moves the tone and hue of skin and sky, at default settings.

Skin is the cheeks, nose, brow and chin of each face in photos/. Sky is what COCO labels so, in the
photographs with the darkest skies and an even spread of the rest. Bare paper there counts too.
"""

import cv2
import numpy as np
from scipy.stats import spearmanr
from skimage.color import rgb2lab

from artjudge.imaging.decode import decode
from artjudge.painter.analysis.faces import CHEEKS, corners_of, find_faces
from artjudge.painter.media import MEDIA
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.settings import Settings
from artjudge.painter.training.datasets import coco, coco_classes
from benchmarks.common import parser, print_table

SIDE = 448
LEAST_SKY = 0.08  # of the picture
LEAST_CHROMA = 8  # under this, a hue is mostly noise
MONOCHROME = ("pencil", "ink")


def skins(shared):
    for path in sorted((shared / "photos").glob("*.jpg")):
        pixels = decode(path, SIDE)
        masks = []
        for face in find_faces(pixels / np.float32(255)):
            masks.append(np.zeros(pixels.shape[:2], np.uint8))
            for place in np.rint(corners_of(face.at(CHEEKS))).astype(int).tolist():
                cv2.circle(masks[-1], place, round(face.size / 30), 1, -1)
        if masks:
            yield pixels, [mask > 0 for mask in masks]


def skies(shared, split, count):
    classes = coco_classes(shared / "regions")
    sky = [int(row["index"]) for row in classes if row["supercategory"] == "sky"]
    found = [(pixels, np.isin(labels, sky)) for pixels, labels in coco(shared / "regions", split)]
    found = [(pixels, [mask]) for pixels, mask in found if mask.mean() > LEAST_SKY]
    found.sort(key=lambda pair: pair[0][pair[1][0]].mean())
    darkest = count // 3
    spread = np.linspace(darkest, len(found) - 1, count - darkest).astype(int)
    return found[:darkest] + [found[index] for index in spread]


def colours(painter, pictures):
    """(2, regions, 3): each region's mean in CIELAB, in the source and in the painting."""
    pairs = []
    for pixels, masks in pictures:
        painting = render(painter.plan(pixels))
        pairs += [
            [rgb2lab(image[mask]).mean(axis=0) for image in (pixels, painting)] for mask in masks
        ]
    return np.swapaxes(pairs, 0, 1)


def shifts(source, painted):
    tone = painted[:, 0] - source[:, 0]
    before, after = (lab[:, 1] + 1j * lab[:, 2] for lab in (source, painted))
    hue = np.abs(np.angle(after / before, deg=True))[np.abs(before) > LEAST_CHROMA]
    return f"{tone.mean():+.1f}", f"{max(tone, key=abs):+.1f}", f"{np.median(hue):.0f}°"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="train", help="develop on train; report on test")
    arguments.add_argument("--media", nargs="+", choices=MEDIA, default=list(MEDIA))
    arguments.add_argument("--skies", type=int, default=9)
    options = arguments.parse_args()
    people, scenes = (
        list(skins(options.shared)),
        skies(options.shared, options.split, options.skies),
    )
    coloured, grey = [], []
    for medium in options.media:
        painter = Painter(Settings(medium=medium))
        skin = colours(painter, people)
        if medium in MONOCHROME:
            order = spearmanr(*skin[..., 0]).statistic
            grey.append([medium, f"{order:.2f}", *shifts(*skin)[:2]])
        else:
            coloured.append([medium, *shifts(*skin), *shifts(*colours(painter, scenes))])
    print(f"{sum(len(masks) for _, masks in people)} faces, {len(scenes)} skies\n")
    columns = ("mean L*", "worst L*", "median hue")
    headers = [f"{part}, {column}" for part in ("Skin", "Sky") for column in columns]
    print_table(["Medium", *headers], coloured)
    print_table(["Medium", "Order of skin tones (Spearman)", *headers[:2]], grey)


if __name__ == "__main__":
    main()
