"""Run many pictures' requests through a torch backbone at once, and reduce them on its device."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import torch

from artjudge.imaging.backbones.devices import one_torch_call
from artjudge.imaging.backbones.readers import Features, Request, deepest

_Call = tuple[Sequence[Request], Future[list[Features]]]

_BATCH_VIEWS = {"cuda": 64, "mps": 16}


class Batcher:
    """Gathers the requests that arrive while the device is busy into its next batch.

    Args:
        device: On a CPU, which gains nothing from batches, each call runs by itself.
        batch_views: The most views in a batch, in place of the device's own number.
    """

    def __init__(self, device: str, batch_views: int | None = None) -> None:
        self._batch_views = batch_views or _BATCH_VIEWS.get(device.partition(":")[0], 1)
        self._waiting: deque[_Call] = deque()
        self._thread = ThreadPoolExecutor(1)

    def submit(self, requests: Sequence[Request]) -> Future[list[Features]]:
        future: Future[list[Features]] = Future()
        self._waiting.append((requests, future))
        self._thread.submit(self._run_next)
        return future

    def __call__(self, requests: Sequence[Request]) -> list[Features]:
        return self.submit(requests).result()

    def _run_next(self) -> None:
        calls: list[_Call] = []
        views = 0
        while self._waiting:
            views += len({id(view) for request in self._waiting[0][0] for view in request.views})
            if calls and views > self._batch_views:
                break
            calls.append(self._waiting.popleft())
        try:
            features = iter(run_batch([request for requests, _ in calls for request in requests]))
            for requests, future in calls:
                future.set_result([next(features) for _ in requests])
        except Exception as error:  # each caller raises it
            for _, future in calls:
                future.set_exception(error)


def run_batch(requests: Sequence[Request]) -> list[Features]:
    """Each request's features, from one forward pass for each backbone and size of view."""
    groups = defaultdict(list)
    for request in requests:
        groups[str(request.reader.backbone), len(request.views[0])].append(request)
    features: dict[Request, Features] = {}
    for group in groups.values():
        features |= _run_group(group)
    return [features[request] for request in requests]


def _run_group(requests: Sequence[Request]) -> dict[Request, Features]:
    backbone = requests[0].reader.backbone
    views = {id(view): view for request in requests for view in request.views}
    row_of = {identity: row for row, identity in enumerate(views)}
    by_reader = defaultdict(list)
    for request in requests:
        by_reader[request.reader.key].append(request)
    batch = list(views.values())
    if backbone.runtime.device.startswith("cuda"):
        # CUDA picks its kernels by shape. With one shape, no picture depends on its neighbours.
        batch += batch[:1] * (-len(batch) % _BATCH_VIEWS["cuda"])

    network = backbone.torch_network(len(batch[0]))
    with one_torch_call(), torch.inference_mode():
        # Sent first: a copy from the host waits for the kernels that are queued before it.
        rows = {
            key: torch.tensor(
                [[row_of[id(view)] for view in request.views] for request in group],
                device=backbone.runtime.device,
            )
            for key, group in by_reader.items()
        }
        half = backbone.arithmetic == "float16"
        select = network.activations(np.stack(batch), deepest(requests), half)
        reduced = [
            group[0].reader.reduce(*map(select, rows[key].T)) for key, group in by_reader.items()
        ]
        return {
            request: features
            for group, tensor in zip(by_reader.values(), reduced, strict=True)
            for request, features in zip(group, tensor.cpu().numpy(), strict=True)
        }
