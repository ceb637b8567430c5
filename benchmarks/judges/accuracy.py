"""The accuracy figures of the weights card: `python -m benchmarks.judges.accuracy CORPUS JUDGE`."""

import sys
from pathlib import Path

import numpy as np

from artjudge.eval.benchmark.figures import brushwork_accuracy, medium_accuracy, most_confused
from artjudge.eval.collection.similar import technique_distances
from artjudge.eval.training.fitting import HeldOut, cross_validate
from benchmarks.judges.folds import (
    FOUR,
    SIX,
    caching_judge,
    judged_split,
    print_row,
    training_features,
)

BRUSHWORKS = ("ink", "watercolor", "pencil", "marker")
FURTHER = ("print", "charcoal", "marker")


def figures(judged: HeldOut, media: tuple[str, ...]) -> dict[str, object]:
    six = [(row, seen) for row, seen in judged if row.label in SIX]
    among_all = medium_accuracy(six, media)
    sure = [seen.medium == row.label for row, seen in six if not seen.uncertain]
    further = [s.uncertain or s.medium not in SIX for row, s in judged if row.label in FURTHER]
    three, four = (brushwork_accuracy(judged, BRUSHWORKS[:count]) for count in (3, 4))
    return {
        "oil, watercolor, pastel, pencil": medium_accuracy(judged, FOUR).macro_f1,
        "those, ink and photo": medium_accuracy(judged, SIX).macro_f1,
        "the same six, choosing among all nine": among_all.macro_f1,
        "brushwork: ink, watercolor, pencil": three.macro_f1,
        "brushwork, with marker": four.macro_f1,
        "not uncertain": len(sure) / len(six),
        "accuracy on those": float(np.mean(sure)),
        "calibration error": among_all.calibration_error,
        "further media not misfiled": float(np.mean(further)),
        "similar": same_medium_share([pair for pair in six if pair[0].label != "photo"]),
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
    _, held_out = cross_validate(measured, judge.media, judge.model.design, judge.network, name)
    test, synthetic = (judged_split(corpus, split, judge) for split in ("test", "synthetic"))
    print(f"{name} {judge.fingerprint}, confidence floor {judge.model.confidence_floor:.2f}")
    print_row("Measure", "Cross-validation", "Test")
    on_test = figures(test, judge.media)
    for measure, value in figures(held_out, judge.media).items():
        print_row(measure, value, on_test[measure])
    unknown = [seen.uncertain for row, seen in test if row.label not in judge.media]
    print_row(f"{len(unknown)} works in unknown media that are uncertain", "", np.mean(unknown))

    print_row("Set", "Pictures", "Macro-F1", "F1 by medium", "Most confused")
    for era in ("historic", "contemporary", "synthetic"):
        chosen = [(row, seen) for row, seen in held_out + synthetic if row.era == era]
        accuracy = medium_accuracy(chosen, FOUR)
        each = ", ".join(f"{c.name} {c.f1.value:.2f}" for c in accuracy.classes)
        print_row(era, accuracy.count, accuracy.macro_f1, each, most_confused(accuracy))
    print_row("synthetic read as photo", np.mean([s.medium == "photo" for _, s in synthetic]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
