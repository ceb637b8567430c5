"""Whole `artjudge paint` commands: a first run, a small picture, a folder, and 24 megapixels."""

import os
import resource
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.common import parser, photographs, print_table


def timed(command, source, medium, cache):
    with tempfile.TemporaryDirectory() as output:
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        arguments = [command, "paint", source, "-o", output, "--medium", medium]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        subprocess.run(arguments, env=environment, check=True, capture_output=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{wall:.1f}", f"{sum(after[:2]) - sum(before[:2]):.1f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--peer", type=Path, help="another release's `artjudge`")
    arguments.add_argument("--medium", default="oil")
    options = arguments.parse_args()
    commands = [Path(sysconfig.get_path("scripts")) / "artjudge", *filter(None, [options.peer])]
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
        for index, command in enumerate(commands):
            for row, source in zip(rows, jobs.values(), strict=True):
                row += timed(command, source, options.medium, Path(scratch, f"cache-{index}"))
    print_table(["Job", "Seconds", "CPU s", "Peer's seconds", "CPU s"][: len(rows[0])], rows)


if __name__ == "__main__":
    main()
