import gzip
import os
import zipfile

import pytest
from field_files import entry, form, lift, sense, write

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.field.glosses import translations
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source

EXAMPLE = (
    f"<example>{form('lg', 'Omwana asoma.')}"
    f'<translation type="Free translation">{form("en", "The child reads.")}</translation>'
    f'<translation type="Literal translation">{form("en", "child he-reads")}</translation>'
    "</example>"
)
LEXICON = lift(
    entry(
        "som",
        f"<citation>{form('lg', 'kusoma')}</citation>",
        sense("read; study", key="s1", more=EXAMPLE + sense("go.to.church", element="subsense")),
    ),
    entry("", f"<citation>{form('lg', 'nnyumba')}</citation>", sense("h<span>ous</span>e")),
    entry(
        "mazzi", f"<citation>{form('lg', 'Tree')}</citation>", sense("water"), attributes='id="m"'
    ),
    entry(
        "madzi",
        '<relation type="_component-lexeme" ref="m"><trait name="variant-type"/></relation>',
    ),
    entry("mbwa", f"<variant>{form('lg', 'embwa')}</variant>", sense("dog")),
    entry("nte", sense(more=f"<definition>{form('en', 'cow; a big horned animal')}</definition>")),
    entry("-anga", '<trait name="morph-type" value="suffix"/>', sense("always")),
    entry("kadde", sense("time"), attributes='dateDeleted="2020-01-01"'),
    entry("nga", sense("NPST.UNCERT")),
    entry("Stray", tag="en"),
)
PAIRS = [
    *((word, gloss) for word in ("kusoma", "som") for gloss in ("read", "study")),
    ("kusoma", "go to church"),
    ("som", "go to church"),
    ("nnyumba", "house"),
    ("mazzi", "water"),
    ("madzi", "water"),
    ("mbwa", "dog"),
    ("embwa", "dog"),
    ("nte", "cow"),
]
MDF = r"""\_sh v3.0  400  MDF 4.0

\lx -soma
\ps v
\sn 1
\ge read ; study
\gn lire

\xv Omwana
asoma.
\xe The child reads.
\xv Soma!
\xv Nsoma.
\xe I read.
\sn 2
\de pray
\se musomi
\ge reader

\lx -anga
\ps v.suf
\ge always

\lx mbwa
\hm 2
\va embwa
\ge dog
\de an animal
"""


def pairs(path, languages=("lug", "en"), **options):
    return read_dictionary(path, languages, **options)


@pytest.mark.parametrize(
    ("gloss", "words"),
    [
        ("pull.down", ["pull down"]),
        ("eel; sea eel fish", ["eel", "sea eel fish"]),
        ("go.PST", ["go"]),
        ("3.be", ["be"]),
        ("house-LOC", ["house"]),
        ("palm (of hand)", ["palm"]),
        *((gloss, ["boy"]) for gloss in ("boy.M", "boy.M.SG", "boy-F", "M-boy", "C.boy:A-PL")),
        *((word, [word]) for word in ("I", "T-shirt", "U-Bahn", "vitamin C", "E. coli")),
        ("W.wind", ["W wind"]),
        ("I.know", ["I know"]),
        ("wear.T-shirt.F", ["wear T-shirt"]),
        ("child (young; small)", ["child"]),
        *((label, []) for label in ("M.SG", "3SG.F", "F")),
        ("|gui", ["|gui"]),
        ("3.5", ["3.5"]),
        ("mother-in-law", ["mother-in-law"]),
        *((label, []) for label in ("NPST.UNCERT", "3sg", "1PL.POSS", "$loc.dem", "???", "[name]")),
    ],
)
def test_glosses_become_words(gloss, words):
    assert translations([gloss]) == words


def test_lift_in_both_directions_and_its_examples(tmp_path):
    path = write(tmp_path / "words.lift", LEXICON)
    assert pairs(path) == PAIRS
    assert set(pairs(path, ("eng", "lg"))) == {pair[::-1] for pair in PAIRS}
    assert list(read_parallel(Source.of(path), ("lug", "en"))) == [
        ("Omwana asoma.", "The child reads.")
    ]
    assert "".join(read_corpus(Source.of(path), language="lug")) == "Omwana asoma.\n"


