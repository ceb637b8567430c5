"""Record what a release stores and says, for the tests beside this file to hold later versions to.

    python tests/released/make.py     # with the Python in which that release is installed

It writes a folder named as the version, from scikit-image's sample pictures alone. A folder that
exists is never made again: it stands for the files on users' disks. This script calls the latest
release's functions; git has the one that made each earlier folder.
"""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path

from PIL import Image, ImageFilter
from skimage import data

import artjudge
from artjudge.imaging.labels import decisions

JUDGES = ("siglip", "siglip-small", "densenet121")
MEDIA = ("oil", "watercolor", "pencil", "pastel", "ink", "marker")
STYLES = {"watercolor": ImageFilter.GaussianBlur(4), "pencil": ImageFilter.CONTOUR}
DECISIONS = {"pastel.jpg": "red chalk", "pencil.jpg": "charcoal", "text.jpg": "not_artwork"}
ROOT = "{root}"
"""Stands for the release's folder in stored absolute paths. The tests put their own copy's back."""


def save(pixels, path, side=256):
    picture = Image.fromarray(pixels)
    picture.thumbnail((side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, quality=88)


def record(document, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document, indent=1) + "\n")


def make_pictures():
    for name in ("astronaut", "chelsea", "coffee", "rocket"):
        save(getattr(data, name)(), Path("sources", f"{name}.jpg"), 288)
    artjudge.paint("sources", "paintings", medium="oil", format="jpg")
    for medium in ("watercolor", "pencil", "pastel"):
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
    with chdir(scratch):  # a judge's references name its training files
        artjudge.train(".", home / "judge", backbone="siglip-small")


def make_labels():
    """The label file of a review, a judge taught by it, and the verdicts as a spreadsheet."""
    folder = Path("others").resolve()
    digests = {Path(seen.path).name: seen.digest for seen in artjudge.classify("others").images}
    decisions.LabelFile(Path("review.csv")).save(
        {
            digests[name]: decisions.Decision(label, folder / name, folder)
            for name, label in DECISIONS.items()
        }
    )
    Path(".review.csv.lock").unlink(missing_ok=True)
    artjudge.teach("review.csv", "taught", judge="judge")
    command = ["artjudge", "classify", "others", "--labels", "review.csv", "--csv"]
    Path("classified.csv").write_bytes(subprocess.check_output(command))


def make_sorted_tree():
    """Links are listed in a file, since not every checkout can hold them."""
    artjudge.classify("others", labels="review.csv", sort_into="sorted")
    links = {}
    for path in sorted(Path("sorted").rglob("*.jpg")):
        links[path.as_posix()] = path.resolve().relative_to(Path.cwd()).as_posix()
        path.unlink()
    record(links, Path("sorted-links.json"))


def make_runs():
    artjudge.score("paintings", "oil", sources="sources", abstraction=True, save="run.json")
    artjudge.references("others", "references")
    artjudge.score("paintings", "oil", references="./references", save="against-references.json")
    artjudge.score("paintings", "pencil", judge="judge", save="by-trained-judge.json")


def make_plans(scratch):
    save(data.chelsea(), scratch / "small.png", 96)
    for medium in MEDIA:
        output = f"plans/{medium}.png"
        artjudge.paint(scratch / "small.png", output, medium=medium, strokes=80, export=["json"])


def make_portable():
    """Take this machine's paths out of the stored files."""
    here = os.fsencode(Path.cwd())
    for path in Path().rglob("*"):
        if path.is_file() and here in (content := path.read_bytes()):
            assert path.suffix != ".safetensors", path
            path.write_bytes(content.replace(here, ROOT.encode()))


def main():
    folder = Path(__file__).parent / version("artjudge")
    folder.mkdir()
    os.chdir(folder)
    make_pictures()
    with tempfile.TemporaryDirectory() as scratch:
        make_judge(Path(scratch))
        make_plans(Path(scratch))
    make_labels()
    make_sorted_tree()
    make_runs()
    for judge in (*JUDGES, "judge", "taught"):
        verdicts = artjudge.classify(["others", "paintings/astronaut.jpg"], judge=judge)
        record(verdicts.to_dict(), Path("verdicts", f"{judge}.json"))
    make_portable()


if __name__ == "__main__":
    main()
