"""A language that the space does not hold is told by its words and their spelling."""

from itertools import product

import numpy as np
import pytest

from isogloss import InputError, Space
from isogloss.space.language import Language
from isogloss.tasks.foreign import LanguageGuard

SYLLABLES = ["".join(each) for each in product("bkmst", "aei")]
WORDS = ["".join(each) for each in product(SYLLABLES, repeat=3)]
SPACE = Space({"x": Language(WORDS[::2], np.ones((len(WORDS[::2]), 2), np.float32))})
OTHER = ["sktm", "aaeb", "tsks", "eiam", "bbkt", "mstk"]


def foreign(*lines):
    return LanguageGuard(SPACE, "x").foreign_lines(lines, "a.txt").tolist()


def test_words_that_are_spelled_otherwise_are_refused():
    with pytest.raises(InputError, match=r"a\.txt does not seem to be in x.*'sktm aaeb"):
        foreign(OTHER)


def test_unseen_forms_names_and_lists_of_odd_words_are_not():
    assert foreign(WORDS[1:40:2]) == [False]
    assert foreign([*map(str.title, OTHER), "12", "."]) == [False]
    assert foreign(*([word] for word in OTHER)) == [False] * 6


def test_a_text_that_began_well_is_never_refused():
    guard = LanguageGuard(SPACE, "x")
    assert guard.foreign_lines([WORDS[:10], OTHER], "a.txt").tolist() == [False, True]
    assert guard.foreign_lines([OTHER] * 50, "a.txt").all()
