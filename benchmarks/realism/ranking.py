"""Rank painting programs, our painter, real works and photographs by realism."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import artjudge
from artjudge.eval.measures.realism import REALISM
from artjudge.eval.stats.intervals import LEVEL
from artjudge.imaging.inputs import collect
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.plain_painter import paint

FEWEST = 5
PHOTOGRAPHS = 12


def main():
    meter, judge = Meter(parser(__doc__).parse_args().shared), artjudge.load_judge()

    def realism(pictures):
        return [each.realism.value for each in judge.assess(collect(pictures), realism=True)]

    makers = defaultdict(list)
    for example, value in meter.fitted.held_out:
        if example.kind in ("program", "generative") and not example.change:
            makers[example.artist, example.kind].append(value)
    works = [each.picture for each in meter.pictures("test", None, 120) if each.label in MEDIA]
    makers["**Real works**", ""] = realism(works)
    makers["**Photographs**", ""] = realism(e.picture for e in meter.pictures("test", "photo"))
    sources = [each.picture for each in meter.pictures("test", "photo", PHOTOGRAPHS)]
    makers["The plain painter", "program"] = realism(paint(each.load()) for each in sources)
    with tempfile.TemporaryDirectory() as folder:
        for medium in MEDIA:
            artjudge.paint(sources, Path(folder, medium), medium=medium)
            makers[f"**`artjudge paint`, {medium}**", "program"] = realism(Path(folder, medium))
    rows = [
        [*maker, len(values), f"{REALISM.interval(np.array(values), LEVEL, len(values))}"]
        for maker, values in sorted(makers.items(), key=lambda each: -np.mean(each[1]))
        if len(values) >= FEWEST
    ]
    print_table(["Maker", "Kind", "Pictures", "Realism"], rows)


if __name__ == "__main__":
    main()
