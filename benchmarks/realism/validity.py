"""Out of fold: does realism follow the ratings, tell real works apart, and fall with a fault?"""

from collections import defaultdict

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from artjudge.recognizer.realism.training import fault_costs
from benchmarks.common import print_table
from benchmarks.realism.meter import Meter

POOLS = {
    "Real works": lambda row: row.kind == "real",
    "All others' programs": lambda row: row.kind in ("program", "generative"),
    "Generative models": lambda row: row.kind == "generative",
    "Strokes, filters, simulations and transfer": lambda row: row.kind == "program",
    "Stroke painters alone": lambda row: row.family == "strokes",
    "Generated imitations": lambda row: row.kind == "imitation",
    "Photographs, and crops of them": lambda row: row.kind == "photograph",
    "Junk": lambda row: row.kind == "junk",
}


def originals(held_out, belongs):
    return [(row, value) for row, value in held_out if belongs(row) and not row.is_variant]


def agreement(held_out):
    real, table = [value for _, value in originals(held_out, POOLS["Real works"])], []
    for name, belongs in POOLS.items():
        rows, values = zip(*originals(held_out, belongs), strict=True)
        auc = roc_auc_score([1] * len(real) + [0] * len(values), [*real, *values])
        rated = rows[0].is_generated
        order = f"{spearmanr(values, [row.rating for row in rows])[0]:.2f}" if rated else ""
        level = f"{np.mean(values):z.2f} ± {np.std(values):.2f}"
        table.append([name, len(values), level, order, f"{auc:.3f}" * (name != "Real works")])
    print_table(["Out of fold", "Pictures", "Realism", "Spearman with ratings", "AUC"], table)


def faults(held_out):
    changes, before = defaultdict(list), 0
    for row, value in held_out:
        before = before if row.is_variant else value
        if row.fault and row.is_generated:
            changes[row.fault].append(value - before)
    costs = fault_costs([row for row, _ in held_out])
    table = [
        [fault, len(found), f"{-costs[fault]:.2f}", f"{np.mean(found):.2f}", lower(found)]
        for fault, found in sorted(changes.items())
    ]
    print_table(["Fault", "Pairs", "Change in rated level", "In realism", "Lower"], table)


def lower(changes):
    return f"{np.mean(np.less(changes, 0)):.0%}"


if __name__ == "__main__":
    held_out = Meter(__doc__).fitted.held_out
    agreement(held_out)
    faults(held_out)
