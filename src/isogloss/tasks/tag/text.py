"""Text as a tagger sees it: tokens as they are written, with their capitals and punctuation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import regex

from isogloss.text.capitals import is_opener
from isogloss.text.tokenizer import Tokenizer

_CHUNKS_KEPT = 100_000
_is_letters = regex.compile(r"\p{L}[\p{L}\p{M}]*").fullmatch
_MARKS = regex.compile(r"(?!\p{Cf})(\X)\1*")  # "..." is one token, and "?!" two.
_JOINT = regex.compile(r"(?<=[\p{L}\p{M}])(['’ʼ´‘\-‐‑])(?=\p{L})")


@dataclass(frozen=True, eq=False)
class Text:
    """Sentence ``i`` is ``tokens[starts[i]:starts[i + 1]]``, and a token indexes ``words``."""

    words: list[str]
    tokens: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "Text":
        flat = list(chain.from_iterable(sentences))
        words = list(dict.fromkeys(flat))
        index = dict(zip(words, range(len(words)), strict=True))
        tokens = np.fromiter(map(index.__getitem__, flat), np.int32, len(flat))
        return cls(words, tokens, np.cumsum([0, *map(len, sentences)], dtype=np.int64))

    def respelled(self, spellings: Sequence[str]) -> "Text":
        """Return this text with another spelling for each word. Words may become one."""
        distinct = Text.of([spellings])
        return Text(distinct.words, distinct.tokens[self.tokens], self.starts)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return the sum over the tokens of each sentence."""
        return np.diff(np.r_[0, np.cumsum(values)][self.starts])

    def shifted(self, values: np.ndarray, offset: int, outside: int) -> np.ndarray:
        """Give each token the value of the one ``offset`` further on in its sentence."""
        if not offset:
            return values
        room = self._places[offset > 0]
        return np.where(room >= abs(offset), np.roll(values, -offset), values.dtype.type(outside))

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        """How many tokens of its sentence stand before each token, and after it."""
        lengths, places = np.diff(self.starts), np.arange(len(self.tokens))
        firsts, ends = np.repeat(self.starts[:-1], lengths), np.repeat(self.starts[1:], lengths)
        return places - firsts, ends - 1 - places

    @cached_property
    def opening(self) -> np.ndarray:
        """Mark the tokens that any word would be capitalised in."""
        openers = np.array([not w.isalnum() and bool(is_opener(w)) for w in self.words], bool)
        return self.shifted(openers[self.tokens], -1, True)


def splitter(tokenizer: Tokenizer, fine: bool = False) -> Callable[[str], list[str]]:
    """Return a function from a line to its words and punctuation, or ``fine``r, their `pieces`."""
    tokenizer = replace(tokenizer, pretokenized=False)

    @lru_cache(_CHUNKS_KEPT)
    def split_chunk(chunk: str) -> tuple[str, ...]:
        if not tokenizer.segmenter and _is_letters(chunk):
            return (chunk,)
        found: list[str] = []
        at = 0
        for token in tokenizer.tokens(chunk):
            if word := chunk[max(at, token.start) : token.end]:
                found += _marks(chunk[at : token.start])
                found += pieces(word) if fine else [word]
                at = token.end
        return (*found, *_marks(chunk[at:]))

    return lambda line: list(chain.from_iterable(map(split_chunk, line.split())))


def _marks(text: str) -> Iterable[str]:
    return (found[0] for found in _MARKS.finditer(text)) if text else ()


def pieces(word: str) -> list[str]:
    """Cut a word at its hyphens, and at its apostrophes, which stay with the shorter side."""
    if word.isalpha():
        return [word]
    first, *rest = _JOINT.split(word)
    found = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        if joint in "-‐‑":
            found += [joint, part]
        elif len(part) < min(len(found[-1]), 3) or len(part) == len(found[-1]) == 2:
            found.append(joint + part)
        else:
            found[-1:] = [found[-1] + joint, part]
    return found


def offsets(line: str, tokens: Iterable[str]) -> list[tuple[int, int]]:
    spans, end = [], 0
    for token in tokens:
        start = line.index(token, end)
        spans.append((start, end := start + len(token)))
    return spans
