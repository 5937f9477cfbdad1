"""Parallel text whose lines do not translate each other is refused, and only on evidence."""

import numpy as np
import pytest

import isogloss
from isogloss.pipeline.plan import plan_run


def translations(lengths):
    """Word for word, in words of one length, so that lengths tell only what they are given."""
    random, chances = np.random.default_rng(0), 1 / np.arange(1, 801)
    lines = [random.choice(800, length, p=chances / chances.sum()) for length in lengths]
    return ([" ".join(f"{side}{word:03}" for word in line) for line in lines] for side in "xy")


def shuffled(lines, places):
    order = np.arange(len(lines))
    order[places] = np.random.default_rng(1).permutation(order[places])
    return [lines[at] for at in order]


def check(left, right):
    return isogloss.check(parallel={"x": left, "y": right}, min_count=1)


VARIED = np.random.default_rng(2).integers(2, 30, 600)


@pytest.mark.parametrize("verb", [isogloss.check, isogloss.train, isogloss.link])
def test_each_verb_refuses_shuffled_lines(verb):
    left, right = translations(VARIED)
    with pytest.raises(isogloss.InputError, match="x:y do not correspond: from line 1 to line 600"):
        verb(parallel={"x": left, "y": shuffled(right, slice(None))})


@pytest.mark.parametrize(
    ("lengths", "places", "named"),
    [
        pytest.param([12] * 600, slice(None), "1 to line 600", id="equal lengths"),
        pytest.param([12] * 600, slice(300, None), "301 to line 600", id="second half"),
        pytest.param([12] * 1000, slice(None, None, 2), "1 to line 1,000", id="every other line"),
        pytest.param(VARIED[:60], slice(None), "1 to line 60", id="few lines"),
    ],
)
def test_a_shuffle_is_refused_and_its_source_is_not(lengths, places, named):
    left, right = translations(lengths)
    assert check(left, right)["parallel"]["x:y"]["lines"] == len(lengths)
    with pytest.raises(isogloss.InputError, match=f"from line {named},"):
        check(left, shuffled(right, places))


def test_a_shuffle_among_lines_of_like_length_is_refused():
    left, right = translations(VARIED)
    for length in set(VARIED):
        right = shuffled(right, np.flatnonzero(length == VARIED))
    with pytest.raises(isogloss.InputError, match="do not correspond"):
        check(left, right)


def test_a_few_wrong_lines_are_let_through():
    left, right = translations(VARIED)
    assert check(left, shuffled(right, slice(None, None, 8)))["parallel"]["x:y"]["lines"] == 600


def test_text_that_cannot_tell_is_let_through():
    left, right = translations(VARIED[:12])
    assert check(left, right[::-1])["parallel"]["x:y"]["lines"] == 12
    left, right = ([f"{side}a{at} {side}b{at}" for at in range(300)] for side in "xy")
    assert check(left, right[::-1])["parallel"]["x:y"]["lines"] == 300


def test_slipped_lines_are_placed_and_get_their_partners_back():
    left, right = translations(VARIED)
    slipped = [*right[:30], *right[31:300], *right[301:], "y000", "y000"]
    plan = plan_run(parallel={"x": left, "y": slipped}, min_count=1)
    first, second = (warning for warning in plan.warnings if "seems to slip" in warning)
    assert "about line 3" in first and "line 1 above" in first and "line 2 above" in second
    [text] = plan.run.bitexts
    assert sum(line.replace("x", "y") == partner for line, partner in text.lines) >= 595
    assert np.sum(text.lengths[0] == text.lengths[1]) >= 595


def test_link_joins_no_words_of_lines_that_have_slipped():
    left, right = translations(VARIED)
    links = isogloss.link({"x": left, "y": [*right[:400], *right[401:], "y000"]})
    assert all(links[:397]) and not any(links[403:597])


@pytest.mark.parametrize("placeholder", ["???", "todo"])
def test_long_lines_that_were_left_untranslated_are_no_slip(placeholder):
    left, right = translations(VARIED)
    right = [line if size < 24 else placeholder for line, size in zip(right, VARIED, strict=True)]
    assert "slip" not in str(check(left, right)["warnings"])
