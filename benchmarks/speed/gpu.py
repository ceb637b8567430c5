"""Pictures a second on a GPU, beside the plain way: `python -m benchmarks.speed.gpu CORPUS`.

Without a GPU it times the host's share alone, with a stand-in that answers for the network at once.
That share sets the ceiling: the cores over a worker's time, or one over the main process's.
"""

import argparse
import gc
import os
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import timm
import torch
from PIL import Image

import artjudge
from artjudge.eval.judge import dispatch, extraction
from artjudge.imaging import sample, views
from artjudge.imaging.backbones import batching
from artjudge.imaging.backbones.devices import resolve_device
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.inputs import Picture, collect
from benchmarks.common import print_table

BATCH, CORES, REPEATS = 64, 16, 3
STEPS = {
    "Decoding": [(Picture, "load")],
    "Finding the work": [(extraction, "find_work")],
    "Trimming, and the blank share": [(views, "content_bounds"), (sample, "blank_shares")],
    "Cutting views": [(views, "squashed"), (views, "cut_patches")],
    "The signature": [(extraction, "signature")],
    "The heads": [(extraction, "predict")],
}


def plain_views(path, count=4):
    """The plain way's share of the work on the host: (count, 3, 224, 224) bytes."""
    pixels = np.array(Image.open(path).convert("RGB").resize((448, 448)))
    return (
        torch.from_numpy(pixels)
        .view(2, 224, 2, 224, 3)
        .permute(0, 2, 4, 1, 3)
        .flatten(0, 1)[:count]
    )


