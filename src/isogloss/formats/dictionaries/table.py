"""Dictionaries as tables: which columns hold the words, and which rows are pairs."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from isogloss.errors import InputError
from isogloss.formats.dictionaries import entries, titles
from isogloss.formats.dictionaries.entries import LAYOUT, Pair
from isogloss.formats.files import WholeFile
from isogloss.formats.tables import headers
from isogloss.formats.tables.read import Row, Table, as_table
from isogloss.limits import MAX_COLUMNS, MAX_ROWS

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 2000
_PREFIXED = re.compile(r"([a-z]{2,3}(?:-[A-Za-z]+)?)_(.*)", re.DOTALL)
_SCORE = re.compile(r"-?(?:\d*\.|0,)\d+")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|ERROR!)")
_RARE_SPACES = set(filter(str.isspace, map(chr, range(0x3001)))) - set("\t\n ")
_NOT_PLAIN = {*entries.MARKS, "#", *_RARE_SPACES}
_NOT_SEPARATORS = bytes(set(range(256)) - set(b"\t\n ,;|"))


def read_pairs(file: WholeFile, languages: tuple[str, str]) -> list[Pair]:
    table = as_table(file)
    opening = list(islice(table.rows(), _SAMPLE_ROWS))
    top, _, roles = titles.dictionary_header(opening, languages)
    sample = [row for row in opening if row.line > top and not row.is_comment]
    columns = _named_columns(roles, languages) or _word_columns(sample, roles, table)
    prefixes = _prefixes(sample, columns)
    if prefixes and _is_reversed(prefixes, languages):
        columns, prefixes = [columns[1], columns[0]], prefixes[::-1]
    if columns[:2] == [0, 1] and not prefixes and sample:
        pairs = _plain_pairs(table, sample[0].line)
        if pairs is not None:
            return pairs
    rows = (row for row in table.rows() if row.line > top and not row.is_comment)
    clicks = [entries.writes_clicks(headers.column(sample, at)) for at in columns[:2]]
    return _pairs_by_row(table, rows, columns, prefixes, clicks)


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
    ours = titles.language_roles(languages)
    for source, target in (ours, (titles.SOURCE, titles.TARGET)):
        if source != target and source in roles and target in roles:
            targets = [index for index, role in enumerate(roles) if role == target]
            if targets[-1] == len(roles) - 1:  # Further translations may follow, untitled.
                targets += range(len(roles), MAX_COLUMNS)
            return [roles.index(source), *targets]
    return None


def _word_columns(sample: list[Row], roles: list[str], table: Table) -> list[int]:
    """The columns that hold words, judged by their contents."""
    sample = [row for row in sample if len(row.cells) > 1]
    width = min(max((len(row.cells) for row in sample), default=0), MAX_COLUMNS)
    cells = [headers.column(sample, i) for i in range(width)]
    filled = [i for i in range(width) if cells[i]]
    words = [
        i
        for i in filled
        if roles[i : i + 1] != [headers.NOTE]
        and not headers.are_notes(cells[i])
        and (i < 2 or len(set(cells[i])) * 10 > len(cells[i]))  # Or a few labels over and over.
    ]
    scores = (
        sum(1 for cell in cells[filled[1]] if _SCORE.fullmatch(cell)) if len(filled) == 2 else 0
    )
    if len(words) == 1 and scores * 2 > len(sample):
        raise InputError(f"{table.name} holds words and scores, but no translations. {LAYOUT}")
    if len(words) < 2 or len(cells[words[1]]) * 2 < len(sample):
        words = filled[:2] if len(filled) > 1 else [0, 1]
    extra = words[2:]
    if roles:
        extra = [i for i in extra if i >= len(roles) or roles[i] == titles.TARGET]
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


def _prefixes(sample: list[Row], columns: list[int]) -> list[str]:
    """The language prefixes of two columns spelled like ``en_house it_casa``, or none."""
    prefixes = []
    for column in columns[:2]:
        cells = [row[column] for _, row in sample if len(row) > max(columns[:2])]
        found = Counter(match[1] for match in map(_PREFIXED.fullmatch, cells) if match)
        if not found or max(found.values()) < 0.9 * len(cells):
            return []
        prefixes.append(found.most_common(1)[0][0])
    return prefixes if prefixes[0] != prefixes[1] else []


def _is_reversed(prefixes: list[str], languages: tuple[str, str]) -> bool:
    first, second, source, target = map(titles.language_code, (*prefixes, *languages))
    return source != target and (first == target or second == source)


def _pairs_by_row(
    table: Table, rows: Iterable[Row], columns: list[int], prefixes: list[str], clicks: list[bool]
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
