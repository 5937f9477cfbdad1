"""What a lexicon says of its headwords, beyond their translations."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["stem", "prefix", "suffix", "infix", "clitic", "phrase"]


@dataclass(frozen=True)
class Listed:
    """A headword in one part of speech. A plain pair of words says too little to make one."""

    headword: str  # The citation form, with no hyphens.
    kind: Kind = "stem"
    forms: tuple[str, ...] = ()  # Allomorphs, variants, and inflected forms such as plurals.
    part_of_speech: str = ""  # As the lexicon names it.
    glosses: tuple[str, ...] = ()  # As written, so with grammatical ones such as PREP.
    glossed_in: str = ""  # The glosses' language.
    written: str = ""  # The headword as the lexicon shows it: ``-soma``, ``=ng``.

    @property
    def is_bound(self) -> bool:
        return self.kind not in ("stem", "phrase")


def respelled(listed: list[Listed], spell: Callable[[list[str]], Iterable[str]]) -> list[Listed]:
    words = list(dict.fromkeys(word for each in listed for word in (each.headword, *each.forms)))
    new = dict(zip(words, spell(words), strict=True)) if words else {}
    changed = []
    for each in listed:
        headword, *forms = dict.fromkeys(new[word] for word in (each.headword, *each.forms))
        if headword:
            changed.append(replace(each, headword=headword, forms=tuple(filter(None, forms))))
    return changed


def without(listed: list[Listed], words: Collection[str]) -> list[Listed]:
    """Leave no trace of ``words``, as headwords or as forms."""
    return [
        replace(each, forms=tuple(form for form in each.forms if form not in words))
        for each in listed
        if each.headword not in words
    ]