@pytest.mark.parametrize("lexeme", ["-b", ";"])
def test_the_citation_form_of_a_tiny_root_or_a_placeholder_is_read(tmp_path, lexeme):
    text = lift(entry(lexeme, f"<citation>{form('lg', 'okubba')}</citation>", sense("steal")))
    assert pairs(write(tmp_path / "a.lift", text)) == [("okubba", "steal")]


def test_lift_zipped_packed_in_a_folder_or_in_utf16(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("Project/Project.lift", LEXICON)
        archive.writestr("Project/Project.lift-ranges", "<lift-ranges/>")
        archive.writestr("__MACOSX/Project/._Project.lift", "\0\5")
        archive.extractall(tmp_path / "folder")
    (tmp_path / "words.xml.gz").write_bytes(gzip.compress(LEXICON.encode()))
    write(tmp_path / "wide", LEXICON.replace("UTF-8", "UTF-16"), "utf-16")
    for name in ("export.zip", "folder", "words.xml.gz", "wide"):
        assert pairs(tmp_path / name) == PAIRS


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_lift_from_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, LEXICON.encode())
    os.close(writer)
    assert pairs(f"/dev/fd/{reader}") == PAIRS
    os.close(reader)


def test_a_damaged_archive_or_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        pairs(write(tmp_path / "export.zip", "PK\3\4 and no more"))
    with pytest.raises(InputError, match="line 4: the XML is damaged"):
        pairs(write(tmp_path / "cut.lift", LEXICON[: LEXICON.index("nnyumba")]))


def test_another_encoding_must_be_named(tmp_path):
    path = write(tmp_path / "a.lift", lift(entry("café", sense("coffee"))), "cp1252")
    with pytest.raises(InputError, match="--encoding"):
        pairs(path)
    assert pairs(path, encoding="cp1252") == [("café", "coffee")]


def test_writing_systems_are_listed_and_can_be_named(tmp_path):
    forms = form("qaa-x-ipa", "ŋgo") + form("qaa-x-orth", "ngo")
    text = lift(entry("", f"<lexical-unit>{forms}</lexical-unit>", sense("leopard")))
    path = write(tmp_path / "no #1.lift", text)
    with pytest.raises(InputError, match=r"qaa-x-ipa \(1\), qaa-x-orth \(1\).*#NAME:NAME"):
        pairs(path)
    assert pairs(f"{path}#qaa-x-orth:en") == [("ngo", "leopard")]
    with pytest.raises(InputError, match="no text under 'fr'"):
        pairs(f"{path}#qaa-x-orth:fr")
    with pytest.raises(InputError, match="a tier for each language"):
        pairs(f"{path}#qaa-x-orth")


def test_the_plain_tag_wins_over_its_phonetic_variety(tmp_path):
    forms = form("lg-fonipa", "ŋgo") + form("lg", "ngo")
    text = lift(entry("", f"<lexical-unit>{forms}</lexical-unit>", sense("leopard")))
    assert pairs(write(tmp_path / "a.lift", text)) == [("ngo", "leopard")]


def test_a_name_after_a_plain_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Leave out #en"):
        pairs(f"{write(tmp_path / 'a.tsv', 'nte cow')}#en")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("value", ['"cow"', 'SYSTEM "other.txt"'])
def test_entities_are_never_loaded(tmp_path, value, encoding):
    write(tmp_path / "other.txt", "cow")
    text = f"<!DOCTYPE lift [<!ENTITY a {value}>]><lift>{entry('nte', sense('&a;'))}</lift>"
    with pytest.raises(InputError, match="entities are never loaded"):
        pairs(write(tmp_path / "a.lift", text, encoding))


def test_a_document_type_is_not_opened(tmp_path):
    types = write(tmp_path / "lift.dtd", '<!ENTITY a "cow">')
    text = f'<!DOCTYPE lift SYSTEM "{types}"><lift>{entry("nte", sense("&a;"))}</lift>'
    with pytest.raises(InputError, match="damaged"):
        pairs(write(tmp_path / "a.lift", text))


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_mdf(tmp_path, newline):
    path = write(tmp_path / "words.db", "\ufeff" + MDF.replace("\n", newline))
    assert pairs(path) == [
        ("soma", "read"),
        ("soma", "study"),
        ("soma", "pray"),
        ("musomi", "reader"),
        ("mbwa", "dog"),
        ("embwa", "dog"),
    ]
    assert pairs(path, ("en", "lug"))[0] == ("read", "soma")
    assert list(read_parallel(Source.of(path), ("lug", "en"))) == [
        ("Omwana asoma.", "The child reads."),
        ("Soma!", ""),
        ("Nsoma.", "I read."),
    ]


