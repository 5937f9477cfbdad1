"""Fitting sentence vectors to parallel text."""

from dataclasses import replace

import numpy as np
import pytest
from kills import contents
from scipy.sparse import random_array
from topics import sentences

import isogloss
from isogloss import Space
from isogloss.inputs.parallel import parallel_sources, read_parallel_texts
from isogloss.methods import sentences as choosing
from isogloss.sentences import fit as fitting

TEXTS = {code: sentences(code, 1300, words=200) for code in ("de", "en", "fr")}


def read_bitexts(parallel, tokenizers):
    return [text.encoded(tokenizers) for text in read_parallel_texts(parallel_sources(parallel))]


def fitted(space, *pairs, lines=1200):
    parallel = [(code, TEXTS[code][100 : 100 + lines]) for pair in pairs for code in pair]
    bitexts = read_bitexts(parallel, {code: space[code].tokenizer for code in space.languages})
    models = choosing.with_sentences(space, bitexts, ())
    return Space(space.languages, lexicons=space.lexicons, models=models)


def found(space, source="de", target="en"):
    cosines = space.encode(TEXTS[source][:100], source) @ space.encode(TEXTS[target], target).T
    return int(np.sum(cosines.argmax(axis=1) == np.arange(100)))


@pytest.fixture(scope="module")
def noisy(planted_space):
    space = planted_space(("de", "fr", "en"), words=200, dim=32, noise=1.8)
    return Space(
        space.languages | {"en": planted_space(("en",), 200, 32)["en"]}, lexicons=space.lexicons
    )


def test_the_solver_finds_the_ridge_solution(monkeypatch):
    monkeypatch.setattr(fitting, "_ITERATIONS", 30)
    words, ngrams = (
        random_array(shape, density=0.2, dtype=np.float32, random_state=0).tocsr()
        for shape in ((30, 20), (20, 50))
    )
    random = np.random.default_rng(0)
    mean, targets = random.random(50) / 5, random.standard_normal((30, 3), np.float32)
    dense = (words @ ngrams).toarray() - mean
    expected = np.linalg.solve(
        dense.T @ dense + fitting._NGRAM_RIDGE * np.eye(50), dense.T @ targets
    )
    np.testing.assert_allclose(
        fitting._Centred(words, ngrams, mean).solve(targets), expected, atol=1e-3
    )


def test_parallel_text_helps_on_new_sentences_and_is_saved_without_them(noisy, tmp_path):
    space = fitted(noisy, ("en", "de"))
    assert found(space) > found(noisy) + 20
    space.save(tmp_path)
    np.testing.assert_array_equal(
        isogloss.load(tmp_path).encode(TEXTS["de"][:5], "de"), space.encode(TEXTS["de"][:5], "de")
    )
    assert TEXTS["de"][100].encode() not in b"".join(contents(tmp_path).values())


def test_three_languages_share_one_kind_of_vector(noisy):
    both = fitted(noisy, ("de", "en"), ("fr", "en"))
    assert found(both, "de", "fr") > found(noisy, "de", "fr") + 20


def test_a_dictionary_shows_which_axes_the_languages_do_not_share(planted_space):
    space = planted_space(words=200, dim=64, listed=120)
    for seed, (code, language) in enumerate(space.languages.items()):
        vectors = language.vectors.copy()
        vectors[:, 32:] = 3 * vectors.std() * np.random.default_rng(seed).normal(size=(200, 32))
        space.languages[code] = replace(language, vectors=vectors)
    assert found(fitted(space)) > found(space) + 30


def test_with_few_lines_or_none_it_is_what_the_vocabularies_give(noisy):
    for space in (fitted(noisy), fitted(noisy, ("de", "en"), lines=20)):
        np.testing.assert_allclose(
            space.encode(TEXTS["de"][:9], "de"), noisy.encode(TEXTS["de"][:9], "de"), atol=2e-3
        )


def test_a_corpus_on_another_subject_does_not_shift_its_language(planted_space):
    space = planted_space(words=200, dim=32)
    narrow = replace(space["de"], counts=np.r_[np.full(3, 1000), np.zeros(197, int)])
    space = Space(space.languages | {"de": narrow})

    def gap(space):
        de, en = (space.encode(TEXTS[code][:100], code).mean(axis=0) for code in ("de", "en"))
        return np.linalg.norm(de - en)

    assert gap(fitted(space, ("de", "en"))) < gap(space) / 5


def test_the_lines_are_bounded_and_drawn_from_the_whole_text(noisy, monkeypatch):
    monkeypatch.setattr(choosing, "_MOST_WORDS", 2000)
    [bitext] = read_bitexts(
        {c: TEXTS[c] for c in ("de", "en")}, {c: noisy[c].tokenizer for c in ("de", "en")}
    )
    examples = choosing._examples(noisy, [bitext], "de", "en")
    assert 150 < examples.lines < 250 and TEXTS["de"].index(examples.own[examples.lines - 1]) > 1280
