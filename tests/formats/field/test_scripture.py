import random
import shutil

import pytest
from field_files import book, write

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source

MARKED_UP = r"""\id MAT A generated book
\h Title
\mt1 Title
\ip An introduction. \p More of it.
\c 1
\s1 A \it heading\it*
\r (Luke 1:1)
\p
\v 1 One\f + \fr 1:1 \ft A \+it note\+it*.\f* begins, \v 2 \wj two \+w goes|lemma="go"\+w*\wj*
\q1 on~and // on.
\s2 Another heading
\q2 \bd A\bd*gain\x - \xo 1:2 \xt Luke 2\x*.
\v 3 \va 4\va* Three \fig A picture|src="a.png"\fig* \add is\add*
\esb \p A sidebar. \esbe
\p \qt-s |who="Ann"\*here\qt-e\*.
\v 4
\v 5 Five\f + \ft never closed
\v 6 \tr \tc1 Six\tc2-3 cells
\c 2
\d A title
\v 1 \zaln-s |x-strong="G1"\*\w Last|x-occurrence="1"\w*\zaln-e\*
"""


def paired(left, right):
    return list(read_parallel(Source.of((left, right)), ("lug", "en")))


def test_usfm_keeps_only_the_verses(tmp_path):
    assert "".join(read_corpus(Source.of(write(tmp_path / "a.txt", MARKED_UP)))).splitlines() == [
        "One begins,",
        "two goes on and on. Again.",
        "Three is here.",
        "Five",
        "Six cells",
        "Last",
    ]


def test_bars_and_slashes_that_are_letters_or_stops_stay(tmp_path):
    path = write(tmp_path / "a.usfm", book("MAT", {1: r"\wj |gui //gam आओ | जाओ\wj* \w a|b\w*"}))
    assert "".join(read_corpus(Source.of(path))) == "|gui //gam आओ | जाओ a\n"


def test_ranges_parts_and_missing_verses(tmp_path):
    left = book("MAT", {"1": "a", "2-3": "bc", "5": "e", "4": "d", "6a": "f", "6b": "g", "8": "i"})
    right = book("MAT", {"1": "A", "2": "B", "3-4": "CD", "5": "E", "6": "FG", "7": "H", "8": ""})
    assert paired(write(tmp_path / "a.usfm", left), write(tmp_path / "b.usfm", right)) == [
        ("a", "A"),
        ("bc d", "B CD"),
        ("e", "E"),
        ("f g", "FG"),
        ("", "H"),
        ("i", ""),
    ]


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_folders_pair_by_book_not_by_file_name(tmp_path, packing):
    write(tmp_path / "lug/41MATLUG.SFM", book("MAT", {1: "emu"}, {1: "bbiri"}))
    write(tmp_path / "lug/42MRKLUG.SFM", book("MRK", {1: "ssatu"}))
    write(tmp_path / "lug/42MRKLUG.BAK", book("MRK", {1: "old"}))
    write(tmp_path / "lug/Settings.xml", "<ScriptureText/>")
    write(tmp_path / "en/a.txt", book("MRK", {1: "three"}))
    write(tmp_path / "en/b.txt", book("MAT", {1: "one"}, {1: "two"}))
    left = tmp_path / "lug"
    if packing:
        left = shutil.make_archive(tmp_path / "packed", packing, tmp_path, "lug")
    else:
        write(left / "drafts/42MRKLUG.SFM", book("MRK", {1: "draft"}))
    assert paired(left, tmp_path / "en") == [("emu", "one"), ("bbiri", "two"), ("ssatu", "three")]
    assert "".join(read_corpus(Source.of(left))) == "emu\nbbiri\nssatu\n"


def test_a_book_among_plain_text_loses_its_markers(tmp_path):
    write(tmp_path / "a.usfm", book("MAT", {1: "emu"}))
    write(tmp_path / "b.txt", "olugero " * 20)
    assert "".join(read_corpus(Source.of(tmp_path))).split() == ["emu"] + ["olugero"] * 20


