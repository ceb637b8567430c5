"""The held-out values that ship with a judge and with realism, as pools to draw runs from."""

from artjudge.eval.judge.loaded import load_judge
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.references.target import Target


def known_values(media, judge=None):
    """The out-of-fold values that are shipped, by (measure, kind of picture)."""
    judge, found = load_judge(judge), {}
    for medium in media:
        target = Target.of(judge, medium)
        found["score", f"real {medium}"], photographs = MEASURES["score"].known(target)
        found.setdefault(("score", f"photographs as {media[0]}"), photographs)
    real, photographs = MEASURES["realism"].known(target)
    return found | {("realism", "real works"): real, ("realism", "photographs"): photographs}
