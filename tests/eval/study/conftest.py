import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import artjudge

METHODS = {"redwood": (220, 30, 30), "greenery": (30, 220, 30), "bluebell": (30, 30, 220)}
SOURCES = [f"scene{number}" for number in range(8)]


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """Sources, and three runs that differ in colour, format, size, shape, grain and metadata."""
    root, random = tmp_path_factory.mktemp("runs"), np.random.default_rng(0)
    text = PngImagePlugin.PngInfo()
    text.add_text("Software", "redwood")
    kinds = {
        "photos": (".jpg", (48, 64), 0, {}),
        "redwood": (".png", (96, 128), 30, {"pnginfo": text}),
        "greenery": (".JPG", (24, 32), 0, {"comment": "greenery"}),
        "bluebell": (".webp", (64, 64), 5, {}),
    }
    for name, (suffix, shape, grain, options) in kinds.items():
        (root / name).mkdir()
        for number, source in enumerate(SOURCES):
            colour = np.add(METHODS.get(name, (128, 128, 128)), 4 * number)
            pixels = random.normal(colour, grain, (*shape, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(root / name / f"{source}{suffix}", **options)
    return root


@pytest.fixture(scope="session")
def runs(folders):
    return {name: folders / name for name in METHODS}


@pytest.fixture
def made(runs, folders, tmp_path):
    return artjudge.study(runs, tmp_path / "site", sources=folders / "photos")
