"""The key of each class. Once given, it stays through reloads and restarts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from artjudge.imaging.labels.decisions import NOT_ARTWORK
from artjudge.imaging.support.atomic import replacing
from artjudge.review_page.index import cache_file

# Less N, U, V, X and Z, and 1 to 3, which are the page's commands.
_KEYS = "4567890bfjkqstyacdeghilmoprw"


class Shortcuts:
    def __init__(self, label_file: Path) -> None:
        self._path = cache_file(label_file, ".json")
        self._keys: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # it is part of the cache
            self._keys = dict(json.loads(self._path.read_bytes()))

    def of(self, classes: Sequence[str]) -> dict[str, str]:
        """A class takes the first free letter of its name. It has no key once all are taken."""
        keys = {name: self._keys[name] for name in classes if name in self._keys}
        keys[NOT_ARTWORK] = "x"
        for name in (name for name in classes if name not in keys):
            free = [key for key in name + _KEYS if key in _KEYS and key not in keys.values()]
            keys |= dict(zip([name], free, strict=False))
        if not keys.items() <= self._keys.items():
            unused = {name: key for name, key in self._keys.items() if key not in keys.values()}
            self._keys = unused | keys
            with suppress(OSError), replacing(self._path) as draft:
                draft.write_text(json.dumps(self._keys), "ascii")
        return keys
