"""Learns from a dictionary's headwords which signs are letters, and checks it against text."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import filterfalse

import regex

from isogloss.text.spelling import Fold, Spelling, typed
from isogloss.text.words import QUOTES, signs_of, word_pattern

TSHEG = "་"

# Rarer signs are slips and notes. Real dictionaries have them in under 1% of their headwords.
_LEAST_SHARE = 0.015
_MOST_PER_WORD = 2  # A sign that running text uses more densely stands between its words.
_LEAST_IN_TEXT = 0.02  # Of the words, have a sign such as a hyphen for tone at their edge.
_ALWAYS_INSIDE = "'-_·"
_NEVER = regex.compile(
    r"[[\p{Term}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{So}\p{Sc}<>…¿¡_\\]--[:!?]]", regex.V1
).match
_ONE_WORD = regex.compile(r"\S*\p{L}\S*").fullmatch
_EDGES = [regex.compile(at).findall for at in (r"-(?<!\S-)(?=\p{L})", r"[-=@·](?<=\w.)(?!\w|-)")]
_HAS_SIGN = regex.compile(r"[\p{P}\p{S}]").search


def learn_alphabet(headwords: Collection[str], sample: str) -> Spelling:
    """Both are normalised, and keep their punctuation. ``sample`` is running text, or empty."""
    single = [word for word in headwords if " " not in word]
    written = dict(zip(Fold().of_all(single), single, strict=True))
    unusual = filterfalse(str.isalnum, written)
    signed = {word: signs_of(word) for word in unusual if _HAS_SIGN(word) and _ONE_WORD(word)}
    signed = {word: signs for word, signs in signed.items() if not _is_enclosed(*signs)}
    opens, closes = _at_edges(sample) if signed else (set(), set())
    firsts, insides = (
        Counter(s for signs in signed.values() for s in set(signs[at]) if s in too or not _NEVER(s))
        for at, too in enumerate((opens, set[str]()))
    )
    least = _LEAST_SHARE * len(written)

    def common(counts: Counter[str]) -> set[str]:
        # A single word with an apostrophe at its edge is "'tis" or "dogs'" as likely as not.
        return {sign for sign, n in counts.items() if n >= max(least, 1 + (sign in QUOTES))}

    may_open = set(firsts) - {TSHEG}
    # A slash parts alternatives, unless it also opens words, as a click does.
    may_join = set(insides) - set(_ALWAYS_INSIDE) - ({"/"} - common(firsts))
    may_join |= (common(firsts) & may_open) - set(_ALWAYS_INSIDE + '"')  # In compounds.
    may_join |= {TSHEG} if TSHEG in sample else set()
    may_join = {sign for sign in may_join if not _parts_words(sign, sample)}
    inside = may_join & (common(insides) | common(firsts) | {TSHEG})

    colons = sum(word.endswith(":") and word[:-1] in written for word in signed)

    def may_close(word: str, sign: str) -> bool:
        if sign == ":":  # It ends a heading too, so it must tell words apart.
            return sign in inside or written[word][-1] != sign or colons >= max(least, 2)
        return sign in "'+#" or sign in closes or (sign in '"?=' and sign in inside)

    kept, lasts = set(), Counter[str]()
    for word, (opening, middle, closing) in signed.items():
        ending = "".join(sign for sign in closing if may_close(word, sign))
        lasts.update(set(ending))
        if set(opening) <= may_open and set(middle) <= may_join | set(_ALWAYS_INSIDE):
            stem = word.removesuffix(closing)
            if opening or set(middle) & may_join or (ending and closing.startswith(ending)):
                kept.add(stem + ending if closing.startswith(ending) else stem)
    first, last = common(firsts) & may_open, common(lasts) - set("+#")
    first, last = _not_punctuation(first, inside, last, kept, sample)
    # "'ja'" is "ja" in quotation marks, if that is a word.
    kept |= {word.strip(QUOTES) for word in kept} & written.keys()
    if not kept.isdisjoint(signed) or first or last or inside:
        first_, inside_, last_ = ("".join(sorted(each)) for each in (first, inside, last))
        return Spelling(first_, inside_, last_, tuple(sorted(kept)))
    return Spelling()


def _at_edges(sample: str) -> tuple[set[str], set[str]]:
    """Return the signs with which running text often opens words, and closes them.

    A headword alone cannot show these to be letters, since they also mark affixes and clitics.
    """
    least = _LEAST_IN_TEXT * len(sample.split())
    opens, closes = (
        {sign for sign, n in Counter(find(typed(sample))).items() if n > least} for find in _EDGES
    )
    return opens, closes


def _is_enclosed(opening: str, middle: str, closing: str) -> bool:
    return bool(opening) and opening == closing != "'"


def _parts_words(sign: str, sample: str) -> bool:
    """Whether the sign stands where spaces would, as in Tibetan that is not segmented."""
    if sign not in sample:
        return False
    inner = regex.findall(rf"(?<=[\p{{L}}\p{{M}}]){regex.escape(sign)}(?=\p{{L}})", sample)
    return len(inner) > _MOST_PER_WORD * len(regex.findall(r"\p{L}\S*", sample))


def _not_punctuation(
    first: set[str], inside: set[str], last: set[str], listed: set[str], sample: str
) -> tuple[set[str], set[str]]:
    """Drop a sign if most words that the text writes with it are also written without it."""
    if not (first or last):
        return first, last
    pattern = word_pattern("".join(first), "".join(inside), "".join(last))
    words = set(map(typed, pattern.findall(sample)))

    def is_letter(with_and_without: Iterable[tuple[str, str]]) -> bool:
        votes = Counter(word in listed or bare not in words for word, bare in with_and_without)
        return votes[True] >= votes[False]

    return (
        {s for s in first if is_letter((w, w.strip(s)) for w in words if w.startswith(s))},
        {s for s in last if is_letter((w, w.strip(s)) for w in words if w.endswith(s))},
    )


def confirmed(rule: Spelling, words: Iterable[str], headwords: Collection[str]) -> Spelling:
    """Drop the signs at a word's edge that the text never writes. They were notation, as in *ka."""
    if not (rule.listed or rule.first or rule.last):
        return rule
    text = "\n".join(["", *Fold().of_all(list(words)), ""])
    first = "".join(sign for sign in rule.first if sign in QUOTES or f"\n{sign}" in text)
    last = "".join(sign for sign in rule.last if sign in QUOTES or f"{sign}\n" in text)

    def stays(word: str) -> bool:
        opening, _, closing = signs_of(word)
        bare = word.removeprefix(opening).removesuffix(closing)
        in_alphabet = set(opening) <= set(first) and set(closing) <= set(last)
        return in_alphabet or bare in headwords or f"\n{word}\n" in text

    return replace(rule, first=first, last=last, listed=tuple(filter(stays, rule.listed)))
