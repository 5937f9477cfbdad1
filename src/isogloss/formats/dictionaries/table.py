"""Dictionaries as tables: which rows are pairs."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_COLUMNS, MAX_ROWS
from isogloss.formats.dictionaries import entries, grammar, marks, titles
from isogloss.formats.dictionaries.columns import choose_columns, refuse_junk
from isogloss.formats.dictionaries.entries import LAYOUT, Contents, Pair
from isogloss.formats.languages import language_code
from isogloss.formats.tables import headers
from isogloss.formats.tables.columns import column
from isogloss.formats.tables.guards import may_have_guards
from isogloss.formats.tables.read import Row, Table

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 2000
_PREFIXED = re.compile(r"([a-z]{2,3}(?:-[A-Za-z]+)?)_(.*)", re.DOTALL)
_RULE = re.compile(r"[-:=+|]{6,}")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|ERROR!)")
_RARE_SPACES = set(filter(str.isspace, map(chr, range(0x3001)))) - set("\t\n ")
_NOT_PLAIN = {*entries.MARKS, "#", *_RARE_SPACES}
_NOT_SEPARATORS = bytes(set(range(256)) - set(b"\t\n ,;|"))


def read_rows(table: Table, languages: tuple[str, str], blank: str = "") -> Contents:
    """A word with no translation is skipped, unless there is a ``blank`` to stand for one."""
    opening = list(islice(_rows(table), _SAMPLE_ROWS))
    header = titles.dictionary_header(opening, languages)
    if not header.roles:
        below = [row for row in opening if row.line > header.line]
        header = titles.unknown_header(below, languages) or header
        if header.roles and not any(header.roles):
            message = "%s: read line %d (%.60s) as titles; if it is an entry, move it down"
            logger.warning(message, table.name, header.line, ", ".join(header.cells))
    sample = [row for row in opening if row.line > header.line and _is_filled(row)]
    accept = marks.find_column(opening, header)
    if accept is not None and not header.line:
        header = headers.Header(*sample.pop(0), [""] * accept + [headers.NOTE])
    columns = choose_columns(sample, header, languages, table)
    refuse_junk(sample, columns, table.name)
    prefixes = _prefixes(sample, columns)
    if prefixes and _is_reversed(prefixes, languages):
        columns, prefixes = [columns[1], columns[0]], prefixes[::-1]
    if columns[:2] == [0, 1] and not prefixes and sample and accept is None:
        pairs = _plain_pairs(table, sample[0].line)
        if pairs is not None:
            return Contents(pairs)
    rows: Iterable[Row] = (r for r in _rows(table) if r.line > header.line and _is_filled(r))
    if accept is not None:
        rows = marks.accepted(list(rows), accept, table.name)
    clicks = [entries.writes_clicks(column(sample, at)) for at in columns[:2]]
    if prefixes or not (layout := grammar.Layout.find(sample, header, columns, languages)):
        return Contents(_pairs_by_row(table, rows, columns, prefixes, clicks, blank))
    rows = list(rows)
    return Contents(_pairs_by_row(table, rows, columns, prefixes, clicks, blank), layout.read(rows))


def _rows(table: Table) -> Iterator[Row]:
    """The rows, in which a remark such as "(young; small)" is whole though it was not quoted."""
    for row in table.rows():
        if len(row.cells) > 2 and table.delimiter in (",", ";"):
            yield Row(row.line, entries.rejoined(row.cells, table.delimiter))
        else:
            yield row


def _is_filled(row: Row) -> bool:
    """Whether a row is neither a comment nor a rule, such as Markdown has under a header."""
    return not (row.is_comment or _RULE.fullmatch("".join(row.cells)))


def _plain_pairs(table: Table, first_line: int) -> list[Pair] | None:
    """Split all at once a table in which every line is two bare words; otherwise give ``None``."""
    text, delimiter = table.text.split("\n", first_line - 1)[-1].strip("\n"), table.delimiter
    if (
        not text
        or may_have_guards(text)
        or any(mark in text for mark in _NOT_PLAIN - {delimiter, "\n"})
    ):
        return None
    separators = text.encode(errors="replace").translate(None, _NOT_SEPARATORS) + b"\n"
    if separators != f"{delimiter}\n".encode() * (len(separators) // 2):
        return None
    words = text.replace(delimiter, "\n").split("\n")
    if not all(words) or len(words) % 2:
        return None
    alternating = iter(words)
    return list(zip(alternating, alternating, strict=True))


def _prefixes(sample: list[Row], columns: list[int]) -> list[str]:
    """The language prefixes of two columns spelled like ``en_house it_casa``, or none."""
    prefixes = []
    for index in columns[:2]:
        cells = [row[index] for _, row in sample if len(row) > max(columns[:2])]
        found = Counter(match[1] for match in map(_PREFIXED.fullmatch, cells) if match)
        if not found or max(found.values()) < 0.9 * len(cells):
            return []
        prefixes.append(found.most_common(1)[0][0])
    return prefixes if prefixes[0] != prefixes[1] else []


def _is_reversed(prefixes: list[str], languages: tuple[str, str]) -> bool:
    first, second, source, target = map(language_code, (*prefixes, *languages))
    return source != target and (first == target or second == source)


def _pairs_by_row(
    table: Table,
    rows: Iterable[Row],
    columns: list[int],
    prefixes: list[str],
    clicks: list[bool],
    blank: str,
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
                + LAYOUT
            )
        source = cells[columns[0]] if columns[0] < len(cells) else ""
        targets = [cell for i, cell in enumerate(cells) if i in wanted and _is_entry(cell)]
        targets = targets or ([blank] if blank else [])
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
                    pairs += entries.pair_up(source, target, place, clicks)
    _report_skipped(table, incomplete, unclear, read)
    return pairs


def _may_hold_phrase(cells: list[str], source: int, wanted: set[int]) -> bool:
    """Whether a row split at spaces is more than a word, a list of translations and notes."""
    targets = [cell for i, cell in enumerate(cells) if i in wanted]
    spare = [cell for i, cell in enumerate(cells) if i not in wanted and i != source]
    return not (all(cell[-1] in ",;" for cell in targets[:-1]) and all(map(headers.is_note, spare)))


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
            f"word ends and its translation starts. {LAYOUT}"
        )
    # In a list of words with no translations, the few phrases would pass for pairs.
    is_word_list = table.delimiter == " " and "\t" not in table.text and len(incomplete) > 2 * read
    if incomplete and (is_word_list or not read):
        raise InputError(f"{name}, line {incomplete[0]}: this is not a pair of words. {LAYOUT}")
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
