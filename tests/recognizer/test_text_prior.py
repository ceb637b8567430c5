import numpy as np

from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP
from artjudge.imaging.backbones.text_tower import TextTower
from artjudge.recognizer.model import affine
from artjudge.recognizer.prompts import MEDIA, NON_ARTWORKS, read_prompts
from artjudge.recognizer.space import fit_space
from artjudge.recognizer.text_prior import WIDTH, fit_text_prior

PROMPTS, OTHERS = read_prompts()
RNG = np.random.default_rng(0)
WORKS = np.array([PROMPTS["oil"], PROMPTS["ink"]] * 30) + RNG.normal(0, 0.005, (60, WIDTH))
DRIFT = RNG.normal(0, 0.001, (60, WIDTH))


def prior(*media):
    return fit_text_prior([0], WORKS, DRIFT, media, PROMPTS, OTHERS)


def test_the_shipped_table_is_what_the_code_would_embed():
    texts = NON_ARTWORKS.split(", ")
    assert (list(PROMPTS), len(OTHERS)) == (list(MEDIA), len(texts))
    assert TextTower(PINNED[SIGLIP]).embed(texts[-1:])[0] @ OTHERS[-1] > 0.999


def test_a_class_is_favoured_by_its_name_and_one_without_a_prompt_is_left_alone():
    oil, ink, mine = prior("oil", "ink", "my-style").scores(PROMPTS["ink"][None])[0]
    assert ink > mine == 0 > oil


def test_another_medium_and_no_artwork_are_told_apart():
    looks = {"own": PROMPTS["oil"], "other": PROMPTS["mosaic"], "letter": OTHERS[0]}
    odds = {name: prior("oil", "ink").log_odds(each[None]) > 0 for name, each in looks.items()}
    assert (list(odds["own"]), list(odds["other"])) == ([False, False], [True, False])
    assert odds["letter"][1]


def test_no_medium_is_foreign_to_a_judge_whose_classes_are_not_media():
    assert prior("portraits", "landscapes").log_odds(PROMPTS["mosaic"][None])[0] < 0


def test_the_space_shrinks_what_reproduction_does_and_keeps_the_rest():
    jpeg, subject = np.eye(WIDTH)[:2]
    space = fit_space(WORKS, DRIFT, np.outer(RNG.normal(0, 0.1, 60), jpeg))
    moves = [affine(WORKS[0] + each, space) - affine(WORKS[0], space) for each in (jpeg, subject)]
    assert np.linalg.norm(moves[0]) < 0.15 * np.linalg.norm(moves[1])
