"""What 0.1.0 stored opens whole, and its judges say what they said."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from skimage import data

import artjudge
from artjudge.painter.planners.ddpg.networks import TILE, State
from artjudge.painter.planners.ddpg.stored import load_actor

VERSION = "0.1.0"


@pytest.mark.parametrize("judge", ["dinov2", "fast", "densenet", "judge"])
def test_released_judges_and_a_trained_one_keep_their_fingerprints_and_verdicts(release, judge):
    release.assert_same_verdicts(judge)


def test_a_trained_judge_scores_against_its_own_references(release):
    found = artjudge.score("paintings", "pencil", judge="judge", realism=False).to_dict()
    release.assert_same_scores(found, release.stored("by-trained-judge.json"))


def test_a_class_without_references_is_scored_and_reported(run_cli):
    Path("judge/references/pencil.safetensors").unlink()
    options = ("--medium", "pencil", "--judge", "judge", "--no-realism", "--report", "run.html")
    result = run_cli("score", "paintings", *options)
    assert result.returncode == 0, result.stderr
    assert "no references for pencil" in Path("run.html").read_text()


def test_a_folder_with_only_a_released_backbone_gets_the_way_round_realism():
    Path("backbones").mkdir()
    checkpoint = artjudge.load_judge("fast").extractors[0].backbone.checkpoint()
    Path("backbones/vit_small_patch14_dinov2.lvd142m.safetensors").symlink_to(checkpoint)
    options = {"judge": "fast", "backbone_dir": "backbones", "cache": False}
    with pytest.raises(artjudge.ArtjudgeError, match="--no-realism"):
        artjudge.score("others/pencil.jpg", "pencil", **options)
    assert artjudge.score("others/pencil.jpg", "pencil", realism=False, **options).summary.score


def test_a_painting_is_kept_since_it_does_not_name_its_source():
    with pytest.raises(artjudge.UsageError, match=r"does not name its source.*--overwrite"):
        artjudge.paint("sources/chelsea.jpg", "paintings/chelsea.jpg")


def test_pictures_score_as_in_the_saved_run(release):
    found = artjudge.score("paintings", "oil", sources="sources", judge="fast").to_dict()
    release.assert_same_scores(found, release.stored("run.json"))


def test_a_saved_run_opens_with_every_figure(release):
    shutil.copy("run.json", "again.json")
    opened = artjudge.compare(["run.json", "again.json"], "oil").runs["run.json"]
    found, released = opened.to_dict(), release.stored("run.json")
    # Means are taken again from the pictures: 0.1.0 counted this run's two copies as one.
    summary, pictures = released["summary"], released["images"]
    means = {name: [image[name] for image in pictures] for name in ("score", "abstraction")}
    means |= {
        k: [image["fidelity"]["values"][k] for image in pictures] for k in summary["fidelity"]
    }
    for name, values in means.items():
        figure = summary["fidelity"].get(name) or summary[name]
        del figure["low"], figure["high"]
        figure["value"] = float(np.mean(values))
    for part in ("judge", "medium", "references", "images", "summary"):
        release.assert_holds(found[part], released[part], 1e-9, part)


def test_a_saved_run_is_a_baseline(run_cli):
    def gate():
        options = ("--medium", "oil", "--min-score", 0, "--baseline", "run.json", "--json")
        result = run_cli("gate", "paintings", "--sources", "sources", *options)
        return result.returncode, json.loads(result.stdout)["gate"]["outcome"]

    assert gate() in [(0, "pass"), (1, "inconclusive")]  # four pictures are little evidence
    shutil.copytree("sources", "paintings", dirs_exist_ok=True)
    assert gate() == (1, "fail")


def test_a_saved_run_does_not_differ_from_its_own_pictures(release):
    again = release.stored("run.json")
    for picture in again["images"]:
        picture["score"] -= 2e-8  # as much as today's softmax differs from that release's
    Path("again.json").write_text(json.dumps(again))
    by_coverage = artjudge.compare(["run.json", "again.json"], "oil", by="coverage")
    assert not any(test.winner for tests in by_coverage.tests.values() for test in tests)
    assert "same sources" not in " ".join(by_coverage.notes())
    # Its distances leave its copy out, and today's count it.
    beside_today = artjudge.compare(["run.json", "paintings"], "oil", realism=False)
    assert "reference_distance" not in [measure.name for measure in beside_today.measures]


def test_a_run_finds_the_trained_judge_that_it_names(tmp_path):
    options = {"min_score": 0, "baseline": "by-trained-judge.json"}
    assert artjudge.gate("paintings", "pencil", **options).score.judge.name == "judge"
    artjudge.score("paintings", "pencil", judge=Path("judge").rename("moved"), save="new.json")
    assert artjudge.compare(["new.json", "paintings"], "pencil").judge.name == "judge"
    with pytest.raises(artjudge.UsageError, match="--judge"):
        artjudge.gate("paintings", "pencil", **options)


def test_a_reference_set_gives_the_same_distances(release):
    released = release.stored("against-references.json")
    Path("paintings/coffee-again.jpg").unlink()
    del released["images"][[e["relative"] for e in released["images"]].index("coffee-again.jpg")]
    found = artjudge.score("paintings", "oil", references="./references").to_dict()
    release.assert_holds(found["references"], released["references"])
    for name in ("reference_distance", "colour_texture_distance", "coverage"):
        release.assert_holds(
            found["summary"][name]["value"], released["summary"][name]["value"], 0.005
        )
    for name, trait in released["summary"]["traits"].items():
        assert found["summary"]["traits"][name]["references"] == pytest.approx(trait["references"])


@pytest.mark.parametrize(
    ("medium", "levels"), [("oil", 7.5), ("watercolor", 1.5), ("pencil", 7.5), ("pastel", 13)]
)
def test_a_plan_keeps_every_stroke_and_changes_only_in_texture(release, medium, levels):
    # Format 1 is migrated on reading, so its strokes get the present renderers' texture.
    assert release.assert_keeps_strokes(medium) < levels


def test_a_trained_agent_makes_the_same_shapes_and_paints(release):
    target = torch.tensor(data.chelsea()[:TILE, :TILE] / 255).float().permute(2, 0, 1)[None]
    shapes = load_actor(Path("agent"))(State(torch.ones_like(target), target, torch.zeros(1)))
    release.assert_holds(shapes[0].tolist(), release.stored("agent-shapes.json"), 1e-3)
    options = {"planner": "ddpg", "refine": False, "strokes": 40}
    artjudge.paint("plans/oil.png", "own.png", agent="agent", **options)
    artjudge.paint("plans/oil.png", "shipped.png", **options)
    assert Path("own.png").read_bytes() != Path("shipped.png").read_bytes()
