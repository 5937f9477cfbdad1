"""Cuts a word where it differs from its lemma, and cuts those edges into the usual affixes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from isogloss.morphology.sounds import first_sounds

_LONGEST_AFFIX = 5
_PER_CUT = 0.5  # What one more affix costs, in nats.
_ALWAYS = 0.6  # A letter that follows an affix so often is a part of it.
_LISTED_USES = 20  # A lexicon's affix counts as if so many chains had it.


def stem_of(word: str, other: str) -> tuple[int, int]:
    """Return where the word has the longest stretch of the other."""
    own, other = first_sounds(word), first_sounds(other)
    for size in range(min(len(own), len(other)), 1, -1):
        for start in range(len(other) - size, -1, -1):
            if (at := own.find(other[start : start + size])) >= 0:
                return at, at + size
    return 0, len(word)


class Affixes:
    """The pieces of which all that stands before the stems is made most cheaply.

    ``cuts`` are words, each with the place of its stem. For suffixes, all is written backwards.
    """

    def __init__(self, cuts: Sequence[tuple[str, int]], listed: Iterable[str]) -> None:
        self._given = Counter(dict.fromkeys(listed, _LISTED_USES))
        self._chains = Counter(word[:start] for word, start in cuts)
        self._with_next = Counter(word[: start + 1] for word, start in cuts)
        chains = Counter(word[: self.joint(word, start)] for word, start in cuts)
        weights = {chain: log(count) for chain, count in chains.items() if chain and count > 1}
        self._uses = self._given + Counter(weights)
        self._total = float(self._uses.total())
        self._splits: dict[str, list[str]] = {}
        pieces = {chain: [chain] for chain in weights}
        for _ in range(3):
            for chain in sorted(weights, key=len):
                self._add(pieces[chain], -weights[chain])  # So that no chain vouches for itself.
                pieces[chain] = self._split(chain)
                self._add(pieces[chain], weights[chain])

    def joint(self, word: str, start: int) -> int:
        """Move a cut that the lemma's own letters put a letter off, as in ek-itabo, run-ning."""
        chain = word[:start]
        if not chain or chain in self._given or len(word) - start < 3:
            return start
        if word[start] == chain[-1] and self._chains[chain[:-1]] > self._chains[chain]:
            return start - (start > 1)
        following = self._with_next[word[: start + 1]]
        return start + (following > max(_ALWAYS * self._chains[chain], 4))

    def _add(self, pieces: list[str], weight: float) -> None:
        self._uses.update(dict.fromkeys(pieces, weight))
        self._total += weight * len(pieces)

    def _cost(self, piece: str) -> float:
        if (uses := self._uses[piece]) > 1e-6:
            return log((self._total + 1) / uses) + _PER_CUT
        return log(self._total + 1) + 1.0 * len(piece)

    def pieces(self, chain: str) -> list[str]:
        if chain not in self._splits:
            self._splits[chain] = self._split(chain)
        return self._splits[chain]

    def _split(self, chain: str) -> list[str]:
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(chain) + 1):
            starts = range(max(end - _LONGEST_AFFIX, 0), end)
            ways = ((best[at], chain[at:end]) for at in starts)
            best.append(min((cost + self._cost(p), [*pieces, p]) for (cost, pieces), p in ways))
        return best[-1][1]
