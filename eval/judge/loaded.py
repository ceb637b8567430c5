"""A trained judge, ready to assess pictures."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, TypeVar

import numpy as np

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.extraction import assessment_of, judge_picture
from artjudge.eval.judge.model import MODEL_FILE, TUNED_FILE, JudgeModel
from artjudge.eval.judge.realism import measure_realism
from artjudge.eval.judge.shared_picture import SharedPicture
from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.backbone import Backbone, Passes, Runtime
from artjudge.imaging.backbones.checkpoints import file_revision
from artjudge.imaging.backbones.devices import AUTO
from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError, UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import squashed
from artjudge.recognizer.columns import extractors_of
from artjudge.recognizer.realism.model import REALISM_BACKBONE
from artjudge.recognizer.teaching import LESSON_FILE, Lesson
from artjudge.weights.store import SHIPPED, Arrays

DEFAULT_JUDGE = "siglip"

Made = TypeVar("Made")

# In the cache's key: raise it when decoding is mended, or when an entry gains a field.
_CACHE_VERSION = 3
_THREAD = threading.local()


class Judge:
    """The medium recognizer and the brushwork tree, over one pass through the backbone.

    It can be pickled and shared between threads. The backbone is loaded when a picture first
    misses the cache, and then stays loaded.

    Attributes:
        name, version: What it is called, and the artjudge that fitted it.
        fingerprint: The hash of its file. Figures from two fingerprints cannot be compared.
        backbone: The backbone's name and revision.
        media, brushworks: The classes that it knows.
        lookalikes: Media that count in one another's score.
        arithmetic: `int8`, `float32` or `float16`. They differ by up to 0.02 in a mean score.
        cache: The feature cache, or None.
        references_folder: Where its reference sets are.
    """

    def __init__(self, folder: Path, runtime: Runtime, taught: bool = True) -> None:
        self.folder = folder = folder.absolute()
        self.model = model = JudgeModel.read(folder)
        tuned = folder / TUNED_FILE if model.tuned else None
        self.extractors = extractors_of(model.design, runtime, model.reductions, tuned)
        backbones = [each.backbone for each in self.extractors]
        self.runtime, self.arithmetic = backbones[0].runtime, backbones[0].arithmetic
        self.name, self.version = model.name, model.version
        self.media, self.brushworks = model.media, model.brushworks
        self.lookalikes = model.design.lookalikes
        self.fingerprint = self._revision = file_revision(folder / MODEL_FILE)
        self.lesson = Lesson.read(folder) if taught and (folder / LESSON_FILE).exists() else None
        if self.lesson:
            if self.lesson.base != self._revision:
                raise ArtjudgeError(f"{folder / LESSON_FILE} is another judge's. Teach it again.")
            self.name, self.media = self.lesson.name, tuple(self.lesson.media)
            self.fingerprint = file_revision(folder / LESSON_FILE)
        self.backbone = "+".join(dict.fromkeys(str(each.source) for each in backbones))
        self._realism_backbone = next(
            (each for each in backbones if each.source == REALISM_BACKBONE),
            Backbone(REALISM_BACKBONE, self.runtime),
        )
        self.cache = runtime.feature_cache()
        self.references_folder = folder / "references"

    def __repr__(self) -> str:
        return f"<Judge {self.name} {self.fingerprint} in {self.arithmetic}>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"cache": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Each machine has a cache of its own."""
        self.__dict__ |= state | {"cache": state["runtime"].feature_cache()}

    def with_arithmetic(self, arithmetic: str) -> Judge:
        """The same judge in that arithmetic, or the nearest: without a GPU, float16 is float32."""
        if arithmetic == self.arithmetic:
            return self
        device = self.runtime.device if arithmetic == "float16" else "cpu"
        judge = Judge(self.folder, replace(self.runtime, device=device, float32=False))
        if judge.arithmetic == "int8" != arithmetic:
            return Judge(self.folder, replace(judge.runtime, float32=True))
        return judge

    def untaught(self) -> Judge:
        """The judge that a taught one was built on. They share the cache."""
        return Judge(self.folder, self.runtime, taught=False) if self.lesson else self

    def assess(
        self, pictures: Iterable[Picture], realism: bool = False
    ) -> Iterator[Assessment | Unreadable]:
        """In order, as each is ready."""
        return self.map(partial(Judge.assess_one, realism=realism), pictures)

    def map(
        self, work: Callable[[Judge, Picture], Made], pictures: Iterable[Picture]
    ) -> Iterator[Made | Unreadable]:
        """`work(judge, picture)` for each, in order: in threads, or pickled and on Ray."""
        alone = isinstance(pictures, Sized) and len(pictures) == 1
        job = partial(_attempt, work, self, alone)
        if self.runtime.ray is None:
            return map_in_order(job, pictures)
        from artjudge.eval.judge.ray_extraction import ray_map

        return ray_map(job, pictures, self.runtime.ray, self.runtime.device.startswith("cuda"))

    def assess_one(self, picture: Picture, realism: bool = False) -> Assessment | Unreadable:
        try:
            digest = picture.digest()
            shared = SharedPicture(picture, digest, _passes(), self.cache)
            outputs = self._outputs(shared)
            measured = measure_realism(shared, self._realism_backbone) if realism else None
        except UnreadablePictureError as error:
            return Unreadable(picture.name, str(error))
        model = self.model
        if self.lesson:
            model, outputs = replace(model, media=self.media), self.lesson.apply(outputs)
        return replace(assessment_of(model, picture, digest, outputs), realism=measured)

    def token_maps(self, pixels: Pixels) -> Sequence[Floats]:
        """The whole picture at 224 pixels: for each block, (cells, channels) of unit length."""
        blocks = self.extractors[0].cells(squashed(pixels), _passes()).values()
        return [each / (np.linalg.norm(each, axis=1, keepdims=True) + 1e-12) for each in blocks]

    def _outputs(self, shared: SharedPicture) -> Arrays:
        return shared.cached(
            f"picture {_CACHE_VERSION} {self._revision} {self.arithmetic}",
            lambda: judge_picture(
                self.model, self.extractors, shared.picture, shared.views, shared.passes
            ),
        )


