"""A study's key: which method made each picture of the site, and what each participant saw."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from artjudge.eval.study.schedule import Trial
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import write_text

KEY_FILE = "key.json"
README_FILE = "README.txt"
KEY_FORMAT = 1

_README = """This folder belongs to a study that `artjudge study` made. Do not publish it while the
study runs: key.json says which method made each picture. Keep that file, since the answers cannot
be read without it.

Save the participants' files here, and any text, CSV or Excel file that holds their codes. Then run

    artjudge compare RUN RUN... --medium MEDIUM --votes THIS_FOLDER
"""


@dataclass(frozen=True)
class Painting:
    file: str
    """Its name on the site."""
    path: str
    digest: str


@dataclass(frozen=True)
class Source:
    name: str
    file: str | None
    """The photograph's name on the site, if participants see it."""
    paintings: tuple[Painting, ...]
    """One for each method."""


@dataclass(frozen=True)
class Key:
    study: str
    """Random, and part of every answer."""
    question: str
    methods: tuple[str, ...]
    sources: tuple[Source, ...]
    schedules: tuple[tuple[Trial, ...], ...]
    """Each participant's browser picks one at random."""


def votes_folder(site: Path) -> Path:
    """The default place for the key and the answers: beside the site, and never inside it."""
    site = site if site.name not in ("", "..") else site.resolve()
    return site.with_name(f"{site.name}-votes")


def write_key(folder: Path, key: Key) -> None:
    write_text(folder / KEY_FILE, json.dumps({"format": KEY_FORMAT, **asdict(key)}) + "\n")
    if not (folder / README_FILE).exists():
        write_text(folder / README_FILE, _README)


def read_key(folder: Path) -> Key:
    from pydantic import TypeAdapter  # slow to import

    path = folder / KEY_FILE
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > KEY_FORMAT:
            raise ArtjudgeError(f"{path} was written by a newer artjudge. Upgrade to read it.")
        return TypeAdapter(Key).validate_python(document)
    except (ValueError, KeyError, TypeError) as error:
        raise ArtjudgeError(
            f"{path} is damaged, or is not a study's key. Restore the file that `artjudge study` "
            "wrote."
        ) from error
