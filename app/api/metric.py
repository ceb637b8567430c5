"""`artjudge.MediumScore`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.batches import Pictures
from artjudge.eval.judge.loaded import Judge, JudgeChoice, RuntimeOptions
from artjudge.eval.judge.undisturbed import undisturbed
from artjudge.eval.references.folders import judge_for_references
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.arrays import is_array
from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike


class MediumScore:
    """`score`, gathered batch by batch: `update` with pictures, `compute`, then `reset`.

    It keeps a few kilobytes a picture and no pixels, and the result does not depend on how the
    pictures were batched.

    Args:
        medium: What the pictures should pass as, such as "oil".
        value_range: (black, white). Floats need it, since a pale batch in (-1, 1) looks just like
            a dark one in (0, 1).
        layout: Such as "NCHW". It is needed only for a shape that fits two.
        references: A set's name, a built set or a folder of pictures. By default the medium's own.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge.
        **runtime: `backbone_dir`, `device` and `cache`, as for `load_judge`. The cache is off by
            default, as a training loop never shows one picture twice.

    Example:
        >>> metric = artjudge.MediumScore("watercolor", value_range=(-1, 1))
        >>> metric.update(generator(photos))
        >>> print(metric.compute().summary.score.value)
    """

    def __init__(
        self,
        medium: str,
        *,
        value_range: tuple[float, float] | None = None,
        layout: str | None = None,
        references: PathLike | None = None,
        judge: JudgeChoice = None,
        **runtime: Unpack[RuntimeOptions],
    ) -> None:
        self.value_range, self.layout = value_range, layout
        if not isinstance(judge, Judge):
            runtime.setdefault("cache", False)
        with undisturbed():
            loaded = judge_for_references(judge, medium, references, runtime)
            self._scorer = Scorer.of(loaded, medium, references)
        self.reset()

    def update(self, pictures: Pictures) -> None:
        """Judge a batch. A batch that is refused adds nothing."""
        given: list[Any] = [pictures]
        if isinstance(pictures, Iterable) and not (isinstance(pictures, str) or is_array(pictures)):
            given = list(pictures)
        if self.value_range is None and any(map(_holds_floats, given)):
            raise UsageError(
                "Floats have no clear range. State it: MediumScore(..., value_range=(0, 1)), "
                "or value_range=(-1, 1)."
            )
        batch: list[Picture] = []
        for picture in collect(given, value_range=self.value_range, layout=self.layout):
            # Numbered on from the last batch, so that every picture has a name of its own.
            name = f"<image {len(self._seen) + len(self._unreadable) + len(batch)}>"
            batch.append(picture if picture.path else replace(picture, name=name, relative=name))
        with undisturbed():
            outcomes = list(self._scorer.judge.assess(batch))
        for each in outcomes:
            if isinstance(each, Unreadable):
                self._unreadable.append(each)
            else:
                self._seen.append(replace(each, picture=replace(each.picture, content=None)))

    def compute(self) -> Score:
        """The score of every picture since the last `reset`."""
        if not self._seen:
            raise ArtjudgeError("No pictures have been judged. Call update() first.")
        return self._scorer.summarise(self._seen, self._unreadable)

    def reset(self) -> None:
        self._seen: list[Assessment] = []
        self._unreadable: list[Unreadable] = []


def _holds_floats(source: Any) -> bool:
    if isinstance(source, np.ndarray):
        return source.dtype.kind == "f"
    return is_array(source) and bool(source.is_floating_point())
