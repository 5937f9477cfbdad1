"""The one rule for names: a capital where not every word would have one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

import regex

_OPENERS = r"\p{Sentence_Terminal}\p{Pi}\p{Ps}\p{Pd}:\"…፡•*"  # Saved taggers depend on these.
_INNER_WORD = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}][^\p{{L}}\p{{M}}{_OPENERS}]{{1,20}})"
    r"\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*"
)
_LINES_READ = 50_000
_USUAL_SHARE = 0.8
_FEWEST_PLAIN = 3  # One "frank" does not show that Frank is no name.

is_opener = regex.compile(f"[{_OPENERS}]+").fullmatch
"""Whether any word may take a capital after this token."""


def has_capital(word: str) -> bool:
    return word[:1].isupper()


def names_in(text: str) -> dict[int, str]:
    """Return the words that are written as names, by where they start."""
    return {word.start(): word[0] for word in _INNER_WORD.finditer(text) if has_capital(word[0])}


def usual_capitals(lines: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Return, by its folded spelling, each word that nearly always has a capital."""
    forms = usual_forms(lines, spell).items()
    return {word: form for word, form in forms if form not in (form.lower(), word)}


def usual_forms(lines: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Return, by its folded spelling, the form that a word nearly always has inside a sentence."""
    found = map(_INNER_WORD.findall, islice(filter(None, lines), _LINES_READ))
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for form, count in Counter(word for words in found for word in words).items():
        forms[spell(form)][form] = count
    usual = ((word, *each.most_common(1)[0], each.total()) for word, each in forms.items())
    return {
        word: form
        for word, form, count, total in usual
        if count >= _USUAL_SHARE * total and (form != form.lower() or count >= _FEWEST_PLAIN)
    }
