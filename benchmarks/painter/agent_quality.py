"""The learned planner's figures: its renderer, the actor alone, and what each part adds."""

from functools import partial
from unittest import mock

import cv2
import numpy as np
import torch

from artjudge.eval.measures.fidelity import pixel_fidelity
from artjudge.eval.stats.intervals import student_interval
from artjudge.imaging.labels.reading import read_labels
from artjudge.painter.planners import PLANNERS
from artjudge.painter.planners.ddpg.planner import plan_by_agent
from artjudge.painter.planners.ddpg.shapes import random_shapes
from artjudge.painter.planners.ddpg.stored import load_renderer
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.settings import Settings
from artjudge.painter.training.renderer import overlaps
from benchmarks.common import parser, photographs, print_table

SMALL = (128, 128)


def fidelity(pictures, **settings):
    plan = Painter(Settings(**settings)).plan
    figures = [pixel_fidelity(render(plan(pixels)), pixels) for pixels in pictures]
    return {name: np.array([one[name] for one in figures]) for name in figures[0]}


def random_start(pictures, refine):
    """The same tiles, choice among offers, colours and descent, with random shapes on offer."""
    generator = torch.Generator().manual_seed(0)

    def policy(state):
        return random_shapes(4 * len(state.step), generator).unflatten(0, (-1, 4))

    planner = partial(plan_by_agent, policy, refine)
    with mock.patch.dict(PLANNERS, random=lambda settings: planner):
        return fidelity(pictures, strokes=200, planner="random")


def renderer_table():
    shapes = random_shapes(5000, torch.Generator().manual_seed(1))
    found = overlaps(load_renderer(), shapes)
    row = [len(shapes), f"{found.mean():.3f}", f"{(found >= 0.9).float().mean():.0%}"]
    print_table(["Unseen strokes", "Mean IoU", "At 0.9 or more"], [row])


def movement_table(rows):
    paintings = [row for row in rows if row.movement]
    small = [cv2.resize(r.picture.load(), SMALL, interpolation=cv2.INTER_AREA) for r in paintings]
    found = fidelity(small, planner="ddpg", refine=False, strokes=1000)
    movements = np.array([row.movement for row in paintings])
    groups = {name: movements == name for name in sorted(set(movements))}
    table = [
        [name, part.sum(), f"{found['ssim'][part].mean():.3f}", f"{found['mse'][part].mean():.4f}"]
        for name, part in (groups | {"All": movements != ""}).items()
    ]
    print_table(["Movement", "Paintings", "SSIM", "MSE"], table)


def parts_table(pictures):
    found = {
        "search": fidelity(pictures, strokes=200),
        "ddpg": fidelity(pictures, strokes=200, planner="ddpg"),
        "ddpg --no-refine": fidelity(pictures, strokes=200, planner="ddpg", refine=False),
        "Random start": random_start(pictures, refine=True),
        "Random start, not refined": random_start(pictures, refine=False),
    }
    psnr = {name: figures["psnr"] for name, figures in found.items()}
    gaps = {name: student_interval(values - psnr["ddpg"]) for name, values in psnr.items()}
    table = [
        [name, f"{psnr[name].mean():.2f}", "" if name == "ddpg" else format(gap, "+.2f")]
        for name, gap in gaps.items()
    ]
    print_table(["200 strokes", "PSNR, dB", "Against ddpg"], table)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="train", help="develop on train; report on test")
    options = arguments.parse_args()
    renderer_table()
    parts_table([picture.load() for picture in photographs(options.shared, options.split)])
    rows = read_labels(options.shared / "corpus")
    movement_table([row for row in rows if row.split == options.split])


if __name__ == "__main__":
    main()
