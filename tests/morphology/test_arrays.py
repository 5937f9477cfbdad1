"""The array routines, against plain Python."""

import unicodedata
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from isogloss.morphology.sounds import to_letters, to_sounds
from isogloss.morphology.spans import Index, Spans, mixed, ranks
from isogloss.morphology.tallies import Book, Keys

numbers = st.lists(st.integers(0, 6), min_size=1, max_size=30).map(np.array)


@given(st.lists(st.text("abአé", min_size=1, max_size=6), min_size=1, max_size=6))
def test_spans_have_one_hash_exactly_if_they_have_the_same_letters(words):
    spans = Spans.of(words)
    rows, fronts, backs = spans.cuts(spans.lengths - 1, 3, 3)
    pieces = [words[r][f : len(words[r]) - b] for r, f, b in zip(rows, fronts, backs, strict=True)]
    keys = spans.middle(rows, fronts, backs).tolist()
    assert len(set(zip(pieces, keys, strict=True))) == len(set(pieces)) == len(set(keys))


@given(numbers, numbers)
def test_an_index_finds_the_first_rows_of_each_value(held, asked):
    found = Index(mixed(held), np.arange(len(held)), 2).find(mixed(asked))
    expected = [(i, j) for i, each in enumerate(asked) for j in np.flatnonzero(held == each)[:2]]
    assert list(zip(*found, strict=True)) == expected


@given(numbers)
def test_ranks_count_the_better_rows_of_a_group(groups):
    scores = np.random.default_rng(0).permutation(len(groups)) / 8
    expected = [np.sum((groups == g) & (scores > s)) for g, s in zip(groups, scores, strict=True)]
    assert ranks(groups, scores).tolist() == expected


@given(numbers)
def test_a_row_does_not_vouch_for_itself_but_a_later_question_sees_all(values):
    book, counts, ones = Book(), Counter(values.tolist()), np.ones(len(values))
    assert book.others("n", Keys(values), ones).tolist() == [counts[each] - 1 for each in values]
    later = book.shelved().opened().others("n", Keys(np.arange(8)), np.ones(8))
    assert later.tolist() == [counts[each] for each in range(8)]


@given(st.text("abéŋሰሱሳበᏣ한", min_size=1, max_size=8))
def test_sounds_turn_back_into_their_word(word):
    assert to_letters(to_sounds([word])[0]) == unicodedata.normalize("NFC", word)
