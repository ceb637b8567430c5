import io
import json
import xml.etree.ElementTree as ET
from dataclasses import replace

import imagecodecs
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw
from skimage.draw import polygon2mask

from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.own_files import is_painted
from artjudge.painter.export.files import export
from artjudge.painter.export.plan_file import plan_json, read_plan
from artjudge.painter.export.png import write_png
from artjudge.painter.export.svg import plan_svg
from artjudge.painter.media import MEDIA
from artjudge.painter.render import render
from artjudge.painter.strokes.plan import BLEND, pixels_per_point


@pytest.fixture(scope="module")
def plan(plan_of, cat):
    return plan_of(cat)


@pytest.mark.parametrize("medium", MEDIA)
def test_a_saved_plan_renders_the_same_pixels(plan_of, cat, templates, tmp_path, medium):
    plan = plan_of(cat, medium=medium, brush=templates, strokes=80, seed=3)
    export(plan, [tmp_path / "plan.json", tmp_path / "plan.svg"], 1)
    assert np.array_equal(render(read_plan(tmp_path / "plan.json")), render(plan))
    assert len(ET.parse(tmp_path / "plan.svg").findall(".//{*}path")) == len(plan.strokes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "newer. Upgrade"),
        ({"strokes": [[0.5] * 14 + [99, 0]]}, "tool of stroke 1"),
        ({"strokes": [[0.5] * 15 + [2001]]}, "shape of stroke 1"),
        ({"shapes": [[[0, 0], [1, 1]]]}, "shape 1 must be"),
        ({"shapes": [[[0, 0], [1, 1], [1e12, 0]]]}, "shape 1 must be"),
        ({"shapes": [[[0, 0], [1, 1], [1, 0]]] * 2001}, "over 2000 shapes"),
        ({"kind": "run"}, "another kind"),
        ({"medium": "fresco"}, "medium must be"),
        ({"size": [0, 5]}, "size"),
        ({"brush": "templates"}, "not a usable plan"),
        ({"strokes": [[1, 2]]}, "each stroke must hold"),
        ({"strokes": [[float("nan")] + [0.5] * 15]}, "x of stroke 1"),
        ({"strokes": [[0] * 16]}, "length of stroke 1"),
    ],
)
def test_a_damaged_or_newer_plan_is_refused(plan, tmp_path, change, message):
    (tmp_path / "plan.json").write_text(json.dumps(json.loads(plan_json(plan)) | change))
    with pytest.raises(ArtjudgeError, match=message):
        read_plan(tmp_path / "plan.json")


def test_the_svg_shows_the_painting(plan):
    svg, zoom = ET.fromstring(plan_svg(plan, plan.size)), pixels_per_point(*plan.size)
    image = Image.new("RGB", plan.size, svg.find("{*}rect").get("fill"))
    for path in svg.findall(".//{*}path"):
        corners = np.array([pair.split(",") for pair in path.get("d")[1:-1].split()], float)
        fill = f"{path.get('fill')}{round(255 * float(path.get('fill-opacity', 1))):02x}"
        ImageDraw.Draw(image, "RGBA").polygon((corners * zoom).ravel().tolist(), fill)
    # An SVG has flat colours: neither the sheet's unevenness nor the mixing of wet paint.
    dry = replace(plan, unevenness=0, strokes=plan.strokes.copy())
    dry.strokes[:, BLEND] = 0
    assert np.abs(np.asarray(image, int) - render(dry)).mean() < 10


def test_shapes_are_saved_and_clip_the_svg(plan_of, disc, tmp_path):
    pixels, mask = disc
    plan = plan_of(pixels, medium="marker", strokes=25)
    export(plan, [tmp_path / "plan.json", tmp_path / "plan.svg"], 1)
    assert np.array_equal(render(read_plan(tmp_path / "plan.json")), render(plan))
    svg, zoom = ET.parse(tmp_path / "plan.svg"), pixels_per_point(*plan.size)
    used = {path.get("clip-path") for path in svg.findall(".//{*}path")} - {None}
    clips = {f"url(#{clip.get('id')})": clip[0] for clip in svg.findall(".//{*}clipPath")}
    overlaps = []
    for name in used:
        corners = np.array([pair.split(",") for pair in clips[name].get("points").split()], float)
        area = polygon2mask(mask.shape, corners[:, ::-1] * zoom - 0.5)
        overlaps.append((area & mask).sum() / (area | mask).sum())
    assert max(overlaps) > 0.9 and min(overlaps) < 0.03


def test_the_gif_opens_on_the_painting_and_then_starts_from_blank(plan, tmp_path):
    export(plan, [tmp_path / "process.gif"], 1)
    with Image.open(tmp_path / "process.gif") as gif:
        assert gif.n_frames > 30
        assert np.abs(np.asarray(gif.convert("RGB"), int) - render(plan)).mean() < 4
        gif.seek(1)
        assert np.asarray(gif.convert("L")).std() < 4


def test_the_mp4_ends_on_the_painting(plan, tmp_path):
    av = pytest.importorskip("av")
    export(plan, [tmp_path / "process.mp4"], 0.5)
    with av.open(str(tmp_path / "process.mp4")) as video:
        *_, last = video.decode()
    assert is_painted(tmp_path / "process.mp4")
    shown = np.asarray(last.to_image().resize((113, 75)), int)
    assert np.abs(shown - render(plan, 0.5)).mean() < 6


def test_the_mp4_says_how_its_colours_are_coded(plan, tmp_path):
    av = pytest.importorskip("av")
    green = replace(plan, ground=(0.1, 0.8, 0.2), strokes=plan.strokes[:0])
    export(green, [tmp_path / "process.mp4"], 0.5)
    with av.open(str(tmp_path / "process.mp4")) as video:
        luma = next(video.decode()).to_ndarray()[:70].mean()
        codec = video.streams.video[0].codec_context
        tags = codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range
    assert tags == (1, 1, 13, 1)
    by_bt709 = render(green).mean(axis=(0, 1)) @ (0.2126, 0.7152, 0.0722)
    assert luma == pytest.approx(16 + by_bt709 * 219 / 255, abs=2)


def test_an_interrupted_write_leaves_the_old_file(plan, tmp_path, monkeypatch):
    def interrupted(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise KeyboardInterrupt

    (tmp_path / "cat.png").write_bytes(b"old")
    monkeypatch.setattr(type(tmp_path), "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        export(plan, [tmp_path / "cat.png"], 1)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (64, 5), (200, 1), (130, 97)])
def test_a_png_holds_every_pixel_and_its_tags(shape):
    pixels = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    (exif := Image.Exif())[ExifTags.Base.Software] = "ours"
    write_png(file := io.BytesIO(), pixels, exif.tobytes().removeprefix(b"Exif\0\0"))
    Image.open(file).verify()
    assert Image.open(file).getexif() == exif
    assert np.array_equal(Image.open(file), pixels)
    assert np.array_equal(imagecodecs.png_decode(file.getvalue()), pixels), "as libpng reads it"
