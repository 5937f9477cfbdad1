"""A generated language with prefixes: each planted lexeme must come out as one entry."""

import csv
import random
from collections import Counter
from xml.etree import ElementTree

import pytest

import isogloss
from isogloss.formats.dictionaries.entries import Accepted
from isogloss.morphology.model import Tie
from isogloss.tasks.induce.bases import irregular_bases, supported_bases
from isogloss.tasks.induce.citation import Choice, citation_forms
from isogloss.tasks.induce.headwords import Filer
from isogloss.tasks.induce.kin import Member, leaders

_CHANCE = random.Random(0)
NOUN = {"ki": "", "vi": "s"}
VERB = {"ku": "", "ana": "s", "ali": "ed", "aki": "ing", "wata": ""}


def made_up(count, *letters):
    words = ("".join(map(_CHANCE.choice, letters)) for _ in range(2 * count))
    return list(dict.fromkeys(words))[:count]


STEMS = made_up(240, *["bdfglmnprstz", "aeiou"] * 3)
GLOSSES = made_up(240, "bcfhjlmpw", "aeiou", "lnr", "bcfmpt", "aeiou", "kmpt")
AFFIXES = [NOUN, VERB] * 120
PLANTED = [
    [(prefix + stem, gloss + ending) for prefix, ending in affixes.items()]
    for stem, gloss, affixes in zip(STEMS, GLOSSES, AFFIXES, strict=True)
]
LISTED, UNLISTED = PLANTED[:120], PLANTED[120:]
OTHERS = [("Petro", "Peter"), ("Roho Mtakatifu", "Holy Spirit"), ("nchi kavu", "dry land")]


def lines():
    chance = random.Random(1)
    for line in range(1500):
        lexemes = chance.sample(PLANTED, chance.randint(3, 7))
        units = [chance.choice([*forms, forms[0]]) for forms in lexemes] + OTHERS[line % 160 :][:1]
        yield tuple(map(" ".join, zip(*units, strict=True)))


def trained(**inputs):
    return isogloss.train(parallel={"sw:en": list(lines())}, dim=32, epochs=1, threads=1, **inputs)


@pytest.fixture(scope="module")
def unaided():
    return isogloss.induce(trained(), "sw", "en", min_count=1)


@pytest.fixture(scope="module")
def aided(tmp_path_factory):
    lexicon = tmp_path_factory.mktemp("lexicon") / "lexicon.sfm"
    records = (
        f"\\lx {forms[0][0]}\n\\ps {'n' if len(forms) == 2 else 'v'}\n\\ge {forms[0][1]}\n\n"
        for forms in LISTED
    )
    lexicon.write_text("".join(records), "utf-8")
    return trained(dictionaries={"sw:en": lexicon})


def whole(entries, planted):
    """The share of the planted lexemes whose headword, translation and forms are all right."""
    found = {(e.word, e.translation, frozenset(form.word for form in e.forms)) for e in entries}
    used = {word for line, _ in lines() for word in line.split()}
    wanted = {(*forms[0], frozenset(dict(forms).keys() & used)) for forms in planted}
    return len(found & wanted) / len(wanted)


def test_with_no_dictionary_a_lexeme_is_one_row_with_its_counts_and_a_confidence(unaided):
    lexemes = [each for each in unaided if each.kind == "lexeme"]
    assert whole(lexemes, PLANTED) > 0.85
    counts = Counter(word for line, _ in lines() for word in line.split())
    for each in lexemes:
        assert dict(each.forms) == {word: counts[word] for word, _ in each.forms}
        assert each.count == sum(dict(each.forms).values()) and 0 < each.confidence < 1


def test_terms_and_then_names_come_after_the_lexemes(unaided):
    kinds = {(each.word, each.translation): each.kind for each in unaided}
    assert [kinds[pair] for pair in OTHERS] == ["name", "name", "term"]
    assert [*dict.fromkeys(each.kind for each in unaided)] == ["lexeme", "term", "name"]


