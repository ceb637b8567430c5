"""`classify` beside the plain way: `python -m benchmarks.speed.judge_speed CORPUS [options]`.

The peer is DenseNet-161 in float32 on four patches a picture. Its weights are random, which does
not change its speed. Every figure is of a whole process, start-up included.
`--released PROGRAM` names the `artjudge` of an earlier release, for the cold start.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("artjudge")
PEER = """
import sys, numpy, timm, torch
from PIL import Image
network = timm.create_model("densenet161").eval()
for path in sys.argv[1:]:
    picture = torch.tensor(numpy.asarray(Image.open(path).convert("RGB").resize((448, 448))))
    patches = picture.view(2, 224, 2, 224, 3).permute(0, 2, 4, 1, 3).reshape(4, 3, 224, 224)
    with torch.inference_mode():
        network(patches / 255)
"""


def timed(command: list, cache: str) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds, and peak memory in MiB."""
    start = time.perf_counter()
    environment = os.environ | {"ARTJUDGE_CACHE": cache}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[:2]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def print_folder(paths: list[Path], cache: str) -> None:
    print("| Run | Seconds | CPU s a picture | MiB | Times the peer: clock, CPU | Second run, s |")
    peer, peers_cpu, memory = timed([sys.executable, "-c", PEER, *paths], cache)
    print(f"| peer | {peer:.1f} | {peers_cpu / len(paths):.2f} | {memory:.0f} | | |", flush=True)
    for judge in ("siglip2", "siglip", "siglip-small"):
        command = [PROGRAM, "classify", "--json", "--device", "cpu", "--judge", judge, *paths]
        (first, cpu, memory), (second, _, _) = timed(command, cache), timed(command, cache)
        print(
            f"| {judge} | {first:.1f} | {cpu / len(paths):.2f} | {memory:.0f} "
            f"| {peer / first:.1f}, {peers_cpu / cpu:.1f} | {second:.1f} |",
            flush=True,
        )


def print_cold_starts(paths: list[Path], programs: list[Path], cache: str) -> None:
    """One new picture a process. The very first run also quantises the backbone."""
    print("| Program | First run, s | CPU s | Later runs, s | CPU s | 24 megapixels, s | CPU s |")
    large = Path(cache, "large.jpg")
    enlarge = "from PIL import Image; import sys; "
    enlarge += "Image.open(sys.argv[1]).resize((6000, 4000), 3).save(sys.argv[2], quality=92)"
    subprocess.run([sys.executable, "-c", enlarge, paths[0], large], check=True)
    for program in programs:
        command = [program, "classify", "--json", "--device", "cpu"]
        first, *later, scan = (timed([*command, path], cache)[:2] for path in (*paths, large))
        figures = " | ".join(f"{value:.2f}" for value in (*first, *sorted(later)[1], *scan))
        print(f"| {program} | {figures} |", flush=True)


def print_calls(paths: list[Path]) -> None:
    """With a loaded judge: one call a picture, over one call for all."""
    import artjudge

    judge, spent = artjudge.load_judge(device="cpu", cache=False), []
    for calls in ([paths[:2]], [paths], paths):  # the first loads the backbone
        start = time.perf_counter(), time.process_time()
        for pictures in calls:
            artjudge.classify(pictures, judge=judge)
        spent.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    clock, cpu = (single / together for together, single in zip(*spent[1:], strict=True))
    print(f"One call a picture takes {clock:.2f} times as long, and {cpu:.2f} times the CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--released", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    paths = sorted(options.corpus.glob("test/*/*.jpg"), key=lambda path: path.name)
    with tempfile.TemporaryDirectory() as cache:
        print_cold_starts(paths[-4:], [PROGRAM, *options.released], cache)
        if options.count:
            print_folder(paths[: options.count], cache)
    print_calls(paths[:16])


if __name__ == "__main__":
    main()
