"""Rank painting programs, our painter, real works and photographs by realism."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import artjudge
from artjudge.eval.measures.realism import REALISM
from artjudge.painter.media import MEDIA
from benchmarks.common import print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.plain_painter import paint

FEWEST = 5
PHOTOGRAPHS = 12


def main():
    meter, makers = Meter(__doc__), defaultdict(list)

    def realism(pictures, medium="oil"):
        return [image.realism for image in artjudge.score(list(pictures), medium).images]

    for row, value in meter.fitted.held_out:
        if row.kind in ("program", "generative") and not row.is_variant:
            makers[row.maker, row.family].append(value)
    works = [row.picture.load() for row in meter.pictures("test", None, 120) if row.label in MEDIA]
    makers["**Real works**", ""] = meter.values(works)
    photographs = [row.picture.load() for row in meter.pictures("test", "photo")]
    makers["**Photographs**", ""] = meter.values(photographs)
    sources = [row.picture for row in meter.pictures("test", "photo", PHOTOGRAPHS)]
    makers["The plain painter", "strokes"] = meter.values([paint(s.load()) for s in sources])
    with tempfile.TemporaryDirectory() as scratch:
        for medium in MEDIA:
            folder = Path(scratch, medium)
            artjudge.paint(sources, folder, medium=medium)
            makers[f"**`artjudge paint`, {medium}**", "strokes"] = realism([folder], medium)
    table = [
        [*maker, len(values), f"{REALISM.estimate(np.array(values), len(values))}"]
        for maker, values in sorted(makers.items(), key=lambda entry: -np.mean(entry[1]))
        if len(values) >= FEWEST
    ]
    print_table(["Maker", "Kind", "Pictures", "Realism"], table)


if __name__ == "__main__":
    main()
