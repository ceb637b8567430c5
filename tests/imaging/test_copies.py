import io

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from skimage import data

from artjudge.imaging.copies import copy_groups, matches, signature
from artjudge.imaging.decode import decode


def copy_of(pixels, scale=1.0, quality=60, mirror=False):
    image = ImageOps.scale(Image.fromarray(pixels), scale)
    buffer = io.BytesIO()
    (ImageOps.mirror(image) if mirror else image).save(buffer, "JPEG", quality=quality)
    return decode(buffer.getvalue())


def signatures(pictures):
    return np.stack([signature(pixels) for pixels in pictures])


def test_resized_recompressed_and_mirrored_copies_are_one_group():
    pictures = []
    for photo in (data.astronaut(), data.coffee()):
        pictures += [photo, copy_of(photo, 0.5), copy_of(photo, 2, 30), copy_of(photo, mirror=True)]
    found = signatures(pictures)
    assert copy_groups(found).tolist() == [0] * 4 + [4] * 4
    assert copy_groups(found[::-1].astype(np.float16)).tolist() == [0] * 4 + [4] * 4
    assert matches(found, found[[7]]).tolist() == [-1] * 4 + [0] * 4
    assert matches(found, found).tolist() == list(range(8))


def test_nothing_matches_nothing():
    assert len(copy_groups([])) == 0
    assert matches(signatures([data.coffee()]), []).tolist() == [-1]


def test_different_pale_drawings_and_plain_pages_stay_apart():
    pictures = [np.full((300, 300, 3), level, np.uint8) for level in (0, 245, 255)]
    for seed in range(20):
        page = Image.new("RGB", (400, 400), "white")
        points = np.random.default_rng(seed).integers(150, 250, 12).tolist()
        ImageDraw.Draw(page).line(points, fill=(225, 225, 225))
        pictures.append(np.asarray(page))
    assert copy_groups(signatures(pictures)).tolist() == list(range(23))


def test_a_faithful_painting_is_no_copy_of_its_source(shared):
    found = signatures(map(decode, sorted((shared / "peers/im2oil").glob("*.jpg"))))
    assert copy_groups(found).tolist() == list(range(8))


def test_real_drawings_match_their_own_copies_and_no_others(shared):
    drawings = [decode(path) for path in sorted((shared / "corpus/test/pencil").iterdir())]
    found = signatures(drawings)
    copies = signatures(copy_of(pixels, 0.7, mirror=True) for pixels in drawings)
    assert copy_groups(found).tolist() == matches(copies, found).tolist() == list(range(len(found)))


def test_copies_are_found_in_a_crowd_of_one_source_and_of_blanks():
    rng = np.random.default_rng(0)
    source = data.coffee()[:256:2, :256:2].astype(float)
    paintings = [(source + rng.normal(0, 9, (128, 128, 1))).clip(0, 255) for _ in range(300)]
    paintings = [pixels.astype(np.uint8) for pixels in paintings]
    mirrored = [pixels[:, ::-1] for pixels in paintings]
    found = signatures([*paintings, *mirrored, *[np.zeros((9, 9, 3), np.uint8)] * 200])
    expected = [*range(300), *range(300), *[600] * 200]
    assert copy_groups(found).tolist() == expected
    assert matches(found, found[300:]).tolist() == [min(group, 300) for group in expected]
