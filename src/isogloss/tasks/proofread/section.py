"""As many lines as are proofread together. A whole Bible is one section."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.inputs.linkable import suggested, tokenizer_of
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel import Row
from isogloss.morphology.learning import learn
from isogloss.morphology.model import Morphology, Tie
from isogloss.space.space import Space
from isogloss.tasks.proofread.finding import Finding, Kind, Place, Spans
from isogloss.tasks.proofread.typography import Typography
from isogloss.text.corpus import Corpus, encode_corpus
from isogloss.text.lexicon import LanguagePair
from isogloss.text.tokenizer import Token, Tokenizer

SECTION_LINES = 30_000  # The last section has up to twice as many.
_SECTION_LETTERS = 10_000_000

Marked = tuple[Collection[int], Collection[int]]  # Places of tokens in a line, on each side.


@dataclass(frozen=True)
class Side:
    """One language's lines. Words keep the spelling that they have there, but for capitals."""

    code: str
    lines: Sequence[str]
    space: Space | None
    segmenter: str | None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        plain, blocks = Tokenizer(segmenter=self.segmenter), ["\n".join(self.lines) + "\n"]
        found = tokenizer_of(self.code, iter(blocks), plain, self.space, {})
        return replace(found, keep_case=False, spelling=replace(found.spelling, usual=()))

    @cached_property
    def corpus(self) -> Corpus:
        text, name = "\n".join(self.lines) + "\n", f"the {self.code} side"
        return encode_corpus([text], self.tokenizer, name, keep_lines=True)

    @cached_property
    def typography(self) -> Typography:
        return Typography.of(self.lines, self.tokenizer)

    @cached_property
    def line(self) -> np.ndarray:
        """Of each token."""
        return np.repeat(np.arange(len(self.lines)), np.diff(self.corpus.starts))

    @cached_property
    def uses(self) -> csr_array:
        return uses_of(self.corpus.tokens)

    def tokens_of(self, word: int) -> np.ndarray:
        return self.uses.indices[self.uses.indptr[word] : self.uses.indptr[word + 1]]

    @cached_property
    def named(self) -> np.ndarray:
        """For each word, the share of its uses inside a sentence that have a capital."""
        tokens, opening, closing = (
            self.corpus.tokens,
            self.typography.opening,
            self.typography.closing,
        )
        is_inner = (opening < 2) & (np.diff(self.line, prepend=-1) == 0)
        is_inner[1:] &= self.typography.is_running(closing[:-1])
        capitals = np.bincount(tokens, is_inner * opening)
        return capitals / np.maximum(np.bincount(tokens, is_inner), 1)

    @cached_property
    def morphology(self) -> Morphology:
        return self.space.morphology(self.code) if self.space else learn(self.corpus.counted())

    def ties_of(self, words: list[str]) -> list[Tie]:
        spelled = self.space[self.code].tokenizer.usual(words) if self.space else words
        return self.morphology.ties(spelled)

    @cached_property
    def ties(self) -> list[Tie]:
        return self.ties_of(self.corpus.words)

    @cached_property
    def lexemes(self) -> np.ndarray:
        """Of each word."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(tie.lemma, len(numbers)) for tie in self.ties])

    @cached_property
    def _in_chunk(self) -> Callable[[str], list[Token]]:
        tokens = self.tokenizer.tokens
        return cache(lambda chunk: [t for t in tokens(chunk) if len(t.word) <= MAX_TOKEN_LENGTH])

    def bounds(self, line: int, last: int) -> list[tuple[int, int]]:
        """Where a line writes each of its tokens, at least up to the ``last``."""
        found: list[tuple[int, int]] = []
        for chunk in re.finditer(r"\S+", self.lines[line]):
            if len(found) > last:
                break
            at = chunk.start()
            found += [(at + each.start, at + each.end) for each in self._in_chunk(chunk[0])]
        return found

    def spans(self, line: int, places: Collection[int]) -> Spans:
        """Where a line writes some of its tokens. Those that follow each other make one stretch."""
        bounds, spans = self.bounds(line, max(places, default=-1)), list[tuple[int, int]]()
        for at in sorted(places):
            start = spans.pop()[0] if at - 1 in places else bounds[at][0]
            spans.append((start, bounds[at][1]))
        return tuple(spans)

    def written(self, token: int, length: int = 1) -> str:
        """Some tokens, counted through all lines, as they stand in theirs."""
        line = int(self.line[token])
        first = token - self.corpus.starts[line]
        return self.lines[line][slice(*self.spans(line, range(first, first + length))[0])]

    def shown(self, word: int) -> str:
        """A word by itself, which has a capital only if it is a name."""
        text = self.written(self.tokens_of(word)[0])
        is_plain = self.named[word] < 0.5 and self.corpus.counts[word] > 1
        return self.tokenizer.lower(text) if is_plain else text


@dataclass(frozen=True)
class Section:
    """``before`` is the number of pairs in earlier sections."""

    rows: Sequence[Row]
    sides: tuple[Side, Side]
    before: int = 0

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        pair: LanguagePair,
        space: Space | None = None,
        segment: Mapping[str, str] | None = None,
        before: int = 0,
    ) -> "Section":
        left, right = (
            Side(code, [row[at] for row in rows], space, (segment or {}).get(code))
            for at, code in enumerate(pair)
        )
        return cls(rows, (left, right), before)

    @cached_property
    def text(self) -> LinkedText:
        left, right = self.sides
        text = LinkedText((left.code, right.code), (left.corpus, right.corpus))
        return text.knowing(suggested(left.space, text)) if left.space else text

    def place(self, line: int) -> Place:
        return self.rows[line][2] or self.before + int(line) + 1

    def finding(
        self,
        kind: Kind,
        line: int,
        score: float,
        message: str,
        words: Iterable[str] = (),
        marked: Marked = ((), ()),
    ) -> Finding:
        left, right = (side.spans(line, at) for side, at in zip(self.sides, marked, strict=True))
        about = float(score), tuple(words), message, self.before + int(line) + 1
        return Finding(kind, self.place(line), *about, self.rows[line][:2], (left, right))


def in_sections(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A short rest goes with the section before it, as it could not teach itself."""
    rows = iter(rows)
    held, _ = _taken(rows)
    while True:
        more, is_full = _taken(rows)
        if not is_full:
            yield held + more
            return
        yield held
        held = more


def _taken(rows: Iterator[Row]) -> tuple[list[Row], bool]:
    taken, letters = [], 0
    for row in islice(rows, SECTION_LINES):
        taken.append(row)
        if (letters := letters + len(row[0]) + len(row[1])) > _SECTION_LETTERS:
            return taken, True
    return taken, len(taken) == SECTION_LINES


def uses_of(tokens: np.ndarray) -> csr_array:
    """Return a row for each word, whose indices are its tokens."""
    return csr_array((np.ones(len(tokens), bool), (tokens, np.arange(len(tokens)))))
