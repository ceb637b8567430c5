"""Run many pictures' requests through a torch backbone at once, and reduce them on its device."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch

from artjudge.imaging.backbones.devices import one_torch_call
from artjudge.imaging.backbones.readers import Features, Request, deepest

_Call = tuple[Sequence[Request], Future[list[Features]]]

Item = TypeVar("Item")

_BATCH_VIEWS = {"cuda": 64, "mps": 16}
_REDUCED_TOGETHER = 32  # requests of one reader: the default judge's, in a full batch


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
        if not calls:  # an earlier batch took them
            return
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
    device = backbone.runtime.device
    # CUDA picks its kernels by shape. With one shape, no picture depends on its neighbours.
    padded = device.startswith("cuda")
    batch = _filled([*views.values()], _BATCH_VIEWS["cuda"] if padded else 1)

    def parts(group: Sequence[Request]) -> tuple[torch.Tensor, ...]:
        """(views of a request, requests) indices into the batch, a few requests at a time."""
        rows = [[row_of[id(view)] for view in request.views] for request in group]
        filled = _filled(rows, _REDUCED_TOGETHER if padded else 1)
        return torch.tensor(filled, device=device).T.split(_REDUCED_TOGETHER, dim=1)

    network = backbone.torch_network(len(batch[0]))
    with one_torch_call(), torch.inference_mode():
        groups = list(by_reader.values())
        # Sent first: a copy from the host waits for the kernels that are queued before it.
        indices = list(map(parts, groups))
        half = backbone.arithmetic == "float16"
        select = network.activations(np.stack(batch), deepest(requests), half)
        reduced = [
            torch.cat([group[0].reader.reduce(*map(select, rows)) for rows in rows_by_part])
            for group, rows_by_part in zip(groups, indices, strict=True)
        ]
        return {
            request: features
            for group, tensor in zip(groups, reduced, strict=True)
            for request, features in zip(group, tensor[: len(group)].cpu().numpy(), strict=True)
        }


def _filled(items: list[Item], multiple: int) -> list[Item]:
    """Lengthened to a multiple of `multiple`, by repeating the first."""
    return items + items[:1] * (-len(items) % multiple)
