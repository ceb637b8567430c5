"""Run a judge inside someone else's training loop without leaving a trace in it."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np


@contextmanager
def undisturbed() -> Iterator[None]:
    """Restore every global random state and torch's thread count, and shut out autocast."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):  # a caller without torch has none of its state
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            restore.callback(torch.set_num_threads, torch.get_num_threads())
            for device in ("cpu", "cuda", "mps"):
                if torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device):
                    restore.enter_context(torch.autocast(device, enabled=False))
        yield
