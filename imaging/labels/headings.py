"""The headings that each column of a label file or a catalogue may have.

Case, spacing and punctuation do not count.
"""

HEADINGS: dict[str, tuple[str, ...]] = {
    "path": ("path", "file", "filename", "filepath", "image", "image path", "picture"),
    "label": ("medium", "label", "class"),
    "artist": ("artist", "artist name", "author", "painter", "creator"),
    "split": ("split", "subset"),
    "fold": ("fold",),
    "era": ("era",),
    "movement": ("movement", "style"),
    "digest": ("digest",),
    "picture_id": ("picture_id",),
    "found_in": ("found_in",),
}
"""Of a label file. Two columns for one field are refused, unless one has the first heading."""
CLASS_HEADINGS = ("label", "class")
"""Under these are always the names of classes, never a catalogue's wording."""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


# A catalogue often has several columns for one field. The headings are in order of preference.
PATHS = HEADINGS["path"] + _listed(
    "image file, image filename, image name, primary image, photo, scan, object location, "
    "datei, dateiname, fichier, bestand, bestandsnaam, archivo, immagine"
)
ACCESSIONS = _listed(
    "accession number, accession, accession no, accession nr, accession num, accession id, acc no, "
    "acc nr, acc num, acc, object number, object no, object nr, object num, inventory number, "
    "inventory, inventory no, inventory nr, inv, inv no, inv nr, museum number, museum no, "
    "registration number, reg no, catalogue number, catalog number, cat no, reference number, "
    "reference, ref, ref no, call number, shelfmark, inventarnummer, inventar nr, objektnummer, "
    "objectnummer, inventarisnummer, numéro d'inventaire, n° d'inventaire, inventaire, "
    "numero di inventario, número de inventario, n inventario, inventario, identifier, object id, "
    "id, number, no"
)
MEDIA = _listed(
    "medium, media, medium text, medium display, medium description, medium and support, "
    "medium support, medium materials, medium technique, materials and techniques, "
    "material and technique, materials techniques, material technique, material technik, "
    "material und technik, materia e tecnica, matériaux et techniques, physical description"
)
TECHNIQUES = _listed("technique, techniques, technik, techniek, teknik, tecnica, técnica")
MATERIALS = _listed("materials, material, materiaal, matériaux, materia, materiale, materiales")
TYPES = _listed("classification, object type, work type, object name, type, kind, category, format")
TITLES = _listed("title, object title, titel, titre, titolo, título")
ARTISTS = HEADINGS["artist"] + _listed(
    "artist display name, maker, artist maker, künstler, artiste, auteur, autore, autor"
)
