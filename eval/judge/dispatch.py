"""Share a judge's pictures out: to threads, to worker processes or to Ray, and to a GPU's batches.

The work on one picture is the same code everywhere. Where it needs a torch backbone it waits, while
its views go through the network in a batch with those of other pictures.
"""

from __future__ import annotations

import atexit
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import tee
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.transfer import with_picture, without_picture
from artjudge.imaging.backbones.backbone import Arithmetic, Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.backbones.readers import Request, RunRequests
from artjudge.imaging.inputs import Picture, file_stamp
from artjudge.imaging.sample import Sample
from artjudge.imaging.support.errors import UnreadablePictureError
from artjudge.imaging.support.workers import in_order, map_in_order, memory_bytes, worker_count
from artjudge.imaging.views import Framing
from artjudge.recognizer.columns import Extractor

if TYPE_CHECKING:
    from artjudge.imaging.backbones.batching import Batcher
    from artjudge.imaging.support.processes import WorkerProcesses

Made = TypeVar("Made")

_FEWEST_PROCESSES, _MOST_PROCESSES = 4, 64  # with fewer cores, threads seldom wait for the GIL
_PICTURES_A_PROCESS = 4  # that repay its start
_PICTURES_IN_HAND = 4  # for each core that feeds a GPU, so that it works while others wait
_LARGE_FILE = 100 * 2**20
_IDLE_SECONDS = 60
_PROCESS_BYTES = 640 * 2**20  # at its peak, with a backbone in int8
_MEMORY_SHARE = 0.6  # that the worker processes may fill


class Runnable(Protocol):
    """What dispatching needs of a judge."""

    runtime: Runtime
    arithmetic: Arithmetic
    extractors: list[Extractor]
    backbones: dict[Pretrained, Backbone]
    backlog: int

    def sample(self, picture: Picture, framing: Framing, passes: ForwardPasses) -> Sample: ...

    def lacks_weights(self, further: Iterable[Pretrained]) -> bool: ...


@dataclass(frozen=True)
class Job(Generic[Made]):
    """What is to be done with each picture. It must pickle."""

    work: Callable[[Any, Sample], Made]
    """Given the judge and the sample."""
    framing: Framing = "work"
    backbones: Sequence[Pretrained] = ()
    """Any that `work` needs beside the judge's own."""
    uses_torch: bool = False
    """`work` runs a network of its own on the judge's device, so it must stay in this process."""


@dataclass(frozen=True)
class _Task(Generic[Made]):
    judge: Runnable
    job: Job[Made]

    def __call__(
        self, picture: Picture, run_in_torch: RunRequests | None = None, alone: bool = False
    ) -> Made | Unreadable:
        passes = ForwardPasses(run_in_torch, side_by_side=alone)
        try:
            return self.job.work(self.judge, self.judge.sample(picture, self.job.framing, passes))
        except UnreadablePictureError as error:
            return Unreadable(picture.name, str(error))

    def in_worker(self, picture: Picture, ask: RunRequests) -> bytes:
        return without_picture(self(picture, ask), picture)


