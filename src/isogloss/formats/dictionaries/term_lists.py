"""Key terms: one a line, or any dictionary that gives their approved renderings."""

from collections.abc import Iterable

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.headwords import plain_rows
from isogloss.formats.dictionaries.read import DictionarySource, read_contents
from isogloss.formats.sources import Source

TermSource = DictionarySource | Iterable[str]


def read_term_list(source: Source, languages: tuple[str, str]) -> dict[str, list[str]]:
    """Return terms of the second language, each with the renderings that are given for it."""
    order = languages[1], languages[0]
    rows = plain_rows(source, order)
    terms: dict[str, list[str]] = {}
    for term, *renderings in read_contents(source, order)[0] if rows is None else rows:
        terms.setdefault(term, []).extend(filter(None, renderings))
    if not terms:
        raise InputError(f"{source.name} holds no term. Give one a line.")
    return terms
