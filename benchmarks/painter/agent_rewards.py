"""The two rewards, each for the default training on the corpus's training pictures."""

import tempfile
from pathlib import Path

import artjudge
from artjudge.painter.planners.ddpg.rewards import REWARDS
from benchmarks.common import parser, photographs, print_table
from benchmarks.painter.agent_quality import fidelity


def main():
    shared = parser(__doc__).parse_args().shared
    pictures = [each.load() for each in photographs(shared, "train")[::4]]
    table = []
    for reward in REWARDS:
        with tempfile.TemporaryDirectory() as folder:
            run = artjudge.train(shared / "corpus", folder, planner="ddpg", reward=reward)
            found = fidelity(
                pictures, strokes=200, planner="ddpg", agent=Path(folder), refine=False
            )
        figures = (run.curve[-1].error_left, found["psnr"].mean(), found["ssim"].mean())
        table.append([reward, *(f"{each:.3f}" for each in figures)])
    print_table(["Reward", "Error left", "PSNR, dB", "SSIM"], table)


if __name__ == "__main__":
    main()
