from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from isogloss import InputError, Space, evaluate_similarity
from isogloss.evaluate.similarity import spearman


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def rated(space, first="en", second="en", count=80):
    """Ratings that follow the cosines loosely, with ties."""
    random = np.random.default_rng(1)
    pairs = []
    for _ in range(count):
        left, right = random.choice(60, 2, replace=False)
        left, right = f"{first}{left}", f"{second}{right}"
        value = cosine(space.vector(left, first), space.vector(right, second))
        pairs.append((left, right, round(float(5 * value + random.normal()))))
    return pairs


@pytest.fixture
def without_subwords(space):
    return Space({code: replace(each, subwords=()) for code, each in space.languages.items()})


def test_known_pairs_agree_with_gensim(space, tmp_path):
    gensim = pytest.importorskip("gensim.models")
    pairs = [*rated(space), ("EN3", "En4", 2), ("en1", "missing", 9), ("gone", "en2", -9)]
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in pairs))
    peer = gensim.KeyedVectors(space.dim)
    peer.add_vectors(space["en"].words, space["en"].vectors)
    _, rho, unknown = peer.evaluate_word_pairs(str(path))
    scores = evaluate_similarity(space, path, "en").as_dict()
    assert scores["spearman"] == pytest.approx(100 * rho.statistic, abs=0.01)
    assert scores["coverage"] == pytest.approx(100 - unknown)
    assert (scores["known_pairs"], scores["pairs"]) == (81, 83)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=30))
def test_rho_agrees_with_scipy_under_ties(points):
    first, second = np.array(points).T
    if len(set(first)) == 1 or len(set(second)) == 1:
        assert spearman(first, second) is None
    else:
        expected = 100 * spearmanr(first, second).statistic
        assert spearman(first, second) == pytest.approx(expected, abs=1e-9)


def test_each_column_is_looked_up_in_its_language(space):
    pairs = rated(space, "de", "en")
    cosines = [cosine(space.vector(a, "de"), space.vector(b, "en")) for a, b, _ in pairs]
    expected = 100 * spearmanr(cosines, [rating for *_, rating in pairs]).statistic
    assert evaluate_similarity(space, pairs, "de", "en").spearman == pytest.approx(expected)
    with pytest.raises(InputError, match="opposite order"):
        evaluate_similarity(space, pairs, "en", "de")


def test_an_unseen_word_uses_its_subwords(space):
    score = evaluate_similarity(space, [*rated(space), ("en1", "unseen", 3)], "en")
    expected = cosine(space.vector("en1", "en"), space.vector("unseen", "en"))
    assert score.cosines[-1] == pytest.approx(expected, abs=1e-6)
    assert not score.known[-1]
    assert "unseen:subwords" in score.signature


def test_without_subwords_it_gets_the_mean_of_the_known_pairs(without_subwords):
    pairs = rated(without_subwords)
    score = evaluate_similarity(without_subwords, [*pairs, ("en1", "unseen", 9)], "en")
    assert score.cosines[-1] == pytest.approx(score.cosines[:-1].mean())
    assert score.spearman == evaluate_similarity(without_subwords, pairs, "en").spearman
    expected = 100 * spearmanr(score.cosines, score.ratings).statistic
    assert score.spearman_all == pytest.approx(expected)


def test_a_phrase_is_the_mean_of_its_words(space):
    score = evaluate_similarity(space, [*rated(space), ("en1 en2", "en3", 1)], "en")
    expected = cosine(space.embed("en1 en2", "en")[0], space.vector("en3", "en"))
    assert score.cosines[-1] == pytest.approx(expected, abs=1e-6)


def test_pairs_of_one_word_tie(space):
    pairs = [(f"en{i}", f"en{i}", i) for i in range(60)]
    assert evaluate_similarity(space, pairs, "en").spearman is None


def test_the_wrong_language_is_refused(without_subwords):
    with pytest.raises(InputError, match="0 of its 80 pairs have vectors in de"):
        evaluate_similarity(without_subwords, rated(without_subwords), "de")
