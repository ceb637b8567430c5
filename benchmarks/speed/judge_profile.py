"""Time by step: `OMP_NUM_THREADS=1 python -m benchmarks.speed.judge_profile CORPUS`."""

import cProfile
import pstats
import sys
from pathlib import Path

from artjudge.eval.judge.loaded import load_judge
from artjudge.imaging.inputs import collect

STEPS = {
    "decode": ("inputs.py", "load"),
    "find the work": ("region.py", "find_work"),
    "trim": ("patches.py", "content_bounds"),
    "cut": ("patches.py", "cut_patches"),
    "backbone": ("backbone.py", "run"),
    "Grams and moments": ("columns.py", "features"),
    "colour and GLCM": ("features.py", "colour_texture_features"),
    "both heads": ("extraction.py", "predict"),
}


def main(corpus: str) -> None:
    first, *pictures = collect(Path(corpus) / "test")[::30]
    for name in ("siglip", "siglip-small"):
        judge = load_judge(name, device="cpu", cache=False)
        judge.assess_one(first)
        with cProfile.Profile() as profile:
            for picture in pictures:
                judge.assess_one(picture)
        stats = pstats.Stats(profile)
        spent = {(Path(file).name, call): row[3] for (file, _, call), row in stats.stats.items()}
        print(f"{name}: {1000 * stats.total_tt / len(pictures):.0f} ms a picture")
        print({step: f"{spent.get(key, 0) / stats.total_tt:.1%}" for step, key in STEPS.items()})


if __name__ == "__main__":
    main(sys.argv[1])