def test_mdf_needs_markers_named_for_another_language(tmp_path):
    path = write(tmp_path / "words.db", MDF)
    with pytest.raises(InputError, match=r"markers are: .*gn \(1\)"):
        pairs(path, ("lug", "fr"))
    assert pairs(f"{path}#lx:gn", ("lug", "fr")) == [("soma", "lire")]


def test_markers_of_a_projects_own(tmp_path):
    path = write(tmp_path / "a.db", "\\w nte\n\\e cow\n\\w mbwa\n\\w ngo\n\\e leopard\n")
    assert pairs(f"{path}#w:e") == [("nte", "cow"), ("ngo", "leopard")]
    write(path, "\\lx nte\n\\ex Emu.\n\\xe One.\n\\ex Bbiri.\n\\xe Two.\n")
    assert list(read_parallel(Source.of(f"{path}#ex:xe"), ("lug", "en"))) == [
        ("Emu.", "One."),
        ("Bbiri.", "Two."),
    ]


@pytest.mark.parametrize(
    ("forms", "words"),
    [
        ("kai1 kai2", "kai kai"),
        ("kai1 wai", "kai wai"),
        ("kai kai2 kai_3 wai₁ mp3", "kai kai kai wai mp3"),
        *((tones, tones) for tones in ("ma1 ma3", "ma1 ma2 ma3 shan1", "ma55 ma21 ka", "ka¹ ka²")),
        ("ka1 ka2 ti3 mo2lo1 pa su", "ka1 ka2 ti3 mo2lo1 pa su"),
    ],
)
@pytest.mark.parametrize(("head", "gloss"), [("lx", "ge"), ("w", "e"), ("mb", "ge")])
def test_a_homographs_number_goes_and_a_tones_digit_stays(tmp_path, forms, words, head, gloss):
    forms = forms.replace("_", "" if head == "w" else "_").split()
    text = "".join(f"\\{head} {form}\n\\{gloss} x{at}\n" for at, form in enumerate(forms))
    path = write(tmp_path / "a.db", text)
    assert [word for word, _ in pairs(f"{path}#{head}:{gloss}")] == words.split()


def test_a_digit_that_the_examples_write_is_a_tone(tmp_path):
    path = write(tmp_path / "a.db", "\\lx ka1\n\\ge eat\n\\xv Mi ka1.\n\\lx mi\n\\ge I\n")
    assert pairs(path) == [("ka1", "eat"), ("mi", "I")]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("mn wai", ["water", "river"]),
        ("mn wai 2", ["river"]),
        ("mn wai\n\\de see wai", ["water", "river"]),
        ("mn wai\n\\ge juice", ["juice"]),
        ("mn kai2", ["food"]),
        ("mn kai 1", ["eat"]),
        ("mn ra₂", ["day"]),
        ("mn kai", []),
        ("mn gone", []),
    ],
)
def test_a_variant_has_the_glosses_of_its_main_entry(tmp_path, fields, words):
    text = (
        f"\\lx vai\n\\{fields}\n\\lx wai\n\\sn 1\n\\ge water\n\\sn 2\n\\ge river\n"
        "\\lx kai1\n\\ge eat\n\\lx kai2\n\\ge food\n"
        "\\lx ra\n\\hm 1\n\\ge sun\n\\lx ra\n\\hm 2\n\\ge day\n"
    )
    found = pairs(write(tmp_path / "a.db", text))
    assert [gloss for word, gloss in found if word == "vai"] == words


def test_labels_of_gender_leave_an_interlinear_texts_glosses(tmp_path):
    text = "\\ref 1\n\\tx casa menino eu\n\\mb casa menino eu\n\\ge house.F.SG boy.M I\n"
    found = pairs(write(tmp_path / "a.sfm", text), ("pt", "en"))
    assert found == [("casa", "house"), ("menino", "boy"), ("eu", "I")]
