"""The colours in a set of markers, and in a box of soft pastels."""

from PIL import ImageColor

from artjudge.painter.styles.schema import Colour


def _box(**families: str) -> tuple[Colour, ...]:
    codes = " ".join(families.values()).split()
    colours = (ImageColor.getrgb(f"#{code}") for code in codes)
    return tuple(
        (round(r / 255, 2), round(g / 255, 2), round(b / 255, 2)) for r, g, b, *_ in colours
    )


MARKERS = _box(
    yellows="fff27a ffd91f ffb020",
    reds="ff7f1f f0452a d81e32 9c1c35 ff9db0 f0569a",
    earths="ffd2c0 f7b48c d98e58 b5622d 7d4022 96624a 4a2a1e f5e3b0 e8c170 c99a35",
    greens="dce6a0 b4bf5e c8e664 8ccf3c 3fae3f 12874a 0f5a3c 7f9a2e 4f6b22 9fe0c0 1fb0a0",
    blues="b5e4f7 62c3f0 1e96e0 1c5cc4 1d2f7d 9db4ee 0e6f8d",
    violets="c5aee8 8450b8 4a2a7a",
    greys="ccd3dc 94a0b0 5a6678 d8cfc4 a39688 3a3d46 23222a 141216",
)
PASTELS = _box(
    yellows="fffaf0 fff3c0 ffe45c ffc22e",
    reds="f7922a ec5a2a d42a30 8e1f35 f7a8b0 e0608a",
    earths="fcdcc4 f5b890 dd9060 b8602f 84401f 4a2820 e6c078 c49538 8a6a2c",
    greens="d5e678 9cc844 58a040 277848 17402f 8a9a3a 52642a a8dcc0 3fa898 88a898 50786c",
    blues="d0eaf7 8ccaf0 4a9ae0 2a5cb8 1c2a66 a8b4ec 7078c0 1a6470",
    violets="d2bce6 9064b0 482a62",
    greys="ccd2e0 909cb8 58627e 303850 d8ccbc a89488 70585c 16141c",
)
