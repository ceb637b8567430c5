"""`artjudge teach`: from a judge and people's decisions to a taught judge's folder."""

from __future__ import annotations

import re
import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from artjudge.eval.collection.word_search import WordSearch
from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.batches import Progress, assess_all, assess_each
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.model import MODEL_FILE, TUNED_FILE
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.held_out import HeldOutScores
from artjudge.eval.references.own_sets import set_file, set_files
from artjudge.eval.references.sets import ReferenceSet
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import plain_name
from artjudge.imaging.support.outputs import UNFINISHED, check_training_folder
from artjudge.imaging.support.results import Result, Table, counted
from artjudge.recognizer.model import NOT_ARTWORK, Floats
from artjudge.recognizer.naming import FEWEST_UNLABELLED, NamedClass, Pictures
from artjudge.recognizer.teaching import NO_MEDIUM, VOTE_WEIGHTS, TaughtExamples, whitening_of
from artjudge.weights.store import SHIPPED

MOST_EXAMPLES = 50_000

_MOST_UNLABELLED = 200  # that are judged, to see what is usual in a collection


@dataclass(frozen=True)
class Teaching(Result):
    folder: str
    judge: JudgeId
    base: JudgeId
    examples: Mapping[str, int]
    """How many pictures had each label."""
    corrections: Mapping[str, int]
    """How many of those the base judge had wrong."""
    new_classes: tuple[str, ...]
    unreadable: tuple[Unreadable, ...]
    remarks: tuple[str, ...]

    @property
    def headline(self) -> str:
        corrections, count = sum(self.corrections.values()), sum(self.examples.values())
        agreed = counted(count - corrections, "confirmed verdict")
        return f"Learned from {counted(corrections, 'correction')} and {agreed}."

    def tables(self) -> list[Table]:
        rows = [
            (name + " (new)" * (name in self.new_classes), f"{n:,}", f"{self.corrections[name]:,}")
            for name, n in self.examples.items()
        ]
        return [Table(self.headline, ("Class", "Pictures", f"{self.base.name} had wrong"), rows)]

    def notes(self) -> list[str]:
        return [*self.warnings(), f"Use this judge with --judge {self.folder}"]

    def warnings(self) -> list[str]:
        advice = ["Label some right verdicts too: they keep a correction from spreading too far."]
        alone = self.examples == self.corrections
        return [*unreadable_notes(self.unreadable), *self.remarks, *advice * alone]


def teach_judge(
    base: Judge,
    rows: Sequence[Labelled],
    folder: Path,
    overwrite: bool,
    progress: Progress | None = None,
    unlabelled: Callable[[], Sequence[Picture]] = tuple,
) -> Teaching:
    """Write a taught judge to `folder`.

    Args:
        base: If it was taught before, it keeps its examples, unless they are labelled anew.
        unlabelled: Gives other pictures of the collection. It is called only for a new class.
    """
    check_training_folder(folder / MODEL_FILE, "a judge", overwrite)
    if folder.resolve().is_relative_to((SHIPPED / MODEL_FILE).resolve().parent):
        raise UsageError(
            f"-o {folder} is among the shipped judges, which are frozen. Give another."
        )
    if len(rows) > MOST_EXAMPLES:
        raise UsageError(f"`teach` takes up to {MOST_EXAMPLES:,} pictures. Use `artjudge train`.")
    sets = [ReferenceSet.read(path) for path in set_files(base.references_folder)]
    held_out = HeldOutScores.read(base.references_folder)
    assessed, unreadable = assess_all(base.untaught(), [row.picture for row in rows], progress)
    spellings = {plain_name(name): name for name in base.media}
    by_path = {row.picture.name: row for row in rows}
    examples: dict[str, tuple[Labelled, Assessment]] = {}
    for seen in assessed:
        row = by_path[seen.picture.name]
        label = spellings.setdefault(plain_name(row.label), row.label)
        first, _ = examples.setdefault(seen.digest, (replace(row, label=label), seen))
        if first.label != label:
            raise ArtjudgeError(
                f"{first.picture.name} and {seen.picture.name} are one picture, labelled both "
                f"{first.label} and {label}. Delete one."
            )
    pairs = list(examples.values())
    taught = _examples(base, folder.resolve().name, pairs, sets)
    taught = _with_names(taught, base.untaught(), pairs, unlabelled, progress)
    judge = _write(base, taught, folder, sets, held_out, pairs)

    counts = Counter(row.label for row, _ in pairs)
    wrong = Counter(row.label for row, seen in pairs if row.label != _reading(base, seen))
    new = tuple(name for name in taught.media if name not in base.media)
    return Teaching(
        str(folder),
        judge,
        JudgeId.of(base),
        dict(counts.most_common()),
        {name: wrong[name] for name in counts},
        new,
        tuple(unreadable),
        tuple(remark for name in new for remark in _remarks(name, counts[name], base.media)),
    )


