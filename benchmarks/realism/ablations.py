"""The shipped model on a painter that it never saw: parts taken away, faults, the map, and size."""

import numpy as np
from PIL import Image
from scipy import ndimage

from artjudge.eval.stats.intervals import student_interval
from benchmarks.common import print_table
from benchmarks.realism.meter import Meter
from benchmarks.realism.plain_painter import ABLATIONS, JUNK, WIDTHS, paint
from benchmarks.realism.validity import lower

PICTURES, TILES = 12, 4


def parts_taken_away(meter, sources):
    table, above = [], None
    for name, make in (ABLATIONS | JUNK).items():
        values = meter.values([make(source, seed) for seed, source in enumerate(sources)])
        step = above is not None and name in ABLATIONS
        drop = f"{student_interval(above - values)}" if step else ""
        table.append([name, f"{values.mean():z.2f}", drop])
        above = values
    print_table(["The plain painter", "Realism", "Drop from the row above"], table)


def quarter(shape, number):
    rows, columns = np.indices(shape[:2])
    return (2 * rows // shape[0] == number % 2) & (2 * columns // shape[1] == number // 2 % 2)


def in_tiles(source, painting, number):
    bands = [np.array_split(band, TILES, axis=1) for band in np.array_split(source, TILES)]
    tiled = np.vstack([np.hstack([paint(tile, seed=number) for tile in band]) for band in bands])
    return tiled, None


def toned_tiles(source, painting, number):
    tiled, _ = in_tiles(source, painting, number)
    rows, columns = (
        np.indices(source.shape[:2]) * TILES // np.array(source.shape[:2])[:, None, None]
    )
    tones = np.random.default_rng(number).uniform(-20, 20, (TILES, TILES, 1))
    return (tiled + tones[rows, columns]).clip(0, 255).astype(np.uint8), None


def one_seam(source, painting, number):
    """Two halves that were painted apart, one of them a little lighter."""
    columns = np.indices(source.shape[:2])[1]
    seam = source.shape[1] * (3 + 2 * (number % 5)) // 14
    other = (paint(source, seed=99).astype(int) + 14).clip(0, 255).astype(np.uint8)
    joined = np.where((columns >= seam)[..., None], other, painting)
    return joined, np.abs(columns - seam) < source.shape[1] / 14


def patched(patch, region_of):
    def fault(source, painting, number):
        region = region_of(source.shape, number)
        return np.where(region[..., None], patch(source), painting).astype(np.uint8), region

    return fault


def middle(shape, number):
    rows, columns = np.indices(shape[:2])
    return np.hypot(rows - 0.42 * shape[0], columns - shape[1] / 2) < min(shape[:2]) / 5


FAULTS = {
    "Angles mirrored": lambda source, _, number: (paint(source, direction=-1, seed=number), None),
    "16 tiles that differ in tone": toned_tiles,
    "16 tiles that match in tone": in_tiles,
    "One faint seam": one_seam,
    "A quarter shows the source": patched(lambda source: source, quarter),
    "A quarter is grey": patched(lambda source: 128, quarter),
    "A quarter is white": patched(lambda source: 255, quarter),
    "The middle has only wide strokes": patched(lambda s: paint(s, widths=WIDTHS[:1]), middle),
}


def map_is_lower(found, region):
    left, top, right, bottom = np.multiply(found.box, region.shape[::-1] * 2)
    mask = Image.fromarray(region.astype(np.float32))
    shares = np.asarray(mask.resize(found.cells.shape, Image.BOX, (left, top, right, bottom)))
    return np.average(found.cells, weights=shares) < np.average(found.cells, weights=1 - shares)


def faults(meter, sources, paintings):
    before, table = meter.values(paintings), []
    for name, fault in FAULTS.items():
        spoilt = [fault(*pair, n) for n, pair in enumerate(zip(sources, paintings, strict=True))]
        found = [(meter.read(pixels), region) for pixels, region in spoilt]
        changes = np.array([realism.value for realism, _ in found]) - before
        marked = [map_is_lower(realism, region) for realism, region in found if region is not None]
        share = f"{np.mean(marked):.0%}" if marked else ""
        table.append([name, f"{changes.mean():z.2f}", lower(changes), share])
    print_table(["Fault", "Change", "Pictures lower", "Maps lower there"], table)


def position(meter, paintings):
    """With each painting rolled by whole cells, so that no subject keeps to one place."""
    rng = np.random.default_rng(0)
    maps = []
    for painting in paintings * 3:
        shifts = rng.integers(14, size=2) * painting.shape[:2] // 14
        maps.append(meter.read(ndimage.shift(painting, (*shifts, 0), order=0, mode="mirror")).cells)
    maps = np.array(maps) - np.mean(maps, axis=(1, 2), keepdims=True)
    print(f"A map's cells deviate by {maps.std():.3f}; the mean map's by {maps.mean(0).std():.3f}.")


def size(meter, paintings):
    before, table = meter.values(paintings), []
    for side in (300, 240, 184):
        images = map(Image.fromarray, paintings)
        small = [image.resize(np.multiply(image.size, side) // min(image.size)) for image in images]
        changes = meter.values([np.asarray(image) for image in small]) - before
        table.append([side, f"{changes.mean():+z.3f}", f"{np.abs(changes).mean():.3f}"])
    print_table(["Short side", "Mean change", "Mean size of change"], table)


def subject(meter):
    for label in ("photo", "oil", "watercolor"):
        sources = [row.picture.load() for row in meter.pictures("test", label, PICTURES)]
        painted = meter.values([paint(source) for source in sources]).mean()
        print(f"{label}: {meter.values(sources).mean():z.2f}, repainted {painted:.2f}")


if __name__ == "__main__":
    meter = Meter(__doc__)
    sources = [row.picture.load() for row in meter.pictures("test", "photo")]
    paintings = [paint(source, seed=seed) for seed, source in enumerate(sources)]
    parts_taken_away(
        meter, [row.picture.load() for row in meter.pictures("test", "photo", PICTURES)]
    )
    faults(meter, sources, paintings)
    position(meter, paintings)
    size(meter, paintings)
    subject(meter)
