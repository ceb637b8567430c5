"""`artjudge.MediumScore`."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

import numpy as np
import torch
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Pictures
from artjudge.eval.judge.host_state import keeping_host_state
from artjudge.eval.judge.loaded import Judge, JudgeChoice, RuntimeOptions
from artjudge.eval.measures.reading import Reading
from artjudge.eval.references.folders import judge_for_references
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.scorer import Scorer, framing_for
from artjudge.eval.scoring.sources import Examined, with_source, with_sources
from artjudge.imaging.arrays import is_array
from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike


class _Batch(NamedTuple):
    outcomes: Sequence[Examined | Unreadable]
    has_sources: bool
    settings: str


class MediumScore(Metric):
    """`score`, gathered batch by batch: `update` with pictures, `compute`, then `reset`.

    It keeps a few kilobytes a picture and no pixels, and the result does not depend on how the
    pictures were batched. It is a torchmetrics `Metric`: in a distributed run, every process calls
    `compute` and gets the result for the pictures of all.

    Args:
        medium: What the pictures should pass as, such as "oil".
        value_range: (black, white). Floats need it, since a pale batch in (-1, 1) looks just like
            a dark one in (0, 1).
        layout: Such as "NCHW". It is needed only for a shape that fits two.
        references: A set's name, a built set or a folder of pictures. By default the medium's own.
        lpips: With sources, also measure LPIPS. It needs VGG-16, a download of 550 MB.
        realism: False leaves realism out, and with it the need for its backbone.
            A name, such as `realism` for that of 0.2.0, chooses the model.
        sync_on_compute: False keeps each process to its own pictures.
        process_group, dist_sync_fn, dist_sync_on_step, compute_on_cpu: As for any `Metric`.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge.
        **runtime: `backbone_dir`, `device` and `cache`, as for `load_judge`. The cache is off by
            default, as a training loop never shows one picture twice. Without a `device`, the
            judge runs on the metric's own, or on that of tensors that are given on a GPU.

    Example:
        >>> metric = artjudge.MediumScore("watercolor", value_range=(-1, 1))
        >>> metric.update(generator(photos), sources=photos)
        >>> logger.log(metric.compute().scalars("val/"))
    """

    is_differentiable = False
    higher_is_better = True
    full_state_update = False
    batches: list[torch.Tensor]

    def __init__(
        self,
        medium: str,
        *,
        value_range: tuple[float, float] | None = None,
        layout: str | None = None,
        references: PathLike | None = None,
        lpips: bool = False,
        realism: bool | str = True,
        sync_on_compute: bool = True,
        process_group: Any = None,
        dist_sync_fn: Callable[..., Any] | None = None,
        dist_sync_on_step: bool = False,
        compute_on_cpu: bool = False,
        judge: JudgeChoice = None,
        **runtime: Unpack[RuntimeOptions],
    ) -> None:
        super().__init__(
            sync_on_compute=sync_on_compute,
            process_group=process_group,
            dist_sync_fn=dist_sync_fn,
            dist_sync_on_step=dist_sync_on_step,
            compute_on_cpu=compute_on_cpu,
        )
        self.value_range, self.layout, self._asked = value_range, layout, ["lpips"] * lpips
        if not isinstance(judge, Judge):
            runtime.setdefault("cache", False)
        with keeping_host_state():
            loaded = judge_for_references(judge, medium, references, runtime)
            self._scorer = Scorer.of(loaded, medium, references, realism=realism)
        # Bytes, since only tensors are gathered. They pass between this run's processes alone.
        self.add_state("batches", [], dist_reduce_fx="cat")

    def update(self, pictures: Pictures, sources: Pictures | None = None) -> None:
        """Judge a batch. A batch that is refused adds nothing.

        Args:
            pictures: Tensors, arrays, PIL images or files: one, a batch or a list.
            sources: What they were made from, which adds fidelity. They share `value_range`, and
                are paired by position; files by name.
        """
        given = _listed(pictures)
        batch = self._collect(given)
        originals = [] if sources is None else self._collect(_listed(sources))
        if originals and not all(picture.path for picture in (*batch, *originals)):
            if len(originals) != len(batch):
                raise UsageError(
                    f"Give one source for each picture: {len(batch)}, not {len(originals)}."
                )
            pairs = zip(batch, originals, strict=True)
            batch = [with_source(picture, source) for picture, source in pairs]
        else:
            batch = with_sources(batch, originals)
        devices = [self.device, *(item.device for item in given if torch.is_tensor(item))]
        device = next((str(found) for found in devices if found.type in ("cuda", "mps")), "cpu")
        with keeping_host_state():
            scorer = replace(self._scorer, judge=self._scorer.judge.preferring(device))
            examined = list(scorer.examine(batch, self._asked))
        # A `MetricCollection` updates only one of the metrics whose first states are equal.
        realism = scorer.realism.fingerprint if scorer.realism else None
        judged_by = repr(scorer.judge), framing_for(scorer.medium), realism
        settings = repr((*judged_by, self._asked, self.value_range, self.layout))
        packed = bytearray(pickle.dumps(_Batch(examined, bool(originals), settings)))
        state = torch.frombuffer(packed, dtype=torch.uint8)
        # A new list, since those metrics share the old one.
        self.batches = [*self.batches, state if self.compute_on_cpu else state.to(self.device)]

    def forward(self, pictures: Pictures, sources: Pictures | None = None) -> Score:
        """`update`, and give the score of this batch alone."""
        self.update(pictures, sources)
        return self._score(self.batches[-1:], self.dist_sync_on_step)

    def compute(self) -> Score:
        """The score of every picture since the last `reset`."""
        return self._score(self.batches, self.sync_on_compute)

    def reset(self) -> None:
        """Forget every picture."""
        self.batches = []  # torchmetrics would empty, in place, a list that others may share
        super().reset()

    def persistent(self, mode: bool = False) -> None:
        """The state stays out of checkpoints, which must not be able to hand it a pickle."""

    def _wrap_compute(self, compute: Callable[..., Any]) -> Callable[..., Any]:
        return compute  # torchmetrics' wrapper rebuilds the result, and refuses a frozen dataclass

    def _collect(self, given: list[Any]) -> list[Picture]:
        if self.value_range is None and any(map(_holds_floats, given)):
            raise UsageError(
                "Floats have no clear range. State it: MediumScore(..., value_range=(0, 1)), "
                "or value_range=(-1, 1)."
            )
        return collect(given, value_range=self.value_range, layout=self.layout)

    def _score(self, states: list[torch.Tensor] | torch.Tensor, sync: bool) -> Score:
        own = self.batches
        # A process that has seen no batch must still send bytes, where torchmetrics sends floats.
        parts = [
            torch.empty(0, dtype=torch.uint8),
            *(states if isinstance(states, list) else [states]),
        ]
        self.batches = [torch.cat([part.to(self.device) for part in parts])]
        try:
            with self.sync_context(self.dist_sync_fn, should_sync=sync, should_unsync=sync):
                batches = list(_unpacked(dim_zero_cat(self.batches)))
        finally:
            self.batches = own
        outcomes = [outcome for batch in batches for outcome in batch.outcomes]
        if not outcomes:
            raise ArtjudgeError("No pictures have been judged. Call update() first.")
        numbered = [_numbered(outcome, number) for number, outcome in enumerate(outcomes)]
        with keeping_host_state():
            return self._scorer.gather(numbered, any(batch.has_sources for batch in batches))


def _listed(pictures: Pictures) -> list[Any]:
    if isinstance(pictures, Iterable) and not (isinstance(pictures, str) or is_array(pictures)):
        return list(pictures)
    return [pictures]


def _unpacked(stored: torch.Tensor) -> Iterator[_Batch]:
    stream = io.BytesIO(stored.cpu().numpy().tobytes())
    while stream.tell() < len(stored):
        yield pickle.load(stream)


def _numbered(outcome: Examined | Unreadable, number: int) -> Examined | Unreadable:
    """Each batch counts its pictures in memory from 0, and every picture needs its own name."""
    if isinstance(outcome, Unreadable) or outcome.assessment.picture.path:
        return outcome
    name, reading = f"<image {number}>", outcome.reading
    return Examined(
        replace(outcome.assessment, picture=Picture(name, name, None)),
        replace(reading, source=name) if isinstance(reading, Reading) else reading,
    )


def _holds_floats(source: Any) -> bool:
    if isinstance(source, np.ndarray):
        return source.dtype.kind == "f"
    return is_array(source) and bool(source.is_floating_point())
