"""What a model asks of a backbone: which views to run, and what to make of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Array
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.colour import Pixels

Features = NDArray[Any]


class Reader(Protocol):
    """Reduces activations to a few features, on whichever device holds them. It must pickle."""

    @property
    def backbone(self) -> Backbone: ...

    @property
    def key(self) -> str:
        """Everything that shapes its features, but the views."""

    @property
    def depth(self) -> int | None:
        """The last block that it reads, or None for all of them and the pooled embedding."""

    @property
    def reduce(self) -> Callable[..., Array]:
        """(..., features), from the `Activations` of each of a request's views."""


@dataclass(frozen=True, eq=False)
class Request:
    reader: Reader
    views: tuple[Pixels, ...]
    """uint8 (side, side, 3): one, or two for a reader that compares them."""

    @cached_property
    def key(self) -> tuple[str, tuple[bytes, ...]]:
        return self.reader.key, tuple(view.tobytes() for view in self.views)


RunRequests = Callable[[Sequence[Request]], list[Features]]


def deepest(requests: Iterable[Request]) -> int | None:
    depths = [request.reader.depth for request in requests]
    return None if None in depths else max(filter(None, depths))
