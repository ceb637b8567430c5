"""What the benchmarks of scores share: the corpus's held-out pictures, judged, and tables."""

import argparse
from collections import defaultdict
from pathlib import Path

from artjudge.eval.judge.batches import assess_all
from artjudge.eval.judge.loaded import load_judge
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.references.target import Target
from artjudge.imaging.labels.reading import read_labels


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("corpus", type=Path, help="a folder with labels.csv")
    arguments.add_argument("--judge")
    return arguments


def held_out(options):
    """The judge; the test works by medium; and other programs' pictures by (medium, program)."""
    judge = load_judge(options.judge)
    rows = [row for row in read_labels(options.corpus) if row.split in ("test", "synthetic")]
    seen, _ = assess_all(judge, [row.picture for row in rows], None)
    real, synthetic = defaultdict(list), defaultdict(list)
    for row, each in zip(rows, seen, strict=True):
        (real[row.label] if row.split == "test" else synthetic[row.label, row.artist]).append(each)
    return judge, real, synthetic


def known_values(media, judge=None):
    """The out-of-fold values that are shipped, by (measure, kind of picture)."""
    judge, found = load_judge(judge), {}
    for medium in media:
        target = Target.of(judge, medium)
        found["score", f"real {medium}"], photographs = MEASURES["score"].known(target)
        found.setdefault(("score", f"photographs as {media[0]}"), photographs)
    real, photographs = MEASURES["realism"].known(target)
    return found | {("realism", "real works"): real, ("realism", "photographs"): photographs}


def print_markdown(headers, rows):
    for row in (headers, ["---"] * len(headers), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()