def _reading(base: Judge, seen: Assessment) -> str:
    """What `base`, with any examples of its own, made of a picture assessed without them."""
    if seen.not_artwork:
        return NOT_ARTWORK
    chances = np.array(list(seen.probabilities.values()))
    if base.taught:
        chances = base.taught.vote(seen.embedding, chances, seen.pooled).probabilities
    return base.media[int(chances.argmax())]


def _examples(
    base: Judge,
    name: str,
    pairs: Sequence[tuple[Labelled, Assessment]],
    sets: Sequence[ReferenceSet],
) -> TaughtExamples:
    media = [*dict.fromkeys([*base.media, *(r.label for r, _ in pairs if r.label != NOT_ARTWORK)])]
    places = {label: place for place, label in enumerate(media)} | {NOT_ARTWORK: NO_MEDIUM}
    examples = {}
    if old := base.taught:
        kept = zip(old.labels, old.embeddings, old.probabilities, old.familiarities, strict=True)
        examples = dict(zip(old.digests, kept, strict=True))
    for row, seen in pairs:
        chances = list(seen.probabilities.values())
        examples[seen.digest] = places[row.label], seen.embedding, chances, seen.familiarity
    labels, *floats = zip(*examples.values(), strict=True)
    own = [works for works in sets if works.kind == "medium" and works.name in base.model.media]
    groups = [works.artists + 1 + place * 2**16 for place, works in enumerate(own)]
    if not own:
        raise ArtjudgeError(f"{base.references_folder} has no reference sets. Restore them.")
    references = np.concatenate([works.features.embedding for works in own])
    embeddings, probabilities, familiarities = (np.array(part, np.float32) for part in floats)
    return TaughtExamples(
        name=name,
        base=base.untaught().fingerprint,
        parent=base.fingerprint,
        media=media,
        digests=list(examples),
        labels=np.array(labels, np.int32),
        embeddings=embeddings,
        probabilities=probabilities,
        familiarities=familiarities,
        whitening=whitening_of(references, np.concatenate(groups)),
        weights=np.array(VOTE_WEIGHTS),
        named={key: named for key, named in old.named.items() if places[key] in labels}
        if old
        else {},
    )