def test_a_chapter_numbered_otherwise_is_left_unpaired(tmp_path, caplog):
    generator = random.Random(0)
    texts = ["a" * generator.randint(20, 200) for _ in range(12)]
    plain, titled = dict(enumerate(texts, 1)), dict(enumerate(["title", *texts], 1))
    longer = dict(enumerate([*texts, "one more"], 1))
    left = write(tmp_path / "a.usfm", book("JHN", plain, plain))
    right = write(tmp_path / "b.usfm", book("JHN", titled, longer))
    assert list(filter(all, paired(left, right))) == [(text, text) for text in texts]
    assert "(JHN 1)" in caplog.text


def test_ebible_with_itself_and_with_usfm(tmp_path):
    left = write(tmp_path / "corpus/lug.txt", "a\nbc\n<range>\n\n")
    right = write(tmp_path / "corpus/en.txt", "A\nB\nC\nD\n")
    usfm = write(tmp_path / "en.usfm", book("MAT", dict(enumerate("ABCD", 1))))
    expected = [("a", "A"), ("bc", "B C"), ("", "D")]
    assert paired(left, right) == expected
    assert "".join(read_corpus(Source.of(left))).split() == ["a", "bc"]
    with pytest.raises(InputError, match=r"put vref\.txt"):
        paired(left, usfm)
    write(tmp_path / "metadata/vref.txt", "".join(f"MAT 1:{n}\n" for n in range(1, 5)))
    assert paired(left, usfm) == expected
    with pytest.raises(InputError, match=r"2 lines .* has 4"):
        paired(write(left, "a\nb\n"), usfm)


def test_the_bible_corpus_has_book_codes_of_its_own(tmp_path):
    text = '<cesDoc><text><seg id="b.MAR.1.2" type="verse">\n bbiri </seg></text></cesDoc>'
    usfm = write(tmp_path / "en.usfm", book("MRK", {2: "two"}))
    assert paired(write(tmp_path / "lug.xml", text), usfm) == [("bbiri", "two")]


def test_refusals(tmp_path):
    one = write(tmp_path / "both/a.usfm", book("MAT", {1: "emu"}))
    write(tmp_path / "both/b.usfm", book("MAT", {1: "one"}))
    with pytest.raises(InputError, match="MAT 1 is in both"):
        paired(tmp_path / "both", one)
    with pytest.raises(InputError, match="no sentence that has a translation"):
        paired(one, write(tmp_path / "c.usfm", book("MRK", {1: "one"})))
    with pytest.raises(InputError, match=r"line 4: \\v has no number"):
        paired(one, write(tmp_path / "c.usfm", book("MAT", {"": "one"})))
    with pytest.raises(InputError, match="a book has no code"):
        paired(one, write(tmp_path / "c.usfm", "\\c 1\n\\v 1 one\n"))
    with pytest.raises(InputError, match="one language"):
        read_dictionary(one, ("lug", "en"))


@pytest.mark.parametrize(
    "verse",
    [
        r"a\f + \ft No.\f* b\fm \f + \fr 1:1 \ft No.\f* c",
        r"a\fm * b\fm † c",
        r"\va 2 a \vp (3) b c",
        "a \\rq Isa 1:1\nb \\fig No|no.png\n\\q1 c",
        "a \\f + \\ft No.\n\\q1 b c",
        r"a b \x - \xt No\f* c",
        "a \\f + \\ft No \\q1 no \\fm 1\\fm* no.\\f* b c",
        'a\n\\zaln-s | x-strong="G1" x-lemma="λ"\n\\w b|x-occurrence="1"\\w*\n\\zaln-e\\* c',
        '\\k-s | x-tw="rc://*/tw"\na\\k-e b \\qt1-s |Ann\nc\\qt1-e',
        '\\zms |x-a="1"\n x-b="2" a \\w b|lemma="no" c',
    ],
)
def test_markers_left_open_lose_no_text_and_add_none(tmp_path, verse):
    path = write(tmp_path / "a.usfm", book("MRK", {1: verse, 2: "d"}))
    assert "".join(read_corpus(Source.of(path))) == "a b c\nd\n"


