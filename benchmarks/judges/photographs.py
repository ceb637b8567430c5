"""Simulated photographs of artworks as people take them: mounted, in a place, at an angle."""

from dataclasses import dataclass

import cv2
import numpy as np

MOUNTS = ("canvas", "sheet", "frame", "frame and mat", "ornate frame", "colour bar")
_FRAME_COLOURS = [(25, 23, 22), (235, 233, 228), (95, 60, 35), (190, 150, 100), (175, 175, 180)]
_GOLD = (190, 150, 65)
_MAT_COLOURS = [(245, 243, 236), (236, 226, 200), (250, 250, 250), (45, 45, 48), (130, 140, 125)]
_BAR_COLOURS = [(40, 50, 140), (0, 160, 220), (0, 150, 70), (250, 235, 0), (225, 30, 40)]
_BAR_COLOURS += [(225, 0, 125), (250, 250, 250), (130, 130, 130), (25, 25, 25)]


@dataclass(frozen=True)
class Photograph:
    pixels: np.ndarray
    corners: np.ndarray
    """Of the work, as shares of the width and height, clockwise from the top left."""
    mount: str
    place: str


def photograph(work, scenes, rng, long_side=1280):
    """`scenes` are real photographs, which serve as cluttered places and as things lying about."""
    mount = MOUNTS[rng.integers(len(MOUNTS))]
    height, width = work.shape[:2]
    work = _resized(work, 0.6 * long_side / max(height, width)).astype(np.float32)
    mounted, alpha, inner = _mounted(work, mount, rng)
    upright = (height > width) != (rng.random() < 0.2)
    size = np.array([long_side, long_side * rng.choice([0.75, 0.75, 0.67])], int)
    size = tuple(size[::-1] if upright else size)
    view = _camera(alpha.shape, inner, size, mount, rng)
    place, scene = _place(size, scenes, mount, rng)

    layer = np.dstack([mounted * alpha[..., None], alpha])
    layer = cv2.warpPerspective(layer, view, size, flags=cv2.INTER_CUBIC)
    cover = layer[..., 3].clip(0, 1)
    fall = rng.uniform(-0.012, 0.012, 2) * long_side * (0.2 if mount == "sheet" else 1)
    shadow = cv2.warpAffine(cover, np.c_[np.eye(2), fall], size)
    shadow = cv2.blur(shadow, (1 + int(rng.uniform(0, 0.03) * long_side),) * 2)
    scene *= ((1 - rng.uniform(0, 0.55) * shadow) * (1 - cover))[..., None]
    scene += layer[..., :3]
    corners = cv2.perspectiveTransform(inner[None], view)[0] / size
    pixels, corners = _exposed(scene, corners, "frame" in mount, rng)
    return Photograph(pixels, corners, mount, place)


def _resized(pixels, scale):
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)


def _noise(shape, cells, rng):
    """Smooth, with `cells` (down, across) features."""
    coarse = rng.standard_normal(np.maximum(2, cells).astype(int), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _colour(choices, rng):
    return np.float32(choices[rng.integers(len(choices))] + rng.normal(0, 4, 3)).clip(0, 255)


def _mounted(work, mount, rng):
    """The work in its mount, that object's opacity, and the work's corners in it."""
    side = min(work.shape[:2])
    pixels, origin = work, np.zeros(2)

    def surround(widths, colour):
        nonlocal pixels, origin
        widths = np.maximum(1, np.broadcast_to(widths, 4) * side).astype(int).tolist()
        pixels = cv2.copyMakeBorder(pixels, *widths, cv2.BORDER_CONSTANT, value=colour.tolist())
        origin = origin + widths[2::-2]
        return widths[0]

    if mount == "frame and mat" or (mount == "ornate frame" and rng.random() < 0.25):
        if rng.random() < 0.6:
            surround(0.008, np.float32([250, 250, 245]))  # the bevel
        below = rng.choice([1, 1, 1.3])
        down, across = rng.uniform(0.06, 0.24) * rng.choice([1, 1, 1, 1.4], 2)
        surround(np.array([down, down * below, across, across]), _colour(_MAT_COLOURS, rng))
    if "frame" in mount:
        lip = max(1, int(rng.uniform(0.003, 0.03) * side))  # its shadow falls on what it holds
        shade = np.linspace(rng.uniform(0.5, 1), 1, lip, dtype=np.float32)
        pixels[:lip] *= shade[:, None, None]
        pixels[:, :lip] *= shade[:, None]
        ornate = mount == "ornate frame"
        colour = _colour([_GOLD] if ornate else [*_FRAME_COLOURS, _GOLD], rng)
        depth = surround(rng.uniform(0.1, 0.24) if ornate else rng.uniform(0.02, 0.13), colour)
        alpha = _carve(pixels, depth, ornate, rng)
    elif mount == "colour bar":
        surround(np.array([0.002, 0.2, 0.002, 0.002]), np.zeros(3, np.float32))
        alpha = _add_colour_bar(pixels, len(work), rng)
    else:
        if mount == "canvas":  # the edge of the stretcher shows on one side
            surround(np.roll([0.015, 0, 0, 0], rng.integers(4)), work.mean((0, 1)) * 0.6)
        alpha = np.ones(pixels.shape[:2], np.float32)
        if mount == "sheet" and rng.random() < 0.4:  # taped down
            for x, y in _corners(pixels.shape).astype(int).tolist():
                cv2.circle(pixels, (x, y), int(0.06 * side), (225, 210, 170), -1)
    return pixels, alpha, _corners(work.shape) + origin


def _corners(shape):
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float) * shape[1::-1]


