"""The planners. Each turns pixels and a brief into a plan that any renderer can take."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.errors import UsageError
from artjudge.painter.brief import Brief
from artjudge.painter.plan import Plan
from artjudge.painter.search import plan_by_search

Planner = Callable[[NDArray[np.uint8], Brief], Plan]

PLANNERS = ("search",)


def load_planner(name: str, agent: Path | None = None, refine: bool = True) -> Planner:
    if agent is not None or not refine:
        raise UsageError("--agent and --no-refine go with --planner ddpg.")
    return plan_by_search
