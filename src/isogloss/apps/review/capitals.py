"""A space folds case, and a lexicon should not: finds the words that are written as names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

import regex

_LINES_READ = 50_000
_USUAL_SHARE = 0.8
# After a word or a comma, so that no capital is that of a sentence or a quotation.
_INNER_WORD = regex.compile(r"(?<=[\p{L}\p{M},] )\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*")


def usual_capitals(lines: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Return, by its folded spelling, each word that nearly always has a capital."""
    found = map(_INNER_WORD.findall, islice(filter(None, lines), _LINES_READ))
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for form, count in Counter(word for words in found for word in words).items():
        forms[spell(form)][form] = count
    usual = ((word, *each.most_common(1)[0], each.total()) for word, each in forms.items())
    return {
        word: form
        for word, form, count, total in usual
        if form != form.lower() and count >= _USUAL_SHARE * total and form != word
    }
