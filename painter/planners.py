"""The planners. Each turns pixels and a brief into a plan that any renderer can take."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.brief import Brief
from artjudge.painter.plan import Plan
from artjudge.painter.search import plan_by_search

Planner = Callable[[NDArray[np.uint8], Brief], Plan]

PLANNERS: dict[str, Planner] = {"search": plan_by_search}
