"""Interlinear texts to sentences and back, with nothing lost and every guess marked."""

import shutil
from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss import InputError, read_dictionary
from isogloss.formats.field.interlinear.lines import parse_of, read_lines, written_lines
from isogloss.formats.field.interlinear.read import read_analysed, read_text
from isogloss.formats.field.interlinear.write import write_glossed
from isogloss.formats.sources import Source
from isogloss.text.interlinear import Morph, Parse, Sentence, Word

PAIR = "xx", "en"
GUESS = parse_of("koti-n", "cat-GEN")[0]
FLEXTEXT = """<?xml version="1.0" encoding="utf-8"?>
<document version="2"><!-- kept -->
<interlinear-text guid="g1"><item type="title" lang="en">Pets</item>
<paragraphs><paragraph><phrases><phrase begin-time-offset="10" end-time-offset="900" speaker="Ana">
<item type="segnum" lang="en">1</item><words>
<word guid="w1"><item type="txt" lang="xx">Hunds</item><morphemes>
<morph type="root">
<item type="txt" lang="xx">hund</item><item type="gls" lang="en">dog</item></morph>
<morph type="suffix">
<item type="txt" lang="xx">-s</item><item type="gls" lang="en">PL</item></morph>
</morphemes></word>
<word guid="w2"><item type="txt" lang="xx">kotin</item></word>
<word><item type="punct" lang="xx">.</item></word>
</words><item type="gls" lang="en">The cat's dogs.</item><item type="note" lang="en">Odd.</item>
</phrase></phrases></paragraph></paragraphs></interlinear-text></document>"""
SFM = """\\_sh v3.0  400  Text
\\id Pets
\\ref 1
\\ELANBegin 0.010
\\ELANEnd 0.900
\\ELANParticipant Ana
\\tx Hunds   kotin .
\\mb hund -s koti -n
\\ge dog -PL *** -***
\\ft The cat's dogs.
\\nt Odd,
 and long.
""".replace("\n", "\r\n")


def _tier(name, kind, parent, *cells):
    inner = "".join(
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{key}" ANNOTATION_REF="{above}"'
        + f' PREVIOUS_ANNOTATION="{before}"' * bool(before)
        + f"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        for key, above, before, text in cells
    )
    return (
        f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}" PARENT_REF="{parent}">{inner}</TIER>'
    )


ELAN = f"""<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" FORMAT="2.8" VERSION="2.8"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="EAFv2.8.xsd">
<HEADER TIME_UNITS="milliseconds">
<MEDIA_DESCRIPTOR MEDIA_URL="a.wav" MIME_TYPE="audio/x-wav"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="10"/>
<TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="900"/></TIME_ORDER>
<TIER TIER_ID="tx" LINGUISTIC_TYPE_REF="u" PARTICIPANT="Ana"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">
<ANNOTATION_VALUE>Hunds kotin.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
{_tier("word", "parts", "tx", ("a2", "a1", "", "Hunds"), ("a3", "a1", "a2", "kotin"))}
{_tier("mb", "parts", "word", ("a4", "a2", "", "hund"), ("a5", "a2", "a4", "-s"))}
{_tier("ge", "one", "mb", ("a6", "a4", "", "dog"), ("a7", "a5", "", "PL"))}
{_tier("ft", "one", "tx", ("a8", "a1", "", "The cat's dogs."))}
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="u" TIME_ALIGNABLE="true"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" CONSTRAINTS="Symbolic_Subdivision"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="one" CONSTRAINTS="Symbolic_Association"/>
</ANNOTATION_DOCUMENT>"""
FILES = {".flextext": FLEXTEXT, ".sfm": SFM, ".eaf": ELAN}


