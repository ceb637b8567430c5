"""The settings of `paint --abstraction`, and the painting of one picture under them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from artjudge.api.paint_settings import Settings, check_range
from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import READABLE_SUFFIXES, decode
from artjudge.imaging.inputs import STILL_SUFFIXES
from artjudge.imaging.support.errors import UsageError
from artjudge.painter.abstraction.readings import Outcome
from artjudge.painter.export import export
from artjudge.painter.plan import Plan
from artjudge.painter.planners import load_planner
from artjudge.painter.render import render

Painter = Callable[[Pixels, Sequence[Path], float], tuple[Plan, float | None, Outcome | None]]
"""Paints pixels into files at a scale. Gives the plan, its abstraction, and how that came out."""


@dataclass(frozen=True)
class DialSettings:
    """`artjudge.paint` documents each."""

    level: float | None = None
    regions: Path | None = None
    region_table: Path | None = None

    def __post_init__(self) -> None:
        check_range("abstraction", self.level, 0, 1)
        if self.region_table and not self.regions:
            raise UsageError("--region-table describes a mask. Give that with --regions.")

    @property
    def is_on(self) -> bool:
        return self != DialSettings()

    def load(self, settings: Settings, backbone_dir: Path | None = None) -> Painter:
        # These load ONNX Runtime and scikit-learn, which a plain painting does without.
        from artjudge.painter.abstraction.dial import Dial
        from artjudge.painter.abstraction.evidence import CategoryTable
        from artjudge.painter.abstraction.measure import Viewer
        from artjudge.painter.abstraction.user_regions import read_regions

        regions = None
        if self.regions:
            regions = read_regions(self.regions, self.region_table, CategoryTable.read())
            unset = [name for node, name in regions.names.items() if node not in regions.levels]
            if unset and self.level is None:
                raise UsageError(
                    f"In {self.regions}, there is no level for {', '.join(unset)}. "
                    "Give --abstraction, or a level for every region in --region-table."
                )
        planner = load_planner(settings.planner, settings.agent, settings.refine)
        brief_for = settings.load_briefing(backbone_dir)
        viewer = Viewer(backbone_dir)

        def paint(
            pixels: Pixels, paths: Sequence[Path], scale: float
        ) -> tuple[Plan, float | None, Outcome]:
            dial = Dial(viewer, pixels, self.level, regions)
            budget = partial(settings.budget, pixels.shape[0] * pixels.shape[1])
            plan, rounds = dial.plan(planner, brief_for(pixels), budget, scale)
            export(plan, paths, scale)
            # The file itself is measured, as `score` would find it, compression and all.
            stills = [path for path in paths if path.suffix.lower() in STILL_SUFFIXES]
            file = (stills or paths)[0]
            readable = file.suffix.lower() in READABLE_SUFFIXES
            painting = decode(file) if readable else render(plan, scale)
            return plan, *dial.assess(painting, rounds)

        return paint
