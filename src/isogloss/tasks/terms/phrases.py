"""The words and runs of words that one side of a parallel text repeats."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array, vstack

from isogloss.text.capitals import has_capital, is_opener
from isogloss.text.corpus import Corpus
from isogloss.text.tokenizer import Tokenizer

LONGEST = 4  # Words.
FEWEST_LINES = 4
_FUNCTION_SHARE = 0.002  # Of the tokens.
_MOST_FUNCTION_WORDS = 100
_LINES_READ = 12
INSIDE = 0.75  # A run is only a part of a longer one that has this share of its lines.
_NAMED_SHARE = 0.05
_INNER_CAPITAL = regex.compile(r"(?<=\w) (\p{Lu}\w+)")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    written: str
    cohesion: float  # The share of its rarer end's uses that are in this phrase.


@dataclass(frozen=True)
class Phrases:
    """``lines`` has a row for each phrase, with ones for the lines that hold it."""

    phrases: list[Phrase]
    lines: csr_array

    @classmethod
    def of(cls, corpus: Corpus, written: Sequence[str], tokenizer: Tokenizer) -> "Phrases":
        """A phrase spans no punctuation, and ends in no function word, unless that has a capital.

        Nor is it a piece of a longer repeated passage, so a saved space gets no running text.
        Sentence ``i`` of the ``corpus`` was ``written[i]``.
        """
        counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
        is_function = function_words(counts)
        is_word = np.array([not any(map(str.isdigit, word)) for word in corpus.words])
        named = Counter(map(tokenizer.lower, _INNER_CAPITAL.findall("\n".join(written))))
        is_named = np.array([named[word] for word in corpus.words]) > _NAMED_SHARE * counts
        may_end, reader = is_named | ~is_function, _Reader(written, tokenizer)
        *repeated, (passages, having) = _repeated(corpus)
        within = most_lines_around(map(corpus.spell, passages), np.diff(having.indptr).tolist())
        phrases, tables = [], []
        for runs, lines in repeated:
            kept = []
            fits = is_word[runs].all(axis=1) & may_end[runs[:, 0]] & may_end[runs[:, -1]]
            for row in np.flatnonzero(fits).tolist():
                words, ends = tuple(corpus.spell(runs[row])), runs[row, [0, -1]]
                places = lines.indices[lines.indptr[row] : lines.indptr[row + 1]]
                if within[words] >= INSIDE * len(places):
                    continue
                if usual := reader.usual(words, places, is_function[ends].tolist()):
                    kept.append(row)
                    phrases.append(Phrase(words, usual, len(places) / counts[ends].min()))
            tables.append(lines[kept])
        return cls(phrases, csr_array(vstack(tables)))


def function_words(counts: np.ndarray) -> np.ndarray:
    """Mark the words that are too common to say much by themselves."""
    commonest = np.argsort(-counts, kind="stable")[:_MOST_FUNCTION_WORDS]
    is_function = np.zeros(len(counts), bool)
    is_function[commonest] = counts[commonest] > _FUNCTION_SHARE * counts.sum()
    return is_function


def most_lines_around(
    runs: Iterable[Sequence[str]], lines: Iterable[int]
) -> Counter[tuple[str, ...]]:
    """For each phrase inside one of the ``runs``, the most ``lines`` that such a run has."""
    most: Counter[tuple[str, ...]] = Counter()
    for words, count in zip(runs, lines, strict=True):
        for length in range(2, len(words)):
            for start in range(len(words) - length + 1):
                part = tuple(words[start : start + length])
                most[part] = max(most[part], count)
    return most


def _repeated(corpus: Corpus) -> Iterator[tuple[np.ndarray, csr_array]]:
    """For each length, and one more, the runs that enough lines have, and those lines."""
    tokens = np.asarray(corpus.tokens)
    line_of = np.repeat(np.arange(corpus.sentence_count), np.diff(corpus.starts))
    starts, numbers = np.arange(len(tokens)), np.zeros(len(tokens), np.int64)
    for length in range(1, LONGEST + 2):
        fits = starts + length <= corpus.starts[line_of[starts] + 1]
        starts = starts[fits]
        keys = numbers[fits] * len(corpus.words) + tokens[starts + length - 1]
        _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
        shape = len(first), corpus.sentence_count
        lines = csr_array((np.ones(len(keys), np.int32), (numbers, line_of[starts])), shape).sign()
        is_repeated = np.diff(lines.indptr) >= FEWEST_LINES
        runs = tokens[starts[first[is_repeated], None] + np.arange(length)]
        yield runs, lines[np.flatnonzero(is_repeated)]
        starts, numbers = starts[is_repeated[numbers]], numbers[is_repeated[numbers]]


class _Reader:
    """Looks phrases up in the lines as they were written."""

    def __init__(self, lines: Sequence[str], tokenizer: Tokenizer) -> None:
        self._lines = [" ".join(unicodedata.normalize("NFC", line).split()) for line in lines]
        self._folded = [f" {tokenizer.normalize(line)} " for line in self._lines]
        self._gaps = (" ", "") if tokenizer.segmenter else (" ",)

    def usual(self, words: tuple[str, ...], lines: np.ndarray, need_capital: list[bool]) -> str:
        """How a phrase is mostly written inside a sentence, or "" if it is none."""
        sample = lines[:: -(-len(lines) // _LINES_READ)].tolist()
        found = [each for line in sample if (each := self._find(words, line))]
        if 2 * len(found) <= len(sample):
            return ""
        inner = Counter(form for form, is_first in found if not is_first)
        usual = inner.most_common(1)[0][0] if inner else words[0][0] + found[0][0][1:]
        ends = usual, usual.rpartition(" ")[2]
        return usual if all(map(has_capital, compress(ends, need_capital))) else ""

    def _find(self, words: tuple[str, ...], line: int) -> tuple[str, bool] | None:
        """The phrase as the line has it, and whether any word would have a capital there."""
        written, folded = self._lines[line], self._folded[line]
        for gap in self._gaps:
            phrase, at = gap.join(words), 0
            while (at := folded.find(phrase, at + 1)) > 0:
                if gap and (folded[at - 1].isalpha() or folded[at + len(phrase)].isalpha()):
                    continue
                if len(folded) != len(written) + 2:
                    return phrase, True
                before = written[: at - 1].rstrip()
                return written[at - 1 :][: len(phrase)], not before or bool(is_opener(before[-1]))
        return None
