"""A trained judge, ready to assess pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache as memoised
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, TypeVar

from artjudge.eval.judge.answers import assessment_of
from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.dispatch import Job, dispatch
from artjudge.eval.judge.extraction import judge_sample
from artjudge.eval.judge.model import MODEL_FILE, TUNED_FILE, JudgeModel
from artjudge.eval.judge.realism import measure_realism, realism_request
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.backbones.checkpoints import PINNED, Pretrained, file_revision, is_ready
from artjudge.imaging.backbones.devices import AUTO, likely_gpu, resolve_device
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.inputs import Picture
from artjudge.imaging.sample import Sample, sample_key
from artjudge.imaging.support.cache import code_digest
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError, UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.workers import worker_count
from artjudge.imaging.views import Framing
from artjudge.recognizer.columns import extractors_of, pooled_column
from artjudge.recognizer.realism.model import RealismChoice, chosen_realism
from artjudge.recognizer.teaching import TAUGHT_FILE, TaughtExamples
from artjudge.weights.store import SHIPPED, Arrays

DEFAULT_JUDGE = "siglip2"

Made = TypeVar("Made")

_GPU_START_SECONDS = 12  # to import torch, start CUDA and load a backbone
_CPU_SECONDS, _TORCH_CPU_SECONDS = 0.4, 3  # a picture: in int8, and with a network in torch
_PROBED = 16  # pictures, to estimate the share of a job that is in the cache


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
            Under `auto` this is the CPU's, and each assessment records its own.
        pooled_backbone: The backbone whose texts an assessment's `pooled` lies among, or None.
        cache: The feature cache, or None.
        references_folder: Where its reference sets are.
    """

    def __init__(self, folder: Path, runtime: Runtime, taught: bool = True) -> None:
        self.folder = folder = folder.absolute()
        self.model = model = JudgeModel.read(folder)
        self._auto = runtime.device == AUTO
        self._place(replace(runtime, device="cpu") if self._auto else runtime)
        self.name, self.version = model.name, model.version
        self.media, self.brushworks = model.media, model.brushworks
        self.lookalikes = model.design.lookalikes
        self.fingerprint = self._revision = file_revision(folder / MODEL_FILE)
        self.taught = (
            TaughtExamples.read(folder) if taught and (folder / TAUGHT_FILE).exists() else None
        )
        if self.taught:
            if self.taught.base != self._revision:
                raise ArtjudgeError(f"{folder / TAUGHT_FILE} is another judge's. Teach it again.")
            self.name, self.media = self.taught.name, tuple(self.taught.media)
            self.fingerprint = file_revision(folder / TAUGHT_FILE)
        self.backbone = "+".join(dict.fromkeys(str(c.backbone) for c in model.design.columns))
        pooled = pooled_column(self.extractors)
        self.pooled_backbone = pooled.column.backbone if pooled else None
        self.cache = runtime.feature_cache()
        self.references_folder = folder / "references"

    def _place(self, runtime: Runtime) -> None:
        """Set everything that depends on where it runs."""
        tuned = self.folder / TUNED_FILE if self.model.tuned else None
        self.extractors = extractors_of(self.model.design, runtime, self.model.reductions, tuned)
        first = self.extractors[0].backbone
        self.runtime, self.arithmetic = first.runtime, first.arithmetic
        # Those that other models, such as realism, may read beside the judge's own.
        self.backbones = {source: first.sibling(source) for source in PINNED.values()}
        self.backbones |= {column.backbone.source: column.backbone for column in self.extractors}
        self.backlog = 0
        self._elsewhere: dict[Runtime, Judge] = {}

    def __repr__(self) -> str:
        return f"<Judge {self.name} {self.fingerprint} in {self.arithmetic}>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"cache": None, "_elsewhere": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Each machine has a cache of its own."""
        self.__dict__ |= state | {"cache": state["runtime"].feature_cache()}

    def on(self, device: str, float32: bool = False) -> Judge:
        """The same judge on that device, which it then never leaves."""
        runtime = replace(self.runtime, device=resolve_device(device), float32=float32)
        if runtime == self.runtime and not self._auto:
            return self
        if runtime not in self._elsewhere:
            other = copy(self)
            other._auto = False
            if runtime != self.runtime:
                other._place(runtime)
            self._elsewhere[runtime] = other
        return self._elsewhere[runtime]

    def preferring(self, device: str) -> Judge:
        """On that device, unless the user chose one."""
        return self.on(device, self.runtime.float32) if self._auto else self

    def with_arithmetic(self, arithmetic: str) -> Judge:
        """The same judge in that arithmetic, or the nearest: without a GPU, float16 is float32."""
        device = AUTO if self._auto else self.runtime.device
        judge = self.on("cpu" if arithmetic == "int8" else device)
        if judge.arithmetic == arithmetic or arithmetic == "int8":
            return judge
        return self.on(device, float32=True)

    def untaught(self) -> Judge:
        """The judge that a taught one was built on. They share the cache."""
        runtime = replace(self.runtime, device=AUTO) if self._auto else self.runtime
        return Judge(self.folder, runtime, taught=False) if self.taught else self

    def assess(
        self,
        pictures: Iterable[Picture],
        realism: RealismChoice = False,
        framing: Framing = "work",
        picture_ids: bool = False,
    ) -> Iterator[Assessment | Unreadable]:
        """In order, as each is ready. The default `framing` is that for real works."""
        work = partial(Judge.assess_sample, realism=realism, with_id=picture_ids)
        model = chosen_realism(realism)
        return self.map(Job(work, framing, [model.backbone] if model else []), pictures)

    def assess_one(
        self, picture: Picture, realism: RealismChoice = False, framing: Framing = "work"
    ) -> Assessment | Unreadable:
        """On the calling thread."""
        try:
            return self.assess_sample(self.sample(picture, framing), realism)
        except UnreadablePictureError as error:
            return Unreadable(picture.name, str(error))

    def map(self, job: Job[Made], pictures: Iterable[Picture]) -> Iterator[Made | Unreadable]:
        """The job's result for each picture, in order. `auto` chooses the device here."""
        if not isinstance(pictures, Sequence):
            pictures = list(pictures)

        @memoised
        def digests() -> list[str | None]:
            return list(map(_digest, pictures[:: len(pictures) // _PROBED + 1]))

        def uncached(judge: Judge) -> int:
            if not judge.cache or len(pictures) <= _PROBED:
                return len(pictures)
            key = partial(sample_key, judge._description, job.framing, self.model.design.sizes)
            missing = [
                digest is not None and key(digest) not in judge.cache for digest in digests()
            ]
            return len(pictures) * sum(missing) // len(missing)

        judge = self
        if self._auto:
            slow = job.uses_torch or self.arithmetic != "int8"
            seconds = (_TORCH_CPU_SECONDS if slow else _CPU_SECONDS) / worker_count()
            repaid = _GPU_START_SECONDS / seconds
            if len(pictures) > repaid and likely_gpu() and uncached(self) > repaid:
                judge = self.on(AUTO, self.runtime.float32)
        return dispatch(judge, job, pictures, partial(uncached, judge))

    def sample(
        self, picture: Picture, framing: Framing = "work", passes: ForwardPasses | None = None
    ) -> Sample:
        """Raises `UnreadablePictureError`, as does whatever decodes the sample."""
        return Sample(picture, framing, self.model.design.sizes, self.cache, passes)

    def assess_sample(
        self, sample: Sample, realism: RealismChoice = False, with_id: bool = False
    ) -> Assessment:
        realism_model = chosen_realism(realism)

        def judged() -> Arrays:
            if realism_model:
                sample.passes.expect([realism_request(realism_model, sample, self.backbones)])
            return judge_sample(self.model, self.extractors, sample)

        model, outputs = self.model, sample.cached(self._description, judged)
        if self.taught:
            model, outputs = replace(model, media=self.media), self.taught.apply(outputs)
        return replace(
            assessment_of(model, sample.picture, sample.digest, outputs),
            realism=measure_realism(realism_model, sample, self.backbones)
            if realism_model
            else None,
            arithmetic=self.arithmetic,
            picture_id=sample.picture_id if with_id else None,
        )

    def lacks_weights(self, further: Iterable[Pretrained] = ()) -> bool:
        """Whether one of its backbones, or of those, is yet to be downloaded or verified."""
        own = [] if self.model.tuned else [column.backbone for column in self.model.design.columns]
        folder = self.runtime.backbone_dir
        return not all(is_ready(source, folder, self.cache) for source in {*own, *further})

    @property
    def _description(self) -> str:
        return f"picture {code_digest(judge_sample.__module__)} {self._revision} {self.arithmetic}"


def _digest(picture: Picture) -> str | None:
    try:
        return picture.digest()
    except UnreadablePictureError:
        return None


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
        device: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`. `auto` takes a GPU for a call whose
            pictures repay its start.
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
        if device != AUTO:
            judge, runtime = (
                judge.preferring(device),
                replace(runtime, device=resolve_device(device)),
            )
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
