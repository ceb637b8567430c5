import pytest
import torch
import torchvision
from PIL import Image, ImageFilter
from safetensors.torch import load_file
from skimage import data
from torchmetrics.functional.image import learned_perceptual_image_patch_similarity
from torchvision.transforms.functional import to_tensor

import artjudge
from artjudge.eval.measures.lpips import VGG
from artjudge.imaging.backbones.checkpoints import find_checkpoint


def test_lpips_is_the_librarys_and_only_on_request(monkeypatch):
    source = Image.fromarray(data.chelsea()[:200, 100:340])
    painting = source.filter(ImageFilter.ModeFilter(7))
    options = {"sources": [source], "judge": "fast", "realism": False}
    assert "lpips" not in artjudge.score([painting], "oil", **options).summary.fidelity
    found = artjudge.score([painting], "oil", lpips=True, **options).summary.fidelity["lpips"]

    def vgg16(weights):
        """torchvision's network, with the same weights from the hub."""
        with torch.device("meta"):
            network = torchvision.models.vgg.vgg16()
        stored = load_file(find_checkpoint(VGG))
        network.load_state_dict(stored, strict=False, assign=True)
        return network

    monkeypatch.setattr(torchvision.models, "vgg16", vgg16)
    pair = (to_tensor(each)[None] for each in (painting, source))
    theirs = learned_perceptual_image_patch_similarity(*pair, "vgg", normalize=True)
    assert 0.1 < float(found) == pytest.approx(float(theirs), abs=1e-4)
