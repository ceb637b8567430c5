"""The `artjudge` program: its commands, and the exit status of each way that it can end."""

from __future__ import annotations

import ctypes
import io
import os
import signal
import sys
import textwrap
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Annotated

import typer

from artjudge.cli.common.console import INCOMPLETE, INTERRUPTED, WRONG_USAGE, note
from artjudge.imaging.support.errors import ArtjudgeError, UsageError, silence_decoders

COMMANDS = (
    "demo",
    "classify",
    "audit",
    "review",
    "teach",
    "score",
    "gate",
    "compare",
    "curves",
    "study",
    "paint",
    "similar",
    "train",
    "benchmark",
    "references",
)
_LONGEST_DETAIL = 400


def main() -> None:
    """Whatever goes wrong ends in one line, and never in the status of a failed gate."""
    silence_decoders()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file name may not fit its encoding
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    try:
        with _native_exits_incomplete():
            status = _run()
    except BaseException as error:
        status, message = _explain(error)
        with suppress(OSError):
            if os.environ.get("ARTJUDGE_DEBUG"):
                traceback.print_exception(error)
            note(message)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # or Python would try again at exit, complain, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _run() -> int:
    app = typer.Typer(
        help="Judge which medium a picture reads as, score paintings against real ones, and paint.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        callback=_options,
    )
    # Only the command that is named, if one is: typer builds every option of each.
    for name in [name for name in COMMANDS if [name] == sys.argv[1:2]] or COMMANDS:
        app.command(name)(import_module(f"artjudge.cli.{name}").command)
    if sys.argv[1:2] == ["gate"]:
        import_module("artjudge.cli.gate").mark_files_incomplete(sys.argv[1:])
    try:
        app()
    except SystemExit as ending:
        # Typer and rich also exit with 1, on a closed pipe or the end of input.
        cause = ending.__context__
        if ending.code == INTERRUPTED:
            raise KeyboardInterrupt from ending
        status = ending.code or 0
        if status not in (0, WRONG_USAGE) and not isinstance(cause, typer.Exit):
            raise (cause or ending) from None
    print(end="", flush=True)  # so that a closed pipe or a full disk shows now
    return int(status)


def _interrupt(*_: object) -> None:
    """Raise once. A second exception would abandon threads in native code, and so abort."""
    first = time.monotonic()

    def again(*_: object) -> None:
        if time.monotonic() - first > 1:  # sooner, it is the same one, passed on by a wrapper
            os._exit(INTERRUPTED)

    signal.signal(signal.SIGINT, again)
    raise KeyboardInterrupt


@contextmanager
def _native_exits_incomplete() -> Iterator[None]:
    """OpenBLAS and OpenMP call C's `exit(1)` when they run out of memory or of threads."""
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if libc is None or not hasattr(libc, "gnu_get_libc_version"):  # others cannot unregister
        yield
        return
    running = True
    handler = ctypes.CFUNCTYPE(None)(lambda: running and os._exit(INCOMPLETE))
    libc["__cxa_atexit"](handler, None, handler)
    try:
        yield
    finally:
        running = False
        libc["__cxa_finalize"](handler)  # calls it once, and forgets it


def _explain(error: BaseException) -> tuple[int, str]:
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED, "Interrupted."
    if isinstance(error, BrokenPipeError):
        return INCOMPLETE, "Error: the output was closed before all of it was written."
    if isinstance(error, MemoryError):
        return INCOMPLETE, "Error: out of memory. Give it more, or set OMP_NUM_THREADS=1."
    if isinstance(error, (ArtjudgeError, OSError)):
        return WRONG_USAGE if isinstance(error, UsageError) else INCOMPLETE, f"Error: {error}"
    detail = textwrap.shorten(f"{type(error).__name__}: {error}", _LONGEST_DETAIL)
    return INCOMPLETE, f"Error: {detail} (set ARTJUDGE_DEBUG=1 to see where)"


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # slow to import

        print(f"artjudge {version('artjudge')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
