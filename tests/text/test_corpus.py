from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.text import chunks
from isogloss.text.corpus import MAX_SENTENCE_LENGTH, encode_corpus
from isogloss.text.tokenizer import Tokenizer


def encode(*blocks):
    return encode_corpus(blocks, Tokenizer())


def sentences(corpus):
    return [corpus.spell(corpus.tokens[start:end]) for start, end in pairwise(corpus.starts)]


@given(st.lists(st.text("abÄ\u0308'-.,1 \t\u00a0\n日", max_size=20), max_size=8))
def test_encoding_equals_tokenising_each_line(pieces):
    blocks = ["start ", *(piece + " " for piece in pieces)]
    expected = list(filter(None, map(Tokenizer(), "".join(blocks).split("\n"))))
    corpus = encode(*blocks)
    assert sentences(corpus) == expected
    counts = Counter(word for sentence in expected for word in sentence)
    assert dict(zip(corpus.words, corpus.counts.tolist(), strict=True)) == counts


@pytest.mark.parametrize("per_block", [7, 1000, 2500])
@pytest.mark.parametrize("length", [2000, 2001, 2500])
def test_one_long_line_is_cut_and_loses_nothing(length, per_block):
    words = [f"w{i % 13}" for i in range(length)]
    blocks = [" ".join(words[at : at + per_block]) + " " for at in range(0, length, per_block)]
    cuts = range(0, length, MAX_SENTENCE_LENGTH)
    expected = [words[at : at + MAX_SENTENCE_LENGTH] for at in cuts]
    assert sentences(encode(*blocks, "\nlast line")) == [*expected, ["last", "line"]]


def test_vocabulary_is_by_frequency_then_first_sight():
    corpus = encode("c b a b a d d d")
    assert corpus.spell(corpus.vocabulary(1)) == ["d", "b", "a", "c"]
    assert corpus.spell(corpus.vocabulary(2)) == ["d", "b", "a"]
    assert corpus.spell(corpus.vocabulary(1, max_words=2)) == ["d", "b"]


def test_fingerprint_follows_words_and_sentences_but_not_blocks():
    assert encode("a b\nc").fingerprint == encode("A ", "b.\n\n", "c\n").fingerprint
    texts = ["a b\nc", "a\nb c", "a b\nd", "a b\na"]
    assert len({encode(text).fingerprint for text in texts}) == len(texts)


def test_overlong_tokens_are_skipped_and_counted(caplog):
    assert sentences(encode(f"a {'x' * 201} b {'x' * 201}")) == [["a", "b"]]
    assert "skipped 2 words" in caplog.text


def test_a_full_chunk_cache_changes_nothing(monkeypatch):
    text = "a, b. c a\nd b, e a,"
    expected = encode(text).fingerprint
    monkeypatch.setattr(chunks, "_MOST_CHUNKS", 2)
    monkeypatch.setattr(chunks, "_CHUNKS_PER_CALL", 3)
    assert encode(text).fingerprint == expected


def test_text_without_words_is_refused():
    with pytest.raises(InputError, match="holds no words"):
        encode("... !\n", "\n")
