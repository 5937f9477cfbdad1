"""Which words are forms of one word: those that share a stem, and a meaning."""

from collections.abc import Iterable
from difflib import SequenceMatcher

SHORTEST_STEM = 3


def stem_share(one: str, other: str) -> float:
    """Return the share of two words that their longest common part covers, or 0 if it is no stem.

    The part may stand anywhere, because languages inflect at both ends.
    """
    stem = SequenceMatcher(None, one, other, autojunk=False).find_longest_match().size
    share = 2 * stem / (len(one) + len(other) or 1)
    return share if stem >= SHORTEST_STEM and share >= 0.5 and " " not in one + other else 0.0


def same_meaning(translations: Iterable[str], others: Iterable[str]) -> bool:
    """Whether two words share a translation, give or take its inflection."""
    others = list(others)
    return any(a == b or stem_share(a, b) >= 0.7 for a in translations for b in others)
