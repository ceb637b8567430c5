"""How often a picture is called no nearer to its own source than to the others."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from artjudge.eval.measures.own_source import are_of_own_sources, layout
from benchmarks.common import parser, photographs, print_table
from benchmarks.scores.painters import PAINTERS, SEEDS, SKETCHERS, paintings, strokes, write_sources

SIZES = (2, 5, 20)
DRAWS = 300


def lines(image):
    edges = image.convert("L").filter(ImageFilter.GaussianBlur(1.5)).filter(ImageFilter.FIND_EDGES)
    return edges.point(lambda level: 255 * (level <= 6))


def layouts(images):
    return np.array([layout(np.array(each.convert("RGB"))) for each in images], object)


def failed_runs(ours, sources, count, swap):
    random, failed = np.random.default_rng(0), []
    for _ in range(DRAWS):
        rows = random.choice(len(ours), count, replace=False)
        painted = [rows[1], rows[0], *rows[2:]] if swap else rows
        failed.append(False in are_of_own_sources(ours[painted], sources[rows]))
    return f"{np.mean(failed):.1%}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("work", type=Path, help="a folder that keeps the paintings")
    options = arguments.parse_args()
    folder = write_sources(options.shared, options.work / "sources")
    sources = layouts(map(Image.open, sorted(folder.iterdir())))
    runs = {
        name: (
            layouts(map(Image.open, sorted(paintings(name, SEEDS[1], folder).iterdir()))),
            sources,
        )
        for name in PAINTERS | SKETCHERS
    }
    others = [Image.fromarray(each.load()) for each in photographs(options.shared, "train")]
    others = [ImageOps.contain(each, (512, 512)) for each in others]
    grey = (ImageOps.grayscale(strokes(e, seed, (40, 20))) for seed, e in enumerate(others))
    runs[f"loose-grey, {len(others)} more photographs"] = layouts(grey), layouts(others)
    runs["lines alone, the same"] = layouts(map(lines, others)), layouts(others)
    rows = [
        [name, f"{are_of_own_sources(*pair).count(False)} of {len(pair[0])}"]
        + [failed_runs(*pair, count, swap) for swap in (False, True) for count in SIZES]
        for name, pair in runs.items()
    ]
    headers = [
        f"{kind}, n={count}" for kind in ("Honest run fails", "Two swapped") for count in SIZES
    ]
    print_table(["Painter", "False alarms", *headers], rows)


if __name__ == "__main__":
    main()
