import shutil

import numpy as np
import pytest
import torch
from skimage import data

from artjudge.painter.abstraction.evidence import CategoryTable
from artjudge.painter.analysis.manner import load_manner
from artjudge.painter.planners.ddpg.renderer import NeuralRenderer
from artjudge.painter.planners.ddpg.shapes import random_shapes
from artjudge.painter.segmentation import learned
from artjudge.painter.training import category_table, manners, segmenter
from artjudge.painter.training.renderer import fit_neural_renderer, overlaps
from artjudge.weights.store import read_model


@pytest.fixture(scope="module")
def few(shared, tmp_path_factory):
    """The sample data, cut down to six photographs."""
    folder = tmp_path_factory.mktemp("few")
    (folder / "regions/coco/train").mkdir(parents=True)
    files = sorted((shared / "regions/coco/train").iterdir())[:12]
    for path in (*files, *(shared / "regions").glob("**/*.csv")):
        shutil.copy(path, folder / path.relative_to(shared))
    (folder / "corpus").symlink_to(shared / "corpus")
    return folder


def test_a_fitted_segmenter_agrees_with_the_shipped_one(few, tmp_path, monkeypatch):
    monkeypatch.setattr(segmenter, "MOVEMENTS", ("realism",))
    monkeypatch.setattr(segmenter, "PAINTINGS_A_MOVEMENT", 1)
    monkeypatch.setattr(segmenter, "STROKES", 10)
    segmenter.fit_segmenter(few, tmp_path / "heads")
    ours, shipped = (read_model(p, learned.KIND)[1] for p in (tmp_path / "heads", learned.WEIGHTS))
    cells = learned.CellFeatures()(data.astronaut())
    for name in ("learned", "adapted"):
        found = [learned.probabilities(heads[name], cells) for heads in (ours, shipped)]
        assert np.corrcoef(found)[0, 1] > 0.5


def test_a_fitted_table_knows_its_own_regions(few, tmp_path, monkeypatch):
    monkeypatch.setattr(category_table, "MEDIA", ["oil"])
    category_table.fit_category_table(few, tmp_path / "table")
    table = CategoryTable.read(tmp_path / "table")
    seen = next(category_table.examples(few / "regions", "train", learned.CellFeatures()))
    shares, truths, beliefs = zip(*category_table.verdicts(table, [seen]), strict=True)
    assert np.average(np.argmax(beliefs, axis=1) == truths, weights=shares) > 0.8
    assert table.synonyms["cat"] == "animal"


def test_a_fitted_manner_is_the_shipped_one(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(manners, "MOVEMENTS", ("abstract",))
    manners.fit_manners(shared, tmp_path / "manners")
    _, arrays = read_model(tmp_path / "manners", manners.KIND)
    for name in manners.ARRAYS:
        part = getattr(load_manner("abstract"), name)
        assert arrays[f"abstract.{name}"] == pytest.approx(part, abs=0.1)


def test_the_renderer_learns_and_leaves_the_callers_generator(tmp_path):
    state = torch.get_rng_state()
    fit_neural_renderer(tmp_path / "renderer", seconds=3)
    assert torch.equal(torch.get_rng_state(), state)
    renderer, (_, arrays) = NeuralRenderer(), read_model(tmp_path / "renderer", "neural renderer")
    shapes = random_shapes(200, torch.Generator().manual_seed(1))
    before = overlaps(renderer, shapes).mean()
    renderer.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    assert overlaps(renderer, shapes).mean() > before + 0.1
