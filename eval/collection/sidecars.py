"""XMP sidecars, which hand verdicts to exiftool, Bridge or an asset manager."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from artjudge.eval.collection.aat import terms_for
from artjudge.eval.collection.classification import Classified
from artjudge.imaging.inputs import Picture, pairing_key
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import check_outputs, write_text
from artjudge.imaging.support.own_files import is_unedited_output, stamp
from artjudge.imaging.support.results import abridged, counted
from artjudge.recognizer.taxonomy import kind_of

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PACKET = """\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="{stamp}">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about=""
  xmlns:dc="http://purl.org/dc/elements/1.1/"
  xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
  xmlns:artjudge="urn:artjudge:xmp:1/">
{properties}
</rdf:Description>
</rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
"""


class Sidecars:
    """Writes `NAME.xmp` under `folder`, at each picture's path below the folder given.

    Only an unedited sidecar of artjudge's is ever replaced or removed.
    """

    def __init__(self, folder: Path, pictures: Sequence[Picture]) -> None:
        self._folder = folder
        self._written = 0
        self._kept: list[str] = []
        files = {picture.name: picture.relative for picture in pictures if picture.path}
        # In any case, since one file system in two takes `A.xmp` for `a.xmp`.
        stems = Counter(pairing_key(relative).casefold() for relative in files.values())
        self._paths: dict[str, Path] = {}
        self._other_forms: dict[str, Path] = {}
        owners: dict[str, str] = {}
        for name, relative in files.items():
            shared = stems[pairing_key(relative).casefold()] > 1
            stem = relative if shared else str(Path(relative).with_suffix(""))
            if owners.setdefault(stem, name) != name:
                raise UsageError(
                    f"{owners[stem]} and {name} would share the sidecar {stem}.xmp. "
                    "Give the folder that holds both."
                )
            self._paths[name] = folder / f"{stem}.xmp"
            other = str(Path(relative).with_suffix("")) if shared else relative
            self._other_forms[name] = folder / f"{other}.xmp"
        self._in_use = set(self._paths.values())
        check_outputs({"--xmp": folder / ".xmp"})

    def write(self, verdict: Classified, judge: str, accession: str | None) -> None:
        """For a sure or decided artwork. Any other loses the sidecar of an earlier run."""
        if not (path := self._paths.get(verdict.path)):
            return
        # A file of the same stem has come or gone since, and that sidecar would never be updated.
        other = self._other_forms[verdict.path]
        if other not in self._in_use and _is_ours(other):
            other.unlink()
        wanted = not (verdict.uncertain or verdict.not_artwork)
        if os.path.lexists(path) and not _is_ours(path):
            self._kept += [str(path)] * wanted
        elif wanted:
            write_text(path, _packet(verdict, judge, accession))
            self._written += 1
        else:
            path.unlink(missing_ok=True)

    def notes(self) -> list[str]:
        notes = [f"Wrote {counted(self._written, 'sidecar')} in {self._folder}."]
        if self._kept:
            notes.append(
                f"Left {counted(len(self._kept), 'sidecar')} that another program wrote or "
                f"changed: {abridged(self._kept)}. Give --xmp another folder to get ours."
            )
        return notes


def _is_ours(path: Path) -> bool:
    return not os.path.islink(path) and is_unedited_output(path, "sidecar")  # noqa: PTH114


def _packet(verdict: Classified, judge: str, accession: str | None) -> str:
    terms = terms_for(verdict).values()
    kind = kind_of(verdict.medium)
    keywords = dict.fromkeys(filter(None, (verdict.medium, kind)))
    genres = [
        _structure(
            {
                "CvId": _text("http://vocab.getty.edu/aat/"),
                "CvTermId": _text(term.uri),
                "CvTermName": _in_any_language(term.term),
            }
        )
        for term in terms
    ]
    work = {"AOPhysicalDescription": _in_any_language(verdict.medium)}
    if accession:
        work["AOSourceInvNo"] = _text(accession)
    is_sure = verdict.sure_of == "process" and verdict.medium == "print"
    properties = {
        "dc:subject": _bag([f"<rdf:li>{_text(keyword)}</rdf:li>" for keyword in keywords]),
        "Iptc4xmpExt:Genre": genres and _bag(genres),
        "Iptc4xmpExt:ArtworkOrObject": _bag([_structure(work)]),
        "artjudge:kind": _text(kind or ""),
        "artjudge:medium": _text(verdict.medium),
        "artjudge:process": is_sure and verdict.process,
        "artjudge:probability": not verdict.decided and f"{verdict.probability:.2f}",
        "artjudge:decided": str(verdict.decided),
        "artjudge:inheritedFrom": _text(Path(verdict.inherited_from or "").name),
        "artjudge:judge": _text(judge),
    }
    lines = [f"<{name}>{value}</{name}>" for name, value in properties.items() if value]
    return _PACKET.format(stamp=stamp("sidecar"), properties="\n".join(lines))


def _text(value: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", value))


def _in_any_language(value: str) -> str:
    return f'<rdf:Alt><rdf:li xml:lang="x-default">{_text(value)}</rdf:li></rdf:Alt>'


def _bag(items: Sequence[str]) -> str:
    return f"<rdf:Bag>{''.join(items)}</rdf:Bag>"


def _structure(fields: Mapping[str, str]) -> str:
    """An item of a bag, with fields of IPTC's extension."""
    inner = "".join(f"<Iptc4xmpExt:{n}>{value}</Iptc4xmpExt:{n}>" for n, value in fields.items())
    return f'<rdf:li rdf:parseType="Resource">{inner}</rdf:li>'
