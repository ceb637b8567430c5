"""Pictures a second on a GPU, beside the plain way: `python -m benchmarks.speed.gpu CORPUS`.

The plain way is DenseNet-161 in float16 on four patches a picture, fed by a `DataLoader`. Its
weights are random, which does not change its speed.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import timm
import torch
from PIL import Image

import artjudge
from artjudge.eval.judge import dispatch
from artjudge.imaging.support.workers import worker_count
from benchmarks.common import print_table
from benchmarks.speed.judge_speed import PROGRAM, timed

BATCH = 64
PLAIN_LAPS = 3  # over the pictures, or filling the loader's queue would take a third of its time
TENSOR_SIDE = 512
PLAIN_SCRIPT = "import sys, benchmarks.speed.gpu as gpu; gpu.Plain(sys.argv[1])(sys.argv[2:])"


def plain_patches(paths):
    """(4 * pictures, 3, 224, 224) bytes."""
    pixels = np.stack([Image.open(path).convert("RGB").resize((448, 448)) for path in paths])
    quarters = torch.from_numpy(pixels).view(-1, 2, 224, 2, 224, 3)
    return quarters.permute(0, 1, 3, 5, 2, 4).flatten(0, 2)


class Plain:
    def __init__(self, device):
        self.device = device
        self.network = timm.create_model("densenet161").eval().to(device, torch.float16)

    def __call__(self, paths):
        workers = min(worker_count(), -(-len(paths) // BATCH))
        options = {"collate_fn": plain_patches, "num_workers": workers, "pin_memory": True}
        self.run(torch.utils.data.DataLoader(paths, BATCH, **options))

    @torch.inference_mode()
    def run(self, batches):
        for batch in batches:
            last = self.network(batch.to(self.device, non_blocking=True).half() / 255)
        last.cpu()


def rate(run, items, each=1):
    """Pictures a second, after a short run that pays for the start. An item holds `each`."""
    run(items[:BATCH])
    start = time.perf_counter()
    run(items)
    return each * len(items) / (time.perf_counter() - start)


def function_rates(name, paths, device):
    """With the networks loaded and the workers started."""
    plain, ready = Plain(device), plain_patches(paths[:BATCH]).to(device)
    yield "The plain way", rate(plain, paths * PLAIN_LAPS)
    yield "Its network alone", rate(plain.run, [ready] * 16, len(paths[:BATCH]))

    gpu, cpu = (artjudge.load_judge(name, device=d, cache=False) for d in (device, "cpu"))
    classify = partial(artjudge.classify, judge=gpu)
    score = partial(artjudge.score, medium="oil", judge=gpu)
    few = paths[: len(paths) // 4]
    yield "`classify`", rate(classify, paths)
    yield "`score`", rate(score, paths)
    yield "`score` with sources", rate(lambda some: score(some, sources=some), few)

    squares = [Image.open(path).convert("RGB").resize((TENSOR_SIDE,) * 2) for path in few]
    tensors = torch.tensor(np.stack(squares), device=device).permute(0, 3, 1, 2).half()
    metric = artjudge.MediumScore("oil", value_range=(0, 255), judge=gpu)
    for size in (BATCH, 8):

        def update(pictures, size=size):
            for batch in pictures.split(size):
                metric.update(batch)

        yield f"`MediumScore`, in batches of {size}", rate(update, tensors[: 24 * size])

    for count in (4, 8):
        dispatch.POOL.close()
        with patch.dict(os.environ, OMP_NUM_THREADS=str(count)):
            yield f"`classify` with {count} workers", rate(classify, paths[: 48 * count])
    yield "`classify` on the CPU", rate(partial(artjudge.classify, judge=cpu), paths[: 3 * BATCH])
    dispatch.POOL.close()


def command_seconds(name, paths, counts, device):
    """Of whole processes. Their cache holds the backbone, and none of the pictures."""
    ours = ["--judge", name]
    commands = {
        "The plain way": [sys.executable, "-c", PLAIN_SCRIPT, device],
        "`classify --json`": [PROGRAM, "classify", "--json", *ours],
        "`classify --csv`": [PROGRAM, "classify", "--csv", *ours],
        "`score --json`": [PROGRAM, "score", "--medium", "oil", "--json", *ours],
    }
    with tempfile.TemporaryDirectory() as folder:
        primed = f"{folder}/primed"
        timed([*commands["`score --json`"], paths[-1]], primed)
        for number, (label, command) in enumerate(commands.items()):
            caches = (shutil.copytree(primed, f"{folder}/{number}-{n}") for n in counts)
            runs = map(timed, ([*command, *paths[:count]] for count in counts), caches)
            yield label, *(f"{seconds:.1f}" for seconds, _, _ in runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--judge", default="default")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--count", type=int, default=2048, help="pictures in the largest job")
    options = parser.parse_args()
    paths = sorted(options.corpus.glob("t*/*/*.jpg"), key=lambda path: path.name)
    rates = function_rates(options.judge, paths[: options.count], options.device)
    print_table(["Function", "Pictures a second"], [(row, f"{n:,.0f}") for row, n in rates])
    counts = 1, options.count
    rows = command_seconds(options.judge, paths, counts, options.device)
    print_table(["Command, seconds", *(f"{count:,}" for count in counts)], list(rows))


if __name__ == "__main__":
    main()
