"""The scene network on COCO photographs that it never saw, beside the picture's own gradient."""

import cv2
import numpy as np
from skimage.morphology import thin
from skimage.segmentation import find_boundaries

from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.analysis.scene import KINDS
from artjudge.painter.analysis.segments import gradient_magnitude, weighted_lab
from artjudge.painter.training.datasets import UNLABELLED, coco
from artjudge.painter.training.scene.examples import kind_numbers
from benchmarks.common import parser, print_table

TOLERANCE = 3  # points
THRESHOLDS = {"The network": (0.2, 0.35, 0.5), "The gradient": (2.5, 4, 6)}


def matches(found, truth):
    """How many pixels of each map lie near the other's, and how many each has."""
    near = np.ones((2 * TOLERANCE + 1,) * 2, np.uint8)
    return [
        [(one & cv2.dilate(other.view(np.uint8), near).view(bool)).sum(), one.sum()]
        for one, other in ((found, truth), (truth, found))
    ]


def main():
    regions = parser(__doc__).parse_args().shared / "regions"
    numbers, counts, overlaps = kind_numbers(regions), [], []
    for pixels, classes in coco(regions, "test"):
        analysis = ImageAnalysis(working_copy(pixels, 1), 0)
        size, scene = analysis.picture.shape[1::-1], analysis.scene
        classes = cv2.resize(classes, size, interpolation=cv2.INTER_NEAREST_EXACT)
        maps = scene.boundaries, gradient_magnitude(weighted_lab(analysis.smooth))
        truth = thin(find_boundaries(classes))
        counts.append(
            [
                [matches(thin(values > level, 4), truth) for level in levels]
                for values, levels in zip(maps, THRESHOLDS.values(), strict=True)
            ]
        )
        known = classes != UNLABELLED
        found = np.argmax([scene.share(kind) for kind in KINDS], axis=0)[known]
        pairs = found * len(KINDS) + numbers[classes][known]
        overlaps.append(np.bincount(pairs, minlength=len(KINDS) ** 2).reshape(len(KINDS), -1))
    total, rows = np.sum(counts, axis=0), []
    for name, shares in zip(THRESHOLDS, total[..., 0] / total[..., 1], strict=True):
        measures = 2 * shares.prod(axis=1) / shares.sum(axis=1)
        rows.append([name, *(f"{v:.2f}" for v in (*shares[measures.argmax()], measures.max()))])
    print_table(["Boundaries, at the best threshold", "Precision", "Recall", "F"], rows)
    both = np.sum(overlaps, axis=0)
    ious = both.diagonal() / (both.sum(axis=0) + both.sum(axis=1) - both.diagonal())
    print_table(["Kind", *KINDS], [["IoU", *(f"{iou:.2f}" for iou in ious)]])


if __name__ == "__main__":
    main()
