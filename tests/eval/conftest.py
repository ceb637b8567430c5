"""A judge whose verdicts are drawn at random, for testing the statistics on sets of any size.

What the real judge makes of real pictures is tested through the program, in tests/app.
"""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from artjudge.eval.gate.decision import decide
from artjudge.eval.gate.limits import Limit, gather_limits
from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.measures.reading import Reading
from artjudge.eval.references.own_sets import write_judge_references
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.copies import signature
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer.realism.model import Realism

SIGNATURE_LENGTH = len(signature(np.zeros((8, 8, 3), np.uint8)))
BOXES = ((0.0, 0.0, 0.5, 0.5), (0.5, 0.5, 1.0, 1.0))


@dataclass
class DrawnJudge:
    folder: Path
    media: tuple = ("oil", "pencil", "photo")
    brushworks: tuple = ("pencil", "ink")
    name: str = "drawn"
    version: str = "1"
    fingerprint: str = "f" * 16
    backbone: str = "none@0"
    arithmetic: str = "int8"

    @property
    def references_folder(self):
        return self.folder / "references"

    def draw(self, medium, count, seed=0, scores=None, names=None, realism=None):
        """Assessments of pictures of `medium`; `scores` fixes their probability of being it."""
        place = self.media.index(medium)
        random = np.random.default_rng([seed, place])
        scores = random.beta(2, 0.4, count) if scores is None else np.broadcast_to(scores, count)
        names = names or [f"{number}.png" for number in range(count)]
        real = np.broadcast_to(0.0 + (medium != "photo") if realism is None else realism, count)
        drawn = []
        for name, score, level in zip(names, scores, real, strict=True):
            rest = (1 - score) / (len(self.media) - 1)
            chances = {name: score if name == medium else rest for name in self.media}
            brush = dict(zip(self.brushworks, (score, 1 - score), strict=False))
            drawn.append(
                Assessment(
                    picture=Picture(f"{medium}-{seed}/{name}", name, None),
                    digest=hashlib.sha256(random.bytes(8)).hexdigest(),
                    medium=max(chances, key=chances.get),
                    probabilities=chances,
                    familiarity=1.0,
                    doubt="a close call" if 0.3 < score < 0.6 else None,
                    patch_boxes=BOXES,
                    patch_probabilities=(chances, chances),
                    brushwork=max(brush, key=brush.get, default=None),
                    brushwork_probabilities=brush,
                    brushwork_applies=medium in brush,
                    traits={
                        "saturation": random.normal(50 - 20 * place, 5),
                        "colour_temperature": random.normal(5000, 500),
                        "texture": random.normal(8, 2),
                    },
                    embedding=(random.normal(size=32) + 4 * np.eye(32)[place]).astype("f"),
                    colour_texture=(random.random(6) + place / 3).astype("f"),
                    signature=(random.normal(size=SIGNATURE_LENGTH) / 8).astype("f"),
                    realism=Realism(value=level, cells=level - np.tri(4, 6), box=(0, 0, 1, 1)),
                )
            )
        return drawn

    def write_references(self, count, movement=""):
        held_out = [
            (Labelled(seen.picture, medium, f"artist {n % 12}", "train", 1, "", movement), seen)
            for medium in self.media
            for n, seen in enumerate(self.draw(medium, count, seed=999))
        ]
        write_judge_references(self, held_out)
        return self


@pytest.fixture(scope="session")
def new_drawn_judge():
    return DrawnJudge


@pytest.fixture(scope="session")
def drawn_judge(tmp_path_factory):
    return DrawnJudge(tmp_path_factory.mktemp("judge")).write_references(120, "Post_Impressionism")


@pytest.fixture(scope="session")
def score_drawn(drawn_judge):
    def score(seen, medium="oil", references=None, unreadable=(), **by_source):
        """`by_source` gives each picture's value of some measures of fidelity."""
        fields = {"layouts", "source_digest", "source_traits"}
        readings = {
            one.path: Reading(
                {name: values[n] for name, values in by_source.items() if name not in fields},
                source="a.jpg",
                **{name: values[n] for name, values in by_source.items() if name in fields},
            )
            for n, one in enumerate(seen if by_source else ())
        }
        return Scorer.of(drawn_judge, medium, references).summarise(seen, unreadable, readings)

    return score


@pytest.fixture(scope="session")
def gate_drawn(drawn_judge):
    def gate(score, baseline=None, **limits):
        given = [Limit.parse(key, value) for key, value in limits.items()]
        target = Scorer.of(drawn_judge, score.medium)
        chosen = gather_limits(target, given, bool(score.summary.fidelity), bool(baseline))
        return decide(score, chosen, baseline)

    return gate


@pytest.fixture(scope="session")
def copies_of():
    def copies(seen, count):
        names = [f"copy {number}.png" for number in range(count)]
        return [replace(seen, picture=Picture(name, name, None)) for name in names]

    return copies
