import json
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
from PIL import Image, ImageFilter
from safetensors.torch import load_file, save_file
from skimage import data

import artjudge
from artjudge.eval.judge.loaded import load_judge
from artjudge.eval.training import features as training
from artjudge.eval.training import run
from artjudge.eval.training.shipped import fit_shipped_judge
from artjudge.imaging.backbones.checkpoints import DINOV2_SMALL, PINNED, find_checkpoint
from artjudge.weights.store import SHIPPED

STYLES = {"soft wash": ImageFilter.GaussianBlur(4), "outline": ImageFilter.CONTOUR}


def make_classes(folder, count):
    """Crops of four photographs in two plainly different styles, each by its own artist."""
    photographs = [data.astronaut(), data.coffee(), data.chelsea(), data.rocket()]
    for number in range(count):
        start = 45 * (number // 4)
        crop = Image.fromarray(photographs[number % 4][start : start + 210, 2 * start :][:, :260])
        for name, style in STYLES.items():
            path = folder / name / f"artist {number}" / "work.png"
            path.parent.mkdir(parents=True)
            crop.filter(style).save(path)
    return folder


@pytest.fixture
def few_non_artworks(monkeypatch):
    monkeypatch.setattr(training, "_NON_ARTWORKS", (5, 5))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, run_cli):
    root = tmp_path_factory.mktemp("trained")
    pictures = make_classes(root / "pictures", 6)
    result = run_cli("train", pictures, "-o", root / "mine", "--backbone", "fast", "--json")
    assert result.returncode == 0, result.stderr
    return pictures, root / "mine", json.loads(result.stdout)


def test_a_judge_of_the_users_own_classes_classifies_and_scores(trained, run_cli, tmp_path):
    pictures, judge, document = trained
    assert document["cross_validation"]["medium"]["macro_f1"]["value"] > 0.9
    assert (document["recommended"], document["beside_shipped"]) == (True, None)
    unseen = Image.fromarray(data.immunohistochemistry()).filter(STYLES["outline"])
    unseen.save(tmp_path / "new.png")
    judged = json.loads(run_cli("classify", tmp_path, "--judge", judge, "--json").stdout)
    assert judged["images"][0]["medium"] == "outline"
    assert judged["judge"]["fingerprint"] == document["judge"]["fingerprint"]
    scored = run_cli("score", pictures / "outline", "--medium", "outline", "--judge", judge)
    assert scored.returncode == 0, scored.stderr


def test_a_judge_that_is_worse_than_the_shipped_one_is_not_recommended(
    shared, tmp_path, few_non_artworks
):
    for medium in ("watercolor", "pencil"):
        (tmp_path / "few" / medium).mkdir(parents=True)
        for path in sorted((shared / "corpus/test" / medium).iterdir())[:4]:
            (tmp_path / "few" / medium / path.name).symlink_to(path)
    result = artjudge.train(tmp_path / "few", tmp_path / "judge", backbone="siglip-small")
    assert result.beside_shipped.classes == ("pencil", "watercolor")
    assert not result.recommended
    assert "Keep the shipped judge" in result.notes()[-1]
    (verdict,) = artjudge.classify(
        tmp_path / "few/pencil" / path.name, judge=tmp_path / "judge"
    ).images
    assert verdict.medium == "pencil"


def test_benchmark_writes_its_plots_and_says_when_it_was_trained_on(trained, run_cli, tmp_path):
    pictures, judge, _ = trained
    result = run_cli("benchmark", pictures, "--judge", judge, "-o", tmp_path, "--json")
    classes = json.loads(result.stdout)["medium"]["classes"]
    assert [(one["name"], one["artists"]) for one in classes] == [(n, 6) for n in sorted(STYLES)]
    assert "trained on 12 pictures" in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calibration.png", "confusion.png"]


def test_neither_a_judge_nor_other_files_are_overwritten(trained, run_cli):
    pictures, judge, _ = trained
    for output, cure in ((judge, "--overwrite"), (pictures, "new or empty folder")):
        result = run_cli("train", pictures, "-o", output)
        assert (result.returncode, cure in result.stderr) == (2, True)


@pytest.mark.parametrize("last_write", ["write_judge_references", "write_text"])
def test_a_run_killed_between_its_files_finishes_when_run_again(
    trained, tmp_path, monkeypatch, last_write
):
    def kill(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, last_write, kill)
        artjudge.train(trained[0], tmp_path, backbone="fast")
    artjudge.train(trained[0], tmp_path, backbone="fast")
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in trained[1].iterdir()}


def test_a_released_judge_is_never_refitted_in_place(tmp_path):
    recorded = {path.stem for path in Path(__file__).parents[1].glob("released/*/verdicts/*.json")}
    released = recorded & {path.name for path in (SHIPPED / "judges").iterdir()}
    assert len(released) >= 6
    for name in released:
        with pytest.raises(artjudge.UsageError, match="released"):
            fit_shipped_judge(tmp_path, tmp_path, name)


def test_densenet_161_builds_at_full_size_from_a_local_file(tmp_path, few_non_artworks):
    # Untrained weights, so this shows the build and the shapes, and nothing about accuracy.
    torch.manual_seed(0)
    weights = tmp_path / "weights.safetensors"
    save_file(timm.create_model("densenet161").state_dict(), weights)
    pictures = make_classes(tmp_path / "pictures", 3)
    output = tmp_path / "judge"
    artjudge.train(pictures, output, backbone="densenet161.tv_in1k", backbone_dir=weights)
    judge = load_judge(output, backbone_dir=weights)
    assert [len(one.centre) for one in judge.model.reductions[0]] == [96, 384, 768, 2112, 2208]
    assert len(judge.model.recognizer.centre) == 5 * 2080 + 2208
    assert judge.model.design.vote == "most-confident"
    (verdict,) = artjudge.classify(data.cat(), judge=output, backbone_dir=weights).images
    assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_finetuning_changes_the_backbone_and_resumes_where_it_was(tmp_path, few_non_artworks):
    pictures = make_classes(tmp_path / "pictures", 8)
    output = tmp_path / "judge"
    options = {"backbone": "fast", "finetune": True, "epochs": 2, "device": "cpu"}
    tuned_on = 8  # of 16; the rest are held out

    def stop_in_second_epoch(done, total):
        if done == total == 2 * tuned_on and any(output.glob(".training/checkpoint*")):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        artjudge.train(pictures, output, progress=stop_in_second_epoch, **options)
    steps = []
    result = artjudge.train(pictures, output, progress=lambda *step: steps.append(step), **options)
    assert steps[16] == (2 * tuned_on, 2 * tuned_on)  # after reading 16 pictures: no first epoch
    assert len(result.losses) == 2 and np.isfinite(result.losses).all()
    assert result.cross_validation.medium.count == 16 - tuned_on

    name = "blocks.0.attn.qkv.weight"
    before = load_file(find_checkpoint(PINNED[DINOV2_SMALL]))[name]
    change = (load_file(output / "backbone.safetensors")[f"model.{name}"] - before).abs().max()
    assert 0 < change < 1e-3
    (verdict,) = artjudge.classify(pictures / "outline" / "artist 0", judge=output).images
    assert verdict.medium == "outline"
