"""The gate's settings from `[tool.artjudge]` in the nearest `pyproject.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from artjudge.eval.gate.checks import Limits
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose

_NUMBERS = tuple(each.name.replace("_", "-") for each in fields(Limits))
_PATHS = ("sources", "baseline")
_NAMES_OR_PATHS = ("references", "judge")
_KEYS = ("medium", *_NUMBERS, *_PATHS, *_NAMES_OR_PATHS)


@dataclass(frozen=True)
class Config:
    path: Path | None
    """None where no file has settings."""
    settings: Mapping[str, Any]

    def get(self, name: str, given: Any) -> Any:
        """What the caller gave wins over the file."""
        return self.settings.get(name) if given is None else given

    def limits(self, given: Limits) -> Limits:
        return Limits(**{name: self.get(name, value) for name, value in vars(given).items()})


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
    settings = {}
    for typed, value in entries:
        key = choose(typed, _KEYS, f"key under [tool.artjudge] in {path}:")
        if type(value) not in ((int, float) if key in _NUMBERS else (str,)):
            kind = "a number" if key in _NUMBERS else "text in quotes"
            raise UsageError(f"{typed} in {path} must be {kind}, not {value!r}.")
        if key in _PATHS or (key in _NAMES_OR_PATHS and "/" in value):
            value = path.parent / value
        settings[key.replace("-", "_")] = value
    return Config(path if settings else None, settings)
