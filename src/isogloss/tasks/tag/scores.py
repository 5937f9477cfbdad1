"""Accuracy for plain tags, and F1 of whole spans for the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from isogloss.formats.tagged.read import Tagged
from isogloss.formats.tagged.schemes import BIO, PLAIN, rewritten, spans_of


@dataclass(frozen=True)
class Agreement:
    """For each tag, or each kind of span: how many are ``true``, ``found``, and both."""

    spans: bool
    tokens: int
    accuracy: float
    true: Counter[str]
    found: Counter[str]
    right: Counter[str]

    @classmethod
    def of(cls, gold: Tagged, predicted: Sequence[Sequence[str]], scheme: str) -> "Agreement":
        """``scheme`` is that of the tagger."""
        spans = scheme != PLAIN
        answers = [rewritten(tags, BIO if spans else PLAIN) for tags in predicted]
        same = [a == b for a, b in zip(chain(*gold.tags), chain(*answers), strict=True)]
        true, found = (_units(each, spans) for each in (gold.tags, answers))
        counts = (Counter(unit[0] for unit in units) for units in (true, found, true & found))
        return cls(spans, len(same), 100 * sum(same) / len(same), *counts)

    @property
    def measure(self) -> str:
        return "span F1" if self.spans else "accuracy"

    @property
    def score(self) -> float:
        return self.totals()["f1"] if self.spans else self.accuracy

    def totals(self) -> dict[str, Any]:
        return _rates(self.true.total(), self.found.total(), self.right.total())

    def by_tag(self) -> dict[str, dict[str, Any]]:
        kinds = sorted(self.true | self.found)
        return {kind: _rates(self.true[kind], self.found[kind], self.right[kind]) for kind in kinds}


def _units(tags: Sequence[Sequence[str]], spans: bool) -> set[tuple[Any, ...]]:
    if spans:
        return {(*span, line) for line, each in enumerate(tags) for span in spans_of(each)}
    return {(tag, place) for place, tag in enumerate(chain(*tags))}


def _rates(true: int, found: int, right: int) -> dict[str, Any]:
    return {
        "precision": 100 * right / max(found, 1),
        "recall": 100 * right / max(true, 1),
        "f1": 200 * right / max(true + found, 1),
        "count": true,
    }
