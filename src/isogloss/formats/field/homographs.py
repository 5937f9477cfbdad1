"""Telling the number of a homograph, as in ``kai1``, from a digit that writes a tone."""

from collections.abc import Iterable

import regex

_NUMBERED = regex.compile(r"(\D*[^\d _])[ _]?([1-9])")
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_DIGIT_AFTER_LETTER = regex.compile(r"[\p{L}\p{M}][ _]?[0-9]")


def unnumbered(forms: Iterable[str], examples: str = "") -> dict[str, str]:
    """Each of a lexicon's forms without its number. Homographs count up from 1, and are few."""
    bare = {form: form.rstrip(_SUBSCRIPTS) for form in forms}
    numbers = {m[0]: (m[1], int(m[2])) for m in map(_NUMBERED.fullmatch, bare) if m}
    listed = {*numbers.values(), *((form, 1) for form in bare)}
    counted = {
        form: word
        for form, (word, number) in numbers.items()
        if number == 1 or (word, number - 1) in listed
    }
    with_digits = set(filter(_DIGIT_AFTER_LETTER.search, bare))
    uncounted = len(with_digits - counted.keys())
    writes_tones = (
        len(with_digits) > max(0.8 * len(bare), 2)
        or uncounted >= max(len(with_digits) / 2, len(bare) / 10, 1)
        or not with_digits.isdisjoint(regex.findall(r"\w+", examples.lower()))
    )
    return bare if writes_tones else bare | counted
