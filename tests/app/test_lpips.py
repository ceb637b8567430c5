import pytest
import torch
import torchvision
from PIL import Image, ImageFilter
from safetensors.torch import load_file
from skimage import data
from torchmetrics.functional.image import learned_perceptual_image_patch_similarity
from torchvision.transforms.functional import to_tensor

import artjudge
from artjudge.eval.measures import lpips
from artjudge.imaging.backbones.checkpoints import find_checkpoint


def test_lpips_is_the_librarys_whatever_the_hosts_default_dtype(monkeypatch):
    source = Image.fromarray(data.chelsea()[:200, 100:340])
    painting = source.filter(ImageFilter.ModeFilter(7))
    options = {"sources": [source], "judge": "fast", "realism": False}
    assert "lpips" not in artjudge.score([painting], "oil", **options).summary.fidelity
    lpips._network.cache_clear()
    torch.set_default_dtype(torch.bfloat16)  # as under Lightning's `bf16-true`
    try:
        found = artjudge.score([painting], "oil", lpips=True, **options).summary.fidelity["lpips"]
    finally:
        torch.set_default_dtype(torch.float32)
    again = artjudge.score([painting], "oil", lpips=True, cache=False, **options)
    assert float(again.summary.fidelity["lpips"]) == float(found)

    def vgg16(weights):
        """torchvision's network, with the same weights from the hub."""
        with torch.device("meta"):
            network = torchvision.models.vgg.vgg16()
        stored = load_file(find_checkpoint(lpips.VGG))
        network.load_state_dict(stored, strict=False, assign=True)
        return network

    monkeypatch.setattr(torchvision.models, "vgg16", vgg16)
    pair = (to_tensor(image)[None] for image in (painting, source))
    theirs = learned_perceptual_image_patch_similarity(*pair, "vgg", normalize=True)
    assert 0.1 < float(found) == pytest.approx(float(theirs), abs=1e-4)
