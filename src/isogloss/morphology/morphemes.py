"""Cuts a word where it differs from its lemma, and cuts those edges into the usual affixes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log

from isogloss.morphology.sounds import first_sounds

_LONGEST_AFFIX = 5
_PER_CUT = 0.5  # What one more affix costs, in nats.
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
    """The pieces of which all that stands on one side of the stems is made most cheaply.

    ``chains`` counts the stems that each is found with.
    """

    def __init__(self, chains: Mapping[str, int], listed: Iterable[str]) -> None:
        self._given = Counter(dict.fromkeys(listed, _LISTED_USES))
        weights = {chain: log(count) for chain, count in chains.items() if chain and count > 1}
        self._uses = self._given + Counter(weights)
        self._total = self._uses.total()
        cuts = {chain: [chain] for chain in weights}
        for _ in range(3):
            for chain in sorted(weights, key=len):
                self._add(cuts[chain], -weights[chain])  # So that no chain vouches for itself.
                cuts[chain] = self.split(chain)
                self._add(cuts[chain], weights[chain])

    def _add(self, pieces: list[str], weight: float) -> None:
        self._uses.update(dict.fromkeys(pieces, weight))
        self._total += weight * len(pieces)

    def _cost(self, piece: str) -> float:
        if (uses := self._uses[piece]) > 1e-6:
            return log((self._total + 1) / uses) + _PER_CUT
        return log(self._total + 1) + 1.0 * len(piece)

    def split(self, chain: str) -> list[str]:
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(chain) + 1):
            starts = range(max(end - _LONGEST_AFFIX, 0), end)
            ways = ((best[at], chain[at:end]) for at in starts)
            best.append(min((cost + self._cost(p), [*pieces, p]) for (cost, pieces), p in ways))
        return best[-1][1]
