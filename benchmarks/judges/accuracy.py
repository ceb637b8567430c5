"""The accuracy figures of a judge: `python -m benchmarks.judges.accuracy CORPUS JUDGE`."""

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
from artjudge.eval.collection.similar import technique_distances
from artjudge.eval.training.fitting import HeldOut, cross_validate
from benchmarks.judges.folds import (
    FOUR,
    SIX,
    caching_judge,
    judged_split,
    print_row,
    split_rows,
    training_features,
)

BRUSHWORKS = ("ink", "watercolor", "pencil", "marker")
UNKNOWN = ("chalk", "oil_pastel", "tempera")


def figures(judged: HeldOut, media: tuple[str, ...]) -> dict[str, object]:
    every = summarise(None, judged, media)
    three, four = (brushwork_accuracy(judged, BRUSHWORKS[:count]) for count in (3, 4))
    works = [pair for pair in judged if pair[0].label in SIX[:5]]
    return {
        "oil, watercolor, pastel, pencil": medium_accuracy(judged, FOUR).macro_f1,
        "those, ink and photo": medium_accuracy(judged, SIX).macro_f1,
        f"all {len(media)}": every.medium.macro_f1,
        "F1 by medium": ", ".join(f"{c.name} {c.f1.value:.2f}" for c in every.medium.classes),
        "brushwork: ink, watercolor, pencil": three.macro_f1,
        "brushwork, with marker": four.macro_f1,
        "not uncertain": every.sure.share,
        "accuracy on those": every.sure.accuracy,
        "candidates hold the label": every.candidates.coverage,
        "candidates a picture": every.candidates.mean_size,
        "calibration error": every.medium.calibration_error,
        "taken for no artwork": np.mean([seen.not_artwork for _, seen in judged]),
        "similar": same_medium_share(works),
    }


def same_medium_share(judged: HeldOut) -> float:
    """Among each work's five nearest by other artists."""
    labels, artists = np.array([(row.label, row.artist) for row, _ in judged]).T
    pool = [seen for _, seen in judged]
    shares = []
    for row, seen in judged:
        distances = np.where(artists == row.artist, np.inf, technique_distances(seen, pool))
        shares.append(np.mean(labels[np.argsort(distances)[:5]] == row.label))
    return float(np.mean(shares))


def main(corpus: Path, name: str) -> None:
    judge = caching_judge(name)
    measured = training_features(corpus, judge)
    _, held_out = cross_validate(measured, judge.media, judge.model.design, judge.extractors, name)
    report(corpus, judge, held_out)


def report(corpus: Path, judge, held_out: HeldOut) -> None:
    test, synthetic = (judged_split(corpus, split, judge) for split in ("test", "synthetic"))
    print(judge, judge.model.limits)
    print_row("Measure", "Cross-validation", "Test")
    on_test = figures(test, judge.media)
    for measure, value in figures(held_out, judge.media).items():
        print_row(measure, value, on_test[measure])
    never_trained_on = [row.picture for row in split_rows(corpus, "train") if row.label in UNKNOWN]
    unknown = [*judge.assess(never_trained_on)], [s for row, s in test if row.label in UNKNOWN]
    shares = (f"{sum(seen.uncertain for seen in each)} of {len(each)}" for each in unknown)
    print_row("chalk, oil pastel and tempera that are uncertain", *shares)

    print_row("Set", "Pictures", "Macro-F1", "F1 by medium", "Most confused")
    for era in ("historic", "contemporary", "synthetic"):
        chosen = [(row, seen) for row, seen in held_out + synthetic if row.era == era]
        accuracy = medium_accuracy(chosen, FOUR)
        each = ", ".join(f"{c.name} {c.f1.value:.2f}" for c in accuracy.classes)
        print_row(era, accuracy.count, accuracy.macro_f1, each, most_confused(accuracy))
    print_row("Programs' pictures read as", Counter(s.medium for _, s in synthetic).most_common())
    print_programs(corpus, judge)


def print_programs(corpus: Path, judge) -> None:
    """Needs no refit, so it serves for the released judges too."""
    with (corpus / "labels.csv").open(encoding="utf-8") as file:
        generative = {r["artist"] for r in csv.DictReader(file) if r["detail"] == "generative"}
    rows = [r for r in split_rows(corpus, "synthetic") if r.label in FOUR]
    rows = [row for row in rows if row.artist not in generative]
    judged = list(zip(rows, judge.assess(row.picture for row in rows), strict=True))
    accuracy = medium_accuracy(judged, FOUR)
    print_row("Programs but generative ones", len(rows), accuracy.macro_f1, accuracy.accuracy)


if __name__ == "__main__":
    if "--programs" in sys.argv:
        print_programs(Path(sys.argv[1]), caching_judge(sys.argv[2]))
    else:
        main(Path(sys.argv[1]), sys.argv[2])
