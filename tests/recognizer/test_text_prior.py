import numpy as np

from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP2
from artjudge.imaging.backbones.text_tower import TextTower
from artjudge.recognizer.model import affine
from artjudge.recognizer.prompts import read_prompts
from artjudge.recognizer.space import fit_space
from artjudge.recognizer.taxonomy import KINDS
from artjudge.recognizer.text_prior import WIDTH, fit_text_prior

TABLE = read_prompts(PINNED[SIGLIP2])
PROMPTS = TABLE.media
RNG = np.random.default_rng(0)
WORKS = np.array([PROMPTS["oil"], PROMPTS["ink"]] * 30) + RNG.normal(0, 0.005, (60, WIDTH))
DRIFT = RNG.normal(0, 0.001, (60, WIDTH))


def prior(*media):
    return fit_text_prior([0], WORKS, DRIFT, media, TABLE)


def test_the_shipped_table_names_every_medium_as_the_text_tower_would():
    assert set(PROMPTS) >= {medium for media in KINDS.values() for medium in media}
    [blank] = TextTower(PINNED[SIGLIP2]).embed(["a blank sheet of paper"])
    assert blank @ TABLE.non_artworks[-1] > 0.999


def test_a_class_is_favoured_by_its_name_and_one_without_a_prompt_is_left_alone():
    oil, ink, mine = prior("oil", "ink", "my-style").scores(PROMPTS["ink"][None])[0]
    assert ink > mine == 0 > oil


def test_another_medium_a_document_and_no_artwork_are_told_apart():
    looks = PROMPTS["oil"], PROMPTS["mosaic"], TABLE.documents[0], TABLE.non_artworks[-4]
    own, other, letter, slide = (prior("oil", "ink").read(look[None]) for look in looks)
    assert max(own.other_medium, own.no_artwork, other.no_artwork) < 0 < other.other_medium
    assert list(PROMPTS)[other.likeliest_other] == "mosaic"
    assert min(letter.no_artwork, slide.no_artwork) > 0
    assert (letter.is_document, slide.is_document) == (True, False)


def test_no_medium_is_foreign_to_a_judge_whose_classes_are_not_media():
    assert prior("portraits", "landscapes").read(PROMPTS["mosaic"][None]).other_medium < 0


def test_the_space_shrinks_what_reproduction_does_and_keeps_the_rest():
    jpeg, subject = np.eye(WIDTH)[:2]
    space = fit_space(WORKS, DRIFT, np.outer(RNG.normal(0, 0.1, 60), jpeg))
    moves = [affine(WORKS[0] + way, space) - affine(WORKS[0], space) for way in (jpeg, subject)]
    assert np.linalg.norm(moves[0]) < 0.15 * np.linalg.norm(moves[1])
