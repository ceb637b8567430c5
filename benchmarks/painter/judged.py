"""The painter's pictures as the default judge sees them, beside those of an earlier release.

For `--earlier DIR`, paint corpus/SPLIT/photo with that release into DIR/MEDIUM/SPLIT/photo.
"""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import artjudge
from artjudge.imaging.decode import decode
from artjudge.imaging.labels.reading import read_labels
from artjudge.painter.analysis.faces import find_faces
from artjudge.painter.analysis.manner import MOVEMENTS
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, photographs, print_table


def face_boxes(sources):
    for source in sources:
        pixels = source.load()
        for face in find_faces(pixels / np.float32(255)):
            top, left = (max(round(each - face.size / 2), 0) for each in (face.y, face.x))
            box = np.s_[top : top + round(face.size), left : left + round(face.size)]
            yield source.key, box, pixels[box]


def face_error(folder, faces):
    misses = [decode(folder / f"{key}.png")[box] / 255 - truth / 255 for key, box, truth in faces]
    return f"{np.mean([np.sqrt(np.mean(miss**2)) for miss in misses]):.4f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="train", help="develop on train; report on test")
    arguments.add_argument("--earlier", type=Path)
    arguments.add_argument("--keep", type=Path, help="a folder to leave the paintings in")
    arguments.add_argument("--media", nargs="*", choices=MEDIA, default=list(MEDIA))
    arguments.add_argument("--like", nargs="*", choices=MOVEMENTS, default=MOVEMENTS[:4])
    arguments.add_argument("--every", type=int, default=1, help="take only each nth photograph")
    options = arguments.parse_args()
    sources = photographs(options.shared, options.split)[:: options.every]
    works = [row for row in read_labels(options.shared / "corpus") if row.split == options.split]
    judge, faces = artjudge.load_judge(), list(face_boxes(sources))
    scratch = tempfile.TemporaryDirectory()
    root = options.keep or Path(scratch.name)

    named, compared = [], []
    for medium in options.media:
        painted = artjudge.paint(sources, folder := root / medium, medium=medium)
        ours = artjudge.score([each.path for each in painted.images], medium, judge=judge)
        verdicts = Counter(each.medium for each in ours.images)
        right = verdicts.pop(medium, 0)
        others = ", ".join(f"{name} {count}" for name, count in verdicts.most_common())
        by_svm = sum(each.brushwork == medium for each in ours.images)
        named.append([medium, right, others, by_svm if medium in judge.brushworks else ""])
        if options.earlier and (earlier := options.earlier / medium).is_dir():
            real = [row.picture for row in works if row.label == medium]
            before_files = [earlier / f"{each.key}.png" for each in sources]
            theirs, goal = (
                artjudge.score(each, medium, judge=judge) for each in (before_files, real)
            )
            before, after, most = (run.summary.realism.value for run in (theirs, ours, goal))
            compared.append(
                [
                    medium,
                    *(f"{value:.2f}" for value in (before, after, most)),
                    f"{(after - before) / (most - before):.0%}",
                    *(f"{run.summary.reference_distance.value:.3f}" for run in (theirs, ours)),
                    *(face_error(each, faces) for each in (earlier, folder)),
                ]
            )
    print(f"{len(sources)} photographs, {len(faces)} faces\n")
    print_table(["Painted in", "Named so", "Otherwise", "Named so by the BT-SVM"], named)
    headers = ["Realism before", "Realism", "Of real works", "Gap closed", "Distance before"]
    print_table(["Medium", *headers, "Distance", "Face error before", "Face error"], compared)

    liked, half = [], sources[::2]
    for movement in options.like:
        artjudge.paint(half, root / movement, like=movement)
        runs = (
            artjudge.score(
                [root / name / f"{each.key}.png" for each in half],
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
