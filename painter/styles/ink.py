"""Ink: a swelling pen line, two washes, some hatching, and small darks with the brush."""

from functools import partial

from artjudge.painter.styles import drawing
from artjudge.painter.styles.schema import Ground, LinePass, Paint, Style, WashPass

_SEPIA = (0.17, 0.1, 0.05)
_wash = partial(
    WashPass,
    aspect=(2, 6),
    flow_freedom=0.25,
    ragged={"base": 0.25, "skin": 0.05},
    restraint=1,
    edge_variety=0.4,
)

STYLE = Style(
    strokes=11000,
    ground=Ground(colour=(0.93, 0.905, 0.84), variation=0.025, unevenness=0.8),
    tone=drawing.TONE,
    shading=drawing.shading(
        depth={
            "base": 1.1,
            "foliage": 1.4,
            "backdrop": 0.9,
            "sky": 0.7,
            "night": 1.15,
            "subject": 1.15,
            "intricate": 0.8,
        },
        fade={"base": 0.6, "night": 0.2},
        relief={"base": 0.5, "texture": 0.4, "backdrop": 0.25, "sky": 0.45, "important": 1},
        night=1.7,
        setting=0.4,
    ),
    coverage=drawing.COVERAGE,
    paint=Paint(colours=(_SEPIA,), strongest=2.8),
    passes={
        **drawing.lines("nib", _SEPIA, weight=1.1, faintest=0.7),
        "wash": _wash(
            layer=1,
            share=6,
            width=(12, 34),
            join=25,
            gain={"base": 0.62, "skin": 1},
            depth=(0, 0.8),
            min_step={"base": 0.09, "sky": 0.04},
            min_area={"base": 2, "important": 0.6, "face": 0.3},
            exact={"important": 0.2, "face": 0.4},
            stray={"base": 4.5, "face": 1},
            blend={"base": 0.2, "random": 0.65, "sky": 0.8},
            scatter={"base": 0.35, "skin": 0.1},
            spatter=0.015,
            backruns={"base": 0.25, "face": 0, "skin": 0},
        ),
        "hatching": drawing.hatch(
            layer=2,
            share=18,
            tool="nib",
            width=(3, 7),
            focus={"base": 0.55, "patches": 1},
            alone=True,
            line_width={"base": 0.9, "face": 0.6},
            spacing={"base": 7, "subject": 5, "face": 3.4, "foliage": 4.5, "floor": 4.5},
            length={"base": 70, "texture": 30, "face": 28, "foliage": 30, "floor": 80},
            lines=18,
            omit=0.25,
            strength=0.35,
            min_step={"base": 0.19, "face": 0.45},
            max_step=0.35,
            overrun=2,
            leap=7,
            smoothing=4,
        ),
        "shadows": _wash(
            layer=2,
            share=7,
            width=(5, 13),
            join=40,
            gain=1.35,
            min_step={"base": 0.4, "important": 0.33},
            min_area={"base": 2, "important": 0.4},
            exact={"intricate": 0.6},
            stray={"base": 1.2, "face": 0.3},
            blend={"base": 0.25, "random": 0.6},
            scatter=0.3,
        ),
        "accents": drawing.accents(
            tool="glaze",
            width=(0.8, 2),
            sharpen=0.8,
            min_step=0.37,
            tolerance=0.32,
            gain={
                "base": 0.8,
                "important": 1.3,
                "texture": 0.9,
                "intricate": 1.3,
                "floor": 0,
                "sky": 0,
            },
        ),
        "irises": LinePass(layer=5, share=0.5, tool="glaze", lines="irises"),
        "catchlights": LinePass(layer=6, share=0.5, tool="lift", lines="catchlights"),
    },
)
