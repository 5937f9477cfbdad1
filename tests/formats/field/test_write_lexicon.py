import io
from xml.etree import ElementTree

import openpyxl
import pytest
from field_files import entry, lift, sense, write

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.dictionaries.write import Accepted, write_lexicon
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
    entries = [
        Accepted(b, a, note) if languages[0] == "en" else Accepted(a, b, note)
        for a, b, note in ENTRIES
    ]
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


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="xlsx, sfm or lift"):
        write_lexicon(ENTRIES, ("swh", "en"), "docx")
