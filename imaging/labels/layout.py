"""The one reader of folder layouts: what a picture's path says of its split, class and artist."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

SPLITS = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "unseen": "unseen",
}
UNLABELLED = ("unlabelled", "unlabeled")
MASK_FOLDER = "labels"
_SPELLINGS = {
    "watercolour": "watercolor",
    **dict.fromkeys(("not artwork", "not an artwork", "not-artwork"), "not_artwork"),
}

# WikiArt's `artist-name_title-of-the-work`. Its untitled works end in `not_detected_1234`.
_WIKIART = re.compile(r"([^\W\d_][^\d\s_]*)_(?:not_(?=detected|identified))?(.+)")
_NOT_ARTISTS = re.compile(r"img|image|dsc[fn]?|pxl|pic|picture|photo|scan|screen-?shot|sample")


@dataclass(frozen=True)
class Place:
    """Names are in lower case, and "" where the path does not say."""

    split: str
    label: str
    """The class, such as a medium or a movement."""
    artist: str


def read_layout(relatives: Sequence[str]) -> list[Place | None]:
    """The place of each picture, from its path below the folder given. None for a mask.

    Reads `[split/]class/[artist/]picture`, `class/split/[artist/]picture`, WikiArt's
    `movement/artist-name_title`, and DRAM's `split/[unseen/]movement/artist/picture` with its masks
    under `labels/`.
    """
    paths = [[*map(normal_name, relative.split("/")[:-1]), "", "", ""] for relative in relatives]
    paths = [path[1:] if path[0] in SPLITS and path[1] == "unseen" else path for path in paths]
    has_splits = any(path[0] in SPLITS for path in paths)
    # Beside train/ and test/, a folder that holds the same classes is one more split.
    classes = {path[1] for path in paths if path[0] in SPLITS} - {""}
    splits = {*SPLITS, *UNLABELLED, *(path[0] for path in paths if path[1] in classes)}
    places: list[Place | None] = []
    for relative, path, named in zip(relatives, paths, wikiart_artists(relatives), strict=True):
        first, second, third = path[:3]
        if first in splits:
            split, label, artist = first, "" if first in UNLABELLED else second, third
        elif second in SPLITS:
            label, split, artist = first, second, third
        else:
            label, artist, split = first, second, ""
        is_mask = MASK_FOLDER in path and (has_splits or relative.lower().endswith(".png"))
        place = Place(SPLITS.get(split, split), class_name(label), artist or named)
        places.append(None if is_mask else place)
    return places


def wikiart_artists(relatives: Sequence[str]) -> list[str]:
    """The artist that each file's name begins with, or "".

    Words joined by hyphens are a name. One word is a name, unlike `IMG_0001` or `red_barn`, only in
    lower case, before a title in words, where that title or most of the names have hyphens.
    """
    found = [_WIKIART.fullmatch(PurePosixPath(relative).stem) for relative in relatives]
    pairs = [hit.groups() for hit in found if hit and not _NOT_ARTISTS.fullmatch(hit[1].lower())]
    titled = [(name, title) for name, title in pairs if re.match(r"[^_]*[^\W\d_]{3}", title)]
    hyphenated = 2 * sum("-" in name + title for name, title in titled) > len(titled)
    artists = {name for name, _ in pairs if "-" in name}
    artists |= {name for name, title in titled if name.islower() and (hyphenated or "-" in title)}
    return [normal_name(hit[1]) if hit and hit[1] in artists else "" for hit in found]


def normal_name(text: str) -> str:
    """One form for "Claude  Monet" and "claude monet", or one artist would be on both sides."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).lower()


def class_name(name: str) -> str:
    return _SPELLINGS.get(name, name)
