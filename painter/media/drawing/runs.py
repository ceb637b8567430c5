"""Find runs of hatching: lines side by side, each of which goes on while tone is lacking."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.strokes.shapes import Labels

LACK, DIRECTION, FOLLOW, REACH, SPACING, TURN, CARE = range(7)
"""The planes of a guide: the tone to add, the lines' angle, how far they follow its changes, half
their length, the distance between them, the deviation of a run's angle, and how strictly lines stop
at a light. Lengths are in pixels."""
START, MIDDLE, END, EARLY, LATE, GAP, RUN, RANK = 0, 2, 4, 6, 7, 8, 9, 10
"""The columns of a line: three places as x and y, the missing tone toward its start and toward
its end, the distance to its neighbours, the number of its run, and its place in the run."""
DRAWS = 8
"""Random numbers for each run, and for each line."""

_RUN_ANGLE, _RUN_REACH, _RUN_BOW, _RUN_FAN, _RUN_SKEW, _RUN_GAP, _RUN_LINES = range(7)
_LINE_GAP, _LINE_SIZE, _LINE_ANGLE, _LINE_END, _LINE_OVERRUN = 0, 1, 2, 4, 5  # the last two: +-1
_HALF = 200  # the most steps from a line's middle to an end
_WRIST, _FAN, _SKEW = 0.09, 0.004, 0.5  # radians a half line, radians a pixel, and a slope
_RUN_VARIETY, _END_VARIETY = 0.3, 0.09  # deviations of a run's size, and of a line's reach
_SIZE_DRIFT, _SIZE_LOSS = 0.07, 0.015  # how the reach changes from line to line
_LATER_LINE = 0.45  # of the least length of a run's first line
_SHARED = 0.45  # of its reach, a line may go on into another run
_LEAST_RUN = 0.16  # of the usual number of lines: fewer would be stray marks
_STEER, _MOST_PULL = 0.25, 0.3  # the share of its error that a line corrects a step, and radians


class Hand(NamedTuple):
    """The keys of a `HatchPass` that hold for the whole picture, with lengths in pixels."""

    lines: float
    uneven: float
    overrun: float
    leap: float
    shortest: float


def find_runs(
    guide: Floats, labels: Labels, seeds: NDArray[np.int64], chance: Floats, hand: Hand, most: int
) -> NDArray[np.float64]:
    """Up to `most` lines, a row each, run by run and in their order across each run.

    Args:
        guide: (H, W, 7).
        labels: (H, W). A run keeps to the number at its seed.
        seeds: (count, 2): the column and row at which each run may start, in order.
        chance: (count, DRAWS), of deviation 1.
        hand: How the lines are made.
        most: The most lines.
    """
    taken, path = np.zeros(labels.shape, np.int32), np.zeros((2 * _HALF + 1, 2))
    found = np.zeros((most, RANK + 1))
    lines = found[: _find(found, guide, labels, seeds, chance, hand, taken, path)]
    return lines[np.lexsort((lines[:, RANK], lines[:, RUN]))]


@compiled
def _find(
    found: NDArray[np.float64],
    guide: Floats,
    labels: Labels,
    seeds: NDArray[np.int64],
    chance: Floats,
    hand: Hand,
    taken: NDArray[np.int32],
    path: NDArray[np.float64],
) -> int:
    (height, width), count = labels.shape, 0
    for run in range(1, len(seeds) + 1):
        column, row = seeds[run - 1, 0], seeds[run - 1, 1]
        if taken[row, column]:
            continue
        own, label, follow = run % len(chance), labels[row, column], guide[row, column, FOLLOW]
        slant = guide[row, column, DIRECTION] + guide[row, column, TURN] * chance[own, _RUN_ANGLE]
        reach = guide[row, column, REACH] * math.exp(_RUN_VARIETY * chance[own, _RUN_REACH])
        bow = _WRIST * (1 + 0.8 * chance[own, _RUN_BOW]) / reach
        looseness = math.exp(0.4 * hand.uneven * chance[own, _RUN_GAP])
        each_way = int(hand.lines * math.exp(_RUN_VARIETY * chance[own, _RUN_LINES]) / 2 + 1.5)
        skew, before = _SKEW * chance[own, _RUN_SKEW], count
        for way in range(1, -2, -2):
            x, y, angle, size = column + 0.5, row + 0.5, 1.0 * slant, 1.0
            for line in range(way < 0, each_way):
                luck = (7 * count + run) % len(chance)
                gap = guide[int(y), int(x), SPACING] * looseness
                step = gap * clamp(1 + hand.uneven * chance[luck, _LINE_GAP], 0.3, 2.0)
                step *= way * (line > 0)
                angle += _FAN * chance[own, _RUN_FAN] * step
                x += step * (skew * math.cos(angle) - math.sin(angle))
                y += step * (skew * math.sin(angle) + math.cos(angle))
                if count == len(found) or not (0 <= x < width and 0 <= y < height):
                    break
                if labels[int(y), int(x)] != label or 0 < taken[int(y), int(x)] < run:
                    break
                size = clamp(size + _SIZE_DRIFT * chance[luck, _LINE_SIZE] - _SIZE_LOSS, 0.4, 1.3)
                angle += follow * _apart(guide[int(y), int(x), DIRECTION], angle)
                course = (angle + 0.1 * hand.uneven * chance[luck, _LINE_ANGLE], bow, follow)
                path[_HALF, 0], path[_HALF, 1] = x, y
                first = last = _HALF
                for end in range(-1, 2, 2):
                    steps = reach * size * (1 + _END_VARIETY * chance[luck, _LINE_END + end])
                    overrun = hand.overrun * (1 + 0.8 * chance[luck, _LINE_OVERRUN + end])
                    limits = (steps, overrun, hand.leap)
                    reached = _extend(path, end, course, limits, guide, labels, taken, run)
                    first, last = (reached, last) if end < 0 else (first, reached)
                if last - first < 2 + hand.shortest * reach * (_LATER_LINE if line else 1.0):
                    break
                found[count, GAP], found[count, RUN], found[count, RANK] = gap, run, way * line
                _record(found[count], path, first, last, angle, guide, taken)
                x, y = found[count, MIDDLE], found[count, MIDDLE + 1]
                count += 1
            if count == before:
                break
        if count - before < _LEAST_RUN * hand.lines * (1 - guide[row, column, CARE]):
            count = before
    return count


@helper
def _extend(
    path: NDArray[np.float64],
    end: int,
    course: tuple[float, float, float],
    limits: tuple[float, float, float],
    guide: Floats,
    labels: Labels,
    taken: NDArray[np.int32],
    run: int,
) -> int:
    """Step from the middle of `path` toward one end, and return the index at which to stop."""
    (heading, bow, follow), (steps, overrun, leap) = course, limits
    x, y = path[_HALF, 0], path[_HALF, 1]
    label, reached, outside, shared = labels[int(y), int(x)], _HALF, 0, 0
    for step in range(1, int(clamp(steps, 1, _HALF)) + 1):
        x, y = x + end * math.cos(heading), y + end * math.sin(heading)
        if not (0 <= x < labels.shape[1] and 0 <= y < labels.shape[0]):
            break
        outside = 0 if labels[int(y), int(x)] == label else outside + 1
        shared += 0 < taken[int(y), int(x)] < run
        free = 1 - guide[int(y), int(x), CARE]
        if (outside and outside > free * (overrun + leap)) or shared > _SHARED * steps:
            break
        pull = _apart(guide[int(y), int(x), DIRECTION], heading)
        heading += end * bow + _STEER * follow * clamp(pull, -_MOST_PULL, _MOST_PULL)
        path[_HALF + end * step, 0], path[_HALF + end * step, 1] = x, y
        if outside == 0 or outside <= free * overrun:
            reached = _HALF + end * step
    return reached


@helper
def _record(
    line: NDArray[np.float64],
    path: NDArray[np.float64],
    first: int,
    last: int,
    angle: float,
    guide: Floats,
    taken: NDArray[np.int32],
) -> None:
    """Fill in the line's places and tones, and mark the band around it as its run's."""
    for axis in range(2):
        line[START + axis], line[END + axis] = path[first, axis], path[last, axis]
        line[MIDDLE + axis] = path[(first + last) // 2, axis]
    line[EARLY] = line[LATE] = 0
    right, down = -0.6 * math.sin(angle), 0.6 * math.cos(angle)
    for step in range(first, last + 1):
        x, y, share = path[step, 0], path[step, 1], (step - first) / (last - first)
        lack = guide[int(y), int(x), LACK] * 2 / (last - first + 1)
        line[EARLY] += lack * (1 - share)
        line[LATE] += lack * share
        for aside in range(-int(line[GAP]), int(line[GAP]) + 1):
            column = int(clamp(x + aside * right, 0, taken.shape[1] - 1))
            row = int(clamp(y + aside * down, 0, taken.shape[0] - 1))
            if taken[row, column] == 0:
                taken[row, column] = int(line[RUN])


@helper
def _apart(direction: float, heading: float) -> float:
    """The least turn that brings a heading into line with a direction."""
    turn = direction - heading
    return turn - math.pi * math.floor(turn / math.pi + 0.5)
