"""Parts a sentence into the words and phrases that each get a gloss."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from isogloss.space.language import Language
from isogloss.tasks.gloss.record import Gloss
from isogloss.text.terms import Term, Terms

_CHUNK = re.compile(r"\S+")
_WHOLE = 0.5  # The share of a term's lines that must have its translation.


class Span(NamedTuple):
    """``word`` is how the space spells it. A phrase has several ``words``."""

    text: str
    start: int
    end: int
    word: str
    words: tuple[str, ...]
    term: Term | None = None

    @property
    def unknown(self) -> Gloss:
        return Gloss(self.text, self.start, self.end, None, "unknown")


class Spanner:
    def __init__(self, language: Language, entries: Collection[str], terms: Terms) -> None:
        self._language, self._entries = language, entries
        self._terms = Terms(
            terms.pair, tuple(t for t in terms.terms if t.shared >= _WHOLE * t.lines)
        )
        self._longest: dict[str, int] = {}  # The most words of an entry, by its first.
        for words in (entry.split(" ") for entry in entries if " " in entry):
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
        self._tokens = lru_cache(1 << 15)(self._tokens_of)

    def _tokens_of(self, chunk: str) -> list[tuple[int, int, str, str]]:
        tokens = self._language.tokenizer.tokens(chunk)
        return [(e.start, e.end, e.word, self._language.spell(e.word)) for e in tokens]

    def __call__(self, text: str) -> list[Span]:
        """The longest entry that starts at a word wins, then a term. None crosses punctuation."""
        tokens = [
            (chunk.start() + start, chunk.start() + end, word, spelled)
            for chunk in _CHUNK.finditer(text)
            for start, end, word, spelled in self._tokens(chunk[0])
        ]
        if not tokens:
            return []
        starts, ends, written, words = zip(*tokens, strict=True)
        terms = {start: (end, term) for start, end, term in self._terms.find(words)}

        def is_joined(first: int, end: int) -> bool:
            return not any(text[ends[at] : starts[at + 1]].strip() for at in range(first, end - 1))

        spans, at = [], 0
        while at < len(words):
            end, word, term = at + 1, words[at], None
            for longer in range(
                at + 2, min(at + self._longest.get(written[at], 0), len(words)) + 1
            ):
                if (phrase := " ".join(written[at:longer])) in self._entries and is_joined(
                    at, longer
                ):
                    end, word = longer, phrase
            if at in terms and end == at + 1 and is_joined(at, terms[at][0]):
                end, term = terms[at]
            first, last = starts[at], ends[end - 1]
            spans.append(Span(text[first:last], first, last, word, words[at:end], term))
            at = end
        return spans
