"""How often `paint --abstraction` lands on its level, and what an outside classifier then sees.

ResNet-50, trained on ImageNet, plays no part in the measure or the search.
"""

import tempfile
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

import artjudge
from artjudge.imaging.decode import decode
from artjudge.painter.media import MEDIA
from benchmarks.common import parser, photographs, print_table

CLASSIFIER = "resnet50.a1_in1k"
AGREEMENT = ("Same class", "Among the first five", "Median rank")


def source_paths(shared, source, split):
    if source == "coco":
        return sorted((shared / "regions/coco" / split).glob("*.jpg"))
    return [picture.path for picture in photographs(shared, split)]


def load_classifier():
    model = timm.create_model(CLASSIFIER, pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))

    @torch.inference_mode()
    def ranks(paths):
        """For each picture, the classes from the likeliest down."""
        logits = [model(transform(Image.fromarray(decode(path)))[None]) for path in paths]
        return torch.cat(logits).argsort(dim=1, descending=True).numpy()

    return ranks


def agreement(places):
    """`places`: where the source's class comes among the 1,000, for each painting."""
    return f"{np.mean(places == 1):.0%}", f"{np.mean(places <= 5):.0%}", f"{np.median(places):.0f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--source", choices=("corpus", "coco"), default="corpus")
    arguments.add_argument("--split", choices=("train", "test"), default="test")
    arguments.add_argument("--count", type=int, help="use only this many photographs")
    arguments.add_argument("--media", nargs="+", choices=MEDIA, default=list(MEDIA))
    arguments.add_argument("--levels", nargs="+", type=float, default=[0.25, 0.5, 0.75])
    arguments.add_argument("--planner", default="search")
    arguments.add_argument("--keep", type=Path, help="a folder to leave the paintings in")
    options = arguments.parse_args()
    sources = source_paths(options.shared, options.source, options.split)
    sources = sources[:: len(sources) // (options.count or len(sources))][: options.count]
    ranks = load_classifier()
    verdicts = ranks(sources)[:, :1]

    headers = ("Medium", "Level", "Within 0.1", "Median miss", "Mean rounds", "Mean s", "Most s")
    pooled = {}
    for medium in options.media:
        rows = []
        for level in options.levels:
            with tempfile.TemporaryDirectory() as scratch:
                folder = (options.keep or Path(scratch)) / f"{medium}-{level}"
                paintings = artjudge.paint(
                    sources, folder, medium=medium, abstraction=level, planner=options.planner
                ).images
                places = (ranks([painting.path for painting in paintings]) == verdicts).argmax(
                    axis=1
                ) + 1
            pooled.setdefault(level, []).extend(places)
            misses = [1 if e.abstraction is None else abs(e.abstraction - level) for e in paintings]
            seconds = [painting.seconds for painting in paintings]
            rows.append(
                (
                    medium,
                    level,
                    f"{sum(painting.dial.reached for painting in paintings)} of {len(sources)}",
                    f"{np.median(misses):.3f}",
                    f"{np.mean([painting.dial.rounds for painting in paintings]):.1f}",
                    f"{np.mean(seconds):.1f}",
                    f"{max(seconds):.1f}",
                    *agreement(places),
                )
            )
        print_table((*headers, *AGREEMENT), rows)
    rows = [(level, len(places), *agreement(np.array(places))) for level, places in pooled.items()]
    print_table(("Level", "Paintings", *AGREEMENT), rows)


if __name__ == "__main__":
    main()
