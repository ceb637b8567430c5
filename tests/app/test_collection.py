"""A small estate through `classify` and `teach`: copies, decisions, and a judge that learns."""

import csv
import io
import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from skimage import data

import artjudge
from artjudge.eval.collection.classification import classify_pictures
from artjudge.eval.collection.streams import CsvRows
from artjudge.imaging import alignment
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.decisions import Decisions
from artjudge.imaging.labels.identity import picture_id
from artjudge.imaging.labels.reading import Labelled, read_labels

SAMPLES = Path(__file__).parents[1] / "released/0.1.0"
COPIES = {
    "a-bright.jpg": "z-best.png",
    "a-cropped.jpg": "z-best.png",
    "a-mirrored.jpg": "z-best.png",
    "a-small.jpg": "z-best.png",
    "cat (1).jpg": "cat.jpg",
}


@pytest.fixture(scope="module")
def judge():
    return artjudge.load_judge("fast")


@pytest.fixture
def estate(tmp_path, monkeypatch):
    """The best version comes last. A photograph, and two paintings of it, are three works."""
    monkeypatch.chdir(tmp_path)
    folder = Path("estate")
    folder.mkdir()
    best = Image.open(SAMPLES / "paintings/astronaut.jpg")
    best.save(folder / "z-best.png")
    best.resize((200, 200)).save(folder / "a-small.jpg", quality=90)
    best.crop((2, 2, 286, 286)).save(folder / "a-cropped.jpg", quality=90)
    ImageOps.mirror(best).save(folder / "a-mirrored.jpg", quality=80)
    ImageEnhance.Brightness(best).enhance(1.08).save(folder / "a-bright.jpg", quality=90)
    for name in ("cat.jpg", "cat (1).jpg"):
        shutil.copy(SAMPLES / "paintings/chelsea.jpg", folder / name)
    shutil.copy(SAMPLES / "others/watercolor.jpg", folder)
    shutil.copy(SAMPLES / "sources/chelsea.jpg", folder / "photograph.jpg")
    (folder / "more.zip").write_bytes(b"PK")
    return folder


def test_copies_point_to_the_best_version_in_every_output(run_cli, estate, judge):
    def copies(pairs):
        return {Path(path).name: Path(best).name for path, best in pairs if best}

    result = artjudge.classify(estate, judge=judge, sort_into="sorted", report="report.html")
    assert copies((image.path, image.copy_of) for image in result.images) == COPIES
    assert (result.summary.count, result.summary.copies) == (9, 5)
    assert [image.path for image in result.skipped] == ["estate/more.zip"]
    assert len(list(Path("sorted/copies/z-best").iterdir())) == 4
    assert Path("report.html").read_text().count("opy of estate/z-best.png") >= 4

    rows, lines = (run_cli("classify", estate, "--judge", "fast", o) for o in ("--csv", "--jsonl"))
    for *judged, skipped in (
        csv.DictReader(io.StringIO(rows.stdout)),
        map(json.loads, lines.stdout.splitlines()),
    ):
        assert copies((image["path"], image["copy_of"]) for image in judged) == COPIES
        assert [image["path"] for image in judged] == [image.path for image in result.images]
        assert skipped["path"] == "estate/more.zip" and skipped["skipped"]
    assert rows.returncode == 0 and "more.zip" in rows.stderr
    ids = [row["picture_id"] for row in csv.DictReader(io.StringIO(rows.stdout))][:-1]
    assert (
        ids == [image.picture_id for image in result.images] == [*map(picture_id, collect(estate))]
    )


def test_two_paintings_of_one_source_are_no_copies(tmp_path):
    for seed in (1, 2):
        artjudge.paint(SAMPLES / "sources/rocket.jpg", tmp_path / f"{seed}.png", seed=seed)
    assert artjudge.classify(tmp_path).summary.copies == 0


def test_a_stream_judges_ahead_only_what_may_be_another_version(estate, judge, monkeypatch):
    asked, assess_one = [], judge.assess_one
    monkeypatch.setattr(judge, "assess_one", lambda p: asked.append(p.relative) or assess_one(p))
    done, first = [], []
    artjudge.classify(
        estate,
        judge=judge,
        keep=False,
        progress=lambda count, _: done.append(count),
        on_picture=lambda image: first.append((done[-1], image.copy_of, {*asked})),
    )
    assert first[0][:2] == (1, "estate/z-best.png")
    assert "z-best.png" in first[0][2] and first[0][2] <= {
        "z-best.png",
        *(name for name in COPIES if name.startswith("a-")),
    }


