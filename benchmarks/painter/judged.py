"""How often the default judge names the medium that the corpus's photographs were painted in."""

import tempfile
from collections import Counter

import artjudge
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, photographs, print_table


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="train", help="develop on train; report on test")
    options = arguments.parse_args()
    sources = photographs(options.shared, options.split)
    table = []
    for medium in MEDIA:
        with tempfile.TemporaryDirectory() as folder:
            artjudge.paint(sources, folder, medium=medium)
            verdicts = artjudge.classify(folder).images
        named = Counter(each.medium for each in verdicts)
        right = named.pop(medium, 0)
        others = ", ".join(f"{name} {count}" for name, count in named.most_common())
        table.append(
            [medium, f"{right} of {len(verdicts)}", f"{right / len(verdicts):.0%}", others]
        )
    print_table(["Painted in", "Named so", "Share", "Otherwise"], table)


if __name__ == "__main__":
    main()
