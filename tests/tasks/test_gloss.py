"""Glosses in a space small enough to reason about."""

import json
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from isogloss import InputError, Space, gloss
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.tasks.gloss import layout
from isogloss.text.lexicon import Lexicon, Pair
from isogloss.words.evidence import Evidence, LinkCounts
from isogloss.words.ranking import Ranking

AXES = ("money", "seat", "park", "horse", "many", "ice", "cream", "plate")
GERMAN = {
    "bank": "money seat",
    "geld": "money",
    "park": "park seat",
    "pferd": "horse",
    "pferde": "horse horse many",
    "pferch": "plate",
    "ross": "horse",
    "kalte": "ice",
    "ente": "cream",
}
ENGLISH = {
    "bank": "money",
    "bench": "seat",
    "money": "money money many",
    "park": "park",
    "horse": "horse",
    "horses": "horse horse many",
    "pen": "plate",
    "cold": "ice",
    "duck": "cream",
}
LISTED = "bank:bank,bank:bench,geld:money,park:park,pferd:horse,kalte:cold,ente:duck"
LEMMAS = {"de": {"pferde": "pferd"}, "en": {"horses": "horse"}}  # Nine words teach no morphology.


def language(meanings):
    rows = [[meaning.split().count(axis) for axis in AXES] for meaning in meanings.values()]
    return Language(list(meanings), np.array(rows, np.float32))


def make_space(*more):
    pairs = [Pair(*pair.split(":")) for pair in LISTED.split(",")]
    lexicon = Lexicon.weighted([*pairs, Pair("kalte ente", "wine punch"), *more])
    languages = {"de": language(GERMAN), "en": language(ENGLISH)}
    return Space(languages, {}, {("de", "en"): lexicon}, None, Models(lemmas=LEMMAS))


SPACE = make_space()


def glosses(text, space=SPACE):
    return gloss(space, text, "de", "en")[0]


def test_the_sense_follows_the_sentence():
    money, seat = glosses("Bank Geld")[0], glosses("Bank Park")[0]
    assert (money.gloss, money.alternatives, money.basis) == ("bank", ("bench",), "dictionary")
    assert (seat.gloss, seat.alternatives, seat.guessed) == ("bench", ("bank",), False)


def test_a_phrase_stays_together_but_not_across_punctuation():
    assert [(g.text, g.gloss) for g in glosses("Kalte\nEnte")] == [("Kalte\nEnte", "wine punch")]
    assert [g.gloss for g in glosses("kalte, Ente")] == ["cold", "duck"]


def test_a_form_needs_both_the_lemma_and_the_meaning_of_its_headword():
    assert [(g.gloss, g.basis, g.headword, g.guessed) for g in glosses("pferde pferch ross")] == [
        ("horses", "form", "pferd", True),
        ("pen", "guess", None, True),
        ("horse", "guess", None, True),
    ]


def test_a_pair_from_links_is_no_headword():
    space = make_space(Pair("pferche", "pen", 0.5, "links"))
    assert glosses("pferch", space)[0].headword is None


def test_numbers_and_names_are_copied_and_nothing_is_made_up():
    assert [(g.gloss, g.basis) for g in glosses("Xyz 1,000 Kampala Ross xyz")] == [
        (None, "unknown"),
        ("1,000", "number"),
        ("Kampala", "name"),
        ("horse", "guess"),
        (None, "unknown"),
    ]


def test_the_dictionary_serves_both_ways_and_one_language_is_refused():
    assert gloss(SPACE, ["wine punch", "…"], "en", "de")[0][0].gloss == "kalte ente"
    assert gloss(SPACE, ["…", ""], "en", "de") == [[], []]
    with pytest.raises(InputError, match="two different"):
        gloss(SPACE, "bank", "de", "de")


@given(st.lists(st.sampled_from([*GERMAN, " ", "\n", ", ", "e\u0301", "İ", "ﬁ", "’", "7"])))
def test_glosses_point_to_their_text_in_order(parts):
    text, end = "".join(parts), 0
    for each in glosses(text):
        assert end <= each.start < each.end and text[each.start : each.end] == each.text
        end = each.end


@pytest.mark.parametrize(
    ("links", "uses", "shown"),
    [
        ({"pen": 20, "horse": 2}, 30, "horse (pen?)"),
        ({"pen": 20, "horse": 8}, 30, "horse"),
        ({"pen": 20}, 300, "horse"),
        ({"pen": 3}, 3, "horse"),
        ({"horses": 20}, 30, "horse"),
        ({}, 30, "horse"),
    ],
)
def test_a_listed_word_shows_a_far_commoner_sense_that_its_entry_lacks(
    monkeypatch, links, uses, shown
):
    counts = csr_array(np.array([[links.get(word, 0) for word in ENGLISH]], np.float32))
    linked = LinkCounts(["pferd"], list(ENGLISH), counts, np.array([uses]), np.ones(len(ENGLISH)))
    space = make_space()
    evidence = Evidence.gather(space.lexicons["de", "en"], linked, space["en"])
    space.models = Models(lemmas=LEMMAS, rankings=(Ranking(("de", "en"), evidence, None, None),))
    monkeypatch.setattr(space, "translate_all", SPACE.translate_all)  # It has no network.
    assert [*map(layout.label, glosses("Pferd Geld", space))] == [shown, "money"]