def test_without_a_stream_copies_are_compared_on_all_cores(estate, judge, monkeypatch):
    threads, same_picture = [], alignment.same_picture

    def recorded(*pair):
        threads.append(threading.current_thread())
        return same_picture(*pair)

    monkeypatch.setattr(alignment, "same_picture", recorded)
    Image.open(estate / "z-best.png").save("in no cache.jpg", quality=77)
    found = artjudge.classify([estate / "z-best.png", "in no cache.jpg"], judge=judge)
    assert found.summary.copies == 1
    assert len(threads) == 1 and threads[0] is not threading.main_thread()


def test_a_csv_saved_anywhere_and_corrected_wins_after_a_rename(run_cli, estate, judge, tmp_path):
    table = run_cli("classify", estate, "--judge", "fast", "--csv").stdout
    saved = tmp_path / "documents/2026/verdicts.csv"
    saved.parent.mkdir(parents=True)
    saved.write_text(table.replace('z-best.png","oil"', 'z-best.png","Tempera"'))
    (estate / "z-best.png").rename(estate / "renamed.png")

    result = artjudge.classify(estate, labels=saved, judge=judge, sort_into="s", report="r.html")
    decided = {Path(image.path).name: image for image in result.images if image.medium == "tempera"}
    assert set(decided) == {"renamed.png", *(name for name in COPIES if name.startswith("a-"))}
    assert (decided["renamed.png"].judged_as, decided["renamed.png"].uncertain) == ("oil", False)
    assert result.summary.media["tempera"] == 5 and Path("s/tempera/renamed.png").exists()
    assert 'data-group="tempera"' in Path("r.html").read_text()

    measured = artjudge.benchmark(saved, judge=judge)
    assert [Path(image.path).name for image in measured.unreadable] in ([], ["more.zip"])
    taught = artjudge.teach(saved, "mine", judge=judge)
    assert (taught.corrections["tempera"], taught.unreadable) == (1, ())


def test_a_master_outranks_an_enlarged_thumbnail_and_variants_stay_apart(tmp_path, judge):
    master = Image.fromarray(data.astronaut())
    master.save(tmp_path / "master.tif")
    master.reduce(2).resize((1024, 1024)).save(tmp_path / "enlarged.jpg", quality=95)
    master.convert("L").resize((530, 530)).save(tmp_path / "grey.jpg", quality=95)
    master.paste("red", (400, 40, 420, 60))
    master.save(tmp_path / "state.png")
    for keep in (True, False):
        seen = []
        artjudge.classify(tmp_path, judge=judge, on_picture=seen.append, keep=keep)
        copies = {image.relative: Path(image.copy_of).name for image in seen if image.copy_of}
        assert copies == {"enlarged.jpg": "master.tif"}


def test_a_master_outranks_lossless_exports_of_its_own_size(tmp_path, judge):
    pixels = data.astronaut()[:256, 100:356]
    tifffile.imwrite(tmp_path / "master.tif", pixels * np.uint16(257))
    Image.fromarray(pixels).save(tmp_path / "access.tif")
    Image.fromarray(pixels).save(tmp_path / "a.png")
    images = artjudge.classify(tmp_path, judge=judge).images
    assert [image.relative for image in images if not image.copy_of] == ["master.tif"]


@pytest.mark.parametrize("option", ["labels", "catalogue"])
def test_a_picture_in_place_of_a_table_is_called_one(estate, option):
    with pytest.raises(artjudge.ArtjudgeError, match=r"cat\.jpg is a picture"):
        artjudge.classify(estate, **{option: estate / "cat.jpg"})


def test_two_accession_numbers_are_never_copies(estate, judge):
    numbers = {"a-small.jpg": "1", "z-best.png": "2", "cat.jpg": "3", "cat (1).jpg": "4"}
    decisions = Decisions.of([Labelled(*collect(estate / "cat.jpg"), "textile")])
    result = classify_pictures(
        judge, collect(estate), decisions=decisions, accession=lambda p: numbers.get(p.relative)
    )
    assert [(i.relative, i.kind) for i in result.images if i.decided] == [("cat.jpg", "textile")]
    assert {image.relative for image in result.images if image.copy_of} == set(COPIES) - {*numbers}


