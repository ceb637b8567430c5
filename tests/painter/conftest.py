import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

from artjudge.painter.planning import Painter
from artjudge.painter.settings import Settings


@pytest.fixture(scope="session")
def cat():
    return np.ascontiguousarray(data.chelsea()[::2, ::2])


@pytest.fixture(scope="session")
def portrait():
    return np.ascontiguousarray(data.astronaut()[20:220, 125:325])


@pytest.fixture(scope="session")
def disc():
    """A red disc on a blue gradient, and its mask."""
    rows, columns = np.mgrid[:120, :160]
    mask = np.hypot(rows - 60, columns - 80) < 36
    sky = np.dstack([40 + rows // 2, 90 + rows // 2, np.full_like(rows, 220)])
    return np.where(mask[..., None], [210, 40, 30], sky).astype(np.uint8), mask


@pytest.fixture(scope="session")
def plan_of():
    def plan(pixels, **settings):
        return Painter(Settings(**{"strokes": 300} | settings)).plan(pixels)

    return plan


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """A folder with one template: two bars with a gap between them."""
    folder = tmp_path_factory.mktemp("templates")
    image = Image.new("L", (120, 60), 255)
    ImageDraw.Draw(image).rectangle((10, 10, 109, 24), 0)
    ImageDraw.Draw(image).rectangle((10, 35, 109, 49), 0)
    image.save(folder / "bars.png")
    return folder
