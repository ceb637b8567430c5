"""Both planners side by side through `artjudge.compare`, in oil, on the test photographs."""

import tempfile
import time
from pathlib import Path

import artjudge
from artjudge.painter.planners import PLANNERS
from benchmarks.common import parser, photographs, print_table

BUDGETS = (200, 1000, 5000)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--strokes", type=int, nargs="+", default=BUDGETS)
    options = arguments.parse_args()
    sources = [picture.path for picture in photographs(options.shared, "test")]
    table = []
    for strokes in options.strokes:
        with tempfile.TemporaryDirectory() as folder:
            runs = {planner: Path(folder, planner) for planner in PLANNERS}
            seconds = {}
            for planner, output in runs.items():
                # Untimed, so that no import or compilation counts.
                artjudge.paint(
                    sources[0], Path(folder, "first.png"), planner=planner, strokes=strokes
                )
                start = time.process_time()
                artjudge.paint(sources, output, planner=planner, strokes=strokes)
                seconds[planner] = (time.process_time() - start) / len(sources)
            comparison = artjudge.compare(runs, "oil", sources=sources)
        for planner in PLANNERS:
            summary = comparison.runs[planner].summary
            table.append(
                [
                    f"{strokes:,}",
                    planner,
                    f"{summary.fidelity['psnr'].value:.2f}",
                    f"{summary.fidelity['ssim'].value:.3f}",
                    format(summary.score, ".2f"),
                    f"{seconds[planner] / seconds['search']:.1f} ({seconds[planner]:.1f} s)",
                    comparison.differences[0].verdict if planner == "ddpg" else "",
                ]
            )
    headers = [
        "Strokes",
        "Planner",
        "PSNR, dB",
        "SSIM",
        "Oil score",
        "CPU time",
        "Verdict on realism",
    ]
    print_table(headers, table)


if __name__ == "__main__":
    main()
