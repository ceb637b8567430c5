"""Paint one picture to a level of abstraction, with any planner."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels
from artjudge.painter.abstraction.bracket_search import bracket_search
from artjudge.painter.abstraction.distortion import distorted
from artjudge.painter.abstraction.looseness import detail, loosened
from artjudge.painter.abstraction.measure import AmbiguityModel
from artjudge.painter.abstraction.readings import TOLERANCE, DialReport, RegionLevel
from artjudge.painter.abstraction.user_regions import UserRegions
from artjudge.painter.analysis.image_analysis import working_copy
from artjudge.painter.planners import PlanFunction
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.segmentation.methods import check_proportions
from artjudge.painter.strokes.plan import Floats, Plan

_MOST_TRIAL_PIXELS = 1_000_000
_CONTRAST_OF_DRIVES = 0.15
_FULL_STYLISATION = 0.6  # the drive from which the painter applies its whole style


@dataclass(frozen=True, eq=False)
class _Goal:
    """Regions that share a drive, and the level that they are adjusted to."""

    name: str
    level: float
    among: NDArray[np.bool_]


class Dial:
    """One source, and the levels asked of it. `level` holds wherever `regions` gives none."""

    def __init__(
        self,
        model: AmbiguityModel,
        source: Pixels,
        level: float | None,
        regions: UserRegions | None,
    ) -> None:
        self._model, self._source, self._level, self._regions = model, source, level, regions
        if regions:
            check_proportions(regions.mask.shape, str(regions.mask.path), source)
        # The figure that is reported never depends on the mask, so that `score` can repeat it.
        self._whole = self._own = model.scene(source)
        self._owners, self._goals = self._whole.tree.regions, []
        if regions:
            # A user's "background" holds many things, and would read as none of them.
            tree, owners = regions.tree.divided(self._whole.tree)
            named = regions.categories
            given = {node: named[owner] for node, owner in enumerate(owners) if owner in named}
            self._own, self._owners = model.scene(source, tree, given), owners[tree.regions]
            self._goals = [
                _Goal(f"region {regions.names[node]}", own_level, self._owners == node)
                for node, own_level in regions.levels.items()
            ]
        levels = regions.levels if regions else {}
        rest = ~np.isin(self._owners, list(levels))
        if level is not None and rest.any():
            self._goals.append(_Goal("the rest" if levels else "the painting", level, rest))

    def plan(self, painter: Painter, scale: float) -> tuple[Plan, int]:
        """The plan that came nearest, and the rounds that it took."""
        config = painter.config(self._source)
        height, width = self._source.shape[:2]
        trial_scale = min(scale, (_MOST_TRIAL_PIXELS / (height * width)) ** 0.5)
        tree = self._own.tree

        def attempt(settings: list[float]) -> tuple[Plan, list[float | None]]:
            drives = np.zeros(len(tree.parents), np.float32)
            for goal, drive in zip(self._goals, settings, strict=True):
                drives[tree.regions[goal.among]] = drive
            strokes = painter.budget(self._source, detail(tree.labels, drives))
            plan = self._driven(painter.planner, replace(config, strokes=strokes), drives)
            return plan, self._measures(self._model.cell_features(render(plan, trial_scale)))

        return bracket_search([goal.level for goal in self._goals], attempt)

    def assess(self, painting: Pixels, rounds: int) -> tuple[float | None, DialReport]:
        """The finished picture's abstraction, and whether it is what was asked."""
        cells, whole = self._model.cell_features(painting), self._whole
        misses = [
            f"{goal.name} cannot be recognised even in the source"
            if value is None
            else f"{goal.level:g} is out of reach, and {goal.name} measures {value:.2f}"
            for goal, value in zip(self._goals, self._measures(cells), strict=True)
            if not _reaches(value, goal.level)
        ]
        doubt = "; ".join(misses) or None
        if doubt and whole.doubt:
            doubt = f"abstraction cannot be measured, as {whole.doubt}"
        outcome = DialReport(self._level, not misses, rounds, doubt, self._region_outcomes(cells))
        return whole.abstraction(whole.read(whole.observe(cells))), outcome

    def _driven(self, planner: PlanFunction, config: PlanConfig, drives: Floats) -> Plan:
        labels, size = self._own.tree.labels, (self._source.shape[1], self._source.shape[0])
        picture = distorted(
            working_copy(self._source, config.strokes), labels, drives, config.settings.seed
        )
        tight = drives[labels] < drives[labels].min() + _CONTRAST_OF_DRIVES
        if config.foreground is None and not tight.all():
            config = replace(config, foreground=tight)
        # Bare paper and a painter's own colours are abstraction too, so they set in by degrees.
        config = replace(
            config, stylisation=min(float(drives[labels].min()) / _FULL_STYLISATION, 1)
        )
        plan = planner(np.rint(picture * 255).astype(np.uint8), config)
        return loosened(replace(plan, size=size), labels, drives, config)

    def _measures(self, cells: Floats | None) -> list[float | None]:
        """One for each goal."""
        by_region = self._regions and self._regions.levels
        scene = self._own if by_region else self._whole
        beliefs = scene.read(scene.observe(cells))
        return [scene.abstraction(beliefs, g.among if by_region else None) for g in self._goals]

    def _region_outcomes(self, cells: Floats | None) -> tuple[RegionLevel, ...]:
        if not self._regions:
            return ()
        scene, outcomes = self._own, []
        beliefs = scene.read(scene.observe(cells))
        for node, name in sorted(self._regions.names.items()):
            among = self._owners == node
            largest = int(np.argmax(scene.tree.shares * among))
            level = next(goal.level for goal in self._goals if goal.among[largest])
            value, category = scene.abstraction(beliefs, among), scene.categories[largest]
            outcomes.append(RegionLevel(name, category, level, value, _reaches(value, level)))
        return tuple(outcomes)


def _reaches(measured: float | None, level: float) -> bool:
    return measured is not None and abs(measured - level) <= TOLERANCE