USX = """<?xml version="1.0" encoding="utf-8"?>
<usx version="3.0"><book code="MRK" style="id">No</book><para style="h">No</para>
<chapter number="1" style="c" sid="MRK 1"/><para style="s1">No</para>
<para style="p"><verse number="1" style="v" sid="MRK 1:1"/>M<char style="bd">to</char>to<note
 caller="+" style="f"><char style="ft">No.</char></note> <char style="w" lemma="no">ana</char></para
><para style="s2">No <char style="it">no</char></para><para style="q1">soma<optbreak/>sasa<verse
 eid="MRK 1:1"/> <verse number="2-3" style="v"/><ms style="qt-s" who="No"/>Mbwa<figure
 style="fig">No</figure><char style="rq">No</char></para>
<sidebar style="esb"><para style="p">No</para></sidebar>
<table><row style="tr"><cell style="tc1">na</cell><cell style="tc2">maji</cell></row></table>
<chapter eid="MRK 1"/></usx>"""


def test_usx_pairs_with_usfm(tmp_path):
    path = write(tmp_path / "sw/release/USX_1/MRK.usx", USX)
    write(tmp_path / "sw/metadata.xml", "<DBLMetadata/>")
    english = write(tmp_path / "en.usfm", book("MRK", {1: "A", 2: "B", 3: "C", 4: "D"}))
    expected = [("Mtoto ana soma sasa", "A"), ("Mbwa na maji", "B C"), ("", "D")]
    assert paired(path, english) == paired(tmp_path / "sw", english) == expected
    write(tmp_path / "sw/release/versification.vrs", "MRK 1:3\nMRK 1:2-3 = MRK 1:3-4")
    assert ("Mbwa na maji", "C D") in paired(tmp_path / "sw", english)
    with pytest.raises(InputError, match=r"MRK 1: \\v has no number"):
        paired(write(path, USX.replace('number="2-3"', "")), english)


@pytest.mark.parametrize("packing", [None, "zip"])
@pytest.mark.parametrize(
    ("name", "settings", "encoding"),
    [
        ("41MATfr.SFM", "", "utf-8"),
        ("41MATfr.SFM", "<Encoding>1252</Encoding>", "cp1252"),
        ("41MATfr.SFM", "<Encoding>1252</Encoding>", "utf-8-sig"),
        ("41MAT.FRA", '<Naming PrePart="" PostPart=".fra" BookNameForm="41MAT"/>', "utf-8"),
        ("fr-MAT", '<Naming PrePart="fr-" PostPart=""/><Encoding>28591</Encoding>', "latin-1"),
        ("41.ptu", "<FileNamePostPart>.ptu</FileNamePostPart>", "utf-8"),
    ],
)
def test_a_paratext_project_is_read_by_its_settings(tmp_path, packing, name, settings, encoding):
    write(tmp_path / "fr" / name, book("MAT", {1: "été"}), encoding)
    write(tmp_path / "fr/Settings.xml", f"<ScriptureText>{settings}</ScriptureText>")
    for copy in (f"PrintDraft/{name}", "Drafts/41MAT.SFM", f"{name}.BAK"):
        write(tmp_path / "fr" / copy, book("MAT", {1: "draft"}))
    if "Part" in settings:
        write(tmp_path / "fr/Copy of Matthew.SFM", book("MAT", {1: "draft"}))
        write(tmp_path / "fr/notes.txt", "note " * 50)
    french = tmp_path / "fr"
    if packing:
        french = shutil.make_archive(tmp_path / "packed", packing, tmp_path, "fr")
    english = write(tmp_path / "en.usfm", book("MAT", {1: "summer"}))
    assert paired(french, english) == paired(tmp_path / "fr" / name, english) == [("été", "summer")]
    assert "".join(read_corpus(Source.of(french))) == "été\n"


def test_settings_govern_only_their_own_folder(tmp_path):
    settings = '<ScriptureText><Naming PostPart=".SFM"/></ScriptureText>'
    write(tmp_path / "old/lug.ssf", settings)
    write(tmp_path / "old/lug/41MAT.SFM", book("MAT", {1: "emu"}))
    assert "".join(read_corpus(Source.of(tmp_path / "old"))) == "emu\n"
    write(tmp_path / "all/lug/Settings.xml", settings)
    write(tmp_path / "all/lug/41MAT.SFM", book("MAT", {1: "emu"}))
    write(tmp_path / "all/42MRK.SFM", book("MRK", {1: "bbiri"}))
    assert "".join(read_corpus(Source.of(tmp_path / "all"))) == "emu\nbbiri\n"
