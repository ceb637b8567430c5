"""The gate's settings from `[tool.artjudge]` in the nearest `pyproject.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from artjudge.eval.gate.limits import KINDS, Limit
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose, plain_name

_PATHS = ("sources", "baseline")
_NAMES_OR_PATHS = ("references", "judge")
_KEYS = ("medium", "min-score", *_PATHS, *_NAMES_OR_PATHS)


@dataclass(frozen=True)
class Config:
    path: Path | None
    """None where no file has settings."""
    settings: Mapping[str, Any]
    limits: tuple[Limit, ...] = ()

    def get(self, name: str, given: Any) -> Any:
        """What the caller gave wins over the file."""
        return self.settings.get(name) if given is None else given


def read_config(start: Path) -> Config:
    """A misspelt key is an error: a limit that was silently dropped would let anything pass."""
    candidates = (folder / "pyproject.toml" for folder in (start, *start.parents))
    if (path := next(filter(Path.is_file, candidates), None)) is None:
        return Config(None, {})
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get("artjudge", {})
        entries = table.items()
    except (ValueError, AttributeError) as error:
        raise UsageError(f"Cannot read [tool.artjudge] in {path}: {error}. Correct it.") from error
    settings, limits, where = {}, [], f" under [tool.artjudge] in {path}"
    for typed, value in entries:
        if plain_name(typed).partition("-")[0] in KINDS:
            limits.append(Limit.parse(typed, value, where))
            continue
        key = choose(typed, _KEYS, f"key{where}:")
        if not isinstance(value, str):
            raise UsageError(f"{typed}{where} must be text in quotes, not {value!r}.")
        if key in _PATHS or (key in _NAMES_OR_PATHS and "/" in value):
            value = path.parent / value
        settings[key] = value
    return Config(path if table else None, settings, tuple(limits))
