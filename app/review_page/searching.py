"""Search the judged pictures by words, as `artjudge similar --text` does."""

from __future__ import annotations

import threading
from contextlib import suppress

import numpy as np

from artjudge.eval.collection.word_search import WordSearch
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.review_page.judged_folder import JudgedFolder
from artjudge.review_page.snapshot import Snapshot


class LookSearch:
    """For a judge whose backbone reads words. The text tower loads in the background."""

    def __init__(self, judged: JudgedFolder) -> None:
        self._judged = judged
        self._media, self._search = judged.judge.media, WordSearch(judged.judge)
        self._loading = threading.Thread(target=self._load, daemon=True)
        self._started = threading.Lock()

    def prepare(self) -> None:
        if self._started.acquire(blocking=False):
            self._loading.start()

    def __call__(self, words: str, now: Snapshot, numbers: list[int]) -> list[int]:
        """`numbers`, best first. A person's decision counts in place of the judge's verdict."""
        if not numbers:
            return []
        media, arrays = self._judged.judge.media, self._judged.arrays
        chances = np.zeros((len(arrays["pooled"]), len(media)), np.float32)
        judged = arrays["probabilities"][: len(chances), : len(media)]
        chances[: len(judged), : judged.shape[1]] = judged
        columns = {name: column for column, name in enumerate(media)}
        for number, label in now.labels.items():
            chances[number] = 0
            if label.name in columns:
                chances[number, columns[label.name]] = 1
        processes = arrays["processes"][numbers] if "processes" in arrays else None
        if media != self._media:  # a class has been taught
            self._media, self._search = media, WordSearch(self._judged.judge)
        scores = self._search.scores(words, arrays["pooled"][numbers], chances[numbers], processes)
        return [numbers[place] for place in np.argsort(-scores, kind="stable").tolist()]

    def _load(self) -> None:
        with suppress(ArtjudgeError):  # the first search reports it
            self._search.load()
