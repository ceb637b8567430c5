"""Rank others' painting programs by realism, out of fold, beside their mean ratings."""

from collections import defaultdict

import numpy as np
from scipy.stats import spearmanr

from artjudge.eval.measures.realism import REALISM
from benchmarks.common import print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.validity import POOLS, originals

FEWEST = 6


def main():
    programs = defaultdict(list)
    for row, value in originals(Meter(__doc__).fitted.held_out, POOLS["All others' programs"]):
        programs[row.maker, row.family].append((value, row.rating))
    means = {program: np.mean(pairs, axis=0) for program, pairs in programs.items()}
    table = []
    for program in sorted(programs, key=lambda program: -means[program][0]):
        values = np.array(programs[program])[:, 0]
        if len(values) >= FEWEST:
            realism = REALISM.estimate(values, len(values))
            table.append([*program, len(values), f"{realism}", f"{means[program][1]:.0f}"])
    print_table(["Program", "Kind", "Pictures", "Realism", "Mean rating"], table)
    print(f"Spearman over all {len(means)} programs: {spearmanr([*means.values()])[0]:.2f}")


if __name__ == "__main__":
    main()
