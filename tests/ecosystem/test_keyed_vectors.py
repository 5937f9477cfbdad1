import numpy as np
import pytest

import isogloss

gensim = pytest.importorskip("gensim.models")


def test_a_round_trip_keeps_words_and_vectors_and_shares_no_memory(saved_space):
    space = isogloss.load(saved_space)
    keyed = {code: isogloss.to_gensim(space, code) for code in space.languages}
    assert keyed["en"].similar_by_vector(keyed["de"]["de33"])[0][0] == "en33"
    assert keyed["de"].get_vecattr("de1", "count") == space["de"].counts[1]
    back = isogloss.from_gensim(keyed)
    keyed["de"].vectors[:] = 0
    for code, language in space.languages.items():
        assert back[code].words == language.words
        np.testing.assert_array_equal(back[code].vectors, language.vectors)
        np.testing.assert_array_equal(back[code].counts, language.counts)


def test_unseen_words_of_a_fasttext_model_keep_their_vectors():
    sentences = [["grüne", "Bäume", "und", "Häuser"]] * 5
    model = gensim.FastText(sentences, vector_size=8, bucket=500, min_count=1, workers=1)
    space = isogloss.from_gensim({"de": model})
    for word in ("Bäume", "Bäumchen"):
        np.testing.assert_allclose(space.vector(word, "de"), model.wv[word], atol=1e-6)


def test_imported_vectors_can_be_aligned(space):
    keyed = {code: isogloss.to_gensim(space, code) for code in space.languages}
    keyed["de"].vectors = keyed["de"].vectors[:, ::-1]
    apart = isogloss.from_gensim(keyed)
    pairs = {"de:en": list(space.lexicons["de", "en"])}
    aligned = isogloss.align({"de": apart, "en": apart}, pairs, method="procrustes")
    assert aligned.translate("de50", "de", "en")[0].word == "en50"


def test_the_gap_that_a_repeated_word_leaves_is_dropped(tmp_path):
    (tmp_path / "v.vec").write_text("3 2\na 1 2\na 3 4\nb 5 6\n")
    space = isogloss.from_gensim(
        {"de": gensim.KeyedVectors.load_word2vec_format(tmp_path / "v.vec")}
    )
    assert (space["de"].words, space["de"].vectors.tolist()) == (["a", "b"], [[1, 2], [5, 6]])
    assert space["de"].counts is None  # Those that gensim makes up are not kept.


@pytest.mark.parametrize("vectors", [gensim.KeyedVectors(2), {}, {"de": "de.vec"}])
def test_other_things_are_refused(vectors):
    with pytest.raises(isogloss.InputError):
        isogloss.from_gensim(vectors)
