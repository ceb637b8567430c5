from dataclasses import replace

import numpy as np
import pytest
from skimage import data

from artjudge import ArtjudgeError
from artjudge.eval.training.realism import READOUT, shipped_ratings, train_realism
from artjudge.eval.training.realism_examples import Source, read_group
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.inputs import collect
from artjudge.imaging.views import squashed
from artjudge.recognizer.realism import examples
from artjudge.recognizer.realism.map_training import fit_map
from artjudge.recognizer.realism.model import RealismModel, load_realism
from artjudge.recognizer.realism.rows import CellSample, RealismRow
from artjudge.recognizer.realism.training import fit_realism


def test_fitting_learns_the_order_ignores_a_change_and_keeps_folds_apart(tmp_path):
    """The second feature marks real works, as JPEG does, but a change can fake it."""
    rng, rows = np.random.default_rng(0), []
    for number in range(600):
        kind = ("real", "program", "photograph")[number % 3]
        row = RealismRow(kind, None, number % 5, rng.uniform(25, 45) if kind == "program" else None)
        features = np.array([row.level, kind == "real", 0]) + rng.normal(0, (0.02, 0.02, 1))
        rows.append(replace(row, features=features))
        if kind != "real":
            rows.append(replace(row, features=features + np.array([0, 1, 0]), change="compress"))
    shipped = load_realism()
    fitted = fit_realism(rows, shipped.backbone, READOUT, shipped.map_head)
    for change in ("", "compress"):
        pairs = [(r.level, v) for r, v in fitted.held_out if r.rating and r.change == change]
        assert np.mean(pairs, axis=0)[1] == pytest.approx(0.38, abs=0.08)
        assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.8
    assert len(fitted.without_fold[2].regression.support) == sum(row.fold != 2 for row in rows)
    fitted.final.write(tmp_path / "model.safetensors")
    again = RealismModel.read(tmp_path / "model.safetensors")
    assert again.values(np.array([[1, 1, 0], [0, 0, 0]], "f")) == pytest.approx([1, 0], abs=0.12)


def test_the_map_learns_what_is_in_a_cell_and_not_where_it_is():
    """The one feature that shows a fault also grows from the first cell to the last."""
    rng, places = np.random.default_rng(0), np.arange(16)

    def sample(spoilt):
        features = rng.normal(0, 0.05, (16, 8)) + (spoilt + places / 30)[:, None]
        return CellSample(features.astype(np.float16), places, (1 - spoilt).astype(np.float32))

    head = fit_map([sample(1.0 * (rng.random(16) < n % 2 / 3)) for n in range(2000)], 16)
    sound, spoilt = (
        head.contrast(head(sample(1.0 * (places == place)).features)) for place in (-1, 5)
    )
    assert spoilt.argmin() == 5 and np.ptp(sound) < np.ptp(spoilt) / 2


def test_training_reads_what_judging_does_asks_for_ratings_and_resumes(monkeypatch, tmp_path):
    plain = {examples.itself: 1}
    recipes = {"real": plain, "photograph": plain | {examples.filtered: 1}}
    monkeypatch.setattr(examples, "_RECIPES", recipes)
    pictures = collect(
        [data.coffee()[::2, ::2], data.rocket()[::2, ::2], data.text(), data.brick()]
    )
    sources = [
        Source(replace(picture, name=f"p{n}"), ("photograph", "real")[n // 2], str(n), 1 + n % 2)
        for n, picture in enumerate(pictures)
    ]
    with pytest.raises(ArtjudgeError, match="2 generated pictures have no rating"):
        train_realism(sources, {}, tmp_path)

    backbone = Backbone(load_realism().backbone, Runtime(device="cpu"))
    [whole] = backbone.run(squashed(pictures[0].load())[None])
    monkeypatch.delattr(Backbone, "run")
    group = examples.Group("p0", examples.itself, 0)
    (row, cells), *_ = read_group(sources[0], group, backbone, READOUT, {}, tmp_path)
    assert row.features == pytest.approx(READOUT.features(whole), rel=2e-3, abs=1e-3)
    assert cells.features == pytest.approx(READOUT.cells(whole)[cells.places], rel=2e-3, abs=1e-3)
    ratings = {path.stem: 30 for path in (tmp_path / "to-rate").iterdir()}
    assert len(train_realism(sources, ratings, tmp_path).final.real) == 2


def test_the_shipped_model_has_its_ratings_and_todays_readout():
    assert len(shipped_ratings()) > 2000 and load_realism().readout == READOUT
