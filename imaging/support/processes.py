"""Worker processes, for work that holds the GIL. They can ask the parent to use its GPU.

They are plain subprocesses that import artjudge alone. Unlike those of `multiprocessing`, they
neither run the user's script again nor inherit its threads, and a daemonic process may start them.
Pickles pass only between this process and its own children.
"""

from __future__ import annotations

import io
import itertools
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

from artjudge.imaging.support.errors import ArtjudgeError, silence_decoders

Handler = Callable[[Any], "Future[Any]"]

_START = (
    "import pickle, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "sys.path[:] = pickle.load(sys.stdin.buffer);"
    f"from {__name__} import serve; serve()"
)
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)
# glibc would hand each picture's arrays back to the system, and fault their pages in for the next.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TOP_PAD_": str(2**24)}
_PIPE_BYTES = 2**20  # a picture's views in one write, where the default takes seven turns


class _Channel:
    """Calls in both directions over two pipes. `handle` answers those of the other side.

    An object in `shared`, which both sides hold, travels as its index.
    """

    def __init__(self, reader: IO[bytes], writer: IO[bytes], handle: Handler, shared: Any) -> None:
        self._reader, self._writer, self._handle, self._shared = reader, writer, handle, shared
        self._indices = {id(value): index for index, value in enumerate(shared)}
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._numbers = itertools.count()
        self.calls: dict[int, Future[Any]] = {}
        self.closed = False

    def call(self, payload: object) -> Future[Any]:
        number = next(self._numbers)
        future = self.calls[number] = Future()
        try:
            self._send("call", number, payload)
        except BaseException:
            del self.calls[number]
            raise
        if self.closed:
            self._fail_calls()
        return future

    def send_raw(self, content: bytes) -> None:
        self._outbox.put(content)

    def listen(self) -> None:
        """Until the other side has gone."""
        threading.Thread(target=self._write, daemon=True).start()
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError), self._reader:
                while True:
                    unpickler = _Unpickler(self._reader)
                    unpickler.shared = self._shared
                    kind, number, payload = unpickler.load()
                    if kind == "call":
                        self._start(payload).add_done_callback(partial(self._answer, number))
                    else:
                        _settle(self.calls.pop(number), kind, payload)
        finally:
            self.closed = True
            self._outbox.put(None)
            self._fail_calls()

    def _start(self, payload: object) -> Future[Any]:
        try:
            return self._handle(payload)
        except Exception as error:  # as after Ctrl-C, when Python starts no further work
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def _fail_calls(self) -> None:
        stopped = ArtjudgeError(
            "A worker process stopped, perhaps for lack of memory. Set OMP_NUM_THREADS to use "
            "fewer, and run again: finished work is cached."
        )
        for future in list(self.calls.values()):
            _settle(future, "error", stopped)

    def _answer(self, number: int, done: Future[Any]) -> None:
        try:
            self._send("result", number, done.result())
        except Exception as error:  # the caller raises it
            self._send("error", number, _portable(error))

    def _send(self, *message: object) -> None:
        pickler = _Pickler(content := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.indices = self._indices
        pickler.dump(message)
        self._outbox.put(content.getvalue())

    def _write(self) -> None:
        with suppress(OSError), self._writer:
            while (content := self._outbox.get()) is not None:
                self._writer.write(content)
                self._writer.flush()


class _Pickler(pickle.Pickler):
    indices: dict[int, int]

    def persistent_id(self, value: object) -> int | None:
        return self.indices.get(id(value))


class _Unpickler(pickle.Unpickler):
    shared: list[Any]

    def persistent_load(self, index: int) -> Any:
        return self.shared[index]


def _portable(error: Exception) -> Exception:
    """The error for another process, with its message first and its traceback as a note.

    A library's own error may not unpickle, and torch's would make a worker import torch.
    """
    if isinstance(error, ArtjudgeError):
        return error
    sent: Exception
    if isinstance(error, MemoryError):
        sent = MemoryError(str(error))
    elif isinstance(error, OSError) and error.errno:
        sent = OSError(error.errno, error.strerror, error.filename)
    elif type(error) is RuntimeError:
        sent = RuntimeError(str(error))
    else:
        sent = RuntimeError(f"{type(error).__name__}: {error}")
    sent.add_note("".join(traceback.format_exception(error)))
    return sent


def _settle(future: Future[Any], kind: str, payload: Any) -> None:
    with suppress(InvalidStateError):  # it was cancelled
        (future.set_result if kind == "result" else future.set_exception)(payload)


class WorkerProcesses:
    """Runs `work(item, ask)` in other processes, where `ask(question)` calls `answer` here.

    Args:
        count: How many processes to start.
        threads: How many items each has in hand. It works on one while the others wait in `ask`.
        shared: Large objects that `work` or a question refers to. They are sent once.
        answer: Takes a worker's question, and must not block.
    """

    def __init__(self, count: int, threads: int, shared: list[Any], answer: Handler) -> None:
        self.capacity = count * threads
        self._owner = os.getpid()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._channels: list[_Channel] = []
        greeting = pickle.dumps(sys.path) + pickle.dumps((threads, shared))
        for _ in range(count):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_KEEP_FREED_MEMORY | os.environ | dict.fromkeys(_ONE_THREAD, "1"),
            )
            assert process.stdin and process.stdout
            _widen(process.stdin, process.stdout)
            channel = _Channel(process.stdout, process.stdin, answer, shared)
            channel.send_raw(greeting)
            threading.Thread(target=channel.listen, daemon=True).start()
            self._processes.append(process)
            self._channels.append(channel)

    @property
    def alive(self) -> bool:
        """False once one has stopped, and in a fork of their parent."""
        return self._owner == os.getpid() and not any(channel.closed for channel in self._channels)

    def submit(self, work: Callable[..., Any], item: object, large: bool = False) -> Future[Any]:
        """To the least busy process. `large` items all go to one, which bounds the memory."""
        channels = self._channels[:1] if large else self._channels
        return min(channels, key=lambda channel: len(channel.calls)).call((work, item))

    def close(self) -> None:
        """Stop them at once. They write only to the cache, where an entry is whole or absent."""
        for channel, process in self._running():
            channel.closed = True
            process.kill()
        for _, process in self._running():
            process.wait()

    def _running(self) -> Iterator[tuple[_Channel, subprocess.Popen[bytes]]]:
        if self._owner == os.getpid():
            yield from zip(self._channels, self._processes, strict=True)


def _widen(*pipes: IO[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with suppress(OSError):  # over the user's limit
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def serve() -> None:
    """A worker's whole life. It ends when its parent does."""
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints gets into the pipe
    silence_decoders()  # the caller's own filters do not reach this process
    threads, shared = pickle.load(sys.stdin.buffer)
    pool = ThreadPoolExecutor(threads)
    turn = threading.Lock()  # threads that ran at once would pass the GIL at every NumPy call

    def ask(question: object) -> Any:
        answer = channel.call(question)
        turn.release()
        try:
            return answer.result()
        finally:
            turn.acquire()

    def run(work: Callable[..., Any], item: object) -> Any:
        with turn:
            return work(item, ask)

    channel = _Channel(sys.stdin.buffer, to_parent, lambda job: pool.submit(run, *job), shared)
    try:
        channel.listen()
    except Exception:
        traceback.print_exc()
    os._exit(0)
