"""Columns that number the sentences or their tokens, and so stand in for blank lines."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

_SENTENCE_TITLE = re.compile(
    r"(?:sentence|sent|s(?=.)|utterance|utt|segment|seg|document|doc)"
    r"[-_. ]?(?:id|idx|index|no|nr|num|number)?"
)
_DIGIT = re.compile(r"\d")


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether all that is filled is like "7", "s7" or "Sentence: 7"."""
    return all(map(_DIGIT.search, set(cells) - {""}))


def names_sentences(title: str) -> bool:
    return bool(_SENTENCE_TITLE.fullmatch(title))


def joined(gaps: list[bool], numbered: list[list[bool]]) -> list[bool]:
    """Blank lines part what is numbered as one, unless they are stray or follow every row."""
    if not numbered:
        return gaps
    opens = [*map(any, zip(*numbered, strict=True))]
    both = [*map(any, zip(opens, gaps, strict=True))]
    are_stray = 2 * sum(both) < 3 * sum(opens) or all(gaps)
    return opens if are_stray else both


def find_openings(
    titles: Sequence[str], columns: Sequence[list[str]], *, has_gaps: bool
) -> dict[int, list[bool]]:
    """For each column that numbers sentences or counts their tokens, where it opens one."""
    found = {}
    is_leading = True  # After the words, numbers may as well be heads or tags.
    for at, (title, cells) in enumerate(zip(titles, columns, strict=True)):
        is_numbered = bool(cells[0]) and are_numbers(cells)
        is_leading = is_leading and are_numbers(cells)
        opens = _changes(cells)
        has_runs = 1.2 * sum(opens) <= len(cells)
        if has_runs and names_sentences(title):
            found[at] = opens
        elif is_numbered and (is_leading or not has_gaps):
            if _counts_tokens(cells):
                found[at] = [cell == cells[0] for cell in cells]
            elif has_runs and (is_leading or sum(opens) == len(set(cells) - {""})):
                found[at] = opens
    return found


def _changes(cells: Sequence[str]) -> list[bool]:
    """Where a column's value changes. An empty cell repeats the one above it."""
    values = accumulate(cells, lambda above, cell: cell or above, initial="")
    return [above != value for above, value in pairwise(values)]


def _counts_tokens(cells: Sequence[str]) -> bool:
    """Whether each number is one more than that above it, or the first again."""
    first = cells[0]
    if first not in ("0", "1") or not all(map(str.isdecimal, cells)):
        return False
    steps = [float(cell) - float(above) for above, cell in pairwise(cells) if cell != first]
    return set(steps) == {1} and 2 * len(steps) >= len(cells)
