"""Read a catalogue's wording, such as "Pen and brown ink, over graphite", by a table of phrases.

Each row of `wordings.csv` gives phrases, the media that they mean, and their role:

- none: a technique or a type of work, such as "etching". It outranks the other roles.
- `general`: "drawing" or "print", which count where nothing more exact is said.
- `material`: "bronze" or "wool". `support` is a material that may only carry the work.
- `paint`: "pigment", which means a painting only where it is on something.
- `on`, `with`, `of`, `for`: the rest of the clause is the support, an addition, the subject, or
  another work.

A phrase with neither medium nor role hides the shorter phrases in it, as "gold ground" does "gold".
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.imaging.labels.layout import class_name, normal_name
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.support.errors import ArtjudgeError

WORDINGS_FILE = "wordings.csv"
"""The shipped table, and the user's own beside a catalogue."""
PROCESSES = ("intaglio", "relief", "planographic")

_HEADINGS = {"wording": ("wording",), "medium": ("medium",), "role": ("role",)}
_CLAUSE_ROLES = ("on", "with", "of", "for")
_ROLES = ("", "general", "material", "support", "paint", *_CLAUSE_ROLES)
_REPRODUCED = ("print", "photo", "digital")
_KINDS_ONLY = ("painting", "drawing")
# Of two media in one work, the one that covers more names it: "graphite and watercolor".
_COVERAGE = {
    **dict.fromkeys(("oil", "acrylic", "tempera", "gouache", "watercolor", "pastel"), 4),
    **{"marker": 3, "ink": 2, "chalk": 1, "charcoal": 1, "pencil": 0},
}
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")  # Chinese and Japanese by character
_CLAUSE_END = re.compile(r"[,;:|.()\[\]\n/]")


@dataclass(frozen=True)
class Wording:
    """What a record says of a work."""

    media: tuple[str, ...]
    """All that it names or allows, the main one first. `painting` or `drawing` if it names none."""
    label: str
    """The one class that it comes to, or "": "bronze" may be a sculpture or another object."""
    process: str | None = None
    """For a print: one of `PROCESSES`."""


@dataclass(frozen=True)
class _Phrase:
    media: tuple[str, ...]
    """Alternatives."""
    role: str
    process: str | None = None
    clause: str = ""
    """The last of `_CLAUSE_ROLES` before it in its clause, if any."""
    clause_number: int = 0
    length: int = 0
    """In words."""

    @property
    def by_hand(self) -> bool:
        return self.media[0] in (*_COVERAGE, *_KINDS_ONLY)


class WordingTable:
    """The shipped phrases, and those of the user's file `own`, which win."""

    def __init__(self, own: Path | None = None) -> None:
        rows = _read_phrases(Path(__file__).with_name(WORDINGS_FILE))
        shipped = [(text, phrase) for texts, phrase in rows for text in texts.split("|")]
        users = list(_read_phrases(own)) if own else []
        self._whole = {normal_name(text): phrase for text, phrase in users}
        self._phrases = {
            _words(text): phrase
            for text, phrase in [*shipped, *users]
            if not re.search(r"\d", text)  # or "Technique 2" would be "Technique 3" too
        }
        self._longest = max(map(len, self._phrases))

    def read(self, text: str) -> Wording | None:
        """None where the table cannot tell."""
        if whole := self._whole.get(normal_name(text)):
            return _wording([whole]) if whole.media else None
        phrases = _naming(list(self._phrases_in(text)))
        return _wording(phrases) if phrases else None

    def named_in(self, query: str) -> Wording | None:
        """As `read`, for words that may name a subject: "a stone bridge" is of no material."""
        phrases = list(self._phrases_in(query))
        if sum(phrase.length for phrase in phrases) < len(_words(query)):
            phrases = [p for p in phrases if p.media and _is_picture(p) and p.clause != "with"]
        return _wording(named) if (named := _naming(phrases)) else None

    def _phrases_in(self, text: str) -> Iterator[_Phrase]:
        """From left to right, the longest at each place."""
        for number, words in enumerate(map(_words, _CLAUSE_END.split(text))):
            start, clause = 0, ""
            while start < len(words):
                for end in range(min(len(words), start + self._longest), start, -1):
                    if phrase := self._phrases.get(words[start:end]):
                        clause = phrase.role if phrase.role in _CLAUSE_ROLES else clause
                        yield replace(
                            phrase, clause=clause, clause_number=number, length=end - start
                        )
                        break
                start = end


