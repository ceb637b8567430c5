"""Fit the shipped judges: `python -m artjudge.eval.training.shipped CORPUS FOLDER [JUDGE...]`.

Each is one run of `artjudge train`, into FOLDER/JUDGE. Features are cached, so a run that is cut
off resumes. With no JUDGE named: the table of prompts, and every judge that is not released.
"""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

from artjudge.eval.training.run import Training, run_training
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.errors import UsageError
from artjudge.recognizer.designs import DESIGNS, Design, design_for
from artjudge.recognizer.prompts import PROMPTS_FILE, write_prompts

RELEASED = ("dinov2", "fast", "densenet")
"""Frozen: a refit would differ by rounding, and so change the fingerprint that users cite."""

_NINE = ("oil", "watercolor", "pastel", "pencil", "ink", "photo", "marker", "print", "charcoal")
_TWELVE = (*_NINE, "acrylic", "gouache", "digital")


def fit_shipped_judge(corpus: Path, folder: Path, name: str) -> Training:
    if name in RELEASED and (folder / name).exists():
        raise UsageError(f"{folder / name} is a released judge. Fit it in another folder.")
    classes, design = _NINE if name in RELEASED else _TWELVE, shipped_design(name)
    rows, runtime = read_labels(corpus), Runtime(device="cpu")
    return run_training(rows, classes, design, runtime, folder / name, compare=False)


def shipped_design(name: str) -> Design:
    """Only shipped judges merge classes in a score: users train theirs to tell those apart."""
    if name in RELEASED:
        return DESIGNS[name]
    return replace(design_for(name), lookalikes=("oil", "acrylic"), set_aside=("digital",))


if __name__ == "__main__":
    corpus, folder, *names = sys.argv[1:]
    if not names:
        write_prompts(Path(folder) / PROMPTS_FILE.name)
    for name in names or [each for each in DESIGNS if each not in RELEASED]:
        print(fit_shipped_judge(Path(corpus), Path(folder), name).judge)