def rate(run, items):
    """Items a second, after a run that pays for the start."""
    run(items[: len(items) // 4 + 1])
    start = time.perf_counter()
    run(items)
    return f"{len(items) / (time.perf_counter() - start):,.0f}"


def plain_rates(name, count, paths, device):
    """With a `DataLoader`, and the network alone. Its random weights do not change its speed."""
    network = timm.create_model(name).eval().to(device, torch.float16)

    @torch.inference_mode()
    def run(batches):
        for batch in batches:
            last = network(batch.to(device, non_blocking=True).half() / 255)
        last.cpu()

    def loaded(paths):
        collate = partial(collated, count=count)
        options = {"num_workers": min(os.cpu_count(), CORES), "pin_memory": True}
        run(torch.utils.data.DataLoader(paths, BATCH, collate_fn=collate, **options))

    ready = collated(paths[:BATCH], count).to(device)
    return rate(loaded, paths), rate(lambda paths: run([ready] * -(-len(paths) // BATCH)), paths)


def collated(paths, count):
    return torch.cat([plain_views(path, count) for path in paths])


def gpu_table(name, paths, device):
    def with_workers(count, run, items):
        with patch.dict(os.environ, OMP_NUM_THREADS=str(count)):
            dispatch.POOL.close()
            return rate(run, items[: max(len(items) * count // CORES, 4)])

    def classify(judge):
        return partial(artjudge.classify, judge=judge)

    def update(tensors):
        for batch in tensors.split(BATCH):
            metric.update(batch)

    gpu, cpu = (artjudge.load_judge(name, device=d, cache=False) for d in (device, "cpu"))
    metric = artjudge.MediumScore("oil", value_range=(0, 255), judge=gpu)
    squares = [np.array(Image.open(path).resize((512, 512))) for path in paths[: len(paths) // 4]]
    tensors = torch.tensor(np.stack(squares), device=device).permute(0, 3, 1, 2).half()
    rows = {
        "Plain DenseNet-161 on four patches; the network alone": plain_rates(
            "densenet161", 4, paths, device
        ),
        "Plain SigLIP on three views; the network alone": plain_rates(
            "vit_base_patch16_siglip_224", 3, paths, device
        ),
        "`classify` on the GPU, with 1, 4 and 16 workers": [
            with_workers(count, classify(gpu), paths) for count in (1, 4, CORES)
        ],
        "`classify` on the CPU, with 1, 8 and 16 workers": [
            with_workers(count, classify(cpu), paths[: len(paths) // 8]) for count in (1, 8, CORES)
        ],
        "`score` on the GPU": [rate(partial(artjudge.score, medium="oil", judge=gpu), paths)],
        "`MediumScore`, from tensors on the GPU": [rate(update, tensors)],
    }
    print_table(["Pictures a second", device], [(row, "; ".join(r)) for row, r in rows.items()])


class Replay:
    """Stands in for the network: each reader gets the features that it got the first time."""

    def __init__(self):
        self.run_batch, self.features = batching.run_batch, {}

    def __call__(self, requests):
        if new := [request for request in requests if request.reader.key not in self.features]:
            keys = [request.reader.key for request in new]
            self.features.update(zip(keys, self.run_batch(new), strict=True))
        return [self.features[request.reader.key] for request in requests]


def step_times(work):
    """CPU milliseconds in each step, and in all: the least of a few runs, as others disturb it."""

    def timed(step, function):
        def run(*arguments):
            start = time.thread_time()
            result = function(*arguments)
            spent[step] += time.thread_time() - start
            return result

        return run

    runs = []
    for _ in range(REPEATS):
        spent = dict.fromkeys([*STEPS, "All"], 0.0)
        hooks = [(step, *hook) for step, hooks in STEPS.items() for hook in hooks]
        patches = [patch.object(o, name, timed(step, getattr(o, name))) for step, o, name in hooks]
        for hook in patches:
            hook.start()
        timed("All", work)()
        patch.stopall()
        runs.append(list(spent.values()))
    return 1000 * np.min(runs, axis=0)


def host_table(name, paths):
    judge = artjudge.load_judge(name, cache=False).on("cpu", float32=True)
    network, pictures = Replay(), collect(paths)

    def work(picture, framing):
        shared = judge.sample(picture, framing, ForwardPasses(network))
        judge.assess_sample(shared, realism=framing != "work")

    def main_process(run):
        with (
            patch.object(dispatch, "_process_count", lambda *_: 2),
            patch.object(batching, "run_batch", network),
        ):
            run(paths[:4])
            gc.collect()  # or a sweep of torch's objects would fall to a few pictures
            start = time.process_time()
            run(paths * REPEATS)
            return 1000 * (time.process_time() - start) / len(paths) / REPEATS

    plain = np.mean([step_times(partial(plain_views, path))[-1] for path in paths])
    columns = []
    for framing, run in (
        ("work", partial(artjudge.classify, judge=judge)),
        ("whole", partial(artjudge.score, medium="oil", judge=judge)),
    ):
        *steps, worker = np.mean([step_times(partial(work, p, framing)) for p in pictures], axis=0)
        main = main_process(run)
        ceiling = 1000 * min(CORES / (worker + main), 1 / main)
        columns.append(
            [*steps, worker - sum(steps), worker, main, (worker + main) / plain, ceiling]
        )
    rows = [*STEPS, "All else", "A worker in all", "The main process"]
    rows += ["Both, over the plain way's", f"Ceiling on {CORES} cores, pictures a second"]
    figures = ([f"{value:.1f}" for value in column] for column in columns)
    print_table(["CPU ms a picture", "`classify`", "`score`"], zip(rows, *figures, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--judge", default="default")
    parser.add_argument("--device", help="time the whole table here, even if it is the CPU")
    parser.add_argument("--count", type=int, help="pictures: 2,048 on a GPU, and else 40")
    options = parser.parse_args()
    paths = sorted(options.corpus.glob("t*/*/*.jpg"), key=lambda path: path.name)
    device = resolve_device(options.device or "auto")
    if options.device or device != "cpu":
        gpu_table(options.judge, list(islice(cycle(paths), options.count or 2048)), device)
    else:
        host_table(options.judge, paths[: options.count or 40])


if __name__ == "__main__":
    main()
