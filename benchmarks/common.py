"""What the painter's benchmarks share."""

import argparse
from pathlib import Path

from artjudge.imaging.labels.reading import read_labels


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("shared", type=Path, help="the folder of corpus/, regions/ and peers/")
    return arguments


def photographs(shared, split):
    rows = read_labels(shared / "corpus")
    return [row.picture for row in rows if (row.label, row.split) == ("photo", split)]


def print_table(headers, rows):
    lines = (" | ".join(map(str, row)) for row in (headers, ["---"] * len(headers), *rows))
    print("".join(f"| {line} |\n" for line in lines), flush=True)
