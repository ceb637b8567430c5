"""Run a judge inside a training loop without changing that loop's global state."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from artjudge.imaging.backbones.devices import without_autocast


@contextmanager
def keeping_host_state() -> Iterator[None]:
    """Restore every global random state and torch's thread count, and shut out autocast."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):  # a caller without torch has none of its state
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            restore.callback(torch.set_num_threads, torch.get_num_threads())
            restore.enter_context(without_autocast())
        yield
