"""Ink: a swelling pen line, runs of hatching that cross in the shadows, and solid blacks."""

from functools import partial

from artjudge.painter.styles.schema import (
    Coverage,
    Ground,
    HatchPass,
    LinePass,
    Paint,
    Shading,
    Style,
    Tone,
)

_INK = (0.09, 0.07, 0.06)
_line = partial(LinePass, layer=0, tool="nib", tint=_INK, tint_share=1)
_hatch = partial(
    HatchPass, tool="nib", flow="hatch", flow_radius=5, turn=0.12, aspect=(1.5, 4), clipped=True
)
_LEAVES = {"texture": 0.8, "grain": 0, "subject": 0}

STYLE = Style(
    strokes=10000,
    ground=Ground(colour=(0.925, 0.905, 0.86), variation=0.025),
    tone=Tone(detail={"base": 0.65, "important": 0.95}, skin_smoothing=0.8, white_gain=1.1),
    shading=Shading(
        depth={"base": 0.9, "subject": 1.25},
        curve=2,
        relief={"base": 0.4, "texture": 0.2, "important": 0.85},
    ),
    coverage=Coverage(margin=45, max_difference=48),
    paint=Paint(colours=(_INK,), strongest=2.8),
    passes={
        "straights": _line(share=5, lines="straights", width=0.6, load=0.8, looseness=4, span=200),
        "outlines": _line(
            share=13, lines="outlines", min_salience=0.45, width=1.3, looseness=1.3, lost=0.15
        ),
        "restated": _line(
            share=6,
            lines="outlines",
            role="sketch",
            min_salience=0.9,
            width=0.6,
            load=0.8,
            looseness=3.5,
            span=50,
            lost=0.4,
        ),
        "edges": _line(share=9, lines="edges", min_salience=0.4, width=0.9, looseness=1.2),
        "creases": _line(share=4, lines="creases", min_salience=0.45, width=0.9, looseness=0.8),
        "hatching": _hatch(
            layer=2,
            share=18,
            width=(8, 20),
            line_width=0.55,
            spacing={"base": 4.8, "face": 3},
            length={"base": 64, "texture": 24, "face": 30},
            lines=24,
            follow={"grain": 0.8, "skin": 0},
            zigzag={"base": 0.55, "texture": 1},
            curl=_LEAVES,
            min_step={"base": 0.14, "skin": 0.22},
            max_step=0.35,
            strength=0.6,
            smoothing=2.4,
            overrun=2.5,
            leap=6,
            uneven=0.36,
        ),
        "crossing": _hatch(
            layer=2,
            share=18,
            width=(5, 12),
            line_width=0.65,
            spacing=4,
            length={"base": 38, "texture": 16, "face": 20},
            flow_offset=0.75,
            follow={"grain": 0.8, "skin": 0},
            zigzag={"base": 0.65, "texture": 1},
            curl=_LEAVES,
            min_step={"base": 0.27, "skin": 0.4},
            max_step=0.55,
            strength=0.6,
            leap=3,
            uneven=0.36,
        ),
        "darks": _hatch(
            layer=3,
            share=14,
            width=(3, 7),
            line_width=1.1,
            spacing=3.4,
            length={"base": 20, "texture": 10, "face": 10},
            flow_offset=-0.35,
            follow={"grain": 1, "skin": 0},
            zigzag=0.8,
            curl=_LEAVES,
            min_step=0.45,
            smoothing=1.2,
        ),
        "accents": _hatch(
            layer=4,
            share=12,
            width=(1.1, 2.6),
            aspect=(2, 10),
            line_width=1.15,
            spacing=2,
            length=11,
            lines=3,
            clipped=False,
            flow="form",
            flow_radius=1.3,
            turn=0.05,
            follow=1,
            min_step=0.4,
            sharpen=0.3,
            smoothing=0.5,
            overrun=0,
            shortest=0.3,
            tolerance=0.25,
            focus={"base": 0.4, "important": 1},
        ),
        "features": _line(layer=5, share=1, lines="features", width=1.1, blend=0.6),
        "brows": _line(layer=5, share=1, lines="brows", width=0.6, blend=0.8),
        "irises": LinePass(layer=5, share=0.5, tool="glaze", lines="irises"),
        "catchlights": LinePass(layer=6, share=0.5, tool="lift", lines="catchlights"),
    },
)
