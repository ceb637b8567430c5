"""Whole `artjudge paint` commands: a first run, a small picture, a folder, and 24 megapixels."""

import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.common import parser, photographs, print_table
from benchmarks.speed.paint_command import COMMAND, timed


def times(command, medium, jobs):
    """Each job's seconds and CPU seconds. The first starts with no loop compiled."""
    with tempfile.TemporaryDirectory() as scratch:

        def paint(source, loops):
            with tempfile.TemporaryDirectory() as output:
                arguments = [source, "-o", output, "--medium", medium]
                bytecode, cache = Path(scratch, "bytecode"), str(Path(scratch, loops))
                return timed(arguments, bytecode, command, NUMBA_CACHE_DIR=cache)

        paint(jobs[0], "full")
        return [paint(jobs[0], "empty"), *(paint(source, "full") for source in jobs[1:])]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--peer", type=Path, help="another release's `artjudge`")
    arguments.add_argument("--medium", default="oil")
    options = arguments.parse_args()
    sources = [picture.path for picture in photographs(options.shared, "train")[::14]]
    with tempfile.TemporaryDirectory() as scratch:
        folder, large = Path(scratch, "folder"), Path(scratch, "large.jpg")
        folder.mkdir()
        for path in sources:
            (folder / path.name).write_bytes(path.read_bytes())
        Image.open(sources[3]).resize((6000, 4000)).save(large)
        jobs = {
            "A first run, which compiles": sources[0],
            "One small picture": sources[0],
            f"A folder of {len(sources)}": folder,
            "24 megapixels": large,
        }
        rows = [[name] for name in jobs]
        for command in filter(None, [COMMAND, options.peer]):
            for row, pair in zip(
                rows, times(command, options.medium, [*jobs.values()]), strict=True
            ):
                row += [f"{seconds:.1f}" for seconds in pair]
    print_table(["Job", "Seconds", "CPU s", "Peer's seconds", "CPU s"][: len(rows[0])], rows)


if __name__ == "__main__":
    main()