def test_new_forms_are_told_from_new_lexemes_which_get_a_part_of_speech(aided):
    entries = isogloss.induce(aided, "sw", "en", min_count=1)
    forms, lexemes = ([e for e in entries if e.kind == kind] for kind in ("form", "lexeme"))
    assert whole(lexemes, UNLISTED) > 0.85
    homes = {word: each[0] for each in LISTED for word, _ in each[1:]}
    filed = [homes.get(form.word) == (e.word, e.translation) for e in forms for form in e.forms]
    assert all(filed) and len(filed) > 0.9 * len(homes)
    categories = {each[0][0]: "n" if len(each) == 2 else "v" for each in UNLISTED}
    right = [categories[e.word] == e.part_of_speech for e in lexemes if e.word in categories]
    assert sum(right) > 0.9 * len(UNLISTED)


def test_a_lexicon_gets_new_headwords_only_and_a_table_the_new_forms_too(aided, cli, tmp_path):
    aided.save(tmp_path / "space")
    for name in ("new.lift", "new.sfm", "new.tsv"):
        out = tmp_path / name
        cli("induce", tmp_path / "space", "--from=sw", "--to=en", "--out", out, check=True)
    with (tmp_path / "new.tsv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    new = [row for row in rows if row["kind"] != "form"]
    assert len(new) < len(rows) and not {e[0][0] for e in LISTED} & {row["sw"] for row in new}
    lift = ElementTree.parse(tmp_path / "new.lift").getroot()
    assert [each.findtext("lexical-unit/form/text") for each in lift] == [r["sw"] for r in new]
    assert lift.find("entry/sense/grammatical-info").get("value") == new[0]["part of speech"]
    record = (tmp_path / "new.sfm").read_text("utf-8").split("\n\n")[1].splitlines()
    assert record[:3] == [
        f"\\{m} {new[0][t]}" for m, t in (("lx", "sw"), ("ps", "part of speech"), ("ge", "en"))
    ]
    assert record[-1].startswith("\\pdv ") and record[-1][5:] in new[0]["forms"]


def test_an_accepted_form_is_filed_under_its_headword_only_with_that_meaning(aided):
    (headword, gloss), (form, inflected) = LISTED[0]
    accepted = [Accepted(form, inflected), Accepted(form, "unheard")]
    moved, kept = Filer(aided, ("sw", "en")).filed(accepted)
    assert moved == Accepted(headword, gloss, forms=(form,)) and kept == accepted[1]


def test_a_translation_keeps_its_lemma_only_where_the_translated_words_are_alike():
    lemmas = {"end": "end", "ends": "end", "ended": "end", "send": "end", "sending": "end"}
    partners = {"end": ["mwisho"], "ends": ["miisho"], "send": ["kutuma"], "sending": ["akituma"]}
    ties = {word: Tie(lemma, 0.7) for word, lemma in lemmas.items()}
    assert supported_bases(ties, partners) == lemmas | {"send": "send", "sending": "send"}


def test_an_irregular_form_gives_way_only_to_a_usual_translation_like_it():
    inflecting = {"see", "look", "sow"}
    assert irregular_bases({"saw": 40, "see": 30, "look": 50}, inflecting) == {"saw": "see"}
    assert irregular_bases({"seed": 40, "sow": 4}, inflecting) == {}


def test_words_are_joined_by_a_stem_and_a_meaning_together():
    words = {"kusamehe": "forgive", "wasamehe": "forgive", "ondolea": "forgive", "samehe": "fish"}
    assert leaders([Member(word, [meaning]) for word, meaning in words.items()]) == [0, 0, 2, 3]


def test_a_headword_looks_like_those_of_the_dictionary():
    choices = [[Choice("anasoma", 9, True), Choice("kusoma", 2, True), Choice("soma", 2, True)]]
    words = [prefix + stem for stem in STEMS for prefix in ("ana", "ku", "")]
    for prefix in ("ku", "ana"):
        headwords = [prefix + stem for stem in STEMS]
        assert citation_forms(choices, headwords, words) == [f"{prefix}soma"]
