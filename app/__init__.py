"""Judge which medium a picture reads as, score paintings against real artworks, and paint."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from artjudge.imaging.support.errors import ArtjudgeError, UsageError

if TYPE_CHECKING:
    from artjudge.api.audit import audit
    from artjudge.api.benchmark import benchmark
    from artjudge.api.classify import classify
    from artjudge.api.compare import compare
    from artjudge.api.curves import curves
    from artjudge.api.demo import demo
    from artjudge.api.gate import gate
    from artjudge.api.metric import MediumScore
    from artjudge.api.paint import paint
    from artjudge.api.references import references
    from artjudge.api.review import review
    from artjudge.api.score import score
    from artjudge.api.similar import similar
    from artjudge.api.study import study
    from artjudge.api.teach import teach
    from artjudge.api.train import train
    from artjudge.eval.judge.loaded import load_judge

__all__ = [
    "ArtjudgeError",
    "MediumScore",
    "UsageError",
    "audit",
    "benchmark",
    "classify",
    "compare",
    "curves",
    "demo",
    "gate",
    "load_judge",
    "paint",
    "references",
    "review",
    "score",
    "similar",
    "study",
    "teach",
    "train",
]
_MODULES = {"MediumScore": "api.metric", "load_judge": "eval.judge.loaded"}


def __getattr__(name: str) -> Any:
    # On first use, so that `--help` and each command load only the libraries they need.
    if name not in __all__:
        raise AttributeError(f"module 'artjudge' has no attribute {name!r}")
    module = _MODULES.get(name, f"api.{name}")
    return getattr(import_module(f"artjudge.{module}"), name)


def __dir__() -> list[str]:
    return __all__
