"""Is a user's new judge worth using? It is measured beside the shipped one, on the same works."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.eval.benchmark.figures import Judged
from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.batches import Progress, assess_each
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.stats.accuracy import measure_accuracy
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.support.names import plain_name

_MOST_IN_CLASS = 100
_REST = ""  # no class can have this name


@dataclass(frozen=True)
class BesideShipped:
    """Macro-F1 on the classes that both judges have."""

    judge: str
    classes: tuple[str, ...]
    count: int
    trained: Estimate
    """Cross-validated."""
    shipped: Estimate

    def favours_trained(self, has_further_classes: bool) -> bool:
        """With no class to add, a judge must be better beyond chance: it knows fewer media."""
        return (
            self.trained.value if has_further_classes else self.trained.low
        ) >= self.shipped.value


def shared_classes(media: tuple[str, ...], shipped: Judge) -> tuple[str, ...]:
    return tuple(name for name in media if plain_name(name) in shipped.media)


def beside_shipped(
    held_out: Judged, media: tuple[str, ...], shipped: Judge, progress: Progress | None
) -> BesideShipped:
    """Both choose among the shared classes; if there is only one, between it and all the rest."""
    shared = shared_classes(media, shipped)
    by_content = sorted(held_out, key=lambda pair: pair[1].digest)
    chosen = [
        pair
        for name in (shared if shared[1:] else media)
        for pair in [pair for pair in by_content if pair[0].label == name][:_MOST_IN_CLASS]
    ]
    outcomes = assess_each(shipped, [row.picture for row, _ in chosen], progress)
    both = [
        (*pair, o) for pair, o in zip(chosen, outcomes, strict=True) if isinstance(o, Assessment)
    ]
    rows, ours, theirs = zip(*both, strict=True)
    labels = [row.label if row.label in shared else _REST for row in rows]

    def macro_f1(tables: list[dict[str, float]]) -> Estimate:
        tables = [table | {_REST: 1 - sum(table.values())} for table in tables]
        names = shared if shared[1:] else (*shared, _REST)
        return measure_accuracy(labels, tables, [row.artist for row in rows], names).macro_f1

    return BesideShipped(
        shipped.name,
        shared,
        len(rows),
        macro_f1([{name: seen.probabilities[name] for name in shared} for seen in ours]),
        macro_f1(
            [{name: seen.probabilities[plain_name(name)] for name in shared} for seen in theirs]
        ),
    )
