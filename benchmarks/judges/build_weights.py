"""Fit the shipped judges: `python -m benchmarks.judges.build_weights CORPUS [JUDGE...]`.

Each is one run of `artjudge train`. The features are cached, so a run that is cut off resumes.
"""

import subprocess
import sys
from pathlib import Path

from artjudge.eval.judge.designs import DESIGNS

WEIGHTS = Path(__file__).resolve().parents[2] / "weights/judges"
# The corpus's other media have under 20 training pictures each, too few to name with any honesty.
CLASSES = "oil,watercolor,pastel,pencil,ink,photo,marker,print,charcoal"


def main(corpus: str, *judges: str) -> None:
    program = Path(sys.executable).with_name("artjudge")
    for name in judges or DESIGNS:
        options = ["--backbone", name, "--classes", CLASSES, "--device", "cpu", "--overwrite"]
        subprocess.run([program, "train", corpus, "-o", WEIGHTS / name, *options], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