class _Pool:
    """The worker processes of the judge that last had any. They stay until they have been idle."""

    def __init__(self) -> None:
        self.judge: Runnable | None = None
        self._processes: WorkerProcesses | None = None
        self._calls = 0
        self._timer: threading.Timer | None = None
        self._lock = threading.RLock()  # the collector may close an abandoned call at any moment

    @contextmanager
    def running(self, judge: Runnable, count: int) -> Iterator[WorkerProcesses | None]:
        """None while another judge is using them."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if not (self.judge is judge and self._processes and self._processes.alive):
                self.close()
                if not self._calls:
                    self.judge, self._processes = judge, _start(judge, count)
            self._calls += 1
        try:
            yield self._processes if self.judge is judge else None
        finally:
            with self._lock:
                self._calls -= 1
                self._timer = threading.Timer(_IDLE_SECONDS, self.close)
                self._timer.daemon = True
                self._timer.start()

    def close(self) -> None:
        with self._lock:
            if self._processes and not self._calls:
                self._processes.close()
                self.judge = self._processes = None


POOL = _Pool()
atexit.register(POOL.close)


def _start(judge: Runnable, count: int) -> WorkerProcesses:
    from artjudge.imaging.support.processes import WorkerProcesses

    device = judge.runtime.device
    shared = [judge, *judge.extractors, *judge.backbones.values()]
    threads = 1 if device == "cpu" else _PICTURES_IN_HAND
    return WorkerProcesses(count, threads, shared, _Answers(device))


class _Answers:
    """Runs the requests of worker processes. torch is imported when the first one comes."""

    def __init__(self, device: str) -> None:
        self._device, self._lock = device, threading.Lock()
        self._batcher: Batcher | None = None

    def __call__(self, requests: Sequence[Request]) -> Future[Any]:
        with self._lock:
            if not self._batcher:
                from artjudge.imaging.backbones.batching import Batcher

                self._batcher = Batcher(self._device)
        return self._batcher.submit(requests)


def dispatch(
    judge: Runnable, job: Job[Made], pictures: Iterable[Picture], uncached: Callable[[], int]
) -> Iterator[Made | Unreadable]:
    """The job's result for each picture, in order. `uncached` estimates the work that is left."""
    task, device, ray = _Task(judge, job), judge.runtime.device, judge.runtime.ray
    alone = isinstance(pictures, Sequence) and len(pictures) == 1
    pictures = iter(pictures)
    # The first picture that needs a backbone downloads it: once, here, where Ctrl-C stops it.
    while ray in (None, "local") and judge.lacks_weights(job.backbones):
        if (picture := next(pictures, None)) is None:
            return
        yield task(picture, alone=True)

    if ray is not None:
        from artjudge.eval.judge.ray_extraction import ray_map

        yield from ray_map(task, pictures, ray, device.startswith("cuda"))
        return
    count = _process_count(judge, job, uncached)
    with POOL.running(judge, count) if count else nullcontext() as processes:
        if processes:
            yield from _in_processes(processes, task, pictures)
            return
        answers = _Answers(device)
        yield from map_in_order(
            lambda picture: task(picture, lambda requests: answers(requests).result(), alone),
            pictures,
            worker_count() * (1 if device == "cpu" else _PICTURES_IN_HAND),
        )


def _process_count(judge: Runnable, job: Job[Any], uncached: Callable[[], int]) -> int:
    """How many worker processes repay their start and fit in memory, or 0."""
    count = worker_count(_MOST_PROCESSES)
    if judge.runtime.device == "cpu" and (memory := memory_bytes()):
        count = min(count, int(_MEMORY_SHARE * memory / _PROCESS_BYTES))
    torch_has_the_cores = judge.runtime.device == "cpu" and judge.arithmetic != "int8"
    frozen = getattr(sys, "frozen", False) or not sys.executable
    if count < _FEWEST_PROCESSES or job.uses_torch or torch_has_the_cores or frozen:
        return 0
    if POOL.judge is not judge:
        judge.backlog += uncached()  # many small calls repay the start as one large call does
        if judge.backlog < _PICTURES_A_PROCESS * count:
            return 0
        judge.backlog = 0  # or two judges in turn would restart the processes at every call
    from joblib import cpu_count  # slow to import; it knows a container's quota

    return min(count, cpu_count())


def _in_processes(
    processes: WorkerProcesses, task: _Task[Made], pictures: Iterable[Picture]
) -> Iterator[Made | Unreadable]:
    def submit(picture: Picture) -> Future[bytes]:
        anywhere = replace(picture, path=picture.path and picture.path.absolute())
        return processes.submit(task.in_worker, anywhere, file_stamp(picture)[0] > _LARGE_FILE)

    pictures, originals = tee(pictures)
    yield from map(with_picture, in_order(submit, pictures, processes.capacity), originals)
