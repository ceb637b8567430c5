"""How many real catalogue wordings the table reads, and how many wrongly."""

import hashlib
from collections import Counter, defaultdict

from artjudge.imaging.labels.layout import normal_name
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.labels.wording import WordingTable
from artjudge.recognizer.taxonomy import kind_of
from benchmarks.common import parser

FIELDS = ("medium_text", "medium", "process", "split")


def is_held_out(text: str) -> bool:
    """A third of the wordings, which nobody read while writing the table."""
    return hashlib.sha256(" ".join(text.lower().split()).encode()).digest()[0] % 3 == 0


def main() -> None:
    shared = parser(__doc__).parse_args().shared
    table = WordingTable()
    for source in ("museums", "corpus"):
        truths = defaultdict(set)
        headings = {name: [name] for name in FIELDS}
        for _, row in read_rows(shared / source / "labels.csv", headings, FIELDS[:2]):
            if row["medium_text"] and row["medium"] and row["split"] != "synthetic":
                medium = row["medium"].replace("oil_pastel", "pastel")
                truths[normal_name(row["medium_text"])].add((medium, row["process"]))
        counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for text, known in truths.items():
            tally = counts[is_held_out(text)]
            tally["wordings"] += 1
            if wording := table.read(text):
                media, processes = map(set, zip(*known, strict=True))
                tally["read"] += 1
                tally["without the true medium"] += not {*wording.media} & {
                    *media,
                    *map(kind_of, media),
                }
                tally["with another main medium"] += wording.label not in {"", *media}
                tally["with another process"] += any(processes) and wording.process not in {
                    None,
                    *processes,
                }
        for held_out, tally in counts.items():
            print(source, "held out" if held_out else "seen", dict(tally))


if __name__ == "__main__":
    main()