def _with_names(
    taught: TaughtExamples,
    judge: Judge,
    pairs: Sequence[tuple[Labelled, Assessment]],
    unlabelled: Callable[[], Sequence[Picture]],
    progress: Progress | None,
) -> TaughtExamples:
    """Let each new class among `pairs` vote by its name, if the judge's backbone reads words."""
    new = {row.label for row, _ in pairs} - {*judge.media, NOT_ARTWORK}
    if not (new and judge.pooled_backbone):
        return taught

    def pictures(assessed: Sequence[Assessment]) -> Pictures:
        rows = [(seen.embedding, seen.pooled, [*seen.probabilities.values()]) for seen in assessed]
        return taught.pictures(*map(np.array, zip(*rows, strict=True)))

    others = unlabelled()
    sample = (
        others[:: -(-len(others) // _MOST_UNLABELLED)] if len(others) >= FEWEST_UNLABELLED else ()
    )
    outcomes = assess_each(judge, sample, progress)
    usual = [*{seen.digest: seen for seen in outcomes if isinstance(seen, Assessment)}.values()]
    background = pictures(usual) if len(usual) >= FEWEST_UNLABELLED else None
    search, named = WordSearch(judge), dict(taught.named)
    for name in sorted(new):
        examples = pictures([seen for row, seen in pairs if row.label == name])
        named[name] = NamedClass.of(name_texts(search, name, judge.media), examples, background)
    return replace(taught, named=named)


def name_texts(search: WordSearch, name: str, media: Sequence[str]) -> Floats:
    """`NamedClass.texts` for a class of this name, beside a judge's `media`."""
    texts = np.array(
        [search.embed(re.sub("[-_]", " ", text)) for text in (name, "artwork", *media)]
    )
    return np.asarray(texts / np.linalg.norm(texts, axis=1, keepdims=True))


def _write(
    base: Judge,
    taught: TaughtExamples,
    folder: Path,
    sets: Sequence[ReferenceSet],
    held_out: HeldOutScores,
    pairs: Sequence[tuple[Labelled, Assessment]],
) -> JudgeId:
    """The features are the base's, so its reference sets hold for the taught judge too."""
    (folder / UNFINISHED).mkdir(parents=True, exist_ok=True)
    for name in (MODEL_FILE, *[TUNED_FILE] * base.model.tuned):
        with replacing(folder / name) as draft:
            shutil.copyfile(base.folder / name, draft)
    taught.write(folder)
    loaded = Judge(folder, base.runtime)
    judge = JudgeId.of(loaded)
    named = {works.name: replace(works, judge=judge) for works in sets}
    for name in taught.media[len(base.model.media) :]:
        works = [(row.artist, seen) for row, seen in pairs if row.label == name]
        if len(works) >= max(FEWEST_PICTURES, len(named.get(name, ()))):
            named[name] = ReferenceSet.of(name, "medium", judge, works)
    stale = set(set_files(loaded.references_folder))
    for name, references in named.items():
        references.write(path := set_file(loaded.references_folder, name))
        stale.discard(path)
    for path in stale:
        if ReferenceSet.read(path).kind != "folder":  # one that the user built here is theirs
            path.unlink()
    _with_new_classes(held_out, taught).write(loaded.references_folder)
    shutil.rmtree(folder / UNFINISHED)
    return judge


def _with_new_classes(held_out: HeldOutScores, taught: TaughtExamples) -> HeldOutScores:
    """Real works of a new class are its examples, each as the others would have it judged."""
    known = taught.probabilities.shape[1]
    kept, new = held_out.labels < known, np.flatnonzero(taught.labels >= known)
    scores = np.zeros((len(taught.media), kept.sum() + len(new)))
    scores[:known, : kept.sum()] = [held_out.scores[name][kept] for name in taught.media[:known]]
    for column, row in enumerate(new.tolist(), kept.sum()):
        votes = taught.vote(taught.embeddings[row], taught.probabilities[row], without=row)
        scores[:, column] = votes.probabilities * votes.familiarity(taught.familiarities[row])
    brushworks = held_out.brushwork_scores.items()
    return replace(
        held_out,
        labels=np.concatenate([held_out.labels[kept], taught.labels[new]]),
        scores=dict(zip(taught.media, scores, strict=True)),
        brushwork_scores={name: np.pad(row[kept], (0, len(new))) for name, row in brushworks},
    )


def _remarks(name: str, count: int, known: Sequence[str]) -> list[str]:
    near = get_close_matches(name, known, n=1, cutoff=0.8)
    remarks = [f"'{name}' is a new class. If you meant '{other}', respell it." for other in near]
    if count < FEWEST_PICTURES:
        remarks.append(
            f"'{name}' has {counted(count)}. Give it {FEWEST_PICTURES} or more, for the judge to "
            "find others and to score against them."
        )
    return remarks
