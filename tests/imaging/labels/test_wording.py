import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge import ArtjudgeError
from artjudge.imaging.labels.wording import Wording, WordingTable

TABLE = WordingTable()


@pytest.mark.parametrize(
    ("text", "media", "process"),
    [
        ("Pen and brown ink, gray wash, over graphite", "ink pencil", None),
        ("Olio su tela", "oil", None),
        ("ÖL AUF KUPFER", "oil", None),
        ("Albumen silver print", "photo", None),
        ("Salted paper print from glass negative", "photo", None),
        ("Graphite and watercolours on wove paper", "watercolor pencil", None),
        ("Gouache on watercolor paper", "gouache", None),
        ("Opaque watercolor and gold on paper", "gouache", None),
        ("Tempera on wood, gold ground", "tempera", None),
        ("wood|oil", "oil", None),
        ("Oil pastel", "pastel", None),
        ("Lead pencil", "pencil", None),
        ("Steel engraving", "print", "intaglio"),
        ("Wood engraving", "print", "relief"),
        ("Photo-etching", "print photo", "intaglio"),
        ("Woodblock print; ink and color on paper", "print", "relief"),
        ("Etching and lithograph", "print", None),
        ("Pastel over monotype", "pastel print", None),
        ("Red chalk, study for an engraving", "chalk", None),
        ("Photograph of an oil painting", "photo", None),
        ("Portfolio of ten lithographs", "print", "planographic"),
        ("Ink on silk", "ink", None),
        ("Silk, gold thread", "textile", None),
        ("Silver, with engraving", "object", None),
        ("Tin-glazed earthenware", "ceramic", None),
        ("Bronze | Sculpture", "sculpture", None),
        ("紙本水墨", "ink", None),
    ],
)
def test_wording_gives_its_media_with_the_main_one_first(text, media, process):
    assert TABLE.read(text) == Wording(tuple(media.split()), media.split()[0], process)


@pytest.mark.parametrize(
    ("text", "media"),
    [
        ("Bronze", ("object", "sculpture")),
        ("Inkjet print", ("photo", "digital", "print")),
        ("Pigments on cloth", ("painting",)),
        ("Silverpoint on prepared paper", ("drawing",)),
        ("Steel, etching, gilding", ("object", "sculpture", "print")),
    ],
)
def test_wording_that_fits_several_classes_has_no_label(text, media):
    assert TABLE.read(text) == Wording(media, "")


@pytest.mark.parametrize(
    "text", ["", "Mixed media on canvas", "Gold on paper", "Unknown", "Design for a tapestry", "12"]
)
def test_other_wording_is_not_guessed(text):
    assert TABLE.read(text) is None


@given(st.text())
def test_any_text_can_be_read_and_its_case_does_not_count(text):
    assert TABLE.read(f"{text}; Etching") == TABLE.read(f"{text}; ETCHING")


def test_the_users_table_adds_phrases_and_overrules_the_shipped_one(tmp_path):
    own = tmp_path / "wordings.csv"
    own.write_text("Wording;Medium\nTechnique 2;relief\nbronze;sculpture\nurushi;Lacquer\nwash;\n")
    table = WordingTable(own)
    assert table.read("technique 2") == Wording(("print",), "print", "relief")
    assert table.read("Gilt bronze").label == "sculpture"
    assert table.read("Urushi on wood").label == "lacquer"
    assert table.read("Technique 3") is table.read("Grey wash") is None
    own.write_text("wording,medium,role\nbronze,sculpture,metal\n")
    with pytest.raises(ArtjudgeError, match="line 2: the role is 'metal'"):
        WordingTable(own)


@pytest.mark.parametrize(
    ("query", "medium"),
    [
        ("red chalk", "chalk"),
        ("a harbour in watercolour", "watercolor"),
        ("marble", "sculpture"),
        ("a marble staircase", None),
        ("woman reading a letter", None),
        ("man with a pen", None),
    ],
)
def test_a_query_names_a_medium_only_where_it_is_no_subject(query, medium):
    wording = TABLE.named_in(query)
    assert (wording and wording.label) == medium
