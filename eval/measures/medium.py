"""Whether a picture reads as the medium: to the recognizer, and to the brushwork classifier."""

from __future__ import annotations

from collections.abc import Mapping

from artjudge.eval.judge.verdicts import brushwork_score
from artjudge.eval.measures.measure import PictureMeasure
from artjudge.eval.references.held_out import PHOTO
from artjudge.eval.references.target import Target
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import score_interval


def _known(target: Target, scores: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    values = scores[target.medium]
    return values[target.held_out.rows(target.medium)], values[target.held_out.rows(PHOTO)]


SCORE = PictureMeasure(
    name="score",
    label="Score",
    definition="The probability that a picture is in the medium aimed at, as the judge sees it.",
    better="higher",
    span=(0, 1),
    spec=".2f",
    margin=0.12,
    collapse=0.75,
    interval=score_interval,
    floor=lambda target: target.held_out.threshold(target.medium),
    value=lambda seen, target: seen.score(target.medium),
    known=lambda target: _known(target, target.held_out.scores),
)
BRUSHWORK_SCORE = PictureMeasure(
    name="brushwork_score",
    alias="brushwork",
    label="Brushwork score",
    definition="The same question as the score, put to a simpler classifier of colour and texture.",
    better="higher",
    span=(0, 1),
    spec=".2f",
    margin=0.1,
    interval=score_interval,
    needs="a medium that the brushwork classifier knows, such as ink, watercolor, pencil or marker",
    applies=lambda target: target.medium in target.judge.brushworks,
    value=lambda seen, target: brushwork_score(seen, target.medium),
    known=lambda target: _known(target, target.held_out.brushwork_scores),
)
