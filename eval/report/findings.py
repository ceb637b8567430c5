"""What a page opens with: the result in a few sentences, and its three headline measures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from artjudge.eval.collection.classification import Classification
from artjudge.eval.measures.measure import Figure, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import comparable
from artjudge.eval.scoring.votes import Votes
from artjudge.imaging.support.results import counted

# Each question, with the measures that answer it from the best down: made by hand, of the medium,
# and true to the source or, without sources, like real works.
_HEADLINES = (
    ("realism",),
    ("score",),
    ("lpips", "edge_recall", "feature_distance", "reference_distance"),
)
_REALISM_WORDS = (
    (0.15, "no more hand-made than photographs"),
    (0.5, "machine-made"),
    (0.85, "partly hand-made"),
    (float("inf"), "about as hand-made as real works"),
)
_MOST_MEDIA = 5


def headline_measures(runs: Sequence[Score]) -> list[Measure]:
    shared = [name for name, measure in MEASURES.items() if comparable(runs, measure)]
    choices = ([name for name in names if name in shared] for names in _HEADLINES)
    return [MEASURES[names[0]] for names in choices if names]


def score_findings(run: Score) -> list[str]:
    findings = []
    if realism := run.summary.realism:
        findings.append(
            f"To the judge, the paintings look {_realism_words(realism)}: realism is "
            f"{realism.value:z.2f}{_realism_scale(realism)}."
        )
    read_as = Counter(picture.medium for picture in run.images)
    hits = read_as.pop(run.medium, 0)
    others = "".join(
        f" It takes {count:,} for {medium.replace('_', ' ')}."
        for medium, count in read_as.most_common(1)
    )
    findings.append(
        f"Its best guess is {run.medium} for {hits:,} of the {counted(len(run.images))}.{others}"
    )
    if run.mismatched:
        findings.append(f"The source cannot be recognised in {counted(len(run.mismatched))}.")
    elif any(picture.of_own_source for picture in run.images):
        findings.append("Each painting keeps the layout of its own source.")
    return findings


def comparison_findings(result: Comparison) -> list[str]:
    measure, best = find_measure(result.by), result.ranking[0]
    value = result.runs[best].summary.measures[measure.name].value
    end = "lowest" if measure.better == "lower" else "highest"
    findings = [f"{best} has the {end} {_in_sentence(measure)}, {value:{measure.spec}}."]
    subject = result.yardstick
    rivals: dict[str, list[str]] = {}
    for gap in result.differences:
        if subject in (gap.first, gap.second):
            other = gap.second if gap.first == subject else gap.first
            side = "ahead of" if gap.winner == subject else "behind"
            relation = f"is clearly {side}" if gap.winner else "cannot be told apart from"
            rivals.setdefault(relation, []).append(other)
    control = ", the control," * bool(result.against)
    scope = "Allowing for seeds" if result.seeds else "In these runs"
    findings += [
        f"{scope}, {subject}{control} {relation} {_listed(names)}."
        for relation, names in rivals.items()
    ]
    return findings + (_vote_findings(result.votes, measure) if result.votes else [])


def _vote_findings(votes: Votes, measure: Measure) -> list[str]:
    strongest = next(iter(votes.strengths))
    beaten = [gap.second for gap in votes.differences if gap.winner == strongest]
    lead = f"clearly ahead of {_listed(beaten)}" if beaten else "but not clearly ahead of any other"
    participants = counted(votes.participants, "participant")
    findings = [f"By the votes of {participants}, {strongest} comes first, {lead}."]
    if share := votes.agreement.get(measure.name):
        findings.append(
            f"{share.value:.0%} of the votes agree with {_in_sentence(measure)}, where chance "
            "gives 50%."
        )
    return findings


def classification_findings(result: Classification) -> list[str]:
    tally = result.summary
    media = [f"{count:,} as {medium}" for medium, count in tally.media.items()]
    if len(media) > _MOST_MEDIA + 1:
        rest = sum(list(tally.media.values())[_MOST_MEDIA:])
        media[_MOST_MEDIA:] = [f"{rest:,} as other media"]
    findings = [f"Of {counted(tally.count)}, the judge reads {_listed(media)}."] * bool(media)
    if tally.close_calls:
        findings.append(f"It is uncertain of {tally.close_calls:,}, which a person should look at.")
    if tally.not_artwork:
        findings.append(f"It sees no artwork in {tally.not_artwork:,}.")
    return findings


def demo_findings(sources: Classification, scores: Mapping[str, Score]) -> list[str]:
    photographs = sum(verdict.medium == "photo" for verdict in sources.images)
    hits = {
        medium: sum(picture.medium == medium for picture in run.images)
        for medium, run in scores.items()
    }
    total, hardest = len(sources.images), min(hits, key=hits.__getitem__)
    missed = f" It is least convinced by {hardest}, with {hits[hardest]} of {total}."
    findings = [
        f"The judge takes {photographs} of the {total} photographs for photographs, and "
        f"{sum(hits.values())} of the {total * len(scores)} paintings for the medium that the "
        "painter aimed at." + missed * (hits[hardest] < total)
    ]
    realism = {medium: run.summary.realism for medium, run in scores.items()}
    worst, best = (pick(realism, key=lambda medium: realism[medium].value) for pick in (min, max))
    findings.append(
        f"The paintings in {best} look the most hand-made, with a realism of "
        f"{realism[best].value:z.2f}{_realism_scale(realism[best])}."
    )
    if worst != best:
        findings.append(f"Those in {worst} come last, with {realism[worst].value:z.2f}.")
    return [*findings, f"With only {total} pictures a medium, that order may be chance."]


def _realism_words(realism: Figure) -> str:
    return next(words for below, words in _REALISM_WORDS if realism.value < below)


def _realism_scale(realism: Figure) -> str:
    if not (realism.real and realism.photographs):
        return ""
    return (
        f", where photographs get {realism.photographs.value:z.2f} and real works "
        f"{realism.real.value:z.2f}"
    )


def _in_sentence(measure: Measure) -> str:
    """Such as "realism" or "PSNR"."""
    label = measure.label.partition(",")[0]
    return label if label.isupper() else label[0].lower() + label[1:]


def _listed(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
