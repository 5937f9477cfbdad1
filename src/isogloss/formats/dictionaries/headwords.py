"""A language's headwords, from a plain list or from any dictionary."""

from collections.abc import Iterable, Mapping

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import table, wordlists
from isogloss.formats.dictionaries.read import READERS, DictionarySource, read_contents
from isogloss.formats.field import read as field
from isogloss.formats.sources import Source
from isogloss.formats.tables.read import read_table
from isogloss.text.grammar import Listed

HeadwordSource = DictionarySource | Iterable[str]

_BLANK = "untranslated"


def read_headwords(source: Source, language: str) -> tuple[list[str], list[Listed]]:
    """Return the headwords as they are written, glossed or not, and the lexicon's grammar."""
    languages = language, "fr" if language in ("en", "eng") else "en"
    if source.path and (found := field.read_headwords(source, language)):
        words, listed = found
    elif (rows := plain_rows(source, languages)) is not None:
        words, listed = [cells[0] for cells in rows], []
    else:
        contents = read_contents(source, languages)
        words, listed = [word for word, _ in contents.pairs], list(contents.listed)
    if not words:
        raise InputError(f"{source.name} holds no headword. Give one a line, or a dictionary.")
    return list(dict.fromkeys(words)), listed


def plain_rows(file: Source, languages: tuple[str, str]) -> list[list[str]] | None:
    """The rows of a list or a plain table, where a word may stand alone. Otherwise None."""
    if not file.path:
        if isinstance(file.content, Mapping) or hasattr(file.content, "columns"):
            return None
        return [[each] if isinstance(each, str) else list(each) for each in file.content]
    if any(read(file, languages) is not None for read in READERS[:-1]):
        return None
    found = read_table(file)
    if found.delimiter == " ":  # Then a line of several words is one phrase.
        return [[line.strip()] for line in found.lines if line.strip()]
    rows = [row.cells for row in found.rows() if not row.is_comment]
    alone = sum(not any(cells[1:]) for cells in rows)
    if 2 * alone >= len(rows):
        return [cells for cells in rows if cells[0]]
    if not alone or wordlists.read_rows(found, file, languages) is not None:
        return None
    pairs = table.read_rows(found, languages, blank=_BLANK).pairs
    return [[word] if meaning == _BLANK else [word, meaning] for word, meaning in pairs]
