"""A judge's accuracy: `python -m benchmarks.judges.accuracy CORPUS JUDGE [--programs]`."""

import csv
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from artjudge.eval.benchmark.figures import (
    brushwork_accuracy,
    medium_accuracy,
    most_confused,
    summarise,
)
from artjudge.eval.training.fitting import HeldOut
from artjudge.eval.training.shipped import MUSEUM, TWELVE
from artjudge.handcrafted.tree import BRUSHWORKS
from artjudge.recognizer.taxonomy import has_process
from benchmarks.judges.folds import FOUR, caching_judge, judged_split, out_of_fold, print_row


def answers(judged: HeldOut, media: tuple[str, ...]) -> dict[str, object]:
    """Choosing among all the judge's media, as `classify` does."""
    figures = summarise(None, judged, media)
    known = [(row, seen) for row, seen in judged if row.label in media]
    processes = [seen.process == row.process for row, seen in known if seen.sure_of == "process"]
    return {
        "pictures": len(known),
        "kind": figures.levels.kind,
        "medium": np.mean([seen.medium == row.label for row, seen in known]),
        "process": figures.levels.process,
        "process, where one is given": np.mean(
            [
                seen.process == row.process
                for row, seen in known
                if has_process(row) and seen.process
            ]
        ),
        "sure of the medium": figures.sure.share,
        "right on those": figures.sure.accuracy,
        "sure of the kind, or more": figures.levels.sure_of_kind.share,
        "kind right on those": figures.levels.sure_of_kind.accuracy,
        "sure of the process, and right": f"{sum(processes)} of {len(processes)}",
        "candidates hold the label": figures.candidates.coverage,
        "candidates a picture": figures.candidates.mean_size,
        "calibration error": figures.medium.calibration_error,
        "taken for no artwork": np.mean([seen.not_artwork for _, seen in known]),
        "another medium suspected": np.mean([bool(seen.suspected) for _, seen in known]),
        "F1 by medium": _by_class(figures.medium),
    }


def macro_f1(judged: HeldOut) -> dict[str, object]:
    """Choosing among the media named."""
    return {
        "oil, watercolor, pastel, pencil": medium_accuracy(judged, FOUR).macro_f1,
        "the twelve": medium_accuracy(judged, TWELVE).macro_f1,
        "brushwork: ink, watercolor, pencil": brushwork_accuracy(judged, BRUSHWORKS[:3]).macro_f1,
        "brushwork, with marker": brushwork_accuracy(judged, BRUSHWORKS).macro_f1,
    }


def _by_class(accuracy) -> str:
    return ", ".join(f"{c.name} {c.f1.value:.2f}" for c in accuracy.classes if c.count)


def print_figures(title: str, figures: dict[str, object]) -> None:
    print_row(title)
    for name, value in figures.items():
        print_row(name, value)


def print_held_out(held_out: HeldOut, media: tuple[str, ...]) -> None:
    museums = [pair for pair in held_out if pair[0].era == MUSEUM]
    corpus = [pair for pair in held_out if pair[0].era != MUSEUM]
    print_figures("Museums, by collection", answers(museums, media))
    print_figures("Corpus, by artist", answers(corpus, media) | macro_f1(corpus))
    print_figures("Both", answers(held_out, media))
    for era in ("historic", "contemporary"):
        accuracy = medium_accuracy([pair for pair in corpus if pair[0].era == era], FOUR)
        print_row(era, accuracy.count, accuracy.macro_f1, most_confused(accuracy))


def print_test(corpus: Path, judge) -> None:
    test = judged_split(corpus, "test", judge)
    print_figures("Test", answers(test, judge.media) | macro_f1(test))
    unknown = Counter(seen.suspected for row, seen in test if row.label not in judge.media)
    print_row("Suspected of works in other media", dict(unknown))


def print_programs(corpus: Path, judge) -> None:
    """Other painting programs' pictures, against the medium that each aimed at."""
    with (corpus / "labels.csv").open(encoding="utf-8") as file:
        generative = {r["artist"] for r in csv.DictReader(file) if r["detail"] == "generative"}
    judged = judged_split(corpus, "synthetic", judge)
    print_row("Programs' pictures read as", Counter(s.medium for _, s in judged).most_common())
    print_row("Their mean score", np.mean([seen.score(row.label) for row, seen in judged]))
    painted = [pair for pair in judged if pair[0].artist not in generative]
    for name, chosen in (("Programs", judged), ("But generative ones", painted)):
        accuracy = medium_accuracy(chosen, FOUR)
        print_row(name, accuracy.count, accuracy.macro_f1, most_confused(accuracy))


if __name__ == "__main__":
    corpus, judge = Path(sys.argv[1]), caching_judge(sys.argv[2])
    if "--programs" not in sys.argv:
        print_held_out(out_of_fold(corpus, judge), judge.media)
        print_test(corpus, judge)
    print_programs(corpus, judge)
