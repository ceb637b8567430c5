import numpy as np
import pytest
import torch
from skimage import data

import artjudge

PIXELS = np.stack([picture[:256, :256] for picture in (data.astronaut(), data.coffee())])
TENSORS = torch.from_numpy(PIXELS).permute(0, 3, 1, 2) / 127.5 - 1


def test_batches_add_up_to_score_and_every_picture_counts():
    metric = artjudge.MediumScore("photo", value_range=(-1, 1))
    with torch.autocast("cpu"):
        for tensor in TENSORS.clone().requires_grad_():
            metric.update(tensor)
    result = metric.compute()
    assert result.summary.count == 2
    assert result.summary.score == artjudge.score(PIXELS, "photo").summary.score
    metric.update(-torch.ones(2, 3, 256, 256))
    assert metric.compute().summary.score.value == pytest.approx(
        result.summary.score.value / 2, abs=0.01
    )
    assert "<table>" in result._repr_html_()

    metric.reset()
    with pytest.raises(artjudge.ArtjudgeError, match="update"):
        metric.compute()


@pytest.mark.parametrize(
    ("value_range", "batch", "cure"),
    [
        (None, TENSORS.abs(), "value_range"),
        ((0, 1), TENSORS, "value_range"),
        ((0, 1), torch.zeros(2, 3, 8, 3), "layout"),
        ((0, 1), torch.full((1, 3, 8, 8), torch.nan), "NaN"),
    ],
)
def test_an_ambiguous_batch_is_refused(value_range, batch, cure):
    with pytest.raises(artjudge.UsageError, match=cure):
        artjudge.MediumScore("oil", value_range=value_range).update(batch)
