"""Bilingual dictionaries, from tables, dictd files or memory, as pairs of spellings."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from isogloss.errors import InputError
from isogloss.formats.dictionaries import dictd, entries
from isogloss.formats.files import FilePath, check_encoding
from isogloss.formats.tables import headers
from isogloss.formats.tables.read import Row, Table, read_table
from isogloss.limits import MAX_COLUMNS, MAX_ROWS

Pair = tuple[str, str]
DictionarySource = FilePath | Iterable[Sequence[str]] | Mapping[str, str | Iterable[str]]

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 2000
_LAYOUT = "Put a word and its translation on each line, with a tab between them."
_PREFIXED = re.compile(r"([a-z]{2,3}(?:-[A-Za-z]+)?)_(.*)", re.DOTALL)
_SCORE = re.compile(r"-?(?:\d*\.|0,)\d+")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|ERROR!)")
_RARE_SPACES = set(filter(str.isspace, map(chr, range(0x3001)))) - set("\t\n ")
_NOT_PLAIN = {*entries.MARKS, "#", *_RARE_SPACES}
_NOT_SEPARATORS = bytes(set(range(256)) - set(b"\t\n ,;|"))


def read_dictionary(
    source: DictionarySource, languages: tuple[str, str], *, encoding: str = "utf-8"
) -> list[Pair]:
    """Return the distinct pairs in their order, spelled as given. Phrases keep their spaces.

    Where a header or prefixes name the columns' languages, ``languages`` picks the columns.
    """
    if not isinstance(source, str | os.PathLike):
        name, pairs = "the dictionary", list(_from_memory(source))
    elif files := dictd.find_files(source):
        check_encoding(encoding)
        name, pairs = str(source), dictd.read_dictd(*files, encoding)
    else:
        name, pairs = str(source), _from_table(read_table(source, encoding=encoding), languages)
    if not pairs:
        raise InputError(f"{name} holds no pair of words. {_LAYOUT}")
    return list(dict.fromkeys(pairs))


def _from_memory(source: Iterable[object]) -> Iterator[Pair]:
    if not isinstance(source, Iterable):
        raise InputError(f"a dictionary is a path, pairs or a mapping, not {source!r:.40}.")
    for number, item in enumerate(source.items() if isinstance(source, Mapping) else source, 1):
        cells = list(item) if isinstance(item, Iterable) and not isinstance(item, str) else []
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


def _from_table(table: Table, languages: tuple[str, str]) -> list[Pair]:
    opening = list(islice(table.rows(), _SAMPLE_ROWS))
    index, roles = headers.find_header(opening, languages) or (-1, [])
    sample = [row.cells for row in opening[index + 1 :] if not _is_comment(row)]
    columns = _named_columns(roles, languages) or _word_columns(sample, roles, table)
    prefixes = _prefixes(sample, columns)
    if prefixes and _is_reversed(prefixes, languages):
        columns, prefixes = [columns[1], columns[0]], prefixes[::-1]
    if columns[:2] == [0, 1] and not prefixes and index + 1 < len(opening):
        pairs = _plain_pairs(table, opening[index + 1].line)
        if pairs is not None:
            return pairs
    rows = (row for row in islice(table.rows(), index + 1, None) if not _is_comment(row))
    return _pairs_by_row(table, rows, columns, prefixes)


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith(("# ", "##")) or (first == "#" and len(row.cells) != 2)


def _plain_pairs(table: Table, first_line: int) -> list[Pair] | None:
    """Split all at once a table in which every line is two bare words; otherwise give ``None``."""
    text, delimiter = table.text.split("\n", first_line - 1)[-1].strip("\n"), table.delimiter
    if not text or any(mark in text for mark in _NOT_PLAIN - {delimiter, "\n"}):
        return None
    separators = text.encode(errors="replace").translate(None, _NOT_SEPARATORS) + b"\n"
    if separators != f"{delimiter}\n".encode() * (len(separators) // 2):
        return None
    words = text.replace(delimiter, "\n").split("\n")
    if not all(words) or len(words) % 2:
        return None
    alternating = iter(words)
    return list(zip(alternating, alternating, strict=True))


def _named_columns(roles: list[str], languages: tuple[str, str]) -> list[int] | None:
    """The source column and the target columns, if the header tells them."""
    ours = headers.language_roles(languages)
    for source, target in (ours, (headers.SOURCE, headers.TARGET)):
        if source != target and source in roles and target in roles:
            targets = [index for index, role in enumerate(roles) if role == target]
            if targets[-1] == len(roles) - 1:  # Further translations may follow, untitled.
                targets += range(len(roles), MAX_COLUMNS)
            return [roles.index(source), *targets]
    return None


def _word_columns(sample: list[list[str]], roles: list[str], table: Table) -> list[int]:
    """The columns that hold words, judged by their contents."""
    sample = [cells for cells in sample if len(cells) > 1]
    width = min(max(map(len, sample), default=0), MAX_COLUMNS)
    cells = [[row[i] for row in sample if i < len(row) and row[i]] for i in range(width)]
    filled = [i for i in range(width) if cells[i]]
    words = [
        i
        for i in filled
        if roles[i : i + 1] != [headers.NOTE]
        and not _are_notes(cells[i])
        and (i < 2 or len(set(cells[i])) * 10 > len(cells[i]))  # Or a few labels over and over.
    ]
    scores = (
        sum(1 for cell in cells[filled[1]] if _SCORE.fullmatch(cell)) if len(filled) == 2 else 0
    )
    if len(words) == 1 and scores * 2 > len(sample):
        raise InputError(f"{table.name} holds words and scores, but no translations. {_LAYOUT}")
    if len(words) < 2 or len(cells[words[1]]) * 2 < len(sample):
        words = filled[:2] if len(filled) > 1 else [0, 1]
    extra = words[2:]
    if roles:
        extra = [i for i in extra if i >= len(roles) or roles[i] == headers.TARGET]
    elif extra and table.delimiter != " " and 2 < len(sample) == len(cells[extra[-1]]):
        # Lists of translations differ in length; a full rectangle is some other kind of table.
        logger.warning(
            "%s: read columns %d and %d and skipped %d more; if they hold translations, "
            "give the columns the titles word, translation, translation",
            table.name,
            words[0] + 1,
            words[1] + 1,
            len(extra),
        )
        return words[:2]
    return words[:2] + extra + list(range(max(width, 2), MAX_COLUMNS))


def _are_notes(cells: list[str]) -> bool:
    """Whether a column holds scores or parts of speech."""
    return sum(map(entries.is_note, cells[:200])) >= 0.6 * len(cells[:200])


def _prefixes(sample: list[list[str]], columns: list[int]) -> list[str]:
    """The language prefixes of two columns spelled like ``en_house it_casa``, or none."""
    prefixes = []
    for column in columns[:2]:
        cells = [row[column] for row in sample if len(row) > max(columns[:2])]
        found = Counter(match[1] for match in map(_PREFIXED.fullmatch, cells) if match)
        if not found or max(found.values()) < 0.9 * len(cells):
            return []
        prefixes.append(found.most_common(1)[0][0])
    return prefixes if prefixes[0] != prefixes[1] else []


def _is_reversed(prefixes: list[str], languages: tuple[str, str]) -> bool:
    first, second, source, target = map(headers.language_code, (*prefixes, *languages))
    return source != target and (first == target or second == source)


def _pairs_by_row(
    table: Table, rows: Iterable[Row], columns: list[int], prefixes: list[str]
) -> list[Pair]:
    pairs: list[Pair] = []
    incomplete: list[int] = []
    unclear: list[int] = []
    read = 0
    wanted = set(columns[1:])
    for line, cells in rows:
        place = f"{table.name}, line {line}"
        if len(cells) > MAX_COLUMNS or len(pairs) > MAX_ROWS:
            raise InputError(
                f"{place}: over the limit of {MAX_COLUMNS:,} columns or {MAX_ROWS:,} pairs. "
                + _LAYOUT
            )
        source = cells[columns[0]] if columns[0] < len(cells) else ""
        targets = [cell for i, cell in enumerate(cells) if i in wanted and _is_entry(cell)]
        if not (targets and _is_entry(source)):
            incomplete.append(line)
        elif table.delimiter == " " and _may_hold_phrase(cells, columns[0], wanted):
            unclear.append(line)
        else:
            read += 1
            for target in targets:
                if prefixes:
                    pairs += _unprefixed(source, target, prefixes)
                else:
                    pairs += entries.pair_up(source, target, place)
    _report_skipped(table, incomplete, unclear, read)
    return pairs


def _may_hold_phrase(cells: list[str], source: int, wanted: set[int]) -> bool:
    """Whether a row split at spaces is more than a word, a list of translations and notes."""
    targets = [cell for i, cell in enumerate(cells) if i in wanted]
    spare = [cell for i, cell in enumerate(cells) if i not in wanted and i != source]
    return not (all(cell[-1] in ",;" for cell in targets[:-1]) and all(map(entries.is_note, spare)))


def _is_entry(cell: str) -> bool:
    return bool(cell) and not (cell[0] == "#" and _SPREADSHEET_ERROR.fullmatch(cell))


def _unprefixed(source: str, target: str, prefixes: list[str]) -> list[Pair]:
    left, right = (
        cell.removeprefix(f"{prefix}_").replace("_", " ").strip()
        for cell, prefix in zip((source, target), prefixes, strict=True)
    )
    return [(left, right)] if left and right else []


def _report_skipped(table: Table, incomplete: list[int], unclear: list[int], read: int) -> None:
    name = table.name
    if unclear and len(unclear) >= read:
        raise InputError(
            f"{name}, line {unclear[0]}: with only spaces between them, it is unclear where the "
            f"word ends and its translation starts. {_LAYOUT}"
        )
    # In a list of words with no translations, the few phrases would pass for pairs.
    is_word_list = table.delimiter == " " and "\t" not in table.text and len(incomplete) > 2 * read
    if incomplete and (is_word_list or not read):
        raise InputError(f"{name}, line {incomplete[0]}: this is not a pair of words. {_LAYOUT}")
    reasons = [
        f"{len(lines)} {reason} (the first is line {lines[0]})"
        for lines, reason in (
            (incomplete, "with no word or no translation"),
            (unclear, "with a phrase but no tab between the columns"),
        )
        if lines
    ]
    if reasons:
        logger.warning("%s: skipped rows: %s", name, "; ".join(reasons))
