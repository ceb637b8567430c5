"""The planners. Each turns pixels and a `PlanConfig` into a plan that any renderer can take."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.search import plan_by_search
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.plan import Plan

PlanFunction = Callable[[NDArray[np.uint8], PlanConfig], Plan]


def _search(settings: Settings) -> PlanFunction:
    if settings.agent is not None or not settings.refine:
        raise UsageError("--agent and --no-refine go with --planner ddpg.")
    return plan_by_search


def _ddpg(settings: Settings) -> PlanFunction:
    from artjudge.painter.planners.ddpg.planner import plan_by_agent  # imports torch
    from artjudge.painter.planners.ddpg.stored import load_actor

    agent = None if settings.agent is None else Path(settings.agent)
    return partial(plan_by_agent, load_actor(agent), settings.refine)


PLANNERS: dict[str, Callable[[Settings], PlanFunction]] = {"search": _search, "ddpg": _ddpg}
"""Each entry loads what its planner needs."""
