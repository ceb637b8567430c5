import numpy as np
import pytest
from skimage import data

from artjudge.recognizer.imitations import faults, filters, junk, kernels
from artjudge.recognizer.imitations.stamped import PLANNERS, StampStyle, plan_painting
from artjudge.recognizer.realism import cheap_changes
from artjudge.recognizer.realism.examples import groups_of

SOURCE = np.ascontiguousarray(data.coffee()[::2, ::2])
RATED = {  # the maker, the height and the deviation of the pixels
    "coffee stamped 0": ("flow", 369, 79.3),
    "coffee stamped 1": ("flow", 418, 71.6),
    "coffee stamped 2": ("tiles", 541, 68.2),
    "coffee layered 0": ("layered", 333, 68.7),
    "coffee filtered 0": ("sketch", 566, 57.2),
}


def planned(planner):
    style = StampStyle(planner, "round", 0.03, 3, 1, 0, 0, 0, 0, on_paper=False)
    return plan_painting(SOURCE, style, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(2))
def test_every_maker_and_change_gives_another_picture_and_the_same_one_again(seed):
    source = np.ascontiguousarray(data.coffee()[:250, 150:450])
    for make in (*filters.IMITATIONS, *junk.JUNK, *cheap_changes.CHANGES):
        first, second = (make(source, np.random.default_rng(seed)) for _ in range(2))
        assert (first.dtype, first.shape[2]) == (np.uint8, 3)
        assert np.array_equal(first, second)
        assert not np.array_equal(first, source)


@pytest.mark.parametrize("planner", PLANNERS)
def test_every_planner_comes_near_its_source(planner):
    error = np.abs(planned(planner).render() - SOURCE.astype(int)).mean()
    assert error < 0.4 * np.abs(SOURCE - SOURCE.mean(axis=(0, 1))).mean()


def test_the_gradient_is_that_of_the_error():
    """The error is quadratic in a colour, and the gradient by colour gives it back."""
    ground, target = np.zeros((40, 40, 3)), np.zeros((40, 40, 3))
    stroke = np.array([[19.3, 20.2, 0.4, 22, 11, 90, 0, 0, 0.9, 0, 0, 0, 40, 40]])
    target[10:24, 5:25, 0] = 90

    def error(strokes):
        black = strokes.copy()
        black[0, kernels.RED] = 0
        slopes = (
            kernels.error_gradient(ground, target, s)[0, kernels.RED] for s in (strokes, black)
        )
        return 90 * sum(slopes) / 2

    gradient = kernels.error_gradient(ground, target, stroke)[0]
    for column in range(kernels.RED):
        step = 1e-4 * np.eye(kernels.FIELDS)[column]
        slope = (error(stroke + step) - error(stroke - step)) / 2e-4
        assert 0.9 * gradient[column] == pytest.approx(slope, rel=0.01)


def test_a_fault_moves_the_picture_and_one_of_a_region_moves_nothing_else():
    plan = planned("flow")
    painting = plan.render()
    for fault in faults.PLAN_FAULTS:
        assert (
            np.abs(fault(plan, np.random.default_rng(1)).render() - painting.astype(int)).mean() > 1
        )
    for fault in faults.PICTURE_FAULTS:
        spoilt, region = fault(painting, SOURCE, np.random.default_rng(1))
        moved = (spoilt != painting).any(axis=2)
        assert moved[region > 0.5].any()
        assert fault is faults.seams or not moved[region == 0].any()


def test_each_group_is_an_original_and_then_its_variants_and_stays_what_was_rated():
    """The shipped ratings are of pictures made from seeds, so a seed must keep its picture."""
    originals = {}
    for group in groups_of("coffee", "photograph"):
        original, *variants = group.examples(SOURCE, "photograph")
        assert not (original.change or original.fault)
        assert all(bool(v.change) != bool(v.fault) and v.kind == original.kind for v in variants)
        if original.to_rate:
            originals[str(group)] = original.maker, len(original.pixels), original.pixels.std()
    assert originals == {name: pytest.approx(facts, abs=0.2) for name, facts in RATED.items()}
