import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import artjudge

# CPUs and releases of onnxruntime round int8 differently, which moves a probability in the second
# decimal, under a release's own code too. A changed descriptor moves the first.
INT8_ROUNDING = 0.07
FROM_INT8 = {"probabilities", "probability", "brushwork_probabilities", "familiarity"}
FROM_INT8 |= {"score", "brushwork_score"}
ROUNDING = 1e-4
PICTURE_FIGURES = ("score", "brushwork_score", "copy_of", "fidelity")


class Release:
    """The files that one release stored, and the checks that hold this version to them."""

    def __init__(self, version):
        self.folder = Path(__file__).parent / version

    def stored(self, name):
        return json.loads((self.folder / name).read_text())

    def assert_holds(self, found, released, tolerance=None, where=()):
        """Everything in `released` is in `found`, which may have further fields."""
        if isinstance(released, dict):
            assert set(released) <= set(found), where
            for key, value in released.items():
                self.assert_holds(found[key], value, tolerance, (*where, key))
        elif isinstance(released, list):
            assert len(found) == len(released), where
            for index, value in enumerate(released):
                self.assert_holds(found[index], value, tolerance, (*where, index))
        elif isinstance(released, float):
            usual = INT8_ROUNDING if FROM_INT8.intersection(where) else ROUNDING
            assert found == pytest.approx(released, abs=tolerance or usual), where
        else:
            assert found == released, where

    def assert_same_verdicts(self, judge):
        released = self.stored(f"verdicts/{judge}.json")
        found = artjudge.classify(["others", "paintings/astronaut.jpg"], judge=judge).to_dict()
        self.assert_holds(found["judge"], released["judge"])
        for now, then in zip(found["images"], released["images"], strict=True):
            # Rounding may move a medium across the candidates' cut, or past its neighbour.
            listed = [then["probabilities"][medium] for medium in then.get("candidates", ())]
            for medium in set(then.pop("candidates", now["candidates"])) ^ set(now["candidates"]):
                assert then["probabilities"][medium] < min(listed) + INT8_ROUNDING
        self.assert_holds(found["images"], released["images"])

    def assert_same_scores(self, found, released):
        """Means and intervals are left out: how they are taken is no part of a judge or a file."""
        self.assert_holds(found["judge"], released["judge"])
        self.assert_holds(found["references"], released["references"])
        figures = [{name: image[name] for name in PICTURE_FIGURES} for image in released["images"]]
        self.assert_holds(found["images"], figures)
        for name in ("score", "reference_distance", "colour_texture_distance"):
            now, then = (run["summary"][name]["real"] for run in (found, released))
            self.assert_holds(now, then, 1e-6 if name == "score" else ROUNDING)

    def assert_keeps_strokes(self, medium):
        """Paints the stored plan again, and gives the mean change of its pixels in grey levels."""
        artjudge.paint(f"plans/{medium}.json", "again.png", export=["json"])
        found = json.loads(Path("again.json").read_text())
        released = self.stored(f"plans/{medium}.json")
        for key in ("medium", "size", "ground", "seed", "brush"):
            assert found[key] == released[key]
        columns = [found["fields"].index(name) for name in released["fields"]]
        assert np.array(found["strokes"])[:, columns].tolist() == released["strokes"]
        again, first = (
            np.array(Image.open(p), float) for p in ("again.png", f"plans/{medium}.png")
        )
        return np.abs(again - first).mean()


@pytest.fixture(autouse=True)
def release(request, tmp_path, monkeypatch):
    """Work in a copy of the module's `VERSION`, where the paths in the stored documents hold."""
    recorded = Release(request.module.VERSION)
    copy = shutil.copytree(recorded.folder, tmp_path.resolve() / "release")
    for path in (*copy.glob("*.csv"), *copy.glob("sorted/.*.jsonl")):
        path.write_bytes(path.read_bytes().replace(b"{root}", os.fsencode(copy.as_posix())))
    monkeypatch.chdir(copy)
    return recorded
