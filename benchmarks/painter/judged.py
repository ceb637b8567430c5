"""The painter's pictures as the default judge sees them."""

import tempfile
from collections import Counter
from pathlib import Path

import artjudge
from artjudge.painter.analysis.manner import MOVEMENTS
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, photographs, print_table


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="train", help="develop on train; report on test")
    arguments.add_argument("--keep", type=Path, help="a folder to leave the paintings in")
    arguments.add_argument("--media", nargs="*", choices=MEDIA, default=list(MEDIA))
    arguments.add_argument("--like", nargs="*", choices=MOVEMENTS, default=MOVEMENTS[:4])
    arguments.add_argument("--every", type=int, default=1, help="take only each nth photograph")
    options = arguments.parse_args()
    sources = photographs(options.shared, options.split)[:: options.every]
    judge = artjudge.load_judge()
    scratch = tempfile.TemporaryDirectory()
    root = options.keep or Path(scratch.name)

    named = []
    for medium in options.media:
        painted = artjudge.paint(sources, root / medium, medium=medium)
        ours = artjudge.score([painting.path for painting in painted.images], medium, judge=judge)
        verdicts = Counter(image.medium for image in ours.images)
        right = verdicts.pop(medium, 0)
        others = ", ".join(f"{name} {count}" for name, count in verdicts.most_common())
        by_svm = sum(image.brushwork == medium for image in ours.images)
        named.append([medium, right, others, by_svm if medium in judge.brushworks else ""])
    print_table(["Painted in", "Named so", "Otherwise", "Named so by the BT-SVM"], named)

    liked, half = [], sources[::2]
    for movement in options.like:
        artjudge.paint(half, root / movement, like=movement)
        runs = (
            artjudge.score(
                [root / name / f"{source.key}.png" for source in half],
                "oil",
                references=movement,
                judge=judge,
            )
            for name in ("oil", movement)
        )
        liked.append([movement, *(f"{run.summary.reference_distance.value:.3f}" for run in runs)])
    print_table(["References", "Distance of plain oil", "With --like"], liked)


if __name__ == "__main__":
    main()