def source(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return Source.of(folder / name)


def guessed(given, out, parse=GUESS):
    """Write a file with one guess for each of its open words."""
    files, sentences = read_text(given, PAIR)
    filled = (
        each._replace(
            words=tuple(
                Word(w.text, parse, True, True, 0.62) if w.is_open else w for w in each.words
            )
        )
        for each in sentences
    )
    write_glossed(filled, out, PAIR, files)
    return Source.of(out)


def holds(whole, part):
    """Whether an element has all of another's attributes, text and children, in their order."""
    children = iter(whole)
    same = (whole.tag, whole.attrib, (whole.text or "").strip())
    return same == (part.tag, part.attrib, (part.text or "").strip()) and all(
        any(holds(child, each) for child in children) for each in part
    )


@pytest.mark.parametrize("to", FILES)
@pytest.mark.parametrize("of", FILES)
def test_analyses_times_and_marks_go_from_any_format_to_any(tmp_path, of, to):
    out = guessed(source(tmp_path, f"in{of}", FILES[of]), tmp_path / f"out{to}")
    [sentence] = read_analysed(out, PAIR)
    own, ours = sentence.words[:2]
    assert (own.approved.forms, own.approved.gloss) == ("hund-s", "dog-PL")
    assert (ours.approved, ours.parse.gloss, ours.confidence) == (None, "cat-GEN", 0.62)
    about = sentence.speaker, sentence.times, sentence.translation
    assert about == ("Ana", (10, 900), "The cat's dogs.")


@pytest.mark.parametrize("suffix", FILES)
def test_a_file_keeps_all_that_it_had_and_a_second_guess_replaces_the_first(tmp_path, suffix):
    given, other = source(tmp_path, f"in{suffix}", FILES[suffix]), parse_of("koti-n", "hat-ACC")[0]
    once = guessed(given, tmp_path / f"1{suffix}")
    twice = guessed(once, tmp_path / f"2{suffix}", other)
    assert b"hat-ACC?62%" in twice.data and b"GEN" not in twice.data
    if suffix == ".sfm":
        lines = "\\mb hund-s koti-n .\r\n\\ge dog-PL cat-GEN .\r\n\\auto _ cat-GEN?62% _\r\n"
        before, after = SFM[: SFM.index("\\mb")], SFM[SFM.index("\\ft") :]
        assert once.data.decode() == before + lines + after
    else:
        assert holds(fromstring(twice.data), fromstring(given.data))


def test_flex_is_told_that_morphs_and_gloss_are_guesses(tmp_path):
    out = guessed(source(tmp_path, "in.flextext", FLEXTEXT), tmp_path / "out.flextext")
    own, ours, _ = fromstring(out.data).iter("word")
    assert not own.findall(".//*[@analysisStatus]") and b"<!-- kept -->" in out.data
    judged = ours.find("morphemes"), ours.find("item[@type='gls']")
    assert [each.get("analysisStatus") for each in judged] == ["guess", "guess"]


@pytest.mark.parametrize("of", FILES)
def test_pympi_opens_what_is_written(tmp_path, of):
    pympi = pytest.importorskip("pympi")
    guessed(source(tmp_path, f"in{of}", FILES[of]), tmp_path / "out.eaf")
    eaf = pympi.Eaf(str(tmp_path / "out.eaf"))
    [tier] = (name for name in eaf.tiers if name in ("ge", "gloss@Ana"))
    found = [each[:3] for each in eaf.get_annotation_data_for_tier(tier)]
    assert found == [(10, 900, gloss) for gloss in ("dog", "PL", "cat", "GEN")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\\tx a b\n\\ge \n\\ft x\n", r"no glosses under \\ge"),
        ("\\ref 1\n\\tx a b\n\\mb a b\n\\ge one\n", "line 2: the morpheme line has 2 items, and"),
        ("just text\n", "is no interlinear text"),
    ],
)
def test_what_cannot_be_learned_from_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_analysed(source(tmp_path, "in.sfm", text), PAIR)


def test_a_word_with_too_few_glosses_is_named_and_loses_its_cut(tmp_path, caplog):
    text = "\\ref 1\n\\tx as\n\\mb a-s\n\\ge one\n"
    [sentence] = read_analysed(source(tmp_path, "in.sfm", text), PAIR)
    assert "line 2: 'a-s' has not as many morphemes" in caplog.text
    assert sentence.words[0].approved == Parse((Morph("", "one"),))


def test_unequal_lines_are_also_named_when_they_are_read_as_a_dictionary(tmp_path, caplog):
    text = "\\ref 1\n\\tx hund\n\\mb hund\n\\ge dog\n\\ref 2\n\\tx a b\n\\mb a b\n\\ge one\n"
    assert read_dictionary(source(tmp_path, "in.sfm", text).path, PAIR) == [("hund", "dog")]
    assert "line 7: \\mb has 2 items, and \\ge 1" in caplog.text


def test_other_markers_are_named_after_the_path(tmp_path):
    source(tmp_path, "in.sfm", "\\ref 1\n\\tx hunds\n\\ge dogs\n\\gf chien-PL\n")
    [sentence] = read_analysed(Source.of(f"{tmp_path}/in.sfm#gloss=gf"), ("xx", "fr"))
    assert sentence.words[0].approved.gloss == "chien-PL"


_MORPHS = st.lists(
    st.tuples(st.text("ab -=", max_size=3), st.text("aB .-=", max_size=4)).map(lambda e: Morph(*e)),
    min_size=1,
    max_size=3,
)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b,", "-", "«a", "a-b"]), _MORPHS), min_size=1, max_size=4
    )
)
def test_any_guesses_have_one_item_for_each_word_and_are_read_back_as_guesses(items):
    words = [
        Word(text, None if text == "-" else Parse(tuple(m)), True, text != "-") for text, m in items
    ]
    lines = written_lines(words)
    assert len(lines.gloss.split()) == len(words)
    read, fault = read_lines(lines)
    assert not fault and not any(each.approved for each in read)


def test_a_page_and_a_sheet_keep_text_as_text(tmp_path):
    words = Word("<b>x", parse_of("x", "<i>&amp;")[0]), Word("kotin", GUESS, True, True, 0.62)
    sentence = Sentence("", words, "=1+1", "MRK 1:1")
    for name in "out.html", "out.xlsx":
        write_glossed([sentence], tmp_path / name, PAIR)
    page, shown = HTMLParser(), []
    page.handle_data = shown.append
    page.feed((tmp_path / "out.html").read_text("utf-8"))
    assert {"<b>x", "<i>&amp;", "MRK 1:1", "koti-n", "?", "62"} <= set(shown)
    _, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert (first[7].value, first[9].value, first[9].data_type) == ("person", "=1+1", "s")
    assert [second[at].value for at in (0, 4, 7, 8)] == ["MRK 1:1", "cat-GEN", "guess", 0.62]


def test_a_page_s_columns_are_aligned_and_wrap(tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    words = (Word("kotin", GUESS, True, True, 0.62), Word(","), Word("a")) * 20
    write_glossed([Sentence("", words)], tmp_path / "out.html", PAIR)
    with api.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "out.html").as_uri())
        script = "all => all.map(c => [...c.children].map(e => [e.offsetLeft, e.offsetTop]))"
        columns = page.eval_on_selector_all("div > span", script)
        assert page.evaluate("document.body.scrollWidth <= innerWidth")
    assert all(len({left for left, _ in cells}) == 1 for cells in columns)
    rows = {tuple(top for _, top in cells) for cells in columns}
    assert len(rows) == len({row[0] for row in rows}) > 1
