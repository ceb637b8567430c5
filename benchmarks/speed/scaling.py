"""Time and peak memory of `artjudge classify` as a folder grows, and on a 200-megapixel scan.

    python -m benchmarks.speed.scaling [--sizes 1000 10000] [--distinct N] [--judge NAME]

Each run is a whole command with an empty cache, on files of their own. With `--distinct N` the
files show only N pictures, and those patches' backbone features are cached beforehand. Every file
is then still walked, hashed, decoded, measured, judged, cached and printed, but the backbone, whose
cost cannot depend on the folder, is spared: only the first and last few files go through it.
"""

import argparse
import io
import json
import multiprocessing
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ARTJUDGE = Path(sysconfig.get_path("scripts")) / "artjudge"
SCAN_SIZE = (16_330, 12_250)
FRESH = 8


def jpeg(number):
    """A different 0.3-megapixel view of one photograph for each number."""
    from PIL import Image
    from skimage import data

    left, top = number % 128, number // 128 % 128
    box = (left, top, left + 384, top + 288)
    buffer = io.BytesIO()
    Image.fromarray(data.astronaut()).resize((640, 480), box=box).save(buffer, "JPEG", quality=86)
    return buffer.getvalue()


def prepare_folder(folder, count, distinct, judge):
    from artjudge.eval.judge.extraction import extract
    from artjudge.imaging.decode import decode
    from artjudge.imaging.views import Views
    from benchmarks.judges.folds import caching_judge

    repeated = [jpeg(number) for number in range(distinct)]
    loaded = caching_judge(judge)
    for content in repeated:
        extract(Views(decode(content)), loaded.model.design, loaded.extractors)
    for number in range(count):
        is_repeat = distinct and FRESH <= number < count - FRESH
        content = repeated[number % distinct] if is_repeat else jpeg(distinct + number)
        path = folder / f"{number // 500:03}" / f"{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content + str(number).encode())  # after the end marker: a new digest


def prepare_scan(path):
    from PIL import Image
    from skimage import data

    exif = Image.Exif()
    exif[0x0112] = 6  # turned, which takes a second copy of the pixels
    scan = Image.fromarray(data.astronaut()).resize(SCAN_SIZE, Image.Resampling.NEAREST)
    options = {".png": {"compress_level": 1}, ".jpg": {"progressive": True, "subsampling": 0}}
    scan.save(path, exif=exif, **options.get(path.suffix, {}))


def apart(function, *arguments):
    """In another process, because a child's peak memory starts from its parent's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(function, arguments)


def classify(source, judge, expected):
    """CPU seconds, wall seconds and peak GiB of one whole command."""
    started = time.perf_counter()
    command = [ARTJUDGE, "classify", source, "--jsonl", "--judge", judge]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        judged = sum("medium" in json.loads(line) for line in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status or judged != expected:
        sys.exit(f"judged {judged} of {expected} pictures in {source}")
    peak = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10_000])
    parser.add_argument("--distinct", type=int, default=0)
    parser.add_argument("--scans", nargs="*", default=["jpg", "png", "tif"])
    parser.add_argument("--judge", default="default")
    options = parser.parse_args()

    print("| Input | CPU, s | Wall, s | CPU ms a picture | Peak GiB |\n|---|---|---|---|---|")
    for job in [*options.sizes, *options.scans]:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["ARTJUDGE_CACHE"] = f"{scratch}/cache"
            if isinstance(job, int):
                source, count, name = Path(scratch, "pictures"), job, f"{job:,} pictures"
                apart(prepare_folder, source, count, options.distinct, options.judge)
            else:
                source, count, name = Path(scratch, f"scan.{job}"), 1, f"200-megapixel .{job}"
                apart(prepare_scan, source)
            cpu, wall, peak = classify(source, options.judge, count)
        milliseconds = 1000 * cpu / count
        print(f"| {name} | {cpu:.0f} | {wall:.0f} | {milliseconds:.1f} | {peak:.2f} |")


if __name__ == "__main__":
    main()
