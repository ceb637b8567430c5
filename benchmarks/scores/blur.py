"""What blur, noise and sharpening do to edge recall, SSIM and PSNR."""

import numpy as np
from PIL import Image, ImageFilter

from artjudge.eval.measures.edges import edge_recall
from artjudge.eval.measures.fidelity import pixel_fidelity
from benchmarks.common import print_table
from benchmarks.scores.painters import SEEDS, judge_and_sources, paintings


def blurred(radius):
    return lambda image: image.filter(ImageFilter.GaussianBlur(radius))


def noisy(image):
    grain = np.random.default_rng(0).normal(0, 25, np.shape(image))
    return Image.fromarray((image + grain).clip(0, 255).astype(np.uint8))


def sharpened(image):
    return image.filter(ImageFilter.UnsharpMask(4, 150))


CASES = {
    "Our oil": ("oil", Image.Image.copy),
    "Our oil, blurred by 2 pixels": ("oil", blurred(2)),
    "Our oil, with noise": ("oil", noisy),
    "Our oil, sharpened": ("oil", sharpened),
    "Plain strokes": ("plain", Image.Image.copy),
    "Plain strokes, blurred by 2 pixels": ("plain", blurred(2)),
    "Loose grey strokes": ("loose-grey", Image.Image.copy),
    "The photograph, blurred by 16 pixels": (None, blurred(16)),
}


def main():
    _, sources = judge_and_sources(__doc__)
    rows = []
    for label, (painter, change) in CASES.items():
        folder, values = paintings(painter, SEEDS[0], sources) if painter else sources, []
        for path in sorted(sources.iterdir()):
            painting = change(Image.open(folder / path.name).convert("RGB"))
            pair = np.array(painting), np.array(Image.open(path))
            pixels = pixel_fidelity(*pair)
            values.append([edge_recall(*pair), pixels["ssim"], pixels["psnr"]])
        recall, ssim, psnr = np.mean(values, axis=0)
        rows.append([label, f"{recall:.2f}", f"{ssim:.2f}", f"{psnr:.1f}"])
    print_table(["Pictures", "Edge recall", "SSIM", "PSNR, dB"], rows)


if __name__ == "__main__":
    main()
