"""One picture's forward passes: a view goes through a backbone once, whoever reads it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from artjudge.imaging.backbones.activations import Activations
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.backbones.readers import Features, Request, RunRequests, deepest
from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.workers import map_in_order


class ForwardPasses:
    """Answers the requests of one picture.

    Args:
        run_in_torch: Answers those for a backbone that runs in torch, in a batch with other
            pictures' requests. By default they run by themselves.
        side_by_side: Give each int8 view a thread, for a picture that has the cores to itself.
    """

    def __init__(self, run_in_torch: RunRequests | None = None, side_by_side: bool = False) -> None:
        self._run_in_torch, self._side_by_side = run_in_torch or _run_alone, side_by_side
        self._expected: list[Request] = []
        self._features: dict[tuple[str, tuple[bytes, ...]], Features] = {}
        self._activations: dict[tuple[str, bytes], Activations] = {}

    def expect(self, requests: Iterable[Request]) -> None:
        """Name requests that may follow, so that an earlier pass can serve them too."""
        self._expected += requests

    def read(self, request: Request) -> Features:
        """The reader's features of the request's views."""
        backbone = request.reader.backbone
        waiting = [request]
        waiting += [other for other in self._expected if other.reader.backbone is backbone]
        if backbone.arithmetic == "int8":
            if self._side_by_side:
                backbone.int8_network()  # any download happens here, and not in each thread
                views = {view.tobytes(): view for other in waiting for view in other.views}
                list(map_in_order(partial(self._int8, backbone, waiting), views.values()))
            activations = (self._int8(backbone, waiting, view) for view in request.views)
            return request.reader.reduce(*activations)  # type: ignore[no-any-return]
        if request.key not in self._features:
            shared: dict[bytes, Pixels] = {}  # a batch tells equal views by their being one array
            new = {
                key: Request(other.reader, tuple(map(shared.setdefault, key[1], other.views)))
                for other in waiting
                if (key := other.key) not in self._features
            }
            self._features.update(zip(new, self._run_in_torch([*new.values()]), strict=True))
        return self._features[request.key]

    def _int8(self, backbone: Backbone, requests: Sequence[Request], view: Pixels) -> Activations:
        content = view.tobytes()
        depth = deepest(request for request in requests if content in request.key[1])
        done = self._activations.get((str(backbone), content))
        if not done or (depth or max(done.stages)) not in done.tokens:
            (done,) = backbone.run(view[None], [depth] if depth else [])
            self._activations[str(backbone), content] = done
        return done


def _run_alone(requests: Sequence[Request]) -> list[Features]:
    from artjudge.imaging.backbones.batching import run_batch  # imports torch

    return run_batch(requests)
