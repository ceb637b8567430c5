"""Each segmenter's IoU on labelled photographs, and its agreement with people in paintings."""

from collections import defaultdict

import cv2
import numpy as np

from artjudge.imaging.decode import decode
from artjudge.painter.segmentation import learned as segmenter
from artjudge.painter.segmentation.methods import kmeans_foreground
from artjudge.painter.training.datasets import people_boxes
from artjudge.painter.training.segmenter import object_masks
from artjudge.weights.store import read_model
from benchmarks.common import parser, print_table

FOUND = 0.25  # of a box; a person fills about half of one


def masks_by_method(pixels, features, heads):
    cells = features(pixels)
    masks = {
        "everything": np.ones((1, 1), bool),
        "kmeans-rgb": kmeans_foreground(pixels, hsv=False),
        "kmeans-hsv": kmeans_foreground(pixels, hsv=True),
    } | {name: segmenter.foreground(heads[name], cells, pixels) for name in ("learned", "adapted")}
    size = pixels.shape[1::-1]
    return {name: cv2.resize(mask.astype(np.float32), size) > 0.5 for name, mask in masks.items()}


def iou(mask, truth):
    """`truth` is NaN where it is not known."""
    return (mask & (truth == 1)).sum() / ((mask & (truth == 0)) | (truth == 1)).sum()


def single_objects(regions):
    for path in sorted((regions / "foreground").glob("*.jpg")):
        grey = decode(path.with_suffix(".png"))[..., 0]
        yield decode(path), np.select([grey > 200, grey < 50], [1, 0], np.nan)


def main():
    shared = parser(__doc__).parse_args().shared
    regions = shared / "regions"
    features, (_, heads) = segmenter.CellFeatures(), read_model(segmenter.WEIGHTS, segmenter.KIND)
    figures = defaultdict(lambda: defaultdict(list))
    sets = {
        "COCO test IoU": object_masks(regions, "test"),
        "Single objects IoU": single_objects(regions),
    }
    for title, pictures in sets.items():
        for pixels, truth in pictures:
            if (truth == 1).any():
                for name, mask in masks_by_method(pixels, features, heads).items():
                    figures[name][title].append(iou(mask, truth))
    for path, boxes in people_boxes(regions).items():
        pixels = decode(shared / "corpus" / path)
        windows = [np.s_[top:bottom, left:right] for left, top, right, bottom in boxes]
        boxed = np.zeros(pixels.shape[:2])
        for window in windows:
            boxed[window] = 1
        for name, mask in masks_by_method(pixels, features, heads).items():
            figures[name]["IoU with boxes"].append(iou(mask, boxed))
            figures[name]["People found"].extend(mask[window].mean() >= FOUND for window in windows)
            if mask.any():
                figures[name]["Subject inside boxes"].append(boxed[mask].mean())
    print({title: len(values) for title, values in figures["everything"].items()})
    rows = [
        [name, *(f"{np.mean(column):.2f}" for column in columns.values())]
        for name, columns in figures.items()
    ]
    print_table(["Method", *figures["everything"]], rows)
    gain = np.subtract(*(figures[name]["IoU with boxes"] for name in ("adapted", "learned")))
    margin = 1.96 * gain.std(ddof=1) / np.sqrt(len(gain))
    print(f"Adapted less learned, IoU with boxes: {gain.mean():+.3f} +- {margin:.3f}")


if __name__ == "__main__":
    main()
