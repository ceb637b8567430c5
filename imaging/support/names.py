"""Names that users type, and names that become files."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from difflib import get_close_matches

from artjudge.imaging.support.errors import UsageError

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # which Windows allows no file to be called


def plain_name(name: str) -> str:
    """One spelling for `Post_Impressionism`, `post impressionism` and `post-impressionism`."""
    return re.sub(r"[\s_]+", "-", name.strip().casefold())


def file_name(name: str) -> str:
    """`name` where every file system takes it, else a likeness that no other name shares."""
    safe = re.sub(r"[^\w -]+", "-", name.lower())[:48].strip("- ")
    if name and safe == name and not _DEVICES.fullmatch(name):
        return name
    return f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")


def choose(name: str, known: Iterable[str], kind: str) -> str:
    """The one of `known` that `name` spells, or an error that suggests the nearest."""
    names = list(known)
    if name in names:
        return name
    spellings = {plain_name(option): option for option in names}
    if plain_name(name) in spellings:
        return spellings[plain_name(name)]
    nearest = get_close_matches(plain_name(name), spellings, n=1)
    hint = f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
    raise UsageError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(names)}.")
