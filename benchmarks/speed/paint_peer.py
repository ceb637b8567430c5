"""The painter against Im2Oil at its stroke counts, and how its time grows with the job.

Im2Oil's figures are the recorded ones in peers/im2oil/results.csv: it takes minutes a picture.
"""

import csv
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import artjudge
from artjudge.imaging.decode import decode
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, print_table
from benchmarks.speed.paint_command import timed


def against_peer(peer, output, runs, *flags):
    with (peer / "results.csv").open() as table:
        peers = list(csv.DictReader(table))
    bytecode = output.with_name("bytecode")
    timed([peer / peers[0]["input"], "-o", output, "--strokes", 5000, *flags], bytecode)  # compiles
    rows, figures = [], []
    for theirs in peers:
        path = peer / theirs["input"]
        output.unlink()
        arguments = (path, "-o", output, "--strokes", theirs["strokes"], "--scale", 8, *flags)
        seconds = np.median([timed(arguments, bytecode).cpu for _ in range(runs)])
        source = decode(path)
        painting = cv2.resize(decode(output), source.shape[1::-1], interpolation=cv2.INTER_AREA)
        psnr = peak_signal_noise_ratio(source, painting)
        ssim = structural_similarity(source, painting, channel_axis=2)
        figures.append([psnr, float(theirs["psnr"]), ssim, float(theirs["ssim"])])
        timing = [
            f"{seconds:.2f}",
            theirs["cpu_seconds"],
            round(int(theirs["cpu_seconds"]) / seconds),
        ]
        rows.append([path.stem, theirs["strokes"], *shown(figures[-1]), *timing])
    rows.append(["Mean", "", *shown(np.mean(figures, axis=0)), "", "", ""])
    measures = ("PSNR", "Im2Oil", "SSIM", "Im2Oil", "CPU s", "Im2Oil", "Times as fast")
    print_table(["Input", "Strokes", *measures], rows)


def shown(figures):
    return [f"{value:.{digits}f}" for value, digits in zip(figures, (2, 2, 3, 3), strict=True)]


def growth(source, output):
    """In this process, so that no start-up time flatters the ratios."""

    def seconds(medium, strokes, scale):
        start = time.process_time()
        artjudge.paint(source, output, medium=medium, strokes=strokes, scale=scale)
        return time.process_time() - start

    rows = []
    for medium in MEDIA:
        seconds(medium, 50, 1)
        base = seconds(medium, 3000, 2.5)
        larger = seconds(medium, 30_000, 2.5), seconds(medium, 3000, 2.5 * 10**0.5)
        rows.append([medium, f"{base:.1f}", *(f"{taken / base:.1f}" for taken in larger)])
    print_table(["Medium", "CPU s", "Ten times the strokes", "Ten times the pixels"], rows)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--growth", action="store_true", help="measure the growth instead")
    arguments.add_argument("--faithful", action="store_true")
    arguments.add_argument("--runs", type=int, default=3, help="timings to take the median of")
    options = arguments.parse_args()
    peer = options.shared / "peers/im2oil"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "painting.png"
        if options.growth:
            growth(peer / "L1.jpg", output)
        else:
            against_peer(
                peer, output, options.runs, "--overwrite", *["--faithful"] * options.faithful
            )


if __name__ == "__main__":
    main()
