"""Does a file's format move the reference distance? `python -m benchmarks.judges.distance CORPUS`.

On the painter's oils of the test photographs, which nothing in a judge is fitted or chosen on.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

import artjudge
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.eval.references.own_sets import own_set
from artjudge.eval.scoring.repeats import repeat_groups
from artjudge.eval.stats.distance import kernel_distance
from artjudge.imaging.inputs import collect
from artjudge.recognizer.augmentation.reproductions import compress, rescale
from benchmarks.judges.folds import print_row, split_rows

COUNT = 16


def main(corpus: Path, name: str = "default") -> None:
    judge = artjudge.load_judge(name, device="cpu")
    photographs = [row.picture for row in split_rows(corpus, "test") if row.label == "photo"]
    with tempfile.TemporaryDirectory() as folder:
        artjudge.paint([each.path for each in photographs[:COUNT]], folder, medium="oil", seed=0)
        paintings = [each.load() for each in collect(folder)]
    brighter = [
        ImageEnhance.Brightness(Image.fromarray(p[4:, 4:])).enhance(1.05) for p in paintings
    ]
    sets = {
        "Paintings": paintings,
        "At JPEG quality 60": [compress(each, 60) for each in paintings],
        "At half the size": [rescale(each, 0.5) for each in paintings],
        "Cropped by 4 pixels, and 5% brighter": brighter,
        "Their photographs": photographs[:COUNT],
    }
    seen = {name: list(judge.assess(collect(pictures))) for name, pictures in sets.items()}
    oils = own_set(judge, "oil").features.embedding
    width = HeldOutScores.read(judge.references_folder).widths["embedding"]
    print_row("Set", "Distance to real oils", "Score", "Distinct, together with the paintings")
    for name, each in seen.items():
        distance, _ = kernel_distance(np.array([one.embedding for one in each]), oils, width)
        score = np.mean([one.score("oil") for one in each])
        distinct = len(set(repeat_groups(seen["Paintings"] + each, width)))
        print_row(name, f"{distance.value:.4f}", score, distinct)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
