import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.text.corpus import encode_corpus
from isogloss.text.ngrams import ngram_hashes
from isogloss.text.tokenizer import Tokenizer
from isogloss.training.batches import Batches, Stream, balanced_repeats
from isogloss.training.layout import with_subwords
from isogloss.training.options import Options


@pytest.fixture(scope="module")
def corpus():
    shares = 1 / np.arange(1, 31)
    ids = np.random.default_rng(0).choice(30, (5000, 8), p=shares / shares.sum())
    return encode_corpus([" ".join(f"w{i}" for i in line) + "\n" for line in ids], Tokenizer())


def one_epoch(corpus, repeats=1.0, **settings):
    stream = Stream(corpus, np.arange(30, dtype=np.int32), repeats)
    batches = Batches([stream], 30, Options(**settings))
    return [batches.draw(number, 5, 0) for number in range(batches.per_epoch)]


def counted(arrays):
    return np.bincount(np.concatenate(list(arrays)), minlength=30)


@pytest.mark.parametrize("repeats", [1, 2])
def test_an_epoch_visits_every_sentence(corpus, repeats):
    tokens = counted(batch.tokens for batch in one_epoch(corpus, repeats, sample=0))
    assert tokens.tolist() == (repeats * corpus.counts).tolist()


def test_subsampling_follows_word2vec(corpus):
    rarity = 0.02 * corpus.counts.sum() / corpus.counts
    wanted = corpus.counts * np.minimum(np.sqrt(rarity) + rarity, 1)
    kept = counted(batch.tokens for batch in one_epoch(corpus, sample=0.02))
    np.testing.assert_allclose(kept, wanted, rtol=0.04)


def test_negatives_follow_the_powered_counts(corpus):
    drawn, wanted = counted(b.noise for b in one_epoch(corpus, sample=0)), corpus.counts**0.75
    np.testing.assert_allclose(drawn / drawn.sum(), wanted / wanted.sum(), rtol=0.06)


def test_the_rate_falls_linearly_and_radii_fill_the_window(corpus):
    batches = one_epoch(corpus, epochs=1, rate=0.8, window=3)
    np.testing.assert_allclose([b.rate for b in batches], np.arange(0.75, 0, -0.1), rtol=1e-5)
    assert set(batches[0].radii.tolist()) == {1, 2, 3}


def test_only_small_corpora_are_repeated():
    assert balanced_repeats([100, 60, 10], 0.5) == [1, 1, 5]


@given(st.lists(st.text("abcä", min_size=1, max_size=7), min_size=1, max_size=12, unique=True))
def test_merged_rows_still_give_the_mean_of_a_words_ngrams(words):
    layout = with_subwords(words, 3, 5)
    owners, hashes = ngram_hashes(words, 3, 5)
    rows = layout.key_rows[np.searchsorted(layout.keys, hashes)]
    for word in range(len(words)):
        entries = slice(*layout.starts[word : word + 2])
        shares = np.bincount(layout.rows[entries], layout.weights[entries], layout.row_count)
        own = shares * layout.sizes[word] - np.bincount(rows[owners == word], None, len(shares))
        assert sorted(np.round(own, 3).tolist()) == [0] * (len(shares) - 1) + [1]
