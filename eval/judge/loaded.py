"""A trained judge, ready to assess pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.extraction import assessment_of, extract, read
from artjudge.eval.judge.model import MODEL_FILE, TUNED_FILE, JudgeModel
from artjudge.handcrafted.features import VERSION as HANDCRAFTED_VERSION
from artjudge.imaging.backbones.backbone import VERSION as BACKBONE_VERSION
from artjudge.imaging.backbones.backbone import Backbone, Pixels, Runtime, unit_cells
from artjudge.imaging.backbones.checkpoints import checkpoint_at
from artjudge.imaging.backbones.devices import stays_on_cpu
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import DECODE_SIDE, PATCH_SIDE
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError
from artjudge.imaging.support.workers import map_in_order
from artjudge.weights.store import SHIPPED

DEFAULT_JUDGE = "dinov2"


class Judge:
    """The medium recognizer and the brushwork tree over one backbone.

    It can be pickled and shared between threads, and loads the backbone only on a cache miss.
    """

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self.folder, self.runtime = folder, runtime
        self.model = model = JudgeModel.read(folder)
        self.name, self.version, self.media = model.name, model.version, model.media
        self.brushworks = model.tree.classes if model.tree else ()
        self.fingerprint = checkpoint_at(folder / MODEL_FILE).revision
        self.backbone = f"{model.design.column.backbone}@{model.revision}"
        tuned = folder / TUNED_FILE if model.tuned else None
        self.network = Backbone(
            model.design.column, runtime, model.revision, model.reductions, tuned
        )
        # Asking torch which device it would take costs seconds, which a cached run must not pay.
        on_cpu = stays_on_cpu(runtime.device)
        arithmetic = self.network.precision if on_cpu else f"{runtime.device} {version('torch')}"
        versions = f"{BACKBONE_VERSION} {HANDCRAFTED_VERSION}"
        self._identity = f"picture {versions} {self.fingerprint} {arithmetic}"

    def assess(self, pictures: Iterable[Picture]) -> Iterator[Assessment | Unreadable]:
        """In order, as each is ready."""
        if self.runtime.ray is None:
            return map_in_order(self.assess_one, pictures)
        from artjudge.eval.judge.ray_extraction import ray_assess

        return ray_assess(pictures, self, self.runtime.ray)

    def assess_one(self, picture: Picture) -> Assessment | Unreadable:
        cache = FeatureCache() if self.network.runtime.cache else None
        try:
            digest = picture.digest()
            key = f"{self._identity} {digest}"
            outputs = cache.get(key) if cache else None
            if outputs is None:
                pixels = picture.load(DECODE_SIDE)
                outputs = read(self.model, extract(pixels, self.network, self.model.design.patches))
                # A painter may have rewritten the file meanwhile: these are not that digest's.
                if cache and picture.digest() == digest:
                    cache.put(key, outputs)
        except UnreadablePictureError as error:
            return Unreadable(picture.name, str(error))
        return assessment_of(self.model, picture, digest, outputs)

    def token_maps(self, pixels: Pixels) -> list[NDArray[np.float32]]:
        """The whole picture at 224 pixels: for each stage, (cells, channels) of unit length."""
        whole = Image.fromarray(pixels).resize((PATCH_SIDE,) * 2, Image.Resampling.BICUBIC)
        return [unit_cells(tokens) for tokens in self.network.tokens(np.asarray(whole)[None])[0]]


JudgeChoice: TypeAlias = Judge | str | Path | None


class RuntimeOptions(TypedDict, total=False):
    """Where a judge runs. Every function that takes `judge=` takes these keywords too."""

    backbone_dir: Path | None
    device: str
    cache: bool
    ray: str | None


def load_judge(judge: JudgeChoice = None, **runtime: Unpack[RuntimeOptions]) -> Judge:
    """A shipped judge by name, or the one in a folder (`./fast` for a folder of that name)."""
    if isinstance(judge, Judge):
        if runtime:
            raise UsageError(
                f"The judge is loaded already. Give {', '.join(runtime)} to load_judge."
            )
        return judge
    shipped = sorted(path.parent.name for path in SHIPPED.glob(f"judges/*/{MODEL_FILE}"))
    chosen = DEFAULT_JUDGE if judge in (None, "default") else judge
    folder = SHIPPED / "judges" / chosen if chosen in shipped else Path(chosen or "")
    if not folder.is_dir():
        raise UsageError(
            f"Unknown judge '{judge}'. Choose from {', '.join(shipped)}, "
            "or give a folder that `artjudge train` wrote."
        )
    return Judge(folder, Runtime(**runtime))
