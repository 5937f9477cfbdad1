from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from isogloss.core.errors import InputError
from isogloss.core.numerics import unit
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step, apply_chain
from isogloss.text.lexicon import Lexicon
from isogloss.text.ngrams import ngram_hashes
from isogloss.text.tokenizer import Tokenizer


def words_of(suggestions):
    return [each.word for each in suggestions]


def table_of(word, dim=16):
    """A table that knows the trigrams of one word only."""
    keys = np.unique(ngram_hashes([word], 3, 3)[1])
    rows = np.random.default_rng(1).standard_normal((len(keys), dim), np.float32)
    return SubwordTable(rows, 3, 3, keys=keys, key_rows=np.arange(len(keys))[::-1])


@pytest.mark.parametrize("retrieval", ["csls", "nn", "isf"])
@pytest.mark.parametrize(("source", "target"), [("de", "en"), ("en", "de")])
def test_retrieval_follows_its_formula(planted_space, retrieval, source, target):
    space = planted_space(noise=1.0)
    cosines = unit(space[source].vectors) @ unit(space[target].vectors).T
    near_targets = np.sort(cosines, axis=1)[:, -10:].mean(axis=1)
    near_sources = np.sort(cosines, axis=0)[-10:].mean(axis=0)
    expected = {
        "nn": cosines,
        "csls": 2 * cosines - near_targets[:, None] - near_sources,
        "isf": np.log(softmax(30 * cosines.astype(float), axis=0)) / 30,
    }[retrieval]
    results = space.translate_all(
        space[source].words, source, target, 3, retrieval=retrieval, vectors_only=True
    )
    scores = [[each.score for each in found] for found in results]
    np.testing.assert_allclose(scores, np.sort(expected)[:, :-4:-1], atol=1e-5)
    assert [found[0].word for found in results] == [f"{target}{i}" for i in expected.argmax(axis=1)]


def test_dictionary_entries_lead_unless_vectors_only(space):
    space.lexicons["de", "en"] = Lexicon.of([("de1", "en40")])
    first, second = space.translate("De1", "de", "en", 2)
    assert (first.word, first.in_dictionary) == ("en40", True)
    assert (second.word, second.in_dictionary) == ("en1", False)
    ranked = space.translate("de1", "de", "en", 100, vectors_only=True)
    assert (len(ranked), ranked[0].word) == (60, "en1")
    assert first.score == pytest.approx({s.word: s.score for s in ranked}["en40"], abs=1e-5)
    assert words_of(space.translate("en40", "en", "de", 2)) == ["de1", "de40"]


def test_a_word_with_no_vector_gets_only_its_dictionary_entries(space):
    bare = {code: replace(each, subwords=()) for code, each in space.languages.items()}
    space = Space(bare, lexicons={("de", "en"): Lexicon.of([("rar", "rare")])})
    assert space.translate("nie", "de", "en") == space.neighbours("nie", "de") == []
    assert [(s.word, s.score) for s in space.translate("rar", "de", "en")] == [("rare", None)]


@given(st.text(max_size=12))
def test_any_string_can_be_translated(planted_space, text):
    space = planted_space()
    found = space.translate(text, "de", "en", vectors_only=True)
    scores = [each.score for each in found if not each.evidence[0].startswith("a name")]
    is_word = text.islower() and text.isascii() and text.isalpha()
    assert len(found) == 5 if is_word and space.vector(text, "de").any() else len(found) <= 5
    assert np.isfinite(scores).all() and scores == sorted(scores, reverse=True)


def test_one_string_is_one_word_and_no_words_give_no_results(space):
    assert space.translate_all("de30", "de", "en") == [space.translate("de30", "de", "en")]
    assert space.translate_all([], "de", "en") == []


def test_neighbours_leave_the_word_itself_out(space):
    vectors = unit(space["en"].vectors)
    expected = [f"en{i}" for i in np.argsort(-vectors @ vectors[3])[1:5]]
    assert words_of(space.neighbours("EN3", "en", 4)) == expected
    assert len(space.neighbours("unseen", "en", 4)) == 4


def test_an_unseen_word_is_the_mean_of_its_known_ngrams():
    table = table_of("haus")
    places = np.searchsorted(table.keys, ngram_hashes(["haus"], 3, 3)[1][:3])  # All but "us>".
    expected = table.rows[table.key_rows[places]].mean(axis=0)
    np.testing.assert_allclose(table.vectors(["hauses", "xyz"]), [expected, [0] * 16], atol=1e-6)


def test_many_words_get_the_vectors_that_each_gets_alone(space):
    words = [f"haus{i}" for i in range(100)] + ["", "xyz"]
    for table in (table_of("haus"), space["de"].subwords[0]):
        alone = np.concatenate([table.vectors([word]) for word in words])
        np.testing.assert_allclose(table.vectors(words), alone, atol=1e-5)


def test_tables_add_up_by_their_weights(space):
    one, other = space["de"].subwords[0], table_of("haus")
    language = replace(space["de"], subwords=(one, replace(other, weight=0.5)))
    expected = one.vectors(["haus"]) + 0.5 * other.vectors(["haus"])
    np.testing.assert_allclose(language.lookup(["haus"]), expected, atol=1e-6)


def test_unseen_words_follow_a_transform_and_unknown_ones_stay_zero(space):
    random = np.random.default_rng(2)
    chain = (
        Step("unit"),
        Step("subtract", random.standard_normal(16)),
        Step("multiply", random.standard_normal((16, 4))),
    )
    language = replace(space["de"], subwords=(table_of("haus"),))
    moved = language.transformed(chain[:2]).transformed(chain[2:])
    expected = apply_chain(chain, language.lookup(["de5", "hauses"]))
    np.testing.assert_allclose(moved.lookup(["de5", "hauses"]), expected, atol=1e-5)
    assert not moved.lookup(["xyz"]).any()


def test_a_text_is_the_mean_of_the_unit_vectors_of_its_usable_words(space):
    space = Space({"de": replace(space["de"], subwords=())})
    vectors = unit(space["de"].vectors)
    expected = [(2 * vectors[1] + vectors[2]) / 3, np.zeros(16), np.zeros(16)]
    embedded = space.embed(["De1, de2 xyz de1!", "xyz", ""], "de")
    np.testing.assert_allclose(embedded, expected, atol=1e-6)
    assert space.embed("de1 de2", "de").shape == (1, 16)
    assert space.embed([], "de").shape == (0, 16)


def test_imported_spellings_are_found():
    words = ["Essen", "essen", "haus", "New_York", "u.s."]
    language = Language(words, np.eye(5, dtype=np.float32), Tokenizer(keep_case=True))
    assert list(map(language.spell, ["Essen", "essen", "Haus", "New York", "u.s."])) == words


def test_mistakes_are_named(space, planted_space):
    with pytest.raises(InputError, match=r"no language 'fr'. It has de, en"):
        space.translate("de1", "de", "fr")
    with pytest.raises(InputError, match="unknown retrieval"):
        space.translate("de1", "de", "en", retrieval="best")
    with pytest.raises(InputError, match="at least 1"):
        space.translate("de1", "de", "en", k=0)
    with pytest.raises(InputError, match="de has 16, en has 8"):
        Space({"de": space["de"], "en": planted_space(dim=8)["en"]})
