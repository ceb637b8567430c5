"""Does realism measure what it says? Unseen programs, ablations, subject, and the map."""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import parser, print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.plain_painter import ABLATIONS, JUNK, paint

PICTURES = 12


def separation(meter):
    def held_out(kind):
        return [
            value for row, value in meter.fitted.held_out if row.kind == kind and not row.change
        ]

    real, rows = held_out("real"), []
    for kind in ("real", "generative", "program", "imitation", "photograph", "junk"):
        values = held_out(kind)
        auc = roc_auc_score([1] * len(real) + [0] * len(values), real + values)
        rows.append(
            [kind, len(values), f"{np.mean(values):z.2f}", f"{np.std(values):.2f}", f"{auc:.3f}"]
        )
    print_table(["Out of fold", "Pictures", "Realism", "Deviation", "AUC of real works"], rows)


def ablations(meter):
    sources = [row.picture.load() for row in meter.pictures("test", "photo", PICTURES)]
    rows, above = [], None
    for name, make in (ABLATIONS | JUNK).items():
        values = meter.values([make(source, seed) for seed, source in enumerate(sources)])
        drop = ""
        if above is not None and name in ABLATIONS:
            steps = above - values
            reach = 2.201 * steps.std(ddof=1) / PICTURES**0.5  # Student's t, 11 degrees of freedom
            drop = f"{steps.mean():.2f} ± {reach:.2f}"
        rows.append([name, f"{values.mean():z.2f}", drop])
        above = values
    print_table(["The plain painter", "Realism", "Drop from the row above"], rows)


def subject(meter):
    for label in ("photo", "oil", "watercolor"):
        sources = [row.picture.load() for row in meter.pictures("test", label, 32)]
        painted = meter.values([paint(each) for each in sources]).mean()
        print(f"{label}: {meter.values(sources).mean():z.2f}, repainted {painted:.2f}")


def half_repainted(meter):
    works = [
        row for row in meter.pictures("test", None, 120) if row.label not in ("photo", "digital")
    ]
    marked = []
    for number, work in enumerate(works):
        real = work.picture.load()
        axis, first = number % 2, number // 2 % 2
        half = (np.indices(real.shape[:2])[axis] < real.shape[axis] / 2) == first
        found = meter.read(np.where(half[..., None], paint(real), real))
        start, end = found.box[1 - axis], found.box[3 - axis]
        lines = found.cells.mean(axis=1 - axis)
        inside = (start + (end - start) * (np.arange(len(lines)) + 0.5) / len(lines) < 0.5) == first
        marked.append(
            inside.any() and not inside.all() and lines[inside].mean() < lines[~inside].mean()
        )
    print(f"The map is lower on the repainted half of {sum(marked)} of {len(marked)} works.")


if __name__ == "__main__":
    meter = Meter(parser(__doc__).parse_args().shared)
    for part in (separation, ablations, subject, half_repainted):
        part(meter)
