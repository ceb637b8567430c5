"""Judge pictures on Ray Data: the code that runs in threads otherwise, in a pool of actors."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.ray_cluster import cluster
from artjudge.eval.judge.transfer import with_picture, without_picture
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import ArtjudgeError

if TYPE_CHECKING:
    import ray.data

Made = TypeVar("Made")

# One row, `parcel`: a few pictures or their results, pickled for the trip as Ray does itself.
Batch = dict[str, Any]

_PARCEL_PICTURES = 8
_PARCEL_BYTES = 32 * 2**20
_READERS = 4
_ACTORS_PER_GPU = 4  # each decodes on one core, which is too slow to feed a GPU alone
_ATTEMPTS = 3


def ray_map(
    work: Callable[[Picture], Made], pictures: Iterable[Picture], address: str, on_gpu: bool = False
) -> Iterator[Made | Unreadable]:
    """What `work` gives for each picture, in order, as each is ready."""
    pictures = list(pictures)
    if not pictures:
        return
    with cluster(address) as is_local:
        import ray

        originals = iter(pictures)
        try:
            attempts = ray.remote(_Attempts).options(num_cpus=0, label_selector=_here()).remote()
            for row in _pipeline(pictures, work, attempts, not is_local, on_gpu).iter_rows():
                results = pickle.loads(row["parcel"])
                if isinstance(results, ArtjudgeError):
                    raise results
                for result, picture in zip(results, originals, strict=False):
                    yield with_picture(result, picture)
        except ray.exceptions.RayError as error:
            raise ArtjudgeError(
                f"Ray's workers failed: {str(error).strip().splitlines()[-1]} Check that each has "
                "this version of artjudge, and run again: finished work is cached."
            ) from error


def _pipeline(
    pictures: list[Picture], work: object, attempts: Any, send_bytes: bool, on_gpu: bool
) -> ray.data.Dataset:
    import ray.data

    parcels = [{"parcel": pickle.dumps(parcel)} for parcel in _parcels(pictures)]
    dataset: ray.data.Dataset = ray.data.from_items(parcels, override_num_blocks=len(parcels))
    context = dataset.context  # the dataset's own copy
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    context.issue_detectors_config.detectors = []  # they ask the dashboard
    if send_bytes:
        # Read on this machine, so that the others need no shared file system.
        dataset = dataset.map_batches(
            _with_bytes,
            batch_size=None,
            compute=ray.data.TaskPoolStrategy(size=min(_READERS, len(parcels))),
            num_cpus=0,
            label_selector=_here(),
        )
    resources = ray.cluster_resources()
    places = resources.get("CPU", 0)
    if on_gpu:
        places = min(places, resources.get("GPU", 0) * _ACTORS_PER_GPU)
    pool = ray.data.ActorPoolStrategy(
        min_size=1,
        max_size=len(parcels),
        initial_size=max(1, min(int(places), len(parcels))),
        max_tasks_in_flight_per_actor=2,
    )
    return dataset.map_batches(
        _Assessor,
        fn_constructor_args=(work, attempts),
        batch_size=None,
        compute=pool,
        num_cpus=1,
        num_gpus=1 / _ACTORS_PER_GPU if on_gpu else 0,
    )


def _here() -> dict[str, str]:
    import ray

    return {"ray.io/node-id": ray.get_runtime_context().get_node_id()}


def _parcels(pictures: list[Picture]) -> Iterator[dict[int, Picture]]:
    """A few pictures at a time, by their places in the list."""
    parcel: dict[int, Picture] = {}
    size = 0
    for place, picture in enumerate(pictures):
        if len(parcel) == _PARCEL_PICTURES or size > _PARCEL_BYTES:
            yield parcel
            parcel, size = {}, 0
        parcel[place] = replace(picture, path=picture.path and picture.path.absolute())
        if isinstance(picture.content, np.ndarray):
            size += picture.content.nbytes
        elif picture.path:
            with suppress(OSError):
                size += picture.path.stat().st_size
    yield parcel


def _with_bytes(batch: Batch) -> Batch:
    [parcel] = map(pickle.loads, batch["parcel"])
    return {
        "parcel": [pickle.dumps({place: picture.in_memory() for place, picture in parcel.items()})]
    }


class _Attempts:
    """Counts the workers that died on each picture, since Ray Data would retry for ever."""

    def __init__(self) -> None:
        self.unfinished: Counter[int] = Counter()

    def begin(self, place: int) -> int:
        self.unfinished[place] += 1
        return self.unfinished[place]

    def finish(self, place: int) -> None:
        del self.unfinished[place]


class _Assessor:
    """Lives as long as its actor, so the judge's backbone is loaded once."""

    def __init__(self, work: Callable[[Picture], object], attempts: Any) -> None:
        self.work, self.attempts = work, attempts

    def __call__(self, batch: Batch) -> Batch:
        [parcel] = map(pickle.loads, batch["parcel"])
        try:
            return {"parcel": [pickle.dumps([*starmap(self._assess, parcel.items())])]}
        except ArtjudgeError as error:  # such as a missing backbone: the user gets it unwrapped
            return {"parcel": [pickle.dumps(error)]}

    def _assess(self, place: int, picture: Picture) -> bytes:
        import ray

        if ray.get(self.attempts.begin.remote(place)) > _ATTEMPTS:
            reason = f"{_ATTEMPTS} workers died on it; give them more memory, or save it again"
            return pickle.dumps(Unreadable(picture.name, reason))
        result = without_picture(self.work(picture), picture)
        ray.get(self.attempts.finish.remote(place))
        return result