def test_a_token_past_the_limit_is_left_unglossed(cli, tmp_path):
    long = "x" * 220
    found = glosses(f"Geld {long} {long.title()} Pferd")
    assert [each.gloss for each in found] == ["money", None, None, "horse"]
    SPACE.save(tmp_path / "space")
    printed = cli("gloss", tmp_path / "space", "--from", "de", "--to", "en", stdin=f"Geld {long}")
    assert printed.out.split() == ["Geld", "money", long, "?"]


@pytest.mark.parametrize(
    "marked",
    [
        "\\id MAT\n\\c 1\n\\p\n\\v 1 Geld\\f + \\ft note\\f* Park\n\\v 2 \\wj Pferd\\wj*\n",
        "\\v 1 Geld Park \\v 2 Pferd",
        '<?xml version="1.0"?>\n<t\n id="a"><!-- b -->\n<s>Geld P&#97;rk</s>\n<s>Pferd</s></t>',
        "<div><style>p { top: 0 }</style>\n<p>Geld <b>Park</b>\n<p>Pferd</div>",
        '<cesDoc><cesHeader>title</cesHeader><seg id="b.MAT.1.1" type="verse">Geld Park</seg>'
        '<seg id="b.MAT.1.2" type="verse">Pferd</seg></cesDoc>',
    ],
)
def test_a_marked_document_is_glossed_without_its_markup(cli, tmp_path, marked):
    found = gloss(SPACE, marked, "de", "en")
    assert [[each.gloss for each in line] for line in found] == [["money", "park"], ["horse"]]
    SPACE.save(tmp_path / "space")
    printed = cli("gloss", tmp_path / "space", "--from", "de", "--to", "en", "--json", stdin=marked)
    assert [json.loads(line)["text"] for line in printed.out.splitlines()] == ["Geld Park", "Pferd"]


def test_markup_inside_a_sentence_is_skipped_and_a_letter_in_brackets_is_not():
    found = glosses('Geld <i lang="de">Park</i> \\wj Pferd\\wj*')
    assert [(each.text, each.start) for each in found] == [("Geld", 0), ("Park", 18), ("Pferd", 31)]
    assert [each.text for each in glosses("<ng> Geld")] == ["ng", "Geld"]


@pytest.mark.parametrize("text", ["cold duck pen horses", "лошадь", "ፈረስ ገንዘብ"])
def test_another_language_or_script_is_refused(text):
    with pytest.raises(InputError, match="does not seem to be in de"):
        glosses(text)


def test_a_foreign_line_gets_no_glosses_and_stops_nothing(caplog):
    lines = ["cold duck park pen horses", "Horse Duck Pen Money 1984", *["kalte pferde"] * 3]
    foreign, names, *own = gloss(SPACE, lines, "de", "en")
    assert [each.basis for each in foreign] == ["unknown"] * 5
    assert names[-1].basis == "number" and own[0][0].gloss == "cold"
    assert "such as 'cold duck park pen horses'" in caplog.text
    assert [each.gloss for each in glosses("Horse Duck Pen Money")[1:]] == ["Duck", "Pen", "Money"]


def test_text_is_aligned_and_wrapped():
    assert layout.as_text(glosses("Geld, pferde 馬 kalte Ente"), 20).split("\n") == [
        "Geld   pferde   馬",
        "       <pferd",
        "money  horses?  ?",
        "",
        "kalte Ente",
        "wine punch",
    ]


def test_the_command_prints_text_json_and_a_page(cli, tmp_path):
    make_space(Pair("ross", '<b x="1">&amp;')).save(tmp_path / "space")
    command = "gloss", tmp_path / "space", "--from", "de", "--to", "en"
    assert cli(*command, "Geld", "Pferd").out == "Geld\nmoney\n\nPferd\nhorse\n"
    typed = "\ufeffBank Park\r\npferde\r\n"
    first, second = map(json.loads, cli(*command, "--json", stdin=typed).out.splitlines())
    assert (first["text"], first["glosses"][1]["start"]) == ("Bank Park", 5)
    [form] = second["glosses"]
    assert (form["headword"], form["guessed"]) == ("pferd", True)
    assert [(each["text"], each["gloss"]) for each in form["morphemes"]] == [("pferde", "horses")]

    page, shown = HTMLParser(), []
    page.handle_data = shown.append
    page.feed(cli(*command, "--html", "ross pferde").out)
    assert {'<b x="1">&amp;', "horses?"} <= set(shown)
    assert "choose one" in cli(*command, "--html", "--json", "ross").error
    assert "no language 'fr'" in cli(*command[:-1], "fr").error
