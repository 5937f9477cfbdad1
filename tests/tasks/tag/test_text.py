import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.tasks.tag.lessons import thinned
from isogloss.tasks.tag.text import Text, offsets, pieces, splitter
from isogloss.tasks.tag.words import shape
from isogloss.text.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("“Well-known”, n’Uganda... 3.5%?!", "“ Well-known ” , n’Uganda ... 3.5 % ? !"),
        ("नेपालको राजधानी।", "नेपालको राजधानी ।"),
        ("ሄደ፡፡ \u200f", "ሄደ ፡፡"),
        ("(Sa\u0300ll)", "( Sa\u0300ll )"),
    ],
)
def test_tokens_keep_their_spelling_and_punctuation(line, tokens):
    assert splitter(Tokenizer())(line) == tokens.split()


@given(st.text("aZİßﬁé\u0301\u00ad\u200d'’-.,1 \tक्।😀", max_size=20), st.booleans())
def test_tokens_cover_everything_visible_in_order(line, fine):
    tokens = splitter(Tokenizer(), fine)(line)
    assert all(tokens)
    assert [line[start:end] for start, end in offsets(line, tokens)] == tokens
    unseen = dict.fromkeys(map(ord, " \t\u00ad\u200d\u0301"))
    assert "".join(tokens).translate(unseen) == line.translate(unseen)


def test_an_apostrophe_stays_with_the_shorter_side():
    words = ["n’Uganda", "People's", "we're", "ez'enjawulo", "Seyne-sur-Mer", "1-2"]
    cut = ["n’ Uganda", "People 's", "we 're", "ez' enjawulo", "Seyne - sur - Mer", "1-2"]
    assert [" ".join(pieces(word)) for word in words] == cut


def test_shapes_are_alike_across_scripts():
    words = ["Kampala", "Москва", "UN", "iPhone", "ቤት", "नेपाल", "२०", "3.5", "।", "።", "«", "፣"]
    assert [*map(shape, words)] == ["Xx", "Xx", "XX", "xXx", "o", "o", "d", "d.d", *'..",']


def test_neighbours_and_openings_stop_at_the_edge_of_a_sentence():
    text = Text.of([["a", ".", "B", "a"], [], ["B"]])
    assert text.shifted(np.arange(5), 2, -1).tolist() == [2, 3, -1, -1, -1]
    assert text.shifted(np.arange(5), -1, -1).tolist() == [-1, 0, 1, 2, -1]
    assert text.opening.tolist() == [True, False, True, False, True]


def test_a_long_text_is_sampled_from_end_to_end():
    assert thinned(((n, 10) for n in range(100)), 130) == [*range(0, 100, 8)]