def _attempt(
    work: Callable[[Judge, Picture], Made], judge: Judge, alone: bool, picture: Picture
) -> Made | Unreadable:
    """Whatever `work` asks of the judge about this picture shares its passes."""
    _THREAD.passes = Passes(side_by_side=alone)
    try:
        return work(judge, picture)
    except UnreadablePictureError as error:
        return Unreadable(picture.name, str(error))
    finally:
        del _THREAD.passes


def _passes() -> Passes:
    return getattr(_THREAD, "passes", None) or Passes()


JudgeChoice: TypeAlias = Judge | PathLike | None


class RuntimeOptions(TypedDict, total=False):
    """Where a judge runs. Every function that takes `judge=` passes these on to `load_judge`."""

    backbone_dir: PathLike | None
    device: str
    cache: bool
    ray: str | None


def load_judge(
    judge: JudgeChoice = None,
    *,
    backbone_dir: PathLike | None = None,
    device: str = AUTO,
    cache: bool = True,
    ray: str | None = None,
) -> Judge:
    """Load a judge once, for any number of calls: every `judge=` takes it.

    Args:
        judge: A shipped judge's name, or a folder that `train` wrote (`./fast` for a folder of
            that name). By default, the default judge. A loaded judge is given back as it is.
        backbone_dir: A folder with the backbone's weights, to read in place of the hub.
        device: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`. `auto` takes a GPU that works.
        cache: Keep what is computed on disk, and use what is there.
        ray: `local`, or the address of a Ray cluster, to share the pictures out.

    Example:
        >>> judge = artjudge.load_judge("fast", device="cpu")
        >>> for path in paths:
        ...     print(artjudge.classify(path, judge=judge).images[0].medium)
    """
    runtime = Runtime(Path(backbone_dir) if backbone_dir else None, device, cache, ray)
    if isinstance(judge, Judge):
        given = [key for key, value in vars(runtime).items() if value != getattr(Runtime, key)]
        if other := [key for key in given if getattr(runtime, key) != getattr(judge.runtime, key)]:
            raise UsageError(f"The judge is loaded already. Give {', '.join(other)} to load_judge.")
        return judge
    shipped = sorted(path.parent.name for path in SHIPPED.glob(f"judges/*/{MODEL_FILE}"))
    chosen = DEFAULT_JUDGE if judge is None or judge == "default" else judge
    folder = SHIPPED / "judges" / chosen if chosen in shipped else Path(chosen)
    if not folder.is_dir():
        raise UsageError(
            f"Unknown judge '{judge}'. Choose from {', '.join(shipped)}, "
            "or give a folder that `artjudge train` wrote."
        )
    return Judge(folder, runtime)
