"""Pencil: searching lines, the side of the lead, zigzags in the shadows, and dark accents last."""

from dataclasses import replace
from functools import partial

from artjudge.painter.styles import drawing
from artjudge.painter.styles.schema import BrushPass, Ground, LinePass, Paint, Style

_GRAPHITE = (0.17, 0.165, 0.17)
_hatch = partial(drawing.hatch, tool="soft", strength=0.8)
_shade = partial(
    _hatch, layer=3, follow={"grain": 1, "skin": 0, "hair": 1}, upright={"building": 1}
)

STYLE = Style(
    strokes=14000,
    ground=Ground(colour=(0.89, 0.875, 0.84), variation=0.025, unevenness=0.7),
    tone=replace(drawing.TONE, reserve=0.12),
    shading=drawing.shading(
        depth={
            "base": 0.58,
            "foliage": 0.72,
            "backdrop": 0.46,
            "sky": 0.24,
            "night": 0.65,
            "subject": 0.58,
            "intricate": 0.42,
        },
        fade={"base": 0.8, "night": 0.2},
        relief={"base": 0.55, "texture": 0.35, "backdrop": 0.25, "sky": 0.2, "important": 0.95},
        night=0.95,
        setting=0.25,
    ),
    coverage=drawing.COVERAGE,
    paint=Paint(colours=(_GRAPHITE,), strongest=2.1),
    passes={
        **drawing.lines("soft", _GRAPHITE, weight=1, faintest=0.35),
        "modelling": BrushPass(
            layer=1,
            share=5,
            tool="flat",
            width=(1.5, 7),
            aspect=(1.5, 4),
            blend=0.8,
            flatten=0.2,
            focus={"intricate": 1, "subject": 0.3, "skin": 1},
            gain={"intricate": 0.3, "skin": 0.25},
            strength=0.8,
            min_step=0.05,
            tolerance=0.04,
            clipped=True,
        ),
        "rubbing": _hatch(
            role="underpainting",
            layer=2,
            share=12,
            width=(3, 13),
            focus={"base": 1, "intricate": 0},
            line_width={"base": 9, "subject": 6, "face": 5},
            spacing={"base": 10, "subject": 6, "face": 4.5},
            length={"base": 60, "face": 25, "foliage": 40, "floor": 80},
            lines=10,
            level={"floor": 1, "sky": 1, "grass": 1},
            curl=0,
            strength=0.35,
            min_step=0.08,
            max_step=0.8,
            overrun=2,
            leap=8,
            smoothing=4,
        ),
        "hatching": _hatch(
            layer=2,
            share=16,
            width=(5, 11),
            line_width={"base": 1.2, "face": 0.85},
            spacing={
                "base": 6,
                "subject": 4.4,
                "face": 3,
                "intricate": 3,
                "foliage": 4.5,
                "floor": 4.5,
            },
            length={"base": 70, "face": 35, "hair": 80, "foliage": 30},
            lines=18,
            omit={"base": 0.15, "face": 0, "night": 0},
            min_step={"base": 0.09, "skin": 0.07},
            max_step=0.3,
            overrun=2.5,
            leap=8,
            smoothing=4,
        ),
        "shading": _shade(
            share=16,
            width=(2.5, 6),
            line_width={"base": 1.5, "intricate": 1},
            flow_offset=0.45,
            spacing={"base": 4.2, "face": 2, "intricate": 2.2, "hair": 3},
            length={"base": 32, "face": 20, "hair": 60, "foliage": 20, "floor": 80},
            min_step={"base": 0.17, "skin": 0.22},
            max_step=0.55,
            leap=3,
            smoothing=2.5,
        ),
        "darks": _shade(
            share=12,
            width=(1.5, 3.5),
            line_width={"base": 2, "intricate": 1.4},
            flow_offset=-0.2,
            spacing={"base": 2.3, "intricate": 1.6},
            length={"base": 20, "face": 11, "hair": 40, "foliage": 13, "floor": 60},
            gain=1.6,
            strength=1,
            min_step=0.5,
            smoothing=1,
            care={"base": 1, "hair": 0.4},
        ),
        "accents": drawing.accents(
            tool="point",
            width=(0.6, 1.3),
            sharpen=0.6,
            min_step={"base": 0.3, "important": 0.14},
            tolerance=0.14,
            gain={
                "base": 0.6,
                "important": 1,
                "texture": 0.7,
                "intricate": 1,
                "floor": 0,
                "sky": 0,
            },
        ),
        "irises": LinePass(layer=4, share=0.5, tool="flat", lines="irises"),
        "catchlights": LinePass(layer=5, share=0.5, tool="lift", lines="catchlights"),
    },
)
