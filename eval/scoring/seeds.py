"""A method as several runs, one for each seed: finding them, and pooling them into one result."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.measures.measure import Measure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import by_source, comparable, is_own_output, named_runs, run_name
from artjudge.eval.scoring.summary import ScoredPicture, Summary
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.distributions import Distribution
from artjudge.eval.stats.intervals import LEVEL, Estimate, effective_count
from artjudge.eval.stats.seeds import SeedVariance, with_seeds
from artjudge.imaging.inputs import PICTURE_SUFFIXES, shown
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import abridged


def runs_by_method(
    named: Mapping[str, Any], seeds: bool, suffixes: Collection[str] = PICTURE_SUFFIXES
) -> dict[tuple[str, str], Any]:
    """Every run, under its method's name and its own. Without `seeds`, each is its own method."""
    if not seeds:
        return {(name, name): run for name, run in named.items()}
    methods = {name: seeds_of(method, suffixes) for name, method in named.items()}
    if all(len(runs) < 2 for runs in methods.values()) or not all(methods.values()):
        example = next(iter(methods))
        raise UsageError(
            "--seeds needs a subfolder for each seed, and two or more for some method, as in "
            f"{example}/seed1 and {example}/seed2. Or leave it out."
        )
    return {(name, seed): run for name, runs in methods.items() for seed, run in runs.items()}


def loose_picture_notes(named: Mapping[str, Any], runs: Iterable[Any]) -> list[str]:
    """Name the pictures that lie in a method's folder beside its seeds, and so are not scored."""
    folders = {run.parent for run in runs if isinstance(run, Path)}
    methods = {Path(method) for method in named.values() if isinstance(method, (str, os.PathLike))}
    loose = [
        shown(path)
        for folder in sorted(folders & methods)
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in PICTURE_SUFFIXES and not is_own_output(path)
    ]
    return [f"In no seed's folder, so left out: {abridged(loose)}"] * bool(loose)


def seeds_of(method: Any, suffixes: Collection[str] = PICTURE_SUFFIXES) -> dict[str, Any]:
    """The runs of one method, by name.

    Those of a folder are its subfolders that hold files with one of `suffixes`, or else its saved
    runs. A list or a mapping gives them itself. Anything else is a method with one seed.
    """
    if isinstance(method, Mapping):
        return dict(method)
    if isinstance(method, (list, tuple)):
        return named_runs(method, fewest=1)
    if isinstance(method, (str, os.PathLike)) and Path(method).is_dir():
        entries = [path for path in sorted(Path(method).glob("[!._@]*")) if not is_own_output(path)]
        folders = [path for path in entries if _holds(path, suffixes)]
        if seeds := folders or [path for path in entries if _is_saved_run(path)]:
            return {run_name(seed): seed for seed in seeds}
    return {run_name(method): method}


def _is_saved_run(path: Path) -> bool:
    return path.suffix == ".json" and path.is_file() and b'"without_source"' in path.read_bytes()


def _holds(folder: Path, suffixes: Collection[str]) -> bool:
    files = (path for path in folder.rglob("[!.]*") if path.suffix.lower() in suffixes)
    return any(not is_own_output(path) for path in files)


@dataclass(frozen=True)
class Method:
    """The scored seeds of one method."""

    seeds: tuple[Score, ...]
    pictures: tuple[Mapping[str, ScoredPicture], ...]
    """For each seed, its pictures by the name of their source."""

    @cached_property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(chain(*self.pictures)))

    def values(self, measure: Measure, sources: Sequence[str]) -> Floats:
        """(seeds, sources), with NaN where a seed lacks the source or the measure."""
        rows = [
            [seed.value_of(found[key], measure) if key in found else None for key in sources]
            for seed, found in zip(self.seeds, self.pictures, strict=True)
        ]
        return np.array(rows, float)

    def having(self, measure: Measure, sources: Sequence[str]) -> list[str]:
        """Those of `sources` that have the measure in some seed."""
        lacking = np.isnan(self.values(measure, sources)).all(axis=0)
        return [sources[column] for column in np.flatnonzero(~lacking).tolist()]

    def originals(self, source: str) -> tuple[str, ...]:
        """The same for two sources whose paintings are copies of each other in every seed."""
        return tuple(found[source].original for found in self.pictures if source in found)

    def source_digests(self, source: str) -> set[str | None]:
        return {found[source].source_digest for found in self.pictures if source in found}

    def estimate(self, measure: Measure, level: float = LEVEL) -> Estimate:
        """The mean over seeds and sources, with an interval that allows for both."""
        sources = self.having(measure, self.sources)
        values = self.values(measure, sources)
        figures = [seed.summary.measures[measure.name] for seed in self.seeds]
        if figures[0].parts or not sources:  # a distance has an interval of its own
            found = [figure.parts.interval(level) if figure.parts else figure for figure in figures]
            mean = Estimate(*np.mean([(x.value, x.low, x.high) for x in found], axis=0).tolist())
        else:
            count = effective_count(map(self.originals, sources))
            mean = measure.of_figure(figures[0]).estimate(np.nanmean(values, axis=0), count, level)
        return with_seeds(mean, [SeedVariance.of(values)], level).within(*measure.span)

    def pooled(self) -> Score:
        """Every seed's pictures as one run. It has the measures that all the seeds share."""
        first = self.seeds[0]
        if len(self.seeds) == 1:
            return first
        images = self._joined("images")
        summary = Summary.of(images, first.summary.measures, {})
        figures = {
            name: replace(figure, **vars(self.estimate(MEASURES[name])), parts=None)
            for name, figure in summary.measures.items()
            if comparable(self.seeds, MEASURES[name])
        }
        strokes = [seed.strokes for seed in self.seeds if seed.strokes is not None]
        return replace(
            first,
            images=images,
            unreadable=self._joined("unreadable"),
            without_source=self._joined("without_source"),
            skipped=self._joined("skipped"),
            summary=replace(summary, measures=figures),
            distributions=tuple(_pooled_charts(first.distributions, images)),
            short_side=min(filter(None, (seed.short_side for seed in self.seeds)), default=None),
            strokes=float(np.mean(strokes)) if len(strokes) == len(self.seeds) else None,
        )

    def _joined(self, field: str) -> tuple[Any, ...]:
        return tuple(chain(*(getattr(seed, field) for seed in self.seeds)))


def line_up_methods(seeds: Mapping[str, Iterable[Score]]) -> dict[str, Method]:
    """Each method with its pictures under names that all the methods share."""
    runs = {name: tuple(scores) for name, scores in seeds.items()}
    pictures = iter(by_source(list(chain(*runs.values()))))
    return {
        name: Method(scores, tuple(next(pictures) for _ in scores)) for name, scores in runs.items()
    }


def _pooled_charts(
    charts: Sequence[Distribution], images: Sequence[ScoredPicture]
) -> Iterable[Distribution]:
    names = {measure.label: name for name, measure in MEASURES.items()}
    for chart in charts:
        if name := names.get(chart.title):
            values = [picture.measures[name] for picture in images if name in picture.measures]
            own = Distribution.of("", {chart.series[0].name: values}, (chart.low, chart.high))
            yield replace(chart, series=(*own.series, *chart.series[1:]))
