"""The choices made before training: which backbones read which views, and how patches vote.

Yang and Min (2019) give each patch a column of its own, all alike. Here one `Column` stands for
all the patches, and a design may add others: another view, or another backbone.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from artjudge.imaging.backbones.checkpoints import (
    DENSENET_121,
    DINOV2_BASE,
    DINOV2_SMALL,
    PINNED,
    SIGLIP,
    SIGLIP2,
    Pretrained,
    pretrained,
)
from artjudge.imaging.patches import DEFAULT_SIZES, ViewSizes
from artjudge.recognizer.model import Vote

FIND_WORK = "find-work-1"
JPEG_PATCHES = "jpeg-patches-1"
PREPARATIONS = (FIND_WORK, "trim", JPEG_PATCHES)


@dataclass(frozen=True)
class Column:
    """What is read from which backbone, for each of a picture's views of one kind."""

    backbone: Pretrained
    view: Literal["patches", "whole"]
    descriptor: str
    """A key of `DESCRIPTORS`."""
    blocks: tuple[int, ...] = ()
    """From 1. Without any, five that span the network."""
    gram_channels: int = 64
    weight: float = field(default=1, repr=False)
    """In training, beside the other columns. It does not shape the features."""


@dataclass(frozen=True)
class Design:
    columns: tuple[Column, ...]
    vote: Vote = "mean"
    patches: int = 4
    """Of the four; fewer are the most textured."""
    preparation: tuple[str, ...] = ("trim",)
    """What is done to a picture before its views are cut."""
    handcrafted: str = "colour+glcm"
    """The features that the brushwork tree reads beside the backbone's."""
    lookalikes: tuple[str, ...] = ()
    """Media that a photograph of the work hardly tells apart: each counts in the others' score."""
    set_aside: tuple[str, ...] = ()
    """Media that may imitate any other, as `digital` does, and so count against none's score."""
    names_non_artworks: bool = False
    """Whether `medium` may be `not_artwork`."""
    sizes: ViewSizes = DEFAULT_SIZES

    def with_backbone(self, source: Pretrained) -> Design:
        """With other weights in every column that has a backbone of that name."""
        columns = (
            replace(column, backbone=source) if column.backbone.name == source.name else column
            for column in self.columns
        )
        return replace(self, columns=tuple(columns))


_WHOLE = Column(PINNED[SIGLIP], "whole", "grams+means+embedding", (8, 10, 12), 80)
_PATCHES = replace(_WHOLE, view="patches", blocks=(4, 6, 8, 10), weight=3)
_WHOLE_2 = replace(_WHOLE, backbone=PINNED[SIGLIP2])
_PATCH_2 = replace(_WHOLE_2, view="patches", blocks=(4, 6, 8), weight=2)
# What every judge that is fitted today has.
_CURRENT = Design((), preparation=(FIND_WORK, "trim", JPEG_PATCHES), names_non_artworks=True)


def _papers_design(source: Pretrained) -> Design:
    columns = (Column(source, "patches", "grams+last-layer"),)
    return replace(_CURRENT, columns=columns, vote="most-confident")


DESIGNS = {
    "siglip2": replace(_CURRENT, columns=(_WHOLE_2, _PATCH_2), patches=1),
    "siglip": replace(_CURRENT, columns=(_WHOLE, _PATCHES), patches=2),
    "siglip-small": replace(_CURRENT, columns=(_WHOLE,), patches=0),
    "dinov2": Design((Column(PINNED[DINOV2_BASE], "patches", "grams+moments", (6, 8), 112),)),
    "fast": Design(
        (Column(PINNED[DINOV2_SMALL], "patches", "grams+moments", (6, 8), 96),), patches=3
    ),
    "densenet": Design(_papers_design(PINNED[DENSENET_121]).columns, "most-confident"),
}


def design_for(backbone: str, folder: Path | None = None) -> Design:
    """By a shipped judge's name or a timm name. Any other backbone is read the paper's way."""
    name = backbone.removeprefix("timm/")
    source = pretrained(DESIGNS[name].columns[0].backbone.name if name in DESIGNS else name, folder)
    alike = (
        design for design in DESIGNS.values() if design.columns[0].backbone.name == source.name
    )
    return (DESIGNS.get(name) or next(alike, _papers_design(source))).with_backbone(source)
