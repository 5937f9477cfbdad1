"""Properties of the spelling rule, on generated dictionaries and texts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.inputs.spelling import read_rules, spell_text
from isogloss.text.spelling import Fold
from isogloss.text.tokenizer import Tokenizer

seeded = settings(derandomize=True, deadline=None, max_examples=60)

LETTERS = [*"atkşșéeкиيیك", "и\u0301", "ʼ", "ǃ", "a꞉"]
STEM = st.lists(st.sampled_from(LETTERS), max_size=3).map(lambda more: "k" + "".join(more))
HEADWORD = st.tuples(
    st.sampled_from(["", "", "", "'", "!", "|", "||"]),
    STEM,
    st.sampled_from(["", "", "", ":a", "'a", '"a', "-a"]),
    st.sampled_from(["", "", "'"]),
).map("".join)
HEADWORDS = st.lists(HEADWORD, min_size=1, max_size=8, unique=True)
SETTINGS = ["{}", "{}.", "({}),", "“{}”", "{}!", "so: {}; so", "{}?", "so—{}—so"]
CHARACTERS = "abAşșß'’ʼ1ӏ_ \u0301\u200c"


def learned(headwords, words, **options):
    entries = {word: [f"sense {number}"] for number, word in enumerate(headwords)}
    text, rule = " ".join(words) + "\n", read_rules(None, ["x"])["x"]
    return spell_text(iter([text]), Tokenizer(**options), entries, rule, "text")


@seeded
@given(
    st.lists(st.text(CHARACTERS, max_size=6), min_size=1, max_size=5),
    st.dictionaries(st.sampled_from("abşș'_1\u0301"), st.sampled_from([*"abşș ", ""]), max_size=5),
    st.booleans(),
)
def test_folding_twice_is_folding_once(words, folds, caseless):
    fold = Fold(tuple(folds.items()), caseless)
    keys = list(map(fold, words))
    assert list(map(fold, keys)) == keys
    assert fold.of_all(words * 100) == keys * 100


@seeded
@given(HEADWORDS, st.lists(HEADWORD, max_size=8), st.booleans())
def test_spelling_twice_is_spelling_once(headwords, others, keep_case):
    corpus, tokenizer = learned(headwords, headwords[::2] + others, keep_case=keep_case)
    for word in [*corpus.words, *map(tokenizer.word, headwords)]:
        assert tokenizer.word(word) == word


@seeded
@given(HEADWORDS, st.lists(HEADWORD, max_size=8))
def test_any_headword_is_found_in_a_sentence_that_holds_it(headwords, others):
    corpus, tokenizer = learned(headwords, headwords + others)
    for headword in headwords:
        word = tokenizer.word(headword)
        assert word in corpus.words
        for sentence in (setting.format(headword) for setting in SETTINGS):
            places = [
                sentence[t.start : t.end] for t in tokenizer.tokens(sentence) if t.word == word
            ]
            assert places == [headword]


@seeded
@given(HEADWORDS, st.lists(HEADWORD, max_size=8))
def test_headwords_with_different_meanings_stay_different(headwords, others):
    _, tokenizer = learned(headwords, headwords + others)
    assert len(set(map(tokenizer.word, headwords))) == len(headwords)


@seeded
@given(HEADWORDS, st.text("ak1.,'’ʼ:!|\"“()-é\u0301\u094d՞ \n\xa0") | st.text(), st.booleans())
def test_a_corpus_is_read_as_a_query_is(headwords, text, pretokenized):
    text = f"{text} {' '.join(headwords)}"
    corpus, tokenizer = learned(headwords, [text], pretokenized=pretokenized)
    assert corpus.spell(corpus.tokens) == tokenizer(text.replace("\0", " "))


@pytest.mark.parametrize("alike", [True, False])
def test_letters_are_interchanged_only_if_text_and_dictionary_both_show_it(alike):
    stems = [first + last for first in "ለመረበተ" for last in "ነከገ"]
    words = [letter + stem for stem in stems for letter in "ሰሰሠ"] + ["ሰው"]
    entries = {word: [word[1:] if alike else word] for word in words[:9]}
    rule = read_rules(None, ["x"])["x"]
    corpus, tokenizer = spell_text(iter([" ".join(words)]), Tokenizer(), entries, rule, "text")
    assert len(corpus.words) == (16 if alike else 31)
    assert tokenizer.word("ሠው") == ("ሰው" if alike else "ሠው")
    _, tokenizer = spell_text(iter([" ".join(words[::3])]), Tokenizer(), entries, rule, "text")
    assert tokenizer.spelling.describe() == "plain"


@pytest.mark.parametrize(("shape", "uses"), [("{0}{1}ን", 1), ("{1}{0}ን", 60)])
def test_suffixes_and_slips_of_typing_are_no_interchanged_letters(shape, uses):
    stems = [first + last for first in "ለመረበተ" for last in "ነከገ"]
    usual, other = ([shape.format(stem, letter) for stem in stems] for letter in "ቱት")
    entries = {
        word: [stem] for each in (usual, other) for word, stem in zip(each, stems[:4], strict=False)
    }
    text = " ".join(usual * uses + other + ["ት"] * 1000)
    rule = read_rules(None, ["x"])["x"]
    assert spell_text(iter([text]), Tokenizer(), entries, rule, "text")[1].spelling.same == ()
