import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook

import artjudge

OIL, INK = "Olio su tela", "Pen and brown ink, gray wash, over graphite"
HEADER = ["Accession No.", "Title", "Medium", "path"]
ROWS = [
    ["1998.10", "=1+1", OIL, ""],
    ["1998.1", 'Étude; "head" <b>', "Albumen silver print", ""],  # the planted error: it is an oil
    ["1998.2", "Snapshot", "Gelatin silver print", ""],
    ["1998.3", "Second version", OIL, ""],
    ["1998.4", "Box", "Mixed media", ""],
    ["1998.5", "Lost", INK, ""],
]


@pytest.fixture(scope="module")
def museum(shared, tmp_path_factory):
    """`works.xlsx`, and `scans/`, in which 1998.3 is the same file as 1998.10."""
    root = tmp_path_factory.mktemp("museum")
    (scans := root / "scans").mkdir()
    oils, photos = (sorted((shared / "corpus/train" / name).iterdir()) for name in ("oil", "photo"))
    files = {"1998.10_front": oils[0], "1998.1": oils[1], "1998.2": photos[0], "1998.3": oils[0]}
    for name, source in (files | {"1998.4": oils[2], "1998.100": photos[0]}).items():
        shutil.copy(source, scans / f"{name}.jpg")
    book = Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.active["B2"].data_type = "s"
    book.save(root / "works.xlsx")
    return root


@pytest.fixture(scope="module")
def judge():
    return artjudge.load_judge()


def test_the_audit_puts_the_wrong_record_first_and_lists_what_it_left(museum, run_cli, open_page):
    arguments = "audit", "works.xlsx", "--in", "scans", "--json", "--report", "audit.html"
    result = run_cli(*arguments, cwd=museum)
    document = json.loads(result.stdout)
    assert result.returncode == 0
    first, *others = document["records"]
    assert (first["path"], first["kind"], first["doubtful"]) == (
        "scans/1998.1.jpg",
        "photograph",
        True,
    )
    assert [record["doubtful"] for record in others] == [False] * 3
    assert [record["accession"] for record in document["records_without_picture"]] == ["1998.5"]
    assert document["pictures_without_record"] == ["scans/1998.100.jpg"]
    assert document["unread_wordings"] == {"Mixed media": 1}
    page = open_page(museum / "audit.html")
    assert ROWS[1][1] in page.find_element("css selector", ".card").text


def test_the_audits_csv_has_every_record_with_its_own_columns(museum, judge):
    file = io.StringIO()
    (result := artjudge.audit(museum / "works.xlsx", judge=judge)).write_csv(file)
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    statuses = ["doubtful", *["checked"] * 3, "not checked", "no picture", "no record"]
    assert [row["status"] for row in rows] == statuses
    assert {row["Title"] for row in rows} == {"'=1+1", *(row[1] for row in ROWS[1:]), ""}
    assert (len(result.to_frame()), result.skipped) == (4, ())


def test_a_judge_leaves_unchecked_a_kind_that_it_does_not_know(museum):
    (table := museum / "bronzes.csv").write_text("inv,medium\n1998.1,Bronze\n")
    result = artjudge.audit(table, museum / "scans", judge="siglip")
    assert (result.records, result.unchecked[0].reason) == ((), "the judge does not know its kind")


@pytest.fixture(scope="module")
def exported(museum, run_cli):
    """The CSV of `classify --catalogue`."""
    result = run_cli("classify", "scans", "--catalogue", "works.xlsx", "--csv", cwd=museum)
    (path := museum / "exported.csv").write_text(result.stdout, "utf-8")
    return path


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return {row["Accession No."]: row for row in csv.DictReader(file)}


