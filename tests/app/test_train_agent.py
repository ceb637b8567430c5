import json
import shutil
from unittest import mock

import pytest
from PIL import Image
from skimage import data

import artjudge
from artjudge.imaging.support.errors import ArtjudgeError, UsageError

STEPS = 6


@pytest.fixture
def folder(tmp_path):
    pictures = {
        "cat.JPG": data.chelsea(),
        "deep/coffee.png": data.coffee(),
        "deep/copy.png": data.coffee(),
        "thread.png": data.astronaut()[:1],
        "grey.png": data.camera(),
    }
    for name, pixels in pictures.items():
        (tmp_path / "pictures" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / "pictures" / name)
    return tmp_path / "pictures"


def test_the_command_fits_an_agent_that_paints(run_cli, folder, tmp_path):
    (folder / "broken.jpg").write_bytes(b"\xff\xd8\xff nothing more")
    agent, options = tmp_path / "agent", ("--planner", "ddpg", "--steps", 2, "--reward", "wgan")
    result = run_cli("train", folder, "-o", agent, *options, "--json")
    document = json.loads(result.stdout)
    assert result.returncode == 3
    assert [entry["path"] for entry in document["unreadable"]] == [str(folder / "broken.jpg")]
    assert (document["pictures"], document["held_out"]) == (3, 1)
    assert [point["step"] for point in document["curve"]] == [0, 1, 2]
    assert {path.name for path in agent.iterdir()} == {"actor.safetensors", "learning-curve.png"}
    options = ("--planner", "ddpg", "--strokes", 40, "--no-refine", "--agent", agent)
    assert (
        run_cli("paint", folder / "cat.JPG", "-o", tmp_path / "own.png", *options).returncode == 0
    )
    artjudge.paint(
        folder / "cat.JPG", tmp_path / "shipped.png", planner="ddpg", strokes=40, refine=False
    )
    assert (tmp_path / "own.png").read_bytes() != (tmp_path / "shipped.png").read_bytes()
    with pytest.raises(UsageError, match="holds an agent"):
        artjudge.train(folder, agent, planner="ddpg")


def test_a_run_that_is_cut_off_resumes_and_learns(folder, tmp_path):
    def cut(done, total):
        if done == 3:
            raise KeyboardInterrupt

    settings = {"planner": "ddpg", "steps": STEPS}
    with pytest.raises(KeyboardInterrupt):
        artjudge.train(folder, tmp_path / "agent", progress=cut, **settings)
    with pytest.raises(ArtjudgeError, match="other settings"):
        artjudge.train(folder, tmp_path / "agent", reward="wgan", **settings)
    with pytest.raises(UsageError, match="at step 3 already"):
        artjudge.train(folder, tmp_path / "agent", planner="ddpg", steps=2)
    steps = []
    result = artjudge.train(
        folder, tmp_path / "agent", progress=lambda done, total: steps.append(done), **settings
    )
    assert steps == [4, 5, 6]
    assert [point.step for point in result.curve] == list(range(STEPS + 1))
    assert result.curve[-1].error_left < result.curve[3].error_left < result.curve[0].error_left


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"planner": "search"}, "--planner ddpg"),
        ({"steps": 5}, "go with --planner ddpg"),
        ({"planner": "ddpg", "steps": 0}, "from 1"),
        ({"planner": "ddpg", "epochs": 2}, "--steps"),
        ({"planner": "ddpg", "reward": "l1"}, "wgan"),
    ],
    ids=str,
)
def test_wrong_usage_is_refused_before_any_work(folder, tmp_path, settings, cure):
    with pytest.raises(UsageError, match=cure):
        artjudge.train(folder, tmp_path / "agent", **settings)
    assert not (tmp_path / "agent").exists()


def test_test_pictures_are_not_trained_on(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "split" / "test")
    with pytest.raises(ArtjudgeError, match="Found 0 pictures"):
        artjudge.train(tmp_path / "split", tmp_path / "agent", planner="ddpg")


def test_pictures_need_no_labels(folder, tmp_path):
    (folder / "metadata.csv").write_text("file_name,text\ncat.JPG,A cat\ngrey.png,A man\n")
    assert artjudge.train(folder, tmp_path / "one", planner="ddpg", steps=1).pictures == 1
    shutil.copytree(folder / "deep", tmp_path / "loose" / "unlabelled")
    shutil.copy(folder / "cat.JPG", tmp_path / "loose" / "unlabelled")
    assert artjudge.train(tmp_path / "loose", tmp_path / "two", planner="ddpg", steps=1).pictures


def test_a_missing_agent_is_named_before_anything_is_painted(folder, tmp_path):
    with pytest.raises(ArtjudgeError, match="nowhere"):
        artjudge.paint(folder, tmp_path / "out", planner="ddpg", agent=tmp_path / "nowhere")
    with pytest.raises(UsageError, match="--planner ddpg"):
        artjudge.paint(folder, tmp_path / "out", refine=False)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("step", ["save_network", "shutil.rmtree"])
def test_a_run_killed_while_it_writes_its_results_finishes(folder, tmp_path, step):
    agent, settings = tmp_path / "agent", {"planner": "ddpg", "steps": 1}
    killed = mock.patch(f"artjudge.eval.training.agent.{step}", side_effect=KeyboardInterrupt)
    with killed, pytest.raises(KeyboardInterrupt):
        artjudge.train(folder, agent, **settings)
    with mock.patch("torch.cuda.manual_seed_all") as reseed_cuda:
        artjudge.train(folder, agent, **settings)
    assert {path.name for path in agent.iterdir()} == {"actor.safetensors", "learning-curve.png"}
    reseed_cuda.assert_not_called()
