"""CPU time to group copies as a set grows, beside the time to make its signatures."""

import time

import numpy as np
from skimage import data

from artjudge.imaging.copies import copy_groups, signature

_SIZES = (500, 5_000, 50_000)
_DRAWN = 300


def main() -> None:
    rng = np.random.default_rng(0)
    source = data.coffee()[:256:2, :256:2]
    kinds = {
        "different pictures": lambda: np.roll(source * rng.uniform(0.2, 1), rng.integers(9999) * 3),
        "paintings of one source": lambda: source + rng.normal(0, 9, (128, 128, 1)),
        "blank pages": lambda: np.zeros_like(source),
    }
    print("| Set |", " | ".join(f"{size:,}" for size in _SIZES), "| Signing 5,000 |")
    for kind, draw in kinds.items():
        pictures = [draw().clip(0, 255).astype(np.uint8) for _ in range(_DRAWN)]
        start = time.process_time()
        drawn = np.array([signature(pixels) for pixels in pictures])
        signing = (time.process_time() - start) * 5_000 / _DRAWN
        cells = []
        for size in _SIZES:
            # More of the same kind: each number is drawn from one of the real signatures.
            signatures = np.take_along_axis(
                drawn, rng.integers(_DRAWN, size=(size, drawn.shape[1])), 0
            )
            start = time.process_time()
            groups = len(set(copy_groups(signatures)))
            cells.append(f"{time.process_time() - start:.2f} s ({groups:,} groups)")
        print(f"| {kind} |", " | ".join(cells), f"| {signing:.1f} s |")


if __name__ == "__main__":
    main()
