"""What 0.2.0 stored opens whole, and its models say what they said. `make.py` made the files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import artjudge

VERSION = "0.2.0"
DECISIONS = {"pastel.jpg": "red chalk", "pencil.jpg": "charcoal", "text.jpg": "not_artwork"}
REALISM_ROUNDING = 0.04  # between int8 on two kinds of CPU


def decided(labels):
    images = artjudge.classify("others", labels=labels, judge="siglip").images
    return {image.relative: image.medium for image in images if image.decided}


@pytest.mark.parametrize("judge", ["siglip", "siglip-small", "densenet121", "judge", "taught"])
def test_judges_keep_their_fingerprints_and_verdicts(release, judge):
    release.assert_same_verdicts(judge)


def test_a_baseline_brings_its_own_judge_and_realism_model(release):
    options = {"sources": "sources", "baseline": "run.json", "min_score": 0}
    found = artjudge.gate("paintings", "oil", **options).score.to_dict()
    released = release.stored("run.json")
    release.assert_same_scores(found, released)
    for part in ("fingerprint", "real", "photographs"):
        release.assert_holds(
            found["summary"]["realism"][part], released["summary"]["realism"][part]
        )
    for now, then in zip(found["images"], released["images"], strict=True):
        assert now["realism"] == pytest.approx(then["realism"], abs=REALISM_ROUNDING)
        change = np.subtract(now["realism_map"]["cells"], then["realism_map"]["cells"])
        assert np.abs(change).mean() < REALISM_ROUNDING


def test_a_saved_run_opens_with_every_figure(release):
    shutil.copy("run.json", "again.json")
    found = artjudge.compare(["run.json", "again.json"], "oil").runs["run.json"].to_dict()
    released = release.stored("run.json")
    for part in ("judge", "arithmetic", "medium", "references", "images", "summary"):
        release.assert_holds(found[part], released[part], 1e-9, (part,))
    release.assert_holds(found["distributions"], released["distributions"], 1e-9)


def test_a_trained_judge_scores_against_its_own_references(release):
    found = artjudge.score("paintings", "pencil", judge="judge", realism=False).to_dict()
    release.assert_same_scores(found, release.stored("by-trained-judge.json"))


def test_a_reference_set_picks_its_judge_and_gives_the_same_distances(release):
    found = artjudge.score("paintings", "oil", references="./references", realism=False).to_dict()
    released = release.stored("against-references.json")
    release.assert_same_scores(found, released)
    for name in ("reference_distance", "colour_texture_distance", "coverage"):
        now, then = (run["summary"][name]["value"] for run in (found, released))
        assert now == pytest.approx(then, abs=0.005)


@pytest.mark.parametrize("labels", ["review.csv", "classified.csv"])
def test_labels_with_byte_digests_apply_and_follow_a_rename(labels):
    assert decided(labels).items() >= DECISIONS.items()
    Path("others/pastel.jpg").rename("others/renamed.jpg")
    assert decided(labels)["renamed.jpg"] == "red chalk"


def test_a_label_file_teaches_and_a_taught_judge_keeps_its_examples():
    Path("more.csv").write_text("path,medium\nothers/watercolor.jpg,wash\n")
    artjudge.teach("review.csv", "again", judge="judge")
    artjudge.teach("more.csv", "further", judge="taught")
    for judge in ("again", "further"):
        assert artjudge.classify("others/pastel.jpg", judge=judge).images[0].medium == "red chalk"


def test_a_sorted_tree_follows_a_new_decision_and_keeps_what_a_person_moved(release):
    links = release.stored("sorted-links.json")
    links["sorted/mine/photograph.jpg"] = links.pop("sorted/photo/photograph.jpg")
    for link, target in links.items():
        Path(link).parent.mkdir(exist_ok=True)
        Path(link).symlink_to(Path(target).resolve())
    with Path("review.csv").open("a") as file:
        file.write("others/watercolor.jpg,gouache\n")
    artjudge.classify("others", labels="review.csv", sort_into="sorted", judge="siglip")
    links["sorted/gouache/watercolor.jpg"] = links.pop("sorted/uncertain/watercolor.jpg")
    found = {path.as_posix(): path.resolve() for path in Path("sorted").rglob("*.jpg")}
    assert found == {link: Path(target).resolve() for link, target in links.items()}


@pytest.mark.parametrize("medium", ["oil", "watercolor", "pencil", "pastel", "ink", "marker"])
def test_a_plan_keeps_every_stroke_and_renders_as_it_did(release, medium):
    assert release.assert_keeps_strokes(medium) < 0.5
    assert (
        json.loads(Path("again.json").read_text())["shapes"]
        == (release.stored(f"plans/{medium}.json")["shapes"])
    )