def test_classify_keeps_the_catalogues_columns_and_adds_getty_terms(exported):
    rows = rows_of(exported)
    assert (rows["1998.1"]["Title"], rows["1998.1"]["Medium"]) == tuple(ROWS[1][1:3])
    assert (rows["1998.2"]["medium"], rows["1998.2"]["aat_type"]) == ("photo", "photographs")
    assert rows["1998.2"]["aat_type_uri"] == "http://vocab.getty.edu/aat/300046300"
    assert rows["1998.3"]["copy_of"] == rows["1998.10"]["copy_of"] == ""


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_csv_survives_a_round_trip_through_libreoffice(exported, tmp_path, judge):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76,1,,0,true"]
    command += ["--convert-to", "xlsx", "--outdir", tmp_path, exported]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    scans = exported.with_name("scans")
    result = artjudge.audit(tmp_path / "exported.xlsx", scans, label_column="Medium", judge=judge)
    titles = {record.accession: record.title for record in result.records}
    assert (result.records[0].accession, titles["1998.1"]) == ("1998.1", ROWS[1][1])
    assert titles["1998.10"] == "'=1+1"


def test_a_catalogues_labels_win_and_the_doubtful_ones_are_named(museum, judge):
    result = artjudge.classify(museum / "scans", labels=museum / "works.xlsx", judge=judge)
    decided = {image.relative: image.medium for image in result.images if image.decided}
    assert [decided[f"1998.{name}.jpg"] for name in ("10_front", "1")] == ["oil", "photo"]
    assert any("contradicts them on 1 picture" in remark for remark in result.remarks)


def test_sidecars_replace_only_our_own_and_follow_the_verdict(museum, judge, tmp_path):
    scans, labels = museum / "scans", tmp_path / "labels.csv"

    def write(**decided):
        rows = [f"{scans}/1998.{name[1:]}.jpg,{label}\n" for name, label in decided.items()]
        labels.write_text("path,label\n" + "".join(rows))
        options = {"catalogue": museum / "works.xlsx", "labels": labels, "judge": judge}
        return artjudge.classify(scans, xmp=tmp_path, **options)

    (tmp_path / "1998.2.xmp").write_text("another program's")
    result = write(n1="tempera & <gold>", n3="oil", n4="oil")
    assert "Left 1 sidecar" in result.remarks[-1]
    assert "tempera & <gold>" in ElementTree.parse(tmp_path / "1998.1.xmp").getroot().itertext()
    edited = (tmp_path / "1998.4.xmp").read_bytes().replace(b"oil", b"wax")
    (tmp_path / "1998.4.xmp").write_bytes(edited)
    write(n1="not_artwork", n3="acrylic", n4="ink")
    assert not (tmp_path / "1998.1.xmp").exists()
    assert b"300181918" in (tmp_path / "1998.3.xmp").read_bytes()
    assert (tmp_path / "1998.4.xmp").read_bytes() == edited
    assert (tmp_path / "1998.2.xmp").read_text() == "another program's"


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
def test_exiftool_reads_the_sidecars(museum, judge, tmp_path):
    artjudge.classify(museum / "scans", labels=museum / "works.xlsx", xmp=tmp_path, judge=judge)
    command = ["exiftool", "-json", "-validate", "-all", tmp_path / "1998.10_front.xmp"]
    [tags] = json.loads(
        subprocess.run(command, capture_output=True, check=True).stdout, parse_float=str
    )
    assert (tags["Validate"], tags["Subject"]) == ("OK", ["oil", "painting"])
    assert tags["ArtworkSourceInventoryNo"] == "1998.10"
    assert "http://vocab.getty.edu/aat/300015050" in tags["GenreCvTermId"]


def test_words_find_their_medium_first(museum, judge, run_cli):
    result = run_cli("similar", "--text", "Oil on canvas", "--in", museum / "scans", "--json")
    assert [image["medium"] for image in json.loads(result.stdout)["images"]][-2:] == ["photo"] * 2
    for wrong in ({"text": " ?"}, {"text": "oil", "judge": "fast"}, {}):
        with pytest.raises(artjudge.UsageError, match=r"words|WORDS"):
            artjudge.similar(among=museum / "scans", **wrong)
