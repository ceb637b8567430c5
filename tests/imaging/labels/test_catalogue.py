import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from artjudge import ArtjudgeError
from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.labels.catalogue import read_catalogue
from artjudge.imaging.labels.joining import join_by_accession, join_by_path
from artjudge.imaging.labels.reading import is_catalogue, read_labels

ROWS = [
    ["Object ID", "Accession No.", "Title", "Maker", "Medium"],
    ["7", "1998.10", "Harbour, evening", "Anna Lee", "Olio su tela"],
    ["8", "1998.1", "Study", "", "Pen and brown ink, gray wash"],
    ["9", "1998.3", "Box", "", "Mixed media"],
    ["10", "1998.4", "Lost", "", "Etching"],
]
FILES = ("1998.10_front.jpg", "1998.10_back.jpg", "1998.1.JPG", "1998.3.jpg", "1998.100.jpg")


@pytest.fixture
def scans(tmp_path):
    (folder := tmp_path / "scans").mkdir()
    for name in FILES:
        (folder / name).touch()
    return folder


def save(path, rows):
    if path.suffix == ".csv":
        path.write_text("".join(";".join(row) + "\n" for row in rows), "utf-8")
        return path
    book = Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Works")
    for row in [["Works on loan"], [], *rows]:
        sheet.append(row)
    book.save(path)
    return path


def named(*names):
    return [Picture(name, name, None) for name in names]


@pytest.mark.parametrize(
    ("number", "fitting", "others"),
    [
        (
            "1998.12",
            "1998.12 1998.12_front 1998.12-2 1998_012 1998.12.front img_1998.12 1998.12/front",
            "1998.120 1998.12.1 1998_12_1 1998.12a 1998.12.b 11998.12 M.1998.12 1998.1",
        ),
        ("PD.736-1963", "pd.736-1963 PD_736_1963_r PD736-1963", "D.736-1963 PD.736-19630"),
        ("A/12", "A-12 a_12_(2)", "A-12-3 BA-12"),
        ("12", "12 012 12_2", "IMG_12 34_12 12.5 120"),
    ],
)
def test_an_accession_number_finds_its_files_and_no_others(number, fitting, others):
    pictures = named(*(f"{name}.jpg" for name in f"{fitting} {others}".split()))
    assert join_by_accession([number], pictures) == [list(range(len(fitting.split())))]


def test_a_file_goes_to_the_number_that_fits_best_and_to_none_in_a_tie():
    numbers = ["1998.12", "1998.12.1", "1998.012", "5.1", "5-1"]
    pictures = named("1998.12_1.jpg", "1998_12_1.jpg", "1998.012.jpg", "5_1.jpg", "5-1.jpg")
    assert join_by_accession(numbers, pictures) == [[0], [1], [2], [], [4]]


@given(st.sets(st.lists(st.integers(0, 120).map(str), min_size=1, max_size=3).map(".".join)))
def test_each_number_gets_its_own_file_and_only_that(numbers):
    joined = join_by_accession(list(numbers), named(*(f"{n}_front.jpg" for n in numbers)))
    assert joined == [[index] for index in range(len(numbers))]


def test_a_path_from_another_machine_finds_its_picture_unless_two_fit(tmp_path):
    pictures = named("a/1.jpg", "b/1.jpg", "b/2.jpg", "b/é.jpg")
    cells = [r"D:\Scans\A\1.TIF", "1.jpg", "2", "c/2.jpg", "a/1.jpg; b/2.jpg", "e\u0301.jpg", ""]
    assert join_by_path(cells, tmp_path, pictures) == [[0], [], [2], [], [0, 2], [3], []]


@pytest.mark.parametrize("name", ["works.csv", "works.xlsx", "WORKS.XLSX"])
def test_a_catalogue_gives_labels_and_says_what_it_left(scans, name):
    table, notes = save(scans.parent / name, [*ROWS, ["Exported on Monday"]]), []
    rows = read_labels(table, notes=notes)
    assert [(row.picture.path.name, row.label, row.artist, row.accession) for row in rows] == [
        ("1998.10_back.jpg", "oil", "anna lee", "1998.10"),
        ("1998.10_front.jpg", "oil", "anna lee", "1998.10"),
        ("1998.1.JPG", "ink", "", "1998.1"),
        ("1998.3.jpg", "", "", "1998.3"),
    ]
    assert "No picture for 1 record: 1998.4" in notes[0]
    assert notes[1].endswith("1998.100.jpg.")
    assert "'Mixed media'" in notes[2]
    (scans.parent / "wordings.csv").write_text("wording,medium\nmixed media,collage\n")
    assert read_labels(table, pictures=scans)[-1].label == "collage"


def test_a_number_in_a_workbook_is_read_as_it_is_shown(scans):
    book = Workbook()
    for row in (
        ["Inv", "Technique", "Material"],
        [1998.1, "etching", "paper"],
        [1998.1, "", "silk"],
    ):
        book.active.append(row)
    book.active["A2"].number_format = "0.00"
    book.save(table := scans / "works.xlsx")
    records = read_catalogue(table, collect(scans)).records
    assert [(r.accession, r.wording.label, len(r.pictures)) for r in records] == [
        ("1998.10", "print", 2),
        ("1998.1", "textile", 1),
    ]


def test_records_that_disagree_about_a_picture_both_lose_it(scans):
    table = save(scans / "works.csv", [*ROWS, ["", "1998.1", "", "", "Bronze"], ROWS[1]])
    faults = [record.fault for record in read_catalogue(table, collect(scans)).records]
    assert [fault[:19] for fault in faults[:2] + faults[4:]] == [
        "",
        *["lines 3, 6 disagree"] * 2,
        "",
    ]


@pytest.mark.parametrize(
    ("header", "labels", "expected"),
    [
        ("path;medium", ("Red chalk", "Etching"), ("red chalk", "etching")),
        ("path;medium", ("Red chalk on paper", "Etching"), ("chalk", "print")),
        ("path;label", ("Oil on canvas", "Oil on panel"), ("oil on canvas", "oil on panel")),
        ("path;medium;digest", ("pen and ink", "oil"), ("pen and ink", "oil")),
    ],
)
def test_a_users_own_class_names_stay_as_they_are(scans, header, labels, expected):
    table = save(scans / "labels.csv", [[header], *zip(FILES, labels, strict=False)])
    assert tuple(row.label for row in read_labels(table)) == expected
    assert is_catalogue(table) == (expected[0] == "chalk")


def test_what_is_no_catalogue_is_refused_with_the_cure(scans):
    (damaged := scans / "works.xlsx").write_bytes(b"\xd0\xcf\x11\xe0")
    unrelated = save(scans / "other.csv", [ROWS[0], ["1", "2005.1", "", "", "Oil"]])
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Prints")):
        sheet.append(ROWS[0])
    book.save(two_sheets := scans / "two.xlsx")
    for table, message in {
        damaged: "as a workbook.*without a password",
        scans / "works.xls": "Save it as XLSX",
        unrelated: r"None of the pictures fits.*1998\.1\.JPG",
        two_sheets: "'Sheet' and 'Prints'",
    }.items():
        with pytest.raises(ArtjudgeError, match=message):
            read_labels(table)
