import numpy as np
import pytest
from PIL import Image, ImageFilter
from skimage import data

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.abstraction.evidence import CategoryTable
from artjudge.painter.abstraction.user_regions import read_regions

ROWS, COLUMNS = np.mgrid[:240, :320]
NUMBERS = np.where(np.hypot(ROWS - 120, COLUMNS - 130) < 60, 2, ROWS > 170).astype(np.uint8)
COLOURS = np.uint8([[0, 0, 0], [0, 128, 0], [255, 0, 0]])
MASK = Image.fromarray(COLOURS[NUMBERS])
TABLE = "region,category,level,parent\n{2},Cat,,{1}\n{1},grass,0.25,\n"
BY_COLOUR, BY_NUMBER = TABLE.format(0, "green", "#FF0000"), TABLE.format(0, 1, 2)


@pytest.fixture
def read(tmp_path):
    known = CategoryTable.read()

    def read(image=MASK, table=BY_COLOUR, name="mask.png", **saving):
        image.save(tmp_path / name, **saving)
        (tmp_path / "regions.csv").write_text(table, "utf-8")
        return read_regions(tmp_path / name, tmp_path / "regions.csv", known)

    return read


def with_palette(numbers, colours):
    image = Image.fromarray(numbers)
    image.putpalette(np.uint8(colours).tobytes())
    return image


def turned_by_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return {"image": image.transpose(Image.Transpose.ROTATE_90), "exif": exif}


def test_a_table_gives_categories_and_a_hierarchy_whose_levels_are_inherited(read):
    regions = read()
    assert regions.names == {1: "0", 2: "#008000", 3: "#ff0000"}
    assert regions.tree.parents == (-1, 0, 0, 2)
    assert regions.categories == {2: "plant", 3: "animal"}
    assert regions.levels == {2: 0.25, 3: 0.25}
    assert regions.tree.labels[112, 91] == 3


@pytest.mark.parametrize(
    "saved",
    [
        {"name": "MASK.JPG", "quality": 80},
        {"image": MASK.convert("RGBA").resize((1000, 750), Image.Resampling.LANCZOS)},
        {"image": MASK.resize((80, 60), Image.Resampling.BOX)},
        {"image": with_palette(NUMBERS, COLOURS)},
        {"image": with_palette(NUMBERS, COLOURS), "table": BY_NUMBER},
        {"image": with_palette(2 - NUMBERS, [[2] * 3, [1] * 3, [0] * 3]), "table": BY_NUMBER},
        {"image": Image.fromarray(NUMBERS), "table": BY_NUMBER},
        {**turned_by_exif(Image.fromarray(NUMBERS.astype(np.uint16))), "table": BY_NUMBER},
        {
            **turned_by_exif(Image.fromarray(NUMBERS.astype(np.uint16))),
            "table": BY_NUMBER,
            "name": "mask.tif",
        },
        turned_by_exif(MASK),
        {"image": Image.fromarray((COLOURS ^ 1)[NUMBERS])},
        {
            "image": Image.fromarray(NUMBERS),
            "table": ",region,category,level,parent,notes\n0,2,cat,NA,1.0,Tom\n1,1,grass,0.25,-,",
        },
        {
            "table": "Region\nCat, colour, levels\n"
            + BY_COLOUR.replace("level", "Abstraction level")
        },
        {"table": "\ufeffCat\n\nColour;Level;Class;Parent\nred;;cat;008000\n;;;\ngreen;0,25;plant"},
    ],
)
def test_files_as_people_save_them_give_the_same_regions(read, saved):
    clean, regions = read(), read(**saved)
    assert (regions.tree.labels == clean.tree.labels).mean() > 0.98
    assert regions.tree.parents == clean.tree.parents
    assert (regions.categories, regions.levels) == (clean.categories, clean.levels)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"image": Image.fromarray(data.chelsea())}, "mask.png is mostly shading"),
        ({"image": Image.new("L", (50, 50))}, "mask.png is all one colour"),
        ({"image": Image.fromarray(np.uint8(ROWS // 24 * 10 + COLUMNS // 32))}, "100 regions"),
        ({"table": "region,level\nblue,0.5"}, "line 2: .* no region 'blue'.*#ff0000"),
        ({"table": "region,level\nred,50"}, "line 2: the level must be"),
        ({"table": "region,level\nred,inf"}, "line 2: the level must be"),
        ({"table": "region,level\nred,1\n#f00,0"}, "line 3: .* has a row already"),
        ({"table": "region,category\nred,dragon"}, "'dragon' is not a category.*animal"),
        ({"table": "region,parent\nred,green\ngreen,red"}, "circle"),
        ({"table": "region,level\nred,"}, "says nothing"),
        ({"table": "region,category,lvl\nred,cat,1"}, "column 'lvl'.*'level'"),
        ({"table": "red,1"}, "regions.csv needs a column headed 'region'"),
    ],
)
def test_a_faulty_mask_or_table_is_named_with_its_cause(read, saved, message):
    with pytest.raises(UsageError, match=message):
        read(**saved)


def test_a_wide_feather_makes_no_regions_of_its_own(read):
    disc = Image.fromarray(np.uint8(NUMBERS == 2) * 255).resize((1200, 900))
    regions = read(disc.filter(ImageFilter.GaussianBlur(30)), "region,level\nwhite,0.1")
    assert sorted(regions.names.values()) == ["0", "255"]


def test_a_colour_is_found_as_stored_under_a_profile(read, shared):
    with Image.open(shared / "formats" / "pillow" / "frame_size.mpo") as wide:
        profile = wide.info["icc_profile"]
    image = Image.fromarray(np.uint8([[0, 0, 0], [0, 128, 0], [51, 102, 204]])[NUMBERS])
    regions = read(image, "region,level\n#3366cc,0.1", icc_profile=profile)
    assert regions.names[3] != "#3366cc"
    assert regions.levels == {3: 0.1}
