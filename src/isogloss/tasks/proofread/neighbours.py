"""Pairs of words that are one slip apart, and how often the language itself makes that change."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cpdist

_SHORTEST, _LONGEST = 3, 40
_MOST_ALIKE = 30  # Words that share a key. Only the commonest may be meant.
_is_word = regex.compile(r"\P{N}+").fullmatch
_UNSOUNDED = regex.compile(r"[\p{Mn}&&\p{Inherited}]|[\p{P}\p{Lm}\p{Cf}]", regex.V1)
_DOUBLED = regex.compile(r"(.)(?=\1)")


class Neighbours(NamedTuple):
    """Each ``suspect`` is a word that may be ``meant`` for a commoner one.

    The two are the same up to ``start``, and in their last ``rest`` letters.
    """

    suspect: np.ndarray
    meant: np.ndarray
    start: np.ndarray
    rest: np.ndarray


def bare(words: list[str]) -> list[str]:
    """Return the words with no accents, apostrophes or hyphens."""
    return _UNSOUNDED.sub("", unicodedata.normalize("NFD", "\n".join(words))).split("\n")


def skeletons(words: list[str]) -> list[str]:
    """As `bare`, and with no doubled letters. Writers with no standard differ most in these."""
    return _DOUBLED.sub("", "\n".join(bare(words))).split("\n")


def find_neighbours(words: list[str], counts: np.ndarray) -> Neighbours:
    """A slip drops, adds or changes a letter, swaps two, or leaves the skeleton as it is."""
    shapes, groups = np.array(skeletons(words), object), defaultdict[str, list[int]](list)
    for at in np.argsort(-counts, kind="stable").tolist():
        if _SHORTEST <= len(word := words[at]) <= _LONGEST and _is_word(word):
            shorter = (word[:cut] + word[cut + 1 :] for cut in range(len(word)))
            for key in {word, f" {shapes[at]}", *shorter}:
                groups[key].append(at)
    pairs = [
        (suspect, meant)
        for group in groups.values()
        if len(group) > 1
        for rank, meant in enumerate(group[:_MOST_ALIKE])
        for suspect in group[rank + 1 :]
    ]
    keys = np.unique(np.reshape(pairs, (-1, 2)).astype(np.int64) @ [len(words), 1])
    suspect, meant = np.divmod(keys, len(words))
    spellings = np.array(words, object)

    def measured(scorer: object) -> np.ndarray:
        both = spellings[suspect].tolist(), spellings[meant].tolist()
        return cpdist(*both, scorer=scorer).astype(int) if len(suspect) else suspect  # type: ignore[arg-type]

    is_near = (measured(OSA.distance) == 1) | (shapes[suspect] == shapes[meant])
    suspect, meant = suspect[is_near], meant[is_near]
    lengths = np.array([*map(len, words)])
    start, shortest = measured(Prefix.similarity), np.minimum(lengths[suspect], lengths[meant])
    return Neighbours(
        suspect, meant, start, np.minimum(measured(Postfix.similarity), shortest - start)
    )


def like_changes(words: list[str], pairs: Neighbours, weights: np.ndarray) -> dict[str, np.ndarray]:
    """For each pair, the weight of the others that make its change, in several surroundings."""
    heads, changes, tails = [], [], []
    for suspect, meant, start, rest in zip(*(each.tolist() for each in pairs), strict=True):
        own, other = words[suspect], words[meant]
        heads.append(own[:start])
        tails.append(own[len(own) - rest :])
        changes.append(" ".join(sorted(w[start : len(w) - rest] for w in (own, other))))

    def numbered(texts: list[str]) -> np.ndarray:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int64)

    before = {n: numbered([head[max(len(head) - n, 0) :] for head in heads]) for n in (0, 1, 2, 4)}
    after = {n: numbered([tail[:n] for tail in tails]) for n in (0, 1, 2, 4)}
    change, found = numbered(changes), {}
    for left, right in (0, 0), (1, 1), (2, 0), (0, 2), (4, 0), (0, 4), (2, 2):
        keys = (change * len(change) + before[left]) * len(change) + after[right]
        groups = np.unique(keys, return_inverse=True)[1]
        found[f"{left} and {right}"] = np.bincount(groups, weights)[groups] - weights
    return found
