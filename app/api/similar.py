"""`artjudge.similar`."""

from __future__ import annotations

from typing import Unpack

from artjudge.eval.collection.similar import Similar, nearest, nearest_to_words
from artjudge.eval.collection.word_search import WordSearch
from artjudge.eval.judge.batches import Pictures, Progress, assess_all
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.inputs import PictureSource, collect
from artjudge.imaging.support.errors import UsageError


def similar(
    picture: PictureSource | None = None,
    among: Pictures = (),
    *,
    text: str | None = None,
    top: int = 10,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Similar:
    """The works nearest to one picture in technique, less its own copies; or nearest to words.

    Args:
        picture: The work to match: a file, PIL image, array or tensor.
        among: The files or folders to search.
        text: Words to search for, in place of `picture`: a medium, a subject, or both.
        top: How many to list.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> nearest = artjudge.similar("sketch.jpg", "works/", top=3).images[0]
        >>> print(nearest.path, nearest.distance)
        >>> drawings = artjudge.similar(text="red chalk", among="works/").images
    """
    if (picture is None) == (text is None):
        raise UsageError("Give either a picture to match or --text WORDS.")
    if text is not None and not any(character.isalnum() for character in text):
        raise UsageError('--text takes words to search for, such as "red chalk".')
    wanted, works = [] if picture is None else collect(picture), collect(among)
    if len(wanted) > 1:
        raise UsageError(f"Give one picture to match, not {len(wanted)}. The folder goes in --in.")
    if top < 1:
        raise UsageError("--top is a number from 1.")
    loaded = load_judge(judge, **runtime)
    if text is not None:
        search = WordSearch(loaded)
        search.embed(text)  # so that a missing vocabulary stops it before the pictures are judged
        judged = assess_all(loaded, works, progress)
        return nearest_to_words(JudgeId.of(loaded), search, text, *judged, top)
    (query,), _ = assess_all(loaded, wanted, None)
    return nearest(JudgeId.of(loaded), query, *assess_all(loaded, works, progress), top)