def _carve(pixels, depth, ornate, rng):
    """Shade a frame's mouldings, grain and ornament in place, and give its outline."""
    height, width = pixels.shape[:2]
    y, x = np.ogrid[:height, :width]
    edges = np.stack(np.broadcast_arrays(y, height - 1 - y, x, width - 1 - x))
    inward, side = edges.min(0), edges.argmin(0)
    steps = rng.integers(1, 7)
    profile = np.repeat(rng.normal(0, 0.18, steps), depth // steps + 1)[:depth]
    profile += rng.uniform(0, 0.2) * np.sin(np.linspace(0, rng.uniform(3, 15), depth))
    relief = profile[inward.clip(0, depth - 1)] * rng.choice([-1, 1], 4)[side]
    relief += rng.normal(0, 0.07, 4)[side] + 0.04 * _noise(pixels.shape, (90, 90), rng)
    alpha = np.ones((height, width), np.float32)
    if ornate:
        cells = np.array([height, width]) / depth * rng.uniform(4, 10)
        relief += 0.3 * _noise(pixels.shape, cells, rng) * (inward < 0.88 * depth)
        alpha[inward < depth * 0.12 * (1 + _noise(pixels.shape, cells / 4, rng))] = 0
    pixels *= np.where(inward < depth, 1 + relief, 1).clip(0.2, 1.5)[..., None]
    return alpha


def _add_colour_bar(pixels, work_height, rng):
    height, width = pixels.shape[:2]
    alpha = np.zeros((height, width), np.float32)
    alpha[: work_height + 1] = 1
    top = int(work_height + rng.uniform(0, 0.4) * (height - work_height))
    length = int(rng.uniform(0.4, 1) * width)
    left = rng.integers(width - length + 1)
    strong = np.float32(_BAR_COLOURS)
    bar = cv2.resize(
        np.stack([(strong + 255) / 2, strong]),
        (length, height - top),
        None,
        0,
        0,
        cv2.INTER_NEAREST,
    )
    pixels[top:, left : left + length], alpha[top:, left : left + length] = bar, 1
    return alpha


def _camera(shape, inner, size, mount, rng):
    """A pinhole view. The mount may be cut by the picture's edge, and now and then the work."""
    square_on = mount == "colour bar" or rng.random() < 0.15
    angles = np.radians([22, 28, 14 if mount == "sheet" else 6]) * (0.05 if square_on else 1)
    turn, _ = cv2.Rodrigues(rng.uniform(-1, 1, 3) * angles)
    outer = _corners(shape)
    points = np.c_[outer - outer.mean(0), np.zeros(4)] @ turn.T
    seen = points[:, :2] / (points[:, 2:] + max(shape) * rng.uniform(1.4, 3))
    seen -= (seen.min(0) + seen.max(0)) / 2
    seen *= (size / np.ptp(seen, axis=0)).min() * rng.uniform(0.6, 1.05)
    room = np.maximum(size - np.ptp(seen, axis=0), 0.08 * np.array(size))
    seen += np.array(size) / 2 + rng.uniform(-0.35, 0.35, 2) * room
    return cv2.getPerspectiveTransform(np.float32(outer), np.float32(seen))


def _place(size, scenes, mount, rng):
    shape = size[::-1]
    places = ("backdrop",) if mount == "colour bar" else ("wall", "bricks", "planks", "clutter")
    place = places[rng.integers(len(places))]
    if place == "clutter":
        return place, cv2.resize(scenes[rng.integers(len(scenes))], size).astype(np.float32)
    y, x = np.ogrid[: shape[0], : shape[1]]
    y, x = (np.float32(axis / max(size)) for axis in (y, x))
    slant = rng.normal(0, 0.06)
    y, x = y + slant * x, x - slant * y
    tone = 1 + rng.uniform(0, 0.03) * _noise(shape, (150, 150), rng)
    if place == "bricks":
        rows = y * rng.uniform(8, 22)
        mortar = (rows % 1 < 0.14) | ((x * 7 + np.floor(rows) / 2) % 1 < 0.05)
        tone *= np.where(mortar, rng.choice([0.7, 1.4]), 1 + 0.08 * _noise(shape, (20, 9), rng))
        colour = _colour([(150, 80, 60), (215, 212, 205), (130, 125, 120)], rng)
    elif place == "planks":
        gaps = y * rng.uniform(3, 9) % 1 < 0.03
        tone *= np.where(gaps, 0.5, 1 + 0.09 * _noise(shape, (170, 5), rng))
        colour = _colour([(170, 125, 80), (90, 60, 40), (205, 180, 140)], rng)
    elif place == "wall":
        colour = _colour([(235, 233, 228), (215, 205, 185), (120, 40, 40), (90, 110, 120)], rng)
    else:
        colour = _colour([(20, 20, 20), (128, 128, 128), (235, 235, 235)], rng)
    scene = np.float32(tone)[..., None] * colour
    for _ in range(0 if place == "backdrop" else rng.integers(4)):  # cards, other pictures, books
        thing = scenes[rng.integers(len(scenes))]
        thing = _resized(thing, rng.uniform(0.1, 0.3) * min(size) / max(thing.shape))
        top, left = (rng.integers(room) for room in np.subtract(shape, thing.shape[:2]))
        spot = scene[top : top + thing.shape[0], left : left + thing.shape[1]]
        spot[:] = thing if rng.random() < 0.6 else 240
    return place, scene


def _exposed(scene, corners, glazed, rng):
    """Uneven and tinted light, glare, the lens, the sensor and JPEG."""
    height, width = scene.shape[:2]
    y, x = np.float32(np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j])
    radius = x * x + y * y
    across, down = rng.uniform(-0.18, 0.18, 2).tolist()
    light = 1 + across * x + down * y - rng.uniform(0, 0.12) * radius
    warmth = rng.normal(0.01, 0.025)
    scene *= light[..., None] * np.float32([1 + warmth, 1, 1 - warmth]) * rng.uniform(0.85, 1.05)
    if glazed and rng.random() < 0.3:
        spot_x, spot_y = rng.uniform(-0.5, 0.5, 2).tolist()
        glare = np.exp(-((x - spot_x) ** 2 + (y - spot_y) ** 2) / rng.uniform(0.01, 0.1))
        scene += (rng.uniform(20, 80) * glare)[..., None]
    barrel = rng.uniform(0, 0.012)
    maps = [
        (axis * (1 + barrel * radius) + 1) * (n - 1) / 2 for axis, n in ((x, width), (y, height))
    ]
    scene = cv2.remap(scene, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    centred = 2 * corners - 1
    corners = (centred / (1 + barrel * (centred**2).sum(1, keepdims=True)) + 1) / 2
    scene += rng.uniform(0.5, 2.5) * rng.standard_normal((height, width, 1), np.float32)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(82, 96))]
    _, file = cv2.imencode(".jpg", scene.clip(0, 255).astype(np.uint8)[..., ::-1], quality)
    return cv2.imdecode(file, cv2.IMREAD_COLOR)[..., ::-1].copy(), corners
