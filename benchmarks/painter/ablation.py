"""Take one part of oil's style away at a time, and compare each with the default."""

import tempfile
from pathlib import Path

import artjudge
from benchmarks.common import parser, photographs, print_table

MEASURES = {"score": ".2f", "realism": ".2f", "psnr": ".1f", "edge_recall": ".2f"}
FORM_PASSES = ("underpainting", "masses", "leaves", "planes", "forms", "details", "accents")


def without(*passes):
    return "".join(f"[passes.{name}]\nshare = 0\n" for name in passes)


STYLES = {
    "default": "",
    "no small strokes": without("details", "accents"),
    "no traced marks": without("sketch", "outlines", "edges", "features"),
    "no change of colour": "[tone]\nsaturation = 1\nmax_chroma = 500\nwarmth = 0\n"
    "neutral = 0\nolive = 0\ngrey_colour = 0\ncomplexion = 0\nshape_drift = 0\n"
    "warm_cool = 0\nhue_drift = 0\n[paint]\nhue_swing = 0",
    "no bristle texture": "".join(
        f'[passes.{name}]\ntool = "brush"\nblend = 0\n' for name in FORM_PASSES
    ),
}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--every", type=int, default=1, help="take only each nth photograph")
    options = arguments.parse_args()
    sources = [picture.path for picture in photographs(options.shared, "test")[:: options.every]]
    with tempfile.TemporaryDirectory() as folder:
        runs = {name: Path(folder, name) for name in STYLES}
        for name, run in runs.items():
            (style := run.with_suffix(".toml")).write_text(STYLES[name])
            artjudge.paint(sources, run, style=style)
        comparison = artjudge.compare(runs, "oil", sources=sources, against="default")
    rows = {name: [name] for name in STYLES if name != "default"}
    measures = [measure for measure in MEASURES if measure in comparison.tests]
    for measure in measures:
        for test in comparison.tests[measure]:
            name, sign = (test.second, -1) if test.first == "default" else (test.first, 1)
            change = format(sign * test.difference.value, "+" + MEASURES[measure])
            rows[name].append(f"**{change}**" if test.winner else change)
    print(f"{len(sources)} photographs, judge {comparison.judge}. Bold is a real difference.\n")
    print_table(["Against the default", *measures], rows.values())


if __name__ == "__main__":
    main()
