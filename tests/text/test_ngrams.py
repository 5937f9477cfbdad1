import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.text.ngrams import FASTTEXT, FNV64, ngram_counts, ngram_hashes


def ngrams(word, min_n, max_n):
    wrapped = f"<{word}>"
    return [
        wrapped[at : at + n]
        for n in range(min_n, max_n + 1)
        for at in range(len(wrapped) - n + 1)
        if n > 1 or 0 < at < len(wrapped) - 1
    ]


def fnv64(text):
    state = 14695981039346656037
    for character in text:
        state = (state ^ ord(character)) * 1099511628211 % 2**64
    return state


def fasttext(text):
    state = 2166136261
    for byte in text.encode():
        state = (state ^ (byte | 0xFFFFFF00 if byte > 127 else byte)) * 16777619 % 2**32
    return state


@pytest.mark.parametrize(("scheme", "plain_hash"), [(FNV64, fnv64), (FASTTEXT, fasttext)])
@given(words=st.lists(st.text(max_size=9), max_size=5), low=st.integers(1, 5), n=st.integers(0, 7))
def test_hashes_equal_the_plain_definition(scheme, plain_hash, words, low, n):
    owners, hashes = ngram_hashes(words, low, n, scheme)
    expected = [(i, plain_hash(g)) for i, word in enumerate(words) for g in ngrams(word, low, n)]
    assert hashes.dtype == np.uint64
    assert sorted(zip(owners.tolist(), hashes.tolist(), strict=True)) == sorted(expected)


@pytest.mark.parametrize(
    ("word", "n", "scheme", "value"),
    [
        ("a", 1, FNV64, 0xAF63DC4C8601EC8C),  # FNV-1a's published value.
        ("a", 1, FASTTEXT, 3826002220),
        ("ab", 3, FASTTEXT, 1218209508),
        ("é", 1, FASTTEXT, 1023043777),
        ("é", 3, FASTTEXT, 1002806231),
        ("日本", 3, FASTTEXT, 3018758587),
    ],
)
def test_first_ngram_has_its_known_hash(word, n, scheme, value):
    assert ngram_hashes([word], n, n, scheme)[1][0] == value


def test_fasttext_hashes_agree_with_gensim():

    gensim = pytest.importorskip("gensim.models.fasttext")
    for word in ["häuser", "日本語", "a😀b", "aaaaaa"]:
        ours = ngram_hashes([word], 3, 6, FASTTEXT)[1] % np.uint64(2_000_000)
        assert sorted(ours.tolist()) == sorted(gensim.ft_ngram_hashes(word, 3, 6, 2_000_000))


@given(st.lists(st.text(max_size=8)), st.integers(1, 4), st.integers(0, 3))
def test_counts_are_those_of_the_listed_ngrams(words, min_n, more):
    expected = [len(ngrams(word, min_n, min_n + more)) for word in words]
    assert ngram_counts(words, min_n, min_n + more).tolist() == expected
