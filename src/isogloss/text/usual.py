"""Chooses the one spelling under which a language keeps each of its words."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import chain

from isogloss.text.spelling import LOOK_ALIKES, Fold, Spelling
from isogloss.text.variants import Meanings

_HAS_SIGN = re.compile(f"[{re.escape(''.join([*LOOK_ALIKES, *LOOK_ALIKES.values()]))}]").search
_has_letter = re.compile(r"[^\W\d_]").search


def variable(rule: Spelling, words: list[str], meanings: Meanings, cased: bool) -> list[list[str]]:
    """Return the words, and then the headwords, that may have another spelling."""
    if rule.same or rule.similar or cased:
        return [words, list(meanings)]
    signed = [list(filter(_HAS_SIGN, each)) for each in (words, meanings)]
    if not (bare := _without_joiners(chain(*signed))):
        return signed
    return [[w for w in each if w in bare or _HAS_SIGN(w)] for each in (words, meanings)]


def with_usual(
    rule: Spelling, words: list[str], headwords: list[str], meanings: Meanings, cased: bool
) -> Spelling:
    """``words`` are the text's, commonest first. A word is written as the text mostly writes it."""
    apart = told_apart(headwords, meanings, rule.key)
    words = [word for word in words if word not in apart and _has_letter(word)]
    usual = rule.key.first_by_key(words)
    unwritten = [word for word in headwords if word not in apart and rule.key(word) not in usual]
    unwritten = [word for word in unwritten if " " not in word]  # A phrase is spelled by its words.
    if rule.similar or cased:
        apart |= told_apart(headwords, meanings, rule.loose_key).intersection(unwritten)
        found = set(rule.loose_key.of_all(words))
        unwritten = [w for w in unwritten if w not in apart and rule.loose_key(w) not in found]
    chosen = {*usual.values(), *rule.key.first_by_key(unwritten).values()}
    in_order = tuple(word for word in [*words, *unwritten] if word in chosen)
    return replace(rule, usual=in_order, apart=tuple(sorted(apart)))


def with_headwords(
    rule: Spelling, headwords: Collection[str], spell: Callable[[str], str]
) -> Spelling:
    """Keep the headwords that the language writes with other letters, and those that they join."""
    if not (rule.same or rule.similar):
        return rule
    usual = {word: spell(word) for word in headwords}
    joined = {new for old, new in usual.items() if rule.is_variant(old, new)}
    return replace(rule, headwords=tuple(sorted(w for w in usual if usual[w] in joined)))


def _without_joiners(words: Iterable[str]) -> set[str]:
    joiners = re.compile(f"[{LOOK_ALIKES['']}]")
    return {joiners.sub("", word) for word in words if not word.isascii() and joiners.search(word)}


def told_apart(headwords: Iterable[str], meanings: Meanings, key: Fold) -> set[str]:
    """Return the headwords that share a key with one that is translated otherwise."""
    keys = dict(zip(words := list(headwords), key.of_all(words), strict=True))
    shared = Counter(keys.values())
    keys = {word: key for word, key in keys.items() if shared[key] > 1}
    senses = Counter(key for key, _ in {(k, frozenset(meanings[w])) for w, k in keys.items()})
    return {word for word, key in keys.items() if senses[key] > 1}
