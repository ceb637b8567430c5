"""The scene network's training targets, from two large models: SAM 2.1 and DINOv2."""

from __future__ import annotations

import timm
import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.transforms.functional import normalize

SIDE = 512
"""Pictures and targets are squeezed to a square with this side."""
UNLABELLED = 255

_SAM, _SAM_COMMIT = "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5"
_SAM_SIDE, _PROMPTS_A_SIDE, _PROMPTS_AT_ONCE = 1024, 24, 144
_LEAST_QUALITY, _LEAST_STABILITY = 0.62, 0.84
_MOST_OVERLAP, _CONTAINED = 0.8, 0.85
_LEAST_AREA, _LEAST_VOTING_AREA, _MOST_AREA = 0.0002, 0.003, 0.92  # of the picture
_DINO, _DINO_SIDE, _DINO_GRID, _DINO_BLOCKS = "vit_small_patch14_dinov2.lvd142m", 448, 32, (8, 11)
_PROBE_PENALTY, _PROBE_STEPS = 0.004, 100


def normalised(pictures: Tensor) -> Tensor:
    """From sRGB between 0 and 1 to what ImageNet's networks take."""
    return normalize(pictures, timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD)


class Teachers:
    """Labels pictures, each uint8 (3, SIDE, SIDE).

    Args:
        pictures: Photographs whose kinds are known, (count, 3, SIDE, SIDE).
        kinds: The number of each of their pixels' kind, or `UNLABELLED`, (count, SIDE, SIDE).
        count: How many kinds there are.
    """

    def __init__(self, pictures: Tensor, kinds: Tensor, count: int) -> None:
        from transformers import Sam2Model  # only in the extra `scene`

        self.device = device = pictures.device
        self.sam = Sam2Model.from_pretrained(_SAM, revision=_SAM_COMMIT).float().to(device)
        self.dino = timm.create_model(_DINO, pretrained=True, img_size=_DINO_SIDE).eval().to(device)
        cells = torch.cat([self._cells(picture) for picture in pictures])
        centres = F.interpolate(kinds[:, None], _DINO_GRID, mode="nearest-exact")
        self.probe = _fit_probe(cells, centres.flatten().long(), count)

    @torch.no_grad()
    def __call__(self, picture: Tensor) -> Tensor:
        """uint8 (2 + kinds, SIDE, SIDE): outlines, the borders of parts, and each kind's share."""
        masks = self._masks(picture)
        cells = self.probe(self._cells(picture)).softmax(1).T.unflatten(1, (_DINO_GRID, -1))
        kinds = snapped(_resized(cells, SIDE), masks)
        return (torch.cat([boundaries(masks), kinds]) * 255).round().byte()

    @torch.no_grad()
    def _cells(self, picture: Tensor) -> Tensor:
        batch = normalised(_resized(picture / 255, _DINO_SIDE))[None]
        blocks = self.dino.get_intermediate_layers(batch, _DINO_BLOCKS, norm=True)
        return torch.cat([F.layer_norm(block[0], block.shape[2:]) for block in blocks], dim=1)

    def _masks(self, picture: Tensor) -> Tensor:
        """bool (count, SIDE, SIDE): what SAM is sure of at a grid of points, the largest first."""
        steps = (torch.arange(_PROMPTS_A_SIDE, device=self.device) + 0.5) / _PROMPTS_A_SIDE
        points = torch.cartesian_prod(steps, steps)[None, :, None] * _SAM_SIDE
        with torch.autocast(self.device.type, torch.bfloat16):
            seen = self.sam.get_image_embeddings(
                normalised(_resized(picture / 255, _SAM_SIDE))[None]
            )
            answers = [
                self.sam(image_embeddings=seen, input_points=some, multimask_output=True)
                for some in points.split(_PROMPTS_AT_ONCE, dim=1)
            ]
        logits = torch.cat([answer.pred_masks.flatten(0, 2) for answer in answers])
        quality = torch.cat([answer.iou_scores.flatten() for answer in answers]).float()
        area, core, reach = ((logits > level).float().mean((1, 2)) for level in (0, 1, -1))
        sure = (quality > _LEAST_QUALITY) & (core > _LEAST_STABILITY * reach)
        sure &= (area > _LEAST_AREA) & (area < _MOST_AREA)
        logits = logits[sure][quality[sure].argsort(descending=True)].float()
        logits = logits[_distinct(logits > 0)]
        if not len(logits):
            return torch.zeros((0, SIDE, SIDE), dtype=torch.bool, device=self.device)
        masks = _resized(F.avg_pool2d(logits, 3, 1, 1, count_include_pad=False), SIDE) > 0
        return masks[masks.sum((1, 2)).argsort(descending=True)]


def boundaries(masks: Tensor) -> Tensor:
    """(2, H, W): the borders of the masks that lie in no larger one, and the borders of all."""
    if not len(masks):
        return torch.zeros((2, *masks.shape[1:]), device=masks.device)
    shared = _intersections(masks)
    whole = ~(shared.tril(-1) > _CONTAINED * shared.diag()[:, None]).any(1)
    filled = masks.float()
    rims = F.max_pool2d(filled, 3, 1, 1) + F.max_pool2d(-filled, 3, 1, 1)
    return torch.stack([rims[whole].amax(0), rims.amax(0)])


def snapped(kinds: Tensor, masks: Tensor) -> Tensor:
    """The kinds' shares (kinds, H, W), each set to its mean over the smallest mask at a pixel."""
    exact = kinds
    for mask in masks[masks.float().mean((1, 2)) > _LEAST_VOTING_AREA]:
        mean = (kinds * mask).sum((1, 2), keepdim=True) / mask.sum()
        exact = torch.where(mask, mean, exact)
    return exact


def _distinct(masks: Tensor) -> list[int]:
    """The numbers of the masks that repeat no earlier one that is kept."""
    shared = _intersections(masks)
    areas = shared.diag()
    repeats = (shared > _MOST_OVERLAP * (areas + areas[:, None] - shared)).cpu().numpy()
    kept: list[int] = []
    for number, row in enumerate(repeats):
        if not row[kept].any():
            kept.append(number)
    return kept


def _intersections(masks: Tensor) -> Tensor:
    flat = masks.flatten(1).float()
    return flat @ flat.T


def _resized(planes: Tensor, side: int) -> Tensor:
    return F.interpolate(planes[None], side, mode="bilinear")[0]


def _fit_probe(cells: Tensor, kinds: Tensor, count: int) -> torch.nn.Linear:
    probe = torch.nn.Linear(cells.shape[1], count, device=cells.device)
    optimiser = torch.optim.LBFGS(
        probe.parameters(), max_iter=_PROBE_STEPS, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = F.cross_entropy(probe(cells), kinds, ignore_index=UNLABELLED)
        value = value + _PROBE_PENALTY * probe.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return probe
