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

    def row(name, kind, realism, pictures, media):
        seen = judge.assess(pictures)
        score = np.mean([each.score(medium) for each, medium in zip(seen, media, strict=True)])
        interval = REALISM.interval(np.array(realism), LEVEL, len(realism))
        return np.mean(realism), [name, kind, len(realism), f"{interval}", f"{score:.2f}"]

    def unseen(name, kind, pictures, media):
        realism = [each.realism.value for each in judge.assess(pictures, realism=True)]
        return row(name, kind, realism, pictures, media)

    programs = defaultdict(list)
    for example, value in meter.fitted.held_out:
        if example.kind in ("program", "generative") and not example.change:
            programs[example.artist, example.kind].append(value)
    rows = []
    for (name, kind), values in programs.items():
        own = [each for each in meter.pictures("synthetic", None) if each.artist == name]
        if len(values) >= FEWEST:
            rows.append(row(name, kind, values, [e.picture for e in own], [e.label for e in own]))
    works = [each for each in meter.pictures("test", None, 120) if each.label in MEDIA]
    rows.append(unseen("**Real works**", "", [e.picture for e in works], [e.label for e in works]))
    photographs = [each.picture for each in meter.pictures("test", "photo")]
    rows.append(unseen("**Photographs**, as oil", "", photographs, ["oil"] * len(photographs)))
    sources = [each.picture for each in meter.pictures("test", "photo", PHOTOGRAPHS)]
    plain = collect([paint(each.load()) for each in sources])
    rows.append(unseen("The plain painter, as oil", "program", plain, ["oil"] * PHOTOGRAPHS))
    with tempfile.TemporaryDirectory() as folder:
        for medium in MEDIA:
            artjudge.paint(sources, Path(folder, medium), medium=medium)
            paintings, name = collect(Path(folder, medium)), f"**`artjudge paint`, {medium}**"
            rows.append(unseen(name, "program", paintings, [medium] * PHOTOGRAPHS))
    ranked = [cells for _, cells in sorted(rows, key=lambda each: -each[0])]
    print_table(["Maker", "Kind", "Pictures", "Realism", "Score"], ranked)


if __name__ == "__main__":
    main()
