import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.text.lexicon import Lexicon, Pair, language_pair, lexicon_between

words = st.text("abc", max_size=2)
pairs = st.lists(st.tuples(words, words))


@given(pairs)
def test_each_full_pair_is_kept_once_in_order(listed):
    expected = sorted({pair for pair in listed if all(pair)}, key=listed.index)
    lexicon = Lexicon.of(listed)
    assert list(lexicon) == expected
    assert list(lexicon.reversed()) == [pair[::-1] for pair in expected]
    grouped = [(word, each) for word, group in lexicon.translations().items() for each in group]
    assert sorted(grouped) == sorted(expected)


@given(pairs, st.sets(words), st.sets(words))
def test_rows_are_the_pairs_with_both_words_indexed(listed, sources, targets):
    left, right = ({word: i for i, word in enumerate(sorted(side))} for side in (sources, targets))
    lexicon = Lexicon.of(listed)
    rows = lexicon.rows(left, right)
    assert rows.shape[1] == 2
    assert rows.tolist() == [[left[s], right[t]] for s, t in lexicon if s in left and t in right]


def test_a_dictionary_serves_both_directions():
    lexicons = {("de", "en"): Lexicon.of([("haus", "house")])}
    assert list(lexicon_between(lexicons, "de", "en")) == [("haus", "house")]
    assert list(lexicon_between(lexicons, "en", "de")) == [("house", "haus")]
    assert not lexicon_between(lexicons, "de", "fr")


def test_language_codes_are_free_text():
    assert language_pair("pt-BR:en") == language_pair(("pt-BR", "en")) == ("pt-BR", "en")


@pytest.mark.parametrize("text", ["de-en", "de:", "de:de", "de:en:fr"])
def test_a_malformed_pair_is_refused(text):
    with pytest.raises(InputError, match="Write it as de:en"):
        language_pair(text)


def test_weights_and_origins_follow_their_pairs():
    linked = Lexicon.weighted([Pair("a", "x", 0.5, "links"), Pair("b", "y", 0.25, "links")])
    both = (Lexicon.of([("a", "x")]) | linked).reversed()
    assert list(both.pairs()) == [("x", "a", 1.0, "dictionary"), ("y", "b", 0.25, "links")]
    assert list(both.without_sources({"x"}).pairs()) == [("y", "b", 0.25, "links")]


def test_the_index_is_built_once_in_each_direction():
    lexicon = Lexicon.of([("a", "x"), ("a", "y")])
    assert lexicon.translations() == {"a": ["x", "y"]}
    assert lexicon.reversed().translations() is lexicon.reversed().translations()
