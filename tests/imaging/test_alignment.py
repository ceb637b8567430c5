import numpy as np
import pytest
from PIL import Image
from skimage import data

from artjudge.imaging.alignment import detail_correlation

CAT = data.chelsea()


@pytest.mark.parametrize(
    "copy",
    [CAT[6:-4, 15:], CAT[:, ::-1], CAT // 4 * 3, np.asarray(Image.fromarray(CAT).reduce(2))],
    ids=["cropped", "mirrored", "darker", "halved"],
)
def test_a_changed_copy_keeps_its_marks(copy):
    assert detail_correlation(CAT, np.ascontiguousarray(copy)) > 0.85


@pytest.mark.parametrize("other", [data.coffee(), CAT * 0, CAT[:1], CAT[:3, :3], CAT[:9]])
def test_other_pictures_of_any_size_do_not(other):
    assert max(detail_correlation(CAT, other), detail_correlation(other, CAT)) < 0.5
