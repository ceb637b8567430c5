"""What finding the work does to verdicts: in simulated photographs, and on the corpus as it is."""

import time
from collections import defaultdict
from unittest.mock import patch

import cv2
import numpy as np

import artjudge
from artjudge.imaging import region
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.patches import DECODE_SIDE
from benchmarks.common import parser, print_table
from benchmarks.judges.photographs import photograph

_FOUND = 0.8  # intersection over union with the true corners


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--works", type=int, default=200, help="how many to photograph")
    arguments.add_argument("--controls", type=int, default=60, help="how many to judge whole too")
    options = arguments.parse_args()
    judge, uncached = artjudge.load_judge(), artjudge.load_judge(cache=False)
    corpus = read_labels(options.shared / "corpus")
    rows = [row for row in corpus if row.split == options.split]
    rooms = collect(sorted((options.shared / "regions/coco/test").glob("*.jpg")))
    abstract = [row for row in corpus if "abstract" in row.movement]
    corpus_table(judge, uncached, rows, abstract, rooms)
    works = [row for row in rows if row.label in judge.media and row.label != "photo"]
    works = [works[index] for index in np.random.default_rng(0).permutation(len(works))]
    photographs_table(judge, uncached, works[: options.works], rooms, options.controls)


def verdict_given(judge, picture, corners):
    """With these corners, or None for the whole picture, in place of the finder's."""
    with patch.object(region, "find_work", return_value=corners):
        return judge.assess_one(picture).medium


def corpus_table(judge, uncached, rows, abstract, rooms):
    """A picture in which nothing is found keeps its verdict, so only the others are judged."""
    lines = []
    for name, labelled in (
        ("Corpus", [(row.picture, row.label) for row in rows]),
        ("Abstract works", [(row.picture, row.label) for row in abstract]),
        ("COCO photographs", [(picture, "photo") for picture in rooms]),
    ):
        cropped = better = worse = seconds = 0
        for picture, label in labelled:
            pixels, start = picture.load(DECODE_SIDE), time.process_time()
            found = region.find_work(pixels)
            seconds += time.process_time() - start
            if found and (seen := judge.assess_one(picture)).region:
                whole = verdict_given(uncached, picture, None)
                cropped += 1
                better += whole != label == seen.medium
                worse += whole == label != seen.medium
        count = len(labelled)
        cells = (f"{part} ({part / count:.1%})" for part in (cropped, worse, better))
        lines.append((name, count, *cells, f"{1000 * seconds / count:.0f}"))
    print_table(("Set", "Pictures", "Cropped", "Made wrong", "Made right", "CPU ms"), lines)


def photographs_table(judge, uncached, works, rooms, controls):
    scenes = [picture.load() for picture in rooms]
    groups = defaultdict(list)
    for number, row in enumerate(works):
        shot = photograph(row.picture.load(), scenes, np.random.default_rng([1, number]))
        [picture] = collect(shot.pixels)
        before, after = judge.assess_one(row.picture), judge.assess_one(picture)
        outcome = (
            after.region is not None and overlap(after.region, shot.corners) > _FOUND,
            after.medium == before.medium,
            before.medium == row.label,
            after.medium == row.label,
        )
        for group in (shot.mount, "All", *["All that had a sure verdict"] * (not before.uncertain)):
            groups[group].append(outcome)
        if number < controls:
            whole = verdict_given(uncached, picture, None)
            control = False, whole == before.medium, outcome[2], whole == row.label
            groups["Without the finder"].append(control)
    lines = [
        (name.capitalize(), len(outcomes), *(f"{share:.1%}" for share in np.mean(outcomes, axis=0)))
        for name, outcomes in sorted(groups.items(), reverse=True)
    ]
    print_table(("Mount", "Works", "Found", "Verdict kept", "Right before", "Right after"), lines)


def overlap(one, other):
    one, other = np.float32(one), np.float32(other)
    shared = cv2.intersectConvexConvex(one, other)[0]
    return shared / (cv2.contourArea(one) + cv2.contourArea(other) - shared)


if __name__ == "__main__":
    main()
