"""Fit the painter's models. Its agent comes from `artjudge train --planner ddpg`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from artjudge.painter.training.category_table import fit_category_table
from artjudge.painter.training.manners import fit_manners
from artjudge.painter.training.renderer import fit_neural_renderer
from artjudge.painter.training.scene import fit_scene_network
from artjudge.painter.training.segmenter import fit_segmenter

MODELS: dict[str, Callable[[Path, Path], None]] = {
    "manners": fit_manners,
    "scene": lambda shared, path: fit_scene_network(shared, path.with_suffix(".onnx")),
    "segmenter": fit_segmenter,
    "abstraction": fit_category_table,
    "ddpg/renderer": lambda shared, path: fit_neural_renderer(path),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder of corpus/ and regions/")
    parser.add_argument("output", type=Path, help="weights/painter, to replace the shipped ones")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    for name in options.only:
        MODELS[name](options.shared, options.output / f"{name}.safetensors")