def _is_picture(phrase: _Phrase) -> bool:
    return phrase.role in ("", "general") and (phrase.by_hand or phrase.media[0] in _REPRODUCED)


def _naming(phrases: Sequence[_Phrase]) -> list[_Phrase]:
    """The phrases that say what the work is, the main one first."""

    def having(roles: Sequence[str], *clauses: str) -> list[_Phrase]:
        return [p for p in phrases if p.media and p.role in roles and p.clause in clauses]

    added, subjects = having([""], "on", "with"), having([""], "of")
    on_something = any(phrase.role == "on" for phrase in phrases)
    flat = any(phrase.role == "support" and not phrase.media for phrase in phrases)
    materials = [] if flat else having(["material", "support"], "")
    if techniques := having([""], ""):
        main = _main_technique(techniques)
        first = having(["", "material"], "")[0]
        is_type = main.media[0] in ("sculpture", "object", "photo", "document")
        apart = first.role == "material" and first.clause_number != main.clause_number
        if apart and not (flat or on_something or is_type):
            # "Steel, etching" is no print, and "Gold, tempera" no metalwork.
            both = tuple(dict.fromkeys(first.media + main.media))
            return [main if main.media[0] in first.media else _Phrase(both, "")]
        named = [main, *techniques, *added]
        # A print's ink and hand colouring do not make it a drawing.
        is_print = main.media[0] in _REPRODUCED
        return [phrase for phrase in named if not (is_print and phrase.by_hand)]
    if general := having(["general"], ""):
        exact = [phrase for phrase in added + subjects if phrase.by_hand and general[0].by_hand]
        return exact or general[:1]
    if materials:
        # "Steel, brass" is an object, though steel alone may be a sculpture.
        exact = [p for p in materials if p.media == ("object",) and "object" in materials[0].media]
        return [*exact[:1], materials[0]]
    return added or subjects[:1] or (having(["paint"], "") if on_something else [])


def _main_technique(techniques: Sequence[_Phrase]) -> _Phrase:
    first = techniques[0]
    if first.by_hand:
        if made := [p for p in techniques if p.media[0] in _REPRODUCED]:
            return made[0]
        return max(techniques, key=lambda phrase: _COVERAGE.get(phrase.media[0], -1))
    # "Photo-etching" and "digital C-print" are what their second word says.
    exact = [p for p in techniques if p.process or p.media == ("photo",) != first.media]
    return exact[0] if exact and first.media[0] in _REPRODUCED else first


def _wording(phrases: Sequence[_Phrase]) -> Wording:
    main, *alternatives = phrases[0].media
    media = tuple(dict.fromkeys(medium for phrase in phrases for medium in phrase.media))
    processes = {phrase.process for phrase in phrases if phrase.process}
    process = processes.pop() if main == "print" and len(processes) == 1 else None
    return Wording(media, "" if alternatives or main in _KINDS_ONLY else main, process)


def _read_phrases(table: Path) -> Iterator[tuple[str, _Phrase]]:
    for line, cells in read_rows(table, _HEADINGS, ("wording", "medium")):
        role = normal_name(cells["role"])
        if role not in _ROLES:
            raise ArtjudgeError(
                f"{table}, line {line}: the role is {role!r}. Leave it empty, or choose from "
                f"{', '.join(_ROLES[1:])}."
            )
        names = [class_name(name) for name in normal_name(cells["medium"]).split(" or ") if name]
        process = names[0] if len(names) == 1 and names[0] in PROCESSES else None
        classes = {"photograph": "photo", **dict.fromkeys(PROCESSES, "print")}
        yield cells["wording"], _Phrase(tuple(classes.get(n, n) for n in names), role, process)


def _words(text: str) -> tuple[str, ...]:
    """Without case, accents or a plural's s."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(w.removesuffix("s") if len(w) > 3 else w for w in _WORD.findall(plain))
