"""From the headwords and glosses of linguists to the words that a text would hold."""

from collections.abc import Iterator

import regex

from isogloss.formats.dictionaries.entries import alternatives, drop_remarks, writes_clicks
from isogloss.text.grammar import Kind, Listed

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
_OPEN_CLASS = regex.compile(r"(?i)(?:v[tib]?|n|adj|verb\w*|noun|nom\w*|adje\w*)\b")
_NAMED_KINDS: dict[Kind, regex.Pattern[str]] = {
    "clitic": regex.compile(r"(?i)cl[ií]ti"),
    "prefix": regex.compile(r"(?i)\b(?:pr[eé]f|pfx)"),
    "suffix": regex.compile(r"(?i)\b(?:suf(?:\b|f|i)|sfx)"),
    "infix": regex.compile(r"(?i)\binfi"),
}
_GAP = regex.compile(r"\s*(?:\.\.+|…)\s*|\s+")
_ZERO = {"0", "Ø", "ø", "∅"}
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


def listed_forms(texts: list[str]) -> list[str]:
    """The whole forms in a field such as "Plural". One with a hyphen is only an affix."""
    return [form for text in texts for form in _parts(text) if form == form.strip(BOUND)]


def listed(
    forms: list[str], texts: list[str], part_of_speech: str, morph_type: str, glossed_in: str
) -> Iterator[Listed]:
    """An entry's grammar, from its forms and glosses as written. A circumfix is two affixes."""
    if "circumfix" in morph_type and forms and len(halves := _GAP.split(forms[0])) == 2:
        for half, side in zip(halves, ("prefix", "suffix"), strict=True):
            yield from listed([half], texts, part_of_speech, side, glossed_in)
        return
    forms = [
        form for form in forms if _LETTER.search(form) and form.strip(BOUND + "^") not in _ZERO
    ]
    if words := list(dict.fromkeys(form.strip(BOUND) for form in forms)):
        written = forms[0]
        kept = tuple(dict.fromkeys(part.lstrip("$") for text in texts for part in _parts(text)))
        has_meaning = bool(translations(texts) or (part_of_speech and not texts))
        kind = _kind(written, has_meaning, part_of_speech, morph_type)
        yield Listed(words[0], kind, tuple(words[1:]), part_of_speech, kept, glossed_in, written)


def _kind(form: str, has_meaning: bool, part_of_speech: str, morph_type: str) -> Kind:
    """What the lexicon calls it, or else what its hyphens show. ``-soma`` is a stem."""
    category, word = morph_type or part_of_speech, form.strip(BOUND)
    if named := [kind for kind, name in _NAMED_KINDS.items() if name.search(category)]:
        return named[0]
    before, after = form[0] in "-=", form[-1] in "-="
    is_word = len(word) >= _SHORTEST_STEM or _OPEN_CLASS.match(part_of_speech)
    is_stem = not is_affix(category) and (morph_type or (has_meaning and is_word))
    if not morph_type and "=" in (form[0], form[-1]):
        return "clitic"
    if (before or after) and not is_stem:
        return "infix" if before and after else "suffix" if before else "prefix"
    return "phrase" if " " in word else "stem"


def spaced(gloss: str) -> str:
    """``pull.down`` as ``pull down``."""
    return _JOINER.sub(" ", gloss)


def _parts(text: str) -> list[str]:
    has_words = _LETTER.search(drop_remarks(text))
    return alternatives(text, writes_clicks([text])) if has_words else []
