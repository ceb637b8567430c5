"""A second `compare --sources` of nine runs against the first, through the program."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageOps

from benchmarks.common import parser, photographs, print_table
from benchmarks.scores.painters import strokes

RUNS = 9


def timed(command, folder):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    env = os.environ | {"ARTJUDGE_CACHE": str(folder / "cache")}
    start = time.perf_counter(), cpu()
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return time.perf_counter() - start[0], cpu() - start[1]


def main():
    arguments = parser(f"{__doc__} Further options go to `compare`.")
    arguments.add_argument("--pictures", type=int, default=100)
    options, further = arguments.parse_known_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, runs = Path(temporary), [f"run{number}" for number in range(RUNS)]
        for name in ("sources", *runs):
            (folder / name).mkdir()
        for number, each in enumerate(photographs(options.shared, "train")[: options.pictures]):
            source = ImageOps.contain(Image.fromarray(each.load()), (448, 448))
            source.save(folder / "sources" / f"{number}.png", compress_level=1)
            for step, name in enumerate(runs):
                strokes(source, step, (30, 12 + step)).save(folder / name / f"{number}.png")
        command = [Path(sys.executable).with_name("artjudge"), "compare", *runs, "--medium", "oil"]
        command += ["--sources", "sources", "--against", "run0", "--table", "t.tex", *further]
        first, second = timed(command, folder), timed(command, folder)
    rows = [
        [name, f"{one:.1f}", f"{other:.1f}", f"{one / other:.0f}"]
        for name, one, other in zip(("Seconds", "CPU-seconds"), first, second, strict=True)
    ]
    print_table([f"{RUNS} runs of {options.pictures}", "First", "Second", "Ratio"], rows)


if __name__ == "__main__":
    main()
