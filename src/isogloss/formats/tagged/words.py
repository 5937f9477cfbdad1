"""Tagged tokens, as each layout gives them."""

from collections.abc import Sequence
from typing import NamedTuple

from isogloss.core.errors import InputError


class Words(NamedTuple):
    """For each token: its line, whether it opens a sentence, itself and its tag."""

    lines: Sequence[int]
    opens: Sequence[bool]
    tokens: Sequence[str]
    tags: Sequence[str]


def after_gaps(lines: Sequence[int]) -> list[bool]:
    """Whether each line follows one that holds no token."""
    return [line > before + 1 for line, before in zip(lines, [-1, *lines], strict=False)]


def filled(words: Words, blank: str, name: str) -> Words:
    """Refuse an empty token, and a tag that is empty or ``blank``."""
    for cells, nothing, part in ((words.tokens, "", "token"), (words.tags, blank, "tag")):
        for empty in {"", nothing}.intersection(cells):
            line = words.lines[cells.index(empty)]
            raise InputError(f"{name}, line {line}: the {part} is missing. Fill it in.")
    return words
