"""Bilingual dictionaries, from tables, dictd files or memory, as pairs of spellings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import anki, cedict, dictd, ding, grammar, table, wordlists
from isogloss.formats.dictionaries.entries import LAYOUT, Contents, Pair
from isogloss.formats.dictionaries.frames import frame_pairs
from isogloss.formats.field import read as field
from isogloss.formats.sources import Encoding, Source, cells_of
from isogloss.formats.tables.read import read_table
from isogloss.store.files import FilePath

DictionarySource = FilePath | Source | Iterable[Sequence[str]] | Mapping[str, str | Iterable[str]]


def _read_table(file: Source, languages: tuple[str, str]) -> Contents:
    found = read_table(file)
    pairs = wordlists.read_rows(found, file, languages)
    return table.read_rows(found, languages) if pairs is None else Contents(pairs)


# Each gives the pairs of a file in its own format, with their grammar if it has any, and None for
# any other format. The first answer counts.
READERS: tuple[Callable[[Source, tuple[str, str]], list[Pair] | Contents | None], ...] = (
    wordlists.read_pairs,
    field.read_lexicon,
    dictd.read_pairs,
    anki.read_pairs,
    ding.read_pairs,
    cedict.read_pairs,
    _read_table,
)


def read_dictionary(
    source: DictionarySource, languages: tuple[str, str], *, encoding: Encoding = "utf-8"
) -> list[Pair]:
    """Return the distinct pairs in their order, spelled as given. Phrases keep their spaces.

    Where a header or prefixes name the columns' languages, ``languages`` picks the columns.
    """
    return read_contents(Source.of(source, encoding, "the dictionary"), languages).pairs


def read_contents(given: Source, languages: tuple[str, str]) -> Contents:
    if given.path:
        found = next(each for read in READERS if (each := read(given, languages)) is not None)
    else:
        rows = given.content
        rows = frame_pairs(rows, languages) if hasattr(rows, "columns") else rows
        found = list(_from_memory(rows))
    pairs, listed = found if isinstance(found, Contents) else Contents(found)
    if not pairs:
        raise InputError(f"{given.name} holds no pair of words. {LAYOUT}")
    pairs = list(dict.fromkeys(pairs))
    return Contents(pairs, listed or grammar.of_pairs(pairs, languages))


def _from_memory(source: Iterable[object]) -> Iterator[Pair]:
    if not isinstance(source, Iterable):
        raise InputError(f"a dictionary is a path, pairs or a mapping, not {source!r:.40}.")
    for number, item in enumerate(source.items() if isinstance(source, Mapping) else source, 1):
        cells = cells_of(item)
        if len(cells) == 3 and isinstance(cells[2], int | float):
            del cells[2]  # A score.
        if len(cells) == 2 and isinstance(cells[1], Iterable) and not isinstance(cells[1], str):
            # A set's order changes from run to run.
            cells[1:] = sorted(cells[1], key=str) if isinstance(cells[1], set) else cells[1]
        elif len(cells) != 2:
            cells = []
        if not cells or not all(isinstance(cell, str) for cell in cells):
            raise InputError(
                f"item {number} of the dictionary is {item!r:.60}. "
                "Each must be a word with a translation or a list of translations."
            )
        yield from ((str(cells[0]), str(translation)) for translation in cells[1:])
