"""How well each word of a line is answered by the other side, and how well it usually is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.linking.link import Batch
from isogloss.tasks.proofread.typography import Typography
from isogloss.text.corpus import Corpus

_PRIOR_USES = 3.0  # A word's own rate starts from that of words that are as frequent.
_EVEN_ODDS = 20.0  # At these odds, a word of the other side is as likely as not its counterpart.
_BY_CHANCE = 0.3  # How often a word whose counterpart is gone seems to have one, beside others.


class Runs(NamedTuple):
    """Each line's run of tokens with the highest sum. Its ends count within the line."""

    total: np.ndarray
    start: np.ndarray
    end: np.ndarray


@dataclass(frozen=True)
class Coverage:
    """One side of some lines, none of them empty. The arrays have a value for each token."""

    text: Corpus
    typography: Typography
    linked: np.ndarray  # The chance that it has a link.
    partner: np.ndarray  # The place of its likeliest one in the other line, or -1.
    odds: np.ndarray  # As the aligner's `Grid` has them.

    @classmethod
    def of(cls, corpus: Corpus, typography: Typography, batch: Batch, side: int) -> "Coverage":
        text, links = corpus.sentences(batch.lines), batch.links
        places = corpus.places(batch.lines)
        marks, unpaired, opening, closing = typography
        typography = Typography(
            marks[batch.lines], unpaired[batch.lines], opening[places], closing[places]
        )
        own, other = (links.right, links.left) if side else (links.left, links.right)
        tokens = text.starts[np.searchsorted(batch.lines, links.line)] + own
        linked = np.minimum(np.bincount(tokens, links.weight, len(text.tokens)), 1)
        partner, order = np.full(len(linked), -1, np.int16), np.argsort(links.weight)
        partner[tokens[order]] = other[order]
        return cls(text, typography, linked, partner, batch.odds[side])

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.text.starts)

    @cached_property
    def line(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def letters(self) -> np.ndarray:
        """With the space after each word."""
        used, places = np.unique(self.text.tokens, return_inverse=True)
        return np.array([*map(len, self.text.spell(used))])[places] + 1.0

    @cached_property
    def evidence(self) -> np.ndarray:
        """The log of how many times likelier the other side makes it."""
        return np.log(np.maximum(self.odds[:, 0], 1e-3))

    @cached_property
    def found(self) -> np.ndarray:
        """The chance that a known translation stands anywhere in the other side."""
        return self.odds[:, 1] / (self.odds[:, 1] + _EVEN_ODDS)

    @cached_property
    def edges(self) -> np.ndarray:
        """1 after punctuation, and elsewhere the more, the more often that word stands there."""
        is_after = np.r_[True, self.typography.closing[:-1] > 0]
        is_after[self.text.starts[:-1]] = True
        return np.maximum(is_after, self.usual(is_after * 1.0) + 0.02)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.text.starts[:-1])

    def bags(self, values: np.ndarray) -> csr_array:
        """A row for each line, with the sum of the values of each word."""
        shape = len(self.sizes), len(self.text.words)
        return csr_array((values, (self.line, self.text.tokens)), shape)

    def usual(self, values: np.ndarray) -> np.ndarray:
        """The mean over each token's word's other uses."""
        tokens = self.text.tokens
        uses = np.bincount(tokens)[tokens]
        bands = np.log2(uses).astype(int)
        prior = np.bincount(bands, values)[bands] / np.bincount(bands)[bands]
        others = np.bincount(tokens, values)[tokens] - values
        return (others + _PRIOR_USES * prior) / (uses - 1 + _PRIOR_USES)

    def lack(self, chances: np.ndarray) -> np.ndarray:
        """The log odds that a token's counterpart is gone, from the ``chances`` that it has one."""
        usual = np.minimum(self.usual(chances), 0.97)
        gone = np.log((1 - _BY_CHANCE * usual) / (1 - usual))
        return chances * np.log(_BY_CHANCE) + (1 - chances) * gone

    def runs(self, values: np.ndarray) -> Runs:
        firsts, after = self.text.starts[:-1], np.cumsum(values, dtype=float)
        # Each line lies below all before it, so one running minimum serves them all.
        steps = self.line * (2 * self.sums(abs(values)).max() + 1.0)
        before, after = after - values - steps, after - steps
        lowest = np.minimum.accumulate(before)
        places, gains = np.arange(len(values)), after - lowest
        total = np.maximum.reduceat(gains, firsts)
        last = np.maximum.reduceat(places * (gains == total[self.line]), firsts)
        start = np.maximum.accumulate(places * (before == lowest))[last]
        return Runs(total, start - firsts, last + 1 - firsts)

    def inside(self, runs: Runs) -> np.ndarray:
        places = np.arange(len(self.line)) - self.text.starts[self.line]
        return (runs.start[self.line] <= places) & (places < runs.end[self.line])

    @cached_property
    def gap(self) -> Runs:
        """The run that most clearly has no counterpart."""
        return self.runs(self.lack(self.linked) + self.lack(self.found))
