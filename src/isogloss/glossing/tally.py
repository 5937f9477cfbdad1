"""Counts of what follows what, which can be added to and taken from."""

from collections.abc import Hashable
from typing import Any

_NOTHING: dict[Any, float] = {}


class Tally:
    def __init__(self) -> None:
        self._counts: dict[Hashable, dict[Any, float]] = {}
        self._totals: dict[Hashable, float] = {}

    def add(self, context: Hashable, outcome: Hashable, weight: float = 1) -> None:
        if (counts := self._counts.get(context)) is None:
            counts = self._counts[context] = {}
        count = counts[outcome] = counts.get(outcome, 0) + weight
        self._totals[context] = self._totals.get(context, 0) + weight
        if count < 1e-6:
            del counts[outcome]

    def __getitem__(self, context: Hashable) -> dict[Any, float]:
        return self._counts.get(context, _NOTHING)

    def total(self, context: Hashable) -> float:
        return self._totals.get(context, 0)

    def commonest(self, context: Hashable) -> Any:
        """Of equals, the latest. None if there is none."""
        counts = self[context]
        return max(reversed(counts), key=counts.__getitem__, default=None)

    def chance(self, context: Hashable, outcome: Hashable, otherwise: float) -> float:
        """Witten and Bell's estimate: the more kinds of outcome, the more ``otherwise`` counts."""
        if not (counts := self._counts.get(context)):
            return otherwise
        new = 1.5 * len(counts)
        return (counts.get(outcome, 0) + new * otherwise) / (self._totals[context] + new)
