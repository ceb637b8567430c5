"""Connect to a Ray cluster, or start one that neither listens nor speaks beyond this machine."""

from __future__ import annotations

import logging
import os
import re
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pkgutil import resolve_name
from unittest.mock import patch

from artjudge.imaging.support.errors import ArtjudgeError, UsageError

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",  # else Ray Data looks for a Prometheus server to ask
    "RAY_BACKEND_LOG_LEVEL": "fatal",  # failures reach us as exceptions
}
# Each private name that is set or patched below, and the function of Ray's that must still read it.
_PRIVATE_NAMES = {
    "node:Node.start_api_server": "node:Node.start_head_processes",
    "ray_constants:ENABLE_RAY_CLUSTER": "services:get_node_ip_address",
    "ray_constants:ENABLE_RAY_CLUSTERS_ENV_VAR": None,
}
_TESTED_RAY = "2.61"
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_LOCAL_STORE_BYTES = 512 * 2**20
_CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str) -> Iterator[bool]:
    """Hold a connection to `local`, `auto` or `host:port`. Yields whether Ray was started here.

    A connection that the caller has already made is used as it is, and left open.
    """
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise ArtjudgeError('--ray needs the `ray` extra: pip install "ray[data]"')
    with ExitStack() as stack:
        stack.enter_context(_environment(_QUIET))
        import ray.data

        log = logging.getLogger("ray.data")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        if ray.is_initialized():
            yield False
            return
        if address == "local" or (address != "auto" and _reach(address) in _LOOPBACK_HOSTS):
            _check_private_names()
            stack.enter_context(_loopback_only())
        stack.callback(ray.shutdown)
        try:
            _connect(address)
        except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            raise ArtjudgeError(
                f"Cannot use Ray at {address}: {error} "
                "Run on one of the cluster's machines, or leave out --ray."
            ) from error
        yield address == "local"


def _check_private_names() -> None:
    """A patch that had lost its effect would leave Ray open to the network, and say nothing."""
    for name, reader in _PRIVATE_NAMES.items():
        with suppress(ImportError, AttributeError):
            resolve_name(f"ray._private.{name}")
            word = re.split("[:.]", name)[-1]
            if not reader or word in resolve_name(f"ray._private.{reader}").__code__.co_names:
                continue
        raise ArtjudgeError(
            f"This release of Ray cannot be kept to this machine ({name} has changed), so it was "
            f'not started. Leave out --ray, or: pip install "ray[data]=={_TESTED_RAY}.*"'
        )


def _connect(address: str) -> None:
    import ray

    if address != "local":
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        return
    # Even with the dashboard and usage reports off, Ray starts a server that asks the clouds'
    # metadata addresses where it is running. No setting stops that, and nothing here needs it.
    with patch.object(ray._private.node.Node, "start_api_server"):
        ray.init(
            "local",
            include_dashboard=False,
            resources={"TPU": 0},  # a TPU would be looked up at a metadata address too
            object_store_memory=_LOCAL_STORE_BYTES,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


@contextmanager
def _loopback_only() -> Iterator[None]:
    """Ray's single-machine mode. Without it, Ray swaps 127.0.0.1 for the machine's own address."""
    from ray._private import ray_constants

    with (
        _environment({ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
    ):
        yield


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    """Not `patch.dict`, which empties the whole environment for a moment under other threads."""
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)


def _reach(address: str) -> str:
    """The host of `host:port`, once it answers. Ray itself would retry for minutes."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]")
    if not host or "/" in host or not (port.isdecimal() and int(port) < 2**16):
        raise UsageError(f"--ray takes local, auto, or the head's host:port, not {address!r}.")
    try:
        socket.create_connection((host, int(port)), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise ArtjudgeError(
            f"No Ray cluster answers at {address} ({error}). "
            "Give the address that `ray start --head` printed, or use --ray local."
        ) from error
    return host
