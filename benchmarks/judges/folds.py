"""A shipped judge fitted again without each fold, for the scripts that measure it."""

from dataclasses import replace
from pathlib import Path

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.loaded import Judge, load_judge
from artjudge.eval.training.dataset import choose_training_set
from artjudge.eval.training.features import Measured, measure
from artjudge.eval.training.fitting import HeldOut, cross_validate
from artjudge.eval.training.shipped import shipped_rows
from artjudge.imaging.labels.reading import Labelled

FOUR = ("oil", "watercolor", "pastel", "pencil")


def caching_judge(name: str) -> Judge:
    judge = load_judge(name, device="cpu")
    judge.extractors = [replace(column, keep_features=True) for column in judge.extractors]
    return judge


def training_features(corpus: Path, judge: Judge) -> list[Measured]:
    works = choose_training_set(shipped_rows(corpus), judge.media, None).works
    return measure(works, judge.model.design, judge.extractors, None)


def out_of_fold(corpus: Path, judge: Judge) -> HeldOut:
    """Each training work of the corpus and the museums, as assessed without its fold."""
    measured = training_features(corpus, judge)
    return cross_validate(measured, judge.media, judge.model.design, judge.extractors, "")[1]


def split_rows(corpus: Path, split: str) -> list[Labelled]:
    return [row for row in shipped_rows(corpus) if row.split == split]


def judged_split(corpus: Path, split: str, judge: Judge) -> HeldOut:
    rows = split_rows(corpus, split)
    outcomes = judge.assess(row.picture for row in rows)
    return [(r, o) for r, o in zip(rows, outcomes, strict=True) if isinstance(o, Assessment)]


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else f"{c}" for c in cells), "|")
