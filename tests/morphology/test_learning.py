"""Planted paradigms are recovered, and what a person or a lexicon says is repeated."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.morphology.learning import learn
from isogloss.text.grammar import Listed

PREFIXES, SUFFIXES = ("", "ba", "tu", "teba", "ya"), ("", "mi", "lor", "lormi")


def _stems(count, consonants="dfgknprsvz", vowels="aeiou"):
    draw, syllables = random.Random(1), ["".join(each) for each in product(consonants, vowels)]
    return list(dict.fromkeys("".join(draw.choices(syllables, k=3)) for _ in range(count)))


def _text(paradigms):
    """Zipf's law over stems and cells, so that most forms never occur."""
    draw, counts = random.Random(2), {}
    for rank, forms in enumerate(paradigms, 3):
        for cell, form in enumerate(forms, 1):
            if count := int(draw.expovariate(rank * cell / 900)):
                counts[form] = count
    return dict(sorted(counts.items(), key=lambda each: -each[1]))


STEMS = _stems(300)
PARADIGMS = {stem: [p + stem + s for s in SUFFIXES for p in PREFIXES] for stem in STEMS}
LEMMAS = {form: stem for stem, forms in PARADIGMS.items() for form in forms}
COUNTS = _text(PARADIGMS.values())


def _share(morphology, expected):
    found = morphology.lemmas(expected)
    return sum(map(str.__eq__, found, expected.values())) / len(expected)


@pytest.fixture(scope="module")
def half_listed():
    return learn(COUNTS, STEMS[::2])


def test_seen_and_unseen_forms_are_tied_to_their_headwords(half_listed):
    listed = {form: stem for form, stem in LEMMAS.items() if stem in STEMS[::2]}
    for seen in True, False:
        expected = {form: stem for form, stem in listed.items() if (form in COUNTS) == seen}
        assert len(expected) > 500
        # A common form that takes all the prefixes looks like a derived word, and may stay apart.
        assert _share(half_listed, expected) > 0.9
        found = zip(half_listed.analyse(list(expected)), expected.values(), strict=True)
        assert sum(each.listed and each.lemma != stem for each, stem in found) < 0.01 * len(
            expected
        )


def test_a_form_whose_headword_is_missing_is_given_no_other(half_listed):
    forms = [form for stem in STEMS[1::2] for form in PARADIGMS[stem]]
    assert sum(each.listed for each in half_listed.analyse(forms)) < 0.03 * len(forms)


def test_families_are_found_with_no_headwords():
    morphology = learn(COUNTS)
    assert _share(morphology, {form: LEMMAS[form] for form in COUNTS}) > 0.9
    assert set(morphology.family(f"teba{STEMS[0]}")) == set(PARADIGMS[STEMS[0]]) & set(COUNTS)


def test_a_citation_form_may_have_an_affix_of_its_own():
    morphology = learn(COUNTS, [f"ku{stem}" for stem in STEMS])
    assert _share(morphology, {form: f"ku{LEMMAS[form]}" for form in COUNTS}) > 0.9


def test_a_chain_of_affixes_is_cut_into_its_members(half_listed):
    (analysis,) = half_listed.analyse([f"tu{STEMS[0]}lormi"])
    assert [(each.text, each.kind) for each in analysis.morphemes] == [
        ("tu", "prefix"),
        (STEMS[0], "stem"),
        ("lor", "suffix"),
        ("mi", "suffix"),
    ]


def test_a_suffix_may_change_the_vowel_of_a_syllables_sign():
    rows = [ord(sign) for sign in "ለመረሰቀበተነከደገፈ"]
    draw = random.Random(1)
    roots = dict.fromkeys(tuple(draw.sample(rows, 3)) for _ in range(250))
    endings = (0, ""), (1, ""), (3, "ል"), (5, "ን"), (0, "ች")
    paradigms = [[f"{chr(a)}{chr(b)}{chr(c + v)}{end}" for v, end in endings] for a, b, c in roots]
    morphology = learn(_text(paradigms), [forms[0] for forms in paradigms])
    assert _share(morphology, {form: each[0] for each in paradigms for form in each[1:]}) > 0.9


def test_an_elided_word_is_a_clitic_but_a_letter_is_not():
    elided = {f"l'{stem}": 3 for stem in STEMS[:20]}
    letters = {f"ng'{stem[::-1]}": 3 for stem in STEMS[:20]}
    morphology = learn(COUNTS | elided | letters, STEMS)
    clitic, letter = morphology.analyse([f"l'ba{STEMS[30]}", next(iter(letters))])
    assert clitic.lemma == STEMS[30]
    assert (clitic.morphemes[0].text, clitic.morphemes[0].kind) == ("l'", "clitic")
    assert all(each.kind != "clitic" for each in letter.morphemes)


def test_a_lexicons_forms_and_affixes_are_repeated_and_a_decision_outranks_them():
    first, second, third = STEMS[:3]
    listed = [
        Listed(first, forms=("wumpo", "zilch")),
        Listed("mi", "suffix", glosses=("PL",), written="-mi"),
    ]
    decided = {"zilch": second, f"ba{third}": f"ba{third}"}
    morphology = learn(COUNTS, STEMS, listed, decided)
    assert morphology.ties(["wumpo", *decided]) == [(first, 1), (second, 1), (f"ba{third}", 1)]
    assert morphology.lemmas(["tuwumpo"]) == [first]
    assert morphology.analyse([f"{first}mi"])[0].morphemes[-1].gloss == "PL"


def test_words_that_share_only_an_affix_do_not_crowd_out_the_base():
    rhymes = [f"{onset}usalormi" for onset in "bdfghjklmnprstvz"]
    morphology = learn(COUNTS | dict.fromkeys(rhymes, 2) | {"usa": 50})
    assert morphology.lemmas(["usalormi"]) == ["usa"]


@pytest.mark.parametrize("counts", [{}, {"a": 1}, {"12": 3, "?": 1}])
def test_next_to_no_text_ties_nothing(counts):
    assert learn(counts).lemmas(["walked", "12"]) == ["walked", "12"]


@settings(max_examples=25)
@given(st.lists(st.text("abdgiklmortu'-é́ም1 ", max_size=14), max_size=6))
def test_any_words_are_spelled_by_their_morphemes_and_answered_as_if_alone(half_listed, words):
    for each in half_listed.analyse(words):
        assert "".join(morpheme.text for morpheme in each.morphemes) == each.word
        assert 0 <= each.confidence <= 1
        (alone,) = half_listed.ties([each.word])
        assert (alone.lemma, alone.confidence) == (each.lemma, pytest.approx(each.confidence, 1e-3))
