"""The spelling rule in a space: for imported vectors, after saving, and at the limits."""

import json
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest

import isogloss
from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINE_LENGTH

ENGLISH = ["sun", "moon", "dog", "cat", "water", "fire"]


def aligned(tmp_path, words, headwords, **options):
    rows = np.random.default_rng(1).normal(size=(len(words), 4))
    vectors = {"xx": (words, rows), "en": (ENGLISH[: len(words)], rows)}
    pairs = {"xx:en": list(zip(headwords, ENGLISH, strict=False))}
    isogloss.align(vectors, pairs, method="procrustes", out=tmp_path, threads=1, **options)
    return isogloss.load(tmp_path)


@pytest.mark.parametrize(
    ("words", "headwords"),
    [
        ("Sonne Mond UNO Straße", "sonne mond uno strasse"),
        ("l’eau Aujourd’hui New_York a", "l'eau aujourd'hui new_york a"),
        (unicodedata.normalize("NFD", "été café thé a"), "été café thé a"),
        ("Şase ţap aşa om", "șase țap așa om"),
        ("рука море вода дом", "рука́ мо́ре вода́ дом"),
        ("si' si no' kej", "siʼ si noʼ kej"),
    ],
)
def test_imported_vectors_keep_their_spelling_and_answer_to_others(tmp_path, words, headwords):
    words, headwords = words.split(), headwords.split()
    space = aligned(tmp_path, words, headwords)
    assert space["xx"].words == space.lexicons["xx", "en"].sources == words
    for word, headword, meaning in zip(words, headwords, ENGLISH, strict=False):
        assert space.translate(headword, "xx", "en", vectors_only=True)[0].word == meaning
        assert space.translate(meaning, "en", "xx")[0].word == word
        vector = space.vector(word, "xx")
        assert np.allclose(space.embed(f"({headword}).", "xx")[0], vector / np.linalg.norm(vector))


def test_an_exact_spelling_wins_and_then_the_commonest(tmp_path):
    words = ["Essen", "essen", "Hund", "HUND", "Weg", "a"]
    language = aligned(tmp_path, words, ["essen", "Essen", "hund", "Weg", "weg", "a"])["xx"]
    assert list(map(language.spell, words)) == words
    assert (language.spell("hund"), language.spell("weg")) == ("Hund", "weg")


def test_a_rule_can_be_stated_for_vectors(tmp_path):
    space = aligned(tmp_path, ["wa", "b", "c", "d"], ["va", "b", "c"], spelling={"xx": "v=w"})
    assert space.lexicons["xx", "en"].sources == ["wa", "b", "c"]


def test_a_trained_space_keeps_its_rule(tmp_path):
    corpora = {"xx": ["si' si no' şase ţap om"] * 5, "en": [" ".join(ENGLISH)] * 5}
    pairs = list(zip(["siʼ", "si", "noʼ", "șase", "țap", "școală"], ENGLISH, strict=True))
    options = {"method": "skipgram", "dim": 4, "epochs": 1, "aligner": "procrustes", "threads": 1}
    trained = isogloss.train(corpora, {"xx:en": pairs}, out=tmp_path, **options)
    space = isogloss.load(tmp_path)
    assert space["xx"].tokenizer == trained["xx"].tokenizer
    found = [space.translate(w, "xx", "en")[0].word for w in ("Siꞌ", "si", "șase", "şcoală")]
    assert found == ["sun", "moon", "cat", "fire"]


def test_a_space_of_format_1_still_finds_its_words_with_any_apostrophe(tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "released/5a3b478/space", tmp_path / "old")
    words = json.loads((old / "data-1/0.json").read_bytes())
    (old / "data-1/0.json").write_text(json.dumps(["ng'ombe", *words[1:]]))
    space = isogloss.load(old)
    for written in ("ng'ombe", "Ngʼombe", "ng´ombe", "ng’ombe"):
        np.testing.assert_array_equal(space.vector(written, "toy"), space["toy"].vectors[0])


def test_a_query_past_the_limit_on_a_token_is_refused(tmp_path):
    space = aligned(tmp_path, list("abcd"), list("abcd"))
    for word in ("a" * 201, "a" * 1_000_000):
        with pytest.raises(InputError, match="limit of 200 characters"):
            space.translate(word, "xx", "en")
        with pytest.raises(InputError, match="limit of 200 characters"):
            space.neighbours(word, "xx")
    assert np.allclose(space.embed("a " + "b" * 1_000_000, "xx"), space.embed("a", "xx"))


@pytest.mark.parametrize(
    ("length", "limit"), [(201, "200 characters"), (MAX_LINE_LENGTH + 100, "10,000,000 characters")]
)
def test_a_corpus_with_no_space_is_refused_by_its_limit(tmp_path, length, limit):
    (path := tmp_path / "text.txt").write_text("a" * length + "\n")
    with pytest.raises(InputError, match=limit):
        isogloss.stats({"xx": path})
