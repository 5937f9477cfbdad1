"""From the headwords and glosses of linguists to the words that a text would hold."""

import regex

from isogloss.formats.dictionaries.entries import alternatives, drop_remarks, writes_clicks

BOUND = "-=* "
"""The marks around a form that cannot stand alone."""

_LONGEST_DEFINITION = 3  # Words. A longer one explains, and does not translate.
_SHORTEST_STEM = 3
_AFFIX = regex.compile(r"fix\b|clitic|\b(?:suff?|sfx|pref|pfx|aff)\b", regex.IGNORECASE)
# Grammatical labels, as in "go.PST", "3sg" and "house-LOC".
_LABEL = regex.compile(
    r"(?:^|[-.=:_>])(?:[\p{Lu}\d]*\p{Lu}[\p{Lu}\d]+|[123]\p{Lu}|[123](?:s|p|d|sg|pl|du)"
    r"|[123](?:\+[123])?(?!.\d))(?=$|[-.=:_>])"
)
# One capital is a label too, as in "boy.M", but not in "T-shirt", "E. coli", "W.wind" or "I.know".
_CAPITAL = regex.compile(
    r"[-.=:_>][A-Z]$|^[MFNQ]$"
    r"|(?:^(?!I|[ESW]\.\p{Ll})|[-.=:_>])(?:[MFN](?=-)|[A-Z](?=[.=:_>]\S|-(?!\p{Lu}?\p{Ll})))"
)
_JOINER = regex.compile(r"(?<=[\p{L}\p{M}])[.=](?=\p{L})|_")
_LETTER = regex.compile(r"[\p{L}\p{N}]")


def is_affix(category: str) -> bool:
    """Whether a morph type or a part of speech marks an affix or a clitic."""
    return bool(_AFFIX.search(category))


def headwords(forms: list[str]) -> list[str]:
    """A bound stem such as ``-soma`` loses its hyphen. A shorter bound form is an affix."""
    words = []
    for form in forms:
        word = form.strip(BOUND)
        if _LETTER.search(word) and (word == form or len(word) >= _SHORTEST_STEM):
            words.append(word)
    return list(dict.fromkeys(words))


def translations(glosses: list[str], definitions: list[str] | None = None) -> list[str]:
    """The words in the glosses or, where a sense has none, in its short definitions."""
    if not any(glosses):
        short = (part.rstrip(".") for text in definitions or () for part in _parts(text))
        return [part for part in short if len(part.split()) <= _LONGEST_DEFINITION]
    parts = (part for gloss in glosses for part in _parts(gloss) if not part.startswith("$"))
    words = (spaced(_LABEL.sub("", _CAPITAL.sub("", part))).strip("-=.:> ") for part in parts)
    return list(dict.fromkeys(word for word in words if _LETTER.search(word)))


def spaced(gloss: str) -> str:
    """``pull.down`` as ``pull down``."""
    return _JOINER.sub(" ", gloss)


def _parts(text: str) -> list[str]:
    has_words = _LETTER.search(drop_remarks(text))
    return alternatives(text, writes_clicks([text])) if has_words else []