def test_a_label_passes_among_versions_and_says_so_and_a_lost_one_is_named(estate, judge):
    rows = ["estate/a-small.jpg,chalk,", f"estate/cat.jpg,ink,{'a' * 64}"]
    Path("labels.csv").write_text("\n".join(["path,medium,digest", *rows]))
    table = io.StringIO()
    result = artjudge.classify(estate, labels="labels.csv", judge=judge, on_picture=CsvRows(table))
    sources = {image.relative: image.inherited_from for image in result.images if image.decided}
    assert sources.pop("a-small.jpg") is None and "z-best.png" in sources
    assert set(sources.values()) == {str((estate / "a-small.jpg").resolve())}
    assert "cat.jpg (ink) matches nothing" in result.remarks[0]
    # Read back, an inherited label is no decision of its own.
    row = '"estate/a-small.jpg",'
    Path("again.csv").write_text(table.getvalue().replace(row + '"chalk"', row + '"wax"'))
    again = artjudge.classify(estate, labels="again.csv", judge=judge)
    assert again.summary.media["wax"] == 5


def media(pictures, judge):
    return [image.medium for image in artjudge.classify(pictures, judge=judge).images]


def test_one_correction_is_learned_and_the_rest_is_kept(run_cli, estate, judge):
    Path("labels.csv").write_text("path,medium\nestate/z-best.png,pastel\n")
    result = run_cli("teach", "labels.csv", "-o", "mine", "--judge", "fast", "--json")
    document, taught = json.loads(result.stdout), artjudge.load_judge("mine")
    assert (result.returncode, document["corrections"]) == (0, {"pastel": 1})
    assert document["judge"]["fingerprint"] == taught.fingerprint != judge.fingerprint
    assert media([estate / "z-best.png", estate / "a-cropped.jpg"], taught) == ["pastel"] * 2
    others = [estate / "photograph.jpg", estate / "watercolor.jpg", Image.new("RGB", (300, 300))]
    before, after = (artjudge.classify(others, judge=chosen).images for chosen in (judge, taught))
    for old, new in zip(before, after, strict=True):
        assert (new.medium, new.uncertain) == (old.medium, old.uncertain)
        assert new.familiarity == pytest.approx(old.familiarity, abs=0.01)
    assert (
        artjudge.score(estate / "z-best.png", "pastel", judge=taught, realism=False).images[0].score
        > 0.9
    )

    with pytest.raises(artjudge.UsageError, match="--overwrite"):
        artjudge.teach("labels.csv", "mine", judge=judge)
    with pytest.raises(artjudge.UsageError, match="other files"):
        artjudge.teach("labels.csv", estate, judge=judge, overwrite=True)


def test_a_name_helps_a_class_that_is_taught_from_a_catalogue(tmp_path, shared):
    museum = read_labels(shared / "museums", label_column="medium")
    textiles, prints = ([row for row in museum if row.label == n] for n in ("textile", "print"))
    catalogue = ["Accession number,Medium"]
    for number, row in enumerate(textiles[:2]):
        shutil.copy(row.picture.path, tmp_path / f"1990.{number}.jpg")
        catalogue.append(f"1990.{number},Wool and silk tapestry")
    (tmp_path / "objects.csv").write_text("\n".join(catalogue))
    artjudge.teach(tmp_path / "objects.csv", tmp_path / "mine", judge="siglip")
    taught = artjudge.load_judge(tmp_path / "mine")
    others = [row.picture for row in (*textiles[2::15], prints[1])]
    with_name = artjudge.classify(others, judge=taught).images
    assert [image.medium for image in with_name] == ["textile", "textile", "print"]
    taught.taught = replace(taught.taught, named={})
    without = artjudge.classify(others[:2], judge=taught).images
    for named, plain in zip(with_name[:2], without, strict=True):
        assert named.probabilities["textile"] > plain.probabilities["textile"]


def test_a_new_class_is_found_scored_and_gated_and_outlasts_a_second_teaching(estate, judge):
    names = ("astronaut", "coffee", "rocket", "chelsea")
    reliefs = [Image.fromarray(getattr(data, n)()).filter(ImageFilter.EMBOSS) for n in names]
    Path("first/relief").mkdir(parents=True)
    for number, relief in enumerate(reliefs[:3]):
        relief.save(f"first/relief/{number}.png")
    assert artjudge.teach("first", "mine", judge=judge).new_classes == ("relief",)
    Path("second.csv").write_text("path,medium\nestate/watercolor.jpg,Not an artwork\n")
    artjudge.teach("second.csv", "mine", judge="mine", overwrite=True)

    taught = artjudge.load_judge("mine")
    assert media([reliefs[3], estate / "cat.jpg"], taught) == ["relief", "oil"]
    assert artjudge.classify(estate / "watercolor.jpg", judge=taught).images[0].not_artwork
    scored = artjudge.score(reliefs[3], "relief", judge=taught, realism=False)
    assert scored.references.count == 3 and scored.images[0].score > 0.5
    assert artjudge.gate(estate, "relief", judge=taught, realism=False).outcome == "fail"
