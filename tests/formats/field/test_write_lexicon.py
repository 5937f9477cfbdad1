import io
from xml.etree import ElementTree

import openpyxl
import pytest
from field_files import entry, form, lift, sense, write

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Accepted
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.dictionaries.write import write_lexicon
from isogloss.formats.sources import Source

ENTRIES = [
    Accepted("ng'ombe", "cow", "Heard in\n\\lx the north\0"),
    Accepted("ng'ombe", "cattle", ""),
    Accepted("maji", "salt & water", "<script>"),
]
ORIGINAL = lift(
    entry(
        "nte", sense("cow"), attributes='id="nte_1" guid="g1" order="2" dateCreated="2020-01-01"'
    ),
    entry("kaa", sense("sit"), attributes='guid="g2"'),
    entry("kaa", sense("crab"), attributes='guid="g3"'),
    entry("ngo", sense("lion"), attributes='guid="g4" dateDeleted="2020-01-01"'),
    entry("mbwa", sense("dog"), attributes='guid="g5"'),
)


@pytest.mark.parametrize("kind", ["xlsx", "sfm", "lift"])
@pytest.mark.parametrize("languages", [("swh", "en"), ("en", "swh")])
def test_what_is_written_reads_back(tmp_path, kind, languages):
    entries = [each.reversed() if languages[0] == "en" else each for each in ENTRIES]
    (tmp_path / "out").write_bytes(write_lexicon(entries, languages, kind))
    assert read_dictionary(tmp_path / "out", languages) == [each[:2] for each in entries]


def test_text_stays_text_in_a_workbook():
    row = ("=1+1", "#N/A", "007")
    data = write_lexicon([Accepted(*row)], ("lug", "en"), "xlsx")
    cells = openpyxl.load_workbook(io.BytesIO(data)).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in row]


def test_lift_only_adds(tmp_path):
    pairs = [
        ("Nte", "cattle"),
        ("nte", "cow"),
        ("nte", "Cattle"),
        ("kaa", "coal"),
        ("ngo", "leopard"),
        ("mbwa", "dog"),
    ]
    entries, original = [Accepted(*pair) for pair in pairs], write(tmp_path / "a.lift", ORIGINAL)
    root, again = (
        ElementTree.fromstring(write_lexicon(each, ("lug", "eng"), "lift", Source.of(original)))
        for each in (entries, entries[::-1])
    )
    assert [[text.text for text in each.iter("text")] for each in root] == [
        ["nte", "cattle"],
        ["kaa", "coal"],
        ["ngo", "leopard"],
    ]
    assert root[0].attrib.pop("dateModified") > "2020-01-01"
    assert root[0].attrib == {
        "id": "nte_1",
        "guid": "g1",
        "order": "2",
        "dateCreated": "2020-01-01",
    }
    assert all(len(each.get("guid")) == 36 and not each.get("dateDeleted") for each in root[1:])
    assert {each.get("lang") for each in root.iterfind(".//*[@lang]")} == {"lg", "en"}
    keys = [{each.get("id") for each in tree.iterfind(".//*[@id]")} for tree in (root, again)]
    assert keys[0] == keys[1]
    assert len(keys[0]) == 6
    assert original.read_text() == ORIGINAL


def added(tmp_path, original, *rows):
    file = Source.of(write(tmp_path / "a.lift", lift(*original, entry("nte", sense("cow")))))
    data = write_lexicon([Accepted(*row) for row in rows], ("lug", "en"), "lift", file)
    return ElementTree.fromstring(data)


@pytest.mark.parametrize(
    ("listed", "accepted"),
    [
        *((pair, pair) for pair in [("-soma", "pull.down"), ("-ja", "come.PST"), ("-ni", "PL")]),
        (("-ja", "pull.down"), ("ja", "pull down")),
        (("soma", "read; pull down"), ("-soma", "pull_down")),
        (("ana", "child (young; small); son"), ("ana", "child (young; small)")),
    ],
)
def test_a_listed_sense_is_not_written_again_and_no_file_is_empty(tmp_path, listed, accepted):
    with pytest.raises(InputError, match="already has all"):
        added(tmp_path, [entry(listed[0], sense(listed[1]), attributes='guid="g"')], accepted)


def test_a_word_is_not_added_to_an_affix_or_to_a_gloss_with_another_remark(tmp_path):
    affix = entry("ka-", '<trait name="morph-type" value="prefix"/>', attributes='guid="g1"')
    bank = entry("banka", sense("bank (money)"), attributes='guid="g2"')
    first, second = added(tmp_path, [affix, bank], ("ka", "home"), ("banka", "bank (river)"))
    assert (first.get("guid") != "g1", second.findtext(".//gloss/text")) == (True, "bank (river)")


def test_new_entries_have_a_morph_type(tmp_path):
    rows = [("-soma", "read"), ("ku ba", "be"), ("-ni", "PL"), ("ku-", "INF"), ("=ko", "also")]
    types = [each.find("trait").get("value") for each in added(tmp_path, [], *rows)]
    assert types == ["stem", "phrase", "suffix", "prefix", "enclitic"]


def test_the_note_on_a_listed_sense_is_added_to_the_lexicons(tmp_path):
    noted = sense("dog", key="s1", more=f"<note>{form('en', 'old')}</note>")
    original = [entry("mbwa", noted, sense("cur", element="subsense"), attributes='guid="g"')]
    (written,) = added(tmp_path, original, ("mbwa", "dog", "new"), ("mbwa", "cur", "rude"))
    assert [each.get("id") for each in written.iter("sense")] == ["s1"]
    assert [note.findtext("form/text") for note in written.iter("note")] == [
        "old; new",
        "cur: rude",
    ]
    assert written.find(".//gloss") is None


def test_an_imported_homograph_keeps_its_number(tmp_path):
    others = [entry("kaa", sense(gloss), attributes=f'guid="{gloss}"') for gloss in ("sit", "crab")]
    guid = added(tmp_path, others, ("kaa", "coal"))[0].get("guid")
    imported = entry("kaa", sense("coal"), attributes=f'guid="{guid}" order="3"')
    (again,) = added(tmp_path, [*others, imported], ("kaa", "coal"), ("kaa", "ember"))
    assert (again.get("guid"), again.get("order")) == (guid, "3")


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="xlsx, sfm or lift"):
        write_lexicon(ENTRIES, ("swh", "en"), "docx")
