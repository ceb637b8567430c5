"""The planners. Each turns pixels and a brief into a plan that any renderer can take."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.brief import Brief
from artjudge.painter.plan import Plan
from artjudge.painter.search import plan_by_search

Planner = Callable[[NDArray[np.uint8], Brief], Plan]

PLANNERS = ("search", "ddpg")


def load_planner(name: str, agent: Path | None = None, refine: bool = True) -> Planner:
    if name == "search":
        if agent is not None or not refine:
            raise UsageError("--agent and --no-refine go with --planner ddpg.")
        return plan_by_search
    from artjudge.painter.ddpg.planner import plan_by_agent  # imports torch
    from artjudge.painter.ddpg.stored import load_actor

    return partial(plan_by_agent, load_actor(agent), refine)
