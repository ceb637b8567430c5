import numpy as np
import pytest
import torch
from skimage import data

from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.ddpg.episodes import ReplayBuffer, error_left
from artjudge.painter.planners.ddpg.learning import Learner
from artjudge.painter.planners.ddpg.networks import STEPS, Actor, Critic, State
from artjudge.painter.planners.ddpg.rewards import Wasserstein
from artjudge.painter.planners.ddpg.shapes import TILE, random_shapes, rasterise
from artjudge.painter.planners.ddpg.stored import load_actor, load_renderer
from artjudge.painter.planners.ddpg.tiles import Tiles
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.plan import ANGLE, LOAD, RED, X, Y
from artjudge.painter.training.renderer import overlaps


def psnr(plan, pixels):
    return -10 * np.log10(np.mean((render(plan) / 255 - pixels / 255) ** 2))


def state_of(targets, step=0):
    grey = torch.full_like(targets, 0.5)
    return State(grey, targets, torch.full((len(targets),), float(step)))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def blobs():
    """Tiles that each hold one dark stroke on grey."""
    covers = rasterise(random_shapes(16, torch.Generator().manual_seed(2)))
    return (0.5 - 0.4 * covers)[:, None].repeat(1, 3, 1, 1)


def test_the_shipped_renderer_agrees_with_the_rasteriser_on_unseen_strokes():
    shapes = random_shapes(500, torch.Generator().manual_seed(7))
    assert overlaps(load_renderer(), shapes).mean() > 0.95


def test_the_shipped_actor_is_trained():
    pictures = [data.chelsea(), data.coffee(), data.astronaut()] * 4
    assert error_left(load_actor(), pictures) < 0.7 * error_left(Actor(), pictures)


def test_a_tiles_strokes_do_not_depend_on_its_batch(blobs):
    actor = load_actor()
    assert torch.allclose(actor(state_of(blobs))[:1], actor(state_of(blobs[:1])), atol=1e-2)


def test_no_value_is_left_after_the_last_step(blobs):
    critic = Critic()
    assert critic(state_of(blobs, STEPS - 1)).min() > 0
    assert not critic(state_of(blobs, STEPS)).any()


def test_the_discriminator_learns_that_a_worse_canvas_is_further(blobs):
    distance, far = Wasserstein(), state_of(blobs)
    optimiser = torch.optim.Adam(distance.parameters(), 2e-3, betas=(0.5, 0.99))
    for _ in range(40):
        optimiser.zero_grad()
        distance.loss(far).backward()
        optimiser.step()
    near = far._replace(canvas=(far.canvas + far.target) / 2)
    assert (distance(far, far.contrast()) > distance(near, far.contrast())).all()


def test_updates_move_the_networks_and_their_targets_lag(blobs):
    learner = Learner(load_actor(), load_renderer(), "l2", "cpu")
    before = {name: weight.clone() for name, weight in learner.state_dict().items()}
    learner.set_pace(1)
    learner.update_critic(state_of(blobs))
    learner.update_actor(state_of(blobs))
    moved = dict.fromkeys(["actor", "critic", "target_actor", "target_critic", "renderer"], 0.0)
    for name, weight in learner.state_dict().items():
        moved[name.split(".")[0]] += float((weight - before[name]).abs().sum())
    assert moved["renderer"] == 0
    for name in ("actor", "critic"):
        assert 0 < moved[f"target_{name}"] < 0.1 * moved[name]


def test_the_replay_buffer_forgets_the_oldest_and_turns_both_halves_alike():
    buffer, pixels = ReplayBuffer(8, "cpu"), torch.rand(4, 3, TILE, TILE)
    for step in range(3):
        buffer.add(State(pixels, pixels, torch.full((4,), float(step))))
    sample = buffer.sample(50, np.random.default_rng(0))
    assert set(sample.step.tolist()) == {1, 2}
    assert torch.equal(sample.canvas, sample.target)


def test_the_agent_comes_near_the_search_and_descent_brings_it_nearer(plan_of, cat):
    # One seed's painting differs from the next by about as much as descent gains.
    search, alone, refined = (
        np.mean([psnr(plan_of(cat, strokes=200, seed=seed, **choices), cat) for seed in range(4)])
        for choices in ({}, {"planner": "ddpg", "refine": False}, {"planner": "ddpg"})
    )
    assert alone > search - 1.5
    assert refined > alone + 0.3


def test_strokes_gather_on_no_grid_and_run_every_way(plan_of):
    noise = np.random.default_rng(0).integers(256, size=(56, 56, 3), dtype=np.uint8)
    strokes = plan_of(noise, strokes=3000, planner="ddpg", refine=False).strokes
    for values, span in [(strokes[:, X], 448), (strokes[:, Y], 448)]:
        counts, _ = np.histogram(values, 28, (0, span))
        assert counts.min() > 0.5 * counts.mean()
    counts, _ = np.histogram(strokes[:, ANGLE] % (2 * np.pi), 8, (0, 2 * np.pi))
    assert counts.min() > 0.3 * counts.mean()


@pytest.mark.parametrize(("side", "angle"), [(20, 0.0), (48, 0.7), (90, -2.0)])
def test_a_shape_lands_on_the_sheet_where_the_actor_saw_it(side, angle):
    shapes = random_shapes(1, torch.Generator().manual_seed(side))
    tiles = Tiles(side, np.array([[70.0, 64.0]]), np.array([angle]))
    (stroke,) = tiles.strokes(shapes[None].numpy(), zoom=2.0)
    stroke[RED : LOAD + 1] = 1
    sheet, brush = np.zeros((130, 150, 8), np.float32), BRUSHES["bristle"]
    params = stroke_search.BrushParams(
        2.0, brush.outline, brush.templates, np.zeros((0, 3)), False, 1.0, 1.0, 1.0
    )
    stroke_search.lay(stroke[None], np.array([[0.0, 0, 1]]), sheet, params)
    seen, made = (
        tiles.views(sheet[..., stroke_search.CANVAS : stroke_search.BARE])[0, 0],
        rasterise(shapes)[0],
    )
    assert np.abs(seen - made.numpy()).sum() < 0.2 * made.sum()
