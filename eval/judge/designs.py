"""The designs of the shipped judges, and the design for any other backbone."""

from __future__ import annotations

from artjudge.eval.judge.model import Design
from artjudge.imaging.backbones.backbone import Column

DESIGNS = {
    "dinov2": Design(Column("vit_base_patch14_dinov2.lvd142m", (6, 8), 112)),
    "fast": Design(Column("vit_small_patch14_dinov2.lvd142m", (6, 8), 96), patches=3),
    "densenet": Design(Column("densenet121.ra_in1k"), vote="most-confident"),
}


def design_for(backbone: str) -> Design:
    """By a shipped judge's name or a timm name. Any other backbone is read the paper's way."""
    name = backbone.removeprefix("timm/")
    known = DESIGNS | {design.column.backbone: design for design in DESIGNS.values()}
    if name not in known:
        from artjudge.imaging.backbones.timm_network import full_name  # imports torch

        name = full_name(name)
    return known.get(name) or Design(Column(name), vote="most-confident")
