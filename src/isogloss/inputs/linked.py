"""Translated lines, with their places, their tokens and the links between those."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.linking.link import Links, batches, count_pairs
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.words.evidence import LinkCounts

_LIKELY = 0.25  # A link is reported from this chance on.
_POSSIBLE = 0.05  # And counted from this one.


@dataclass(frozen=True)
class LinkedText:
    """Sentence ``i`` of one side translates sentence ``i`` of the other.

    ``lines`` are the first pairs as they were written, and ``verses`` the references of the lines
    that have one. A pair that was the same on both sides is counted in ``untranslated``, and is
    empty in ``sides``. Links are found when they are asked for, with ``known`` pairs as a prior.
    ``shifts`` say how far below each line its partner stood, if any had slipped.
    """

    pair: LanguagePair
    sides: tuple[Corpus, Corpus]
    lines: Sequence[tuple[str, str]] = ()
    verses: Mapping[int, str] = field(default_factory=dict)
    untranslated: int = 0
    known: Lexicon | None = None
    shifts: np.ndarray | None = None

    @property
    def lengths(self) -> np.ndarray:
        return np.diff([side.starts for side in self.sides])

    def place(self, line: int) -> str:
        """Where a person finds a line: by its verse, or else by its number from 1."""
        return self.verses.get(line) or f"line {line + 1:,}"

    def counts(self) -> dict[str, int]:
        """Count the pairs of lines, and those that cannot be linked, by cause."""
        shortest, longest = self.lengths.min(axis=0), self.lengths.max(axis=0)
        return {
            "lines": len(shortest),
            "empty": int(np.sum(shortest == 0)) - self.untranslated,
            "untranslated": self.untranslated,
            "too_long": int(np.sum((longest > MAX_LINKED_WORDS) & (shortest > 0))),
        }

    def knowing(self, known: Lexicon) -> Self:
        return replace(self, known=known)

    @cached_property
    def links(self) -> Links:
        nothing = *np.zeros((3, 0), np.int32), np.zeros(0, np.float32)
        found = (batch.links for batch in batches(*self.sides, self.known, _LIKELY))
        return Links(*map(np.concatenate, zip(nothing, *found, strict=True)))

    def links_by_line(self) -> Iterator[list[tuple[int, int]]]:
        """For the lines as they were given. One that stood beside another's partner has none."""
        links = self.links
        positions = list(zip(links.left.tolist(), links.right.tolist(), strict=True))
        starts = np.searchsorted(links.line, np.arange(len(self.sides[0].starts)))
        for line, (start, end) in enumerate(pairwise(starts.tolist())):
            yield [] if self.shifts is not None and self.shifts[line] else positions[start:end]

    def link_counts(self) -> LinkCounts:
        """Hold one batch of links at a time. Words are in a vocabulary's order, not the text's."""
        left, right = self.sides
        counts = csr_array((len(left.words), len(right.words)), dtype=np.float32)
        for batch in batches(left, right, self.known, _POSSIBLE):
            counts += count_pairs(left, right, batch.links, counts.shape)
        rows, columns = left.vocabulary(1), right.vocabulary(1)
        counts = counts[rows][:, columns].sorted_indices()
        words = left.spell(rows), right.spell(columns)
        return LinkCounts(*words, counts, left.counts[rows], right.counts[columns])
