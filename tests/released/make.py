"""Record what a release stores and says, for `test_released.py` to hold later versions to.

    python tests/released/make.py     # with the Python in which that release is installed

It writes a folder named as the version, from scikit-image's sample pictures alone. A folder that
exists is never made again: it stands for the files on users' disks.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

import torch
from PIL import Image, ImageFilter
from skimage import data

import artjudge
from artjudge.painter.ddpg.networks import TILE, State
from artjudge.painter.ddpg.stored import load_actor

JUDGES = ("dinov2", "fast", "densenet")
MEDIA = ("oil", "watercolor", "pencil", "pastel")
STYLES = {"watercolor": ImageFilter.GaussianBlur(4), "pencil": ImageFilter.CONTOUR}


def save(pixels, path, side=256):
    picture = Image.fromarray(pixels)
    picture.thumbnail((side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, quality=88)


def record(result, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(result.to_dict(), indent=1) + "\n")


def make_pictures():
    for name in ("astronaut", "chelsea", "coffee", "rocket"):
        save(getattr(data, name)(), Path("sources", f"{name}.jpg"), 288)
    artjudge.paint("sources", "paintings", medium="oil", format="jpg")
    shutil.copy("paintings/coffee.jpg", "paintings/coffee-again.jpg")
    shutil.copy("sources/coffee.jpg", "sources/coffee-again.jpg")
    for medium in MEDIA[1:]:
        artjudge.paint("sources/chelsea.jpg", f"others/{medium}.jpg", medium=medium)
    save(data.text(), Path("others/text.jpg"))
    shutil.copy("sources/rocket.jpg", "others/photograph.jpg")


def make_judge(scratch):
    photographs = [data.astronaut(), data.coffee(), data.chelsea(), data.rocket()]
    for number in range(6):
        start = 45 * (number // 4)
        crop = Image.fromarray(photographs[number % 4][start : start + 210, 2 * start :][:, :260])
        for name, style in STYLES.items():
            path = scratch / name / f"artist {number}" / "work.png"
            path.parent.mkdir(parents=True)
            crop.filter(style).save(path)
    home = Path.cwd()
    os.chdir(scratch)  # a judge's references name its training files
    artjudge.train(".", home / "judge", backbone="fast")
    os.chdir(home)


def record_agent():
    """What the actor answers to one state. Its paintings also depend on the planner around it."""
    target = torch.tensor(data.chelsea()[:TILE, :TILE] / 255).float().permute(2, 0, 1)[None]
    shapes = load_actor(Path("agent"))(State(torch.ones_like(target), target, torch.zeros(1)))
    Path("agent-shapes.json").write_text(json.dumps(shapes[0].tolist()) + "\n")


def main():
    folder = Path(__file__).parent / "0.1.0"
    folder.mkdir()
    os.chdir(folder)
    make_pictures()
    with tempfile.TemporaryDirectory() as scratch:
        make_judge(Path(scratch))
    for judge in (*JUDGES, "judge"):
        verdicts = artjudge.classify(["others", "paintings/astronaut.jpg"], judge=judge)
        record(verdicts, Path("verdicts", f"{judge}.json"))

    options = {"judge": "fast", "sources": "sources"}
    artjudge.score("paintings", "oil", abstraction=True, save="run.json", **options)
    artjudge.references("others", "references", judge="fast")
    scored = artjudge.score("paintings", "oil", references="./references", judge="fast")
    record(scored, Path("against-references.json"))
    record(artjudge.score("paintings", "pencil", judge="judge"), Path("by-trained-judge.json"))

    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch, "small.png")
        save(data.chelsea(), small, 96)
        for medium in MEDIA:
            output = f"plans/{medium}.png"
            artjudge.paint(small, output, medium=medium, strokes=60, export=["json"])
        artjudge.train("sources", "agent", planner="ddpg", steps=3)
        Path("agent/learning-curve.png").unlink()
    record_agent()


if __name__ == "__main__":
    main()
