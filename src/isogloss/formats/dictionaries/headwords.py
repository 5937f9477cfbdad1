"""A language's headwords, from a plain list or from any dictionary."""

from collections.abc import Iterable, Mapping

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import READERS, DictionarySource, read_contents
from isogloss.formats.field import read as field
from isogloss.formats.sources import Source
from isogloss.formats.tables.read import read_table
from isogloss.text.grammar import Listed

HeadwordSource = DictionarySource | Iterable[str]


def read_headwords(source: Source, language: str) -> tuple[list[str], list[Listed]]:
    """Return the headwords as they are written, and what the lexicon says of their grammar."""
    languages = language, "fr" if language in ("en", "eng") else "en"
    if source.path and (found := field.read_headwords(source, language)):
        return found
    if source.path:
        rows = plain_rows(source, languages)
        words = None if rows is None else [cells[0] for cells in rows]
    elif isinstance(source.content, Mapping) or hasattr(source.content, "columns"):
        words = None
    else:
        words = [each if isinstance(each, str) else each[0] for each in source.content]
    if words is None:
        pairs, listed = read_contents(source, languages)
        return list(dict.fromkeys(word for word, _ in pairs)), listed
    if not words:
        raise InputError(f"{source.name} holds no headword. Give one a line, or a dictionary.")
    return list(dict.fromkeys(words)), []


def plain_rows(file: Source, languages: tuple[str, str]) -> list[list[str]] | None:
    """The rows of a table in which some have no translation, or else None."""
    if any(read(file, languages) is not None for read in READERS[:-1]):
        return None
    table = read_table(file)
    if table.delimiter == " ":  # Then a line of several words is one phrase.
        return [[line.strip()] for line in table.lines if line.strip()]
    rows = [row.cells for row in table.rows() if not row.is_comment]
    if sum(len(cells) == 1 for cells in rows) < 0.05 * len(rows):
        return None
    return [cells for cells in rows if cells[0]]
