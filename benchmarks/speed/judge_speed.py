"""`classify` beside the plain way: `python -m benchmarks.speed.judge_speed CORPUS [COUNT]`.

The peer is DenseNet-161 in float32 on four patches a picture. Its weights are random, which does
not change its speed. Every figure is of a whole process, start-up included.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def main(corpus: str, count: str = "200") -> None:
    paths = sorted(Path(corpus).glob("test/*/*.jpg"), key=lambda path: path.name)[: int(count)]
    program = Path(sys.executable).with_name("artjudge")
    print("| Run | Seconds | CPU s a picture | MiB | Times the peer's speed | Second run |")
    with tempfile.TemporaryDirectory() as cache:
        peer, cpu, memory = timed([sys.executable, "-c", PEER, *paths], cache)
        print(f"| peer | {peer:.1f} | {cpu / len(paths):.2f} | {memory:.0f} | 1 | |")
        for judge in ("fast", "dinov2"):
            command = [program, "classify", "--json", "--device", "cpu", "--judge", judge, *paths]
            (first, cpu, memory), (second, _, _) = timed(command, cache), timed(command, cache)
            print(
                f"| {judge} | {first:.1f} | {cpu / len(paths):.2f} | {memory:.0f} "
                f"| {peer / first:.1f} | {second:.1f} s, {first / second:.0f} times as fast |"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
