"""What the default gate makes of each medium's test works, gated as each medium."""

import numpy as np

from artjudge.eval.gate.decision import decide
from artjudge.eval.gate.limits import gather_limits
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.stats.intervals import score_interval
from benchmarks.scores.pools import held_out, parser, print_markdown

MEDIA = ("oil", "watercolor", "pastel", "pencil", "ink")
SIZES = (10, 20, 50)
DRAWS = 2000


def pass_rate(scores, count, threshold):
    draws = np.random.default_rng(0).choice(scores, (DRAWS, count))
    return np.mean([score_interval(each).low >= threshold for each in draws])


def main():
    judge, real, _ = held_out(parser(__doc__).parse_args())
    kinds = (*MEDIA, "photo")
    further = ("marker", "print", "charcoal")
    outcomes, rates = [], []
    for medium in MEDIA:
        scorer = Scorer.of(judge, medium)
        threshold = scorer.anchors.threshold(medium)
        row = [medium, threshold]
        for kind in (*kinds, *further):
            score = scorer.summarise(real[kind])
            outcome = decide(score, gather_limits(scorer, [], has_sources=False)).outcome
            row.append(f"{score.summary.score.value:.2f} {outcome}".replace("pass", "**pass**"))
        outcomes.append(row)
        scores = {kind: [each.score(medium) for each in real[kind]] for kind in kinds}
        own = scores.pop(medium)
        wrong = max(pass_rate(each, n, threshold) for each in scores.values() for n in SIZES)
        rates.append(
            [medium, *(f"{pass_rate(own, n, threshold):.0%}" for n in SIZES), f"{wrong:.1%}"]
        )
    print(f"Judge: {judge.name} {judge.version}\n")
    print_markdown(
        ["Gated as", "Default", *(f"{k} ({len(real[k])})" for k in (*kinds, *further))], outcomes
    )
    headers = [f"Real works pass, n={count}" for count in SIZES]
    print_markdown(["Gated as", *headers, "Other media of these five, or photographs, pass"], rates)


if __name__ == "__main__":
    main()
