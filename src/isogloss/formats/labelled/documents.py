"""Documents to classify: tables with a header, MLDoc's and fastText's layouts, and plain text."""

import ast
import logging
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.labelled.twins import joined_twins, warn_of_twins
from isogloss.formats.sources import Source, cells_of
from isogloss.formats.tables.columns import column, titled
from isogloss.formats.tables.headers import Header, find_header, titles
from isogloss.formats.tables.read import FENCE, Row, Table, read_table
from isogloss.store.files import FilePath
from isogloss.text.bags import as_texts

LabelledSource = FilePath | Source | Iterable[Sequence[str]]

logger = logging.getLogger(__name__)

# Of several titles in one header, the earliest here wins.
_LABEL_TITLES = "label category class topic tag sentiment genre intent target labels".split()  # noqa: SIM905
_TEXT_TITLES = "text document content body article sentence review tweet message headline".split()  # noqa: SIM905
_ROLES = dict.fromkeys(_LABEL_TITLES, "<label>") | dict.fromkeys(_TEXT_TITLES, "<text>")
_LAYOUT = "Give each row a label and a text, under the titles label and text."
_LONGEST_CODE = 2  # In a label this short, case may matter.
_FASTTEXT_ROW = re.compile(r"(?:.*\s)?__label__")
_NO_DOCUMENT = re.compile(r"[\s,;]*|```\w*\s*")
_IDENTIFIER = re.compile(r"(?=.*\d)[!-~]+")  # ASCII with a digit and no space.
_BYTES_LITERAL = re.compile(r"""b(['"]).*\1""", re.DOTALL)


@dataclass(frozen=True)
class Documents:
    """``places`` say where each document is, for messages. Plain text has no ``labels``."""

    name: str
    places: list[str]
    texts: list[str]
    labels: list[str]


def read_labelled(source: Source) -> Documents:
    """Read a file of labelled documents, or (label, text) pairs or a DataFrame in memory."""
    name, pairs = source.name, source.content
    if source.path:
        rows = _labelled_rows(read_table(source))
        places = [f"{name}, line {row.line}" for row in rows]
    else:
        pairs = _frame_pairs(pairs) if hasattr(pairs, "columns") else pairs
        rows = [_from_memory(*each) for each in enumerate(pairs, 1)]
        places = [f"document {row.line}" for row in rows]
    if not rows:
        raise InputError(f"{name} holds no documents. {_LAYOUT}")
    for place, (_, (label, text)) in zip(places, rows, strict=True):
        if not (label and text):
            raise InputError(f"{place}: the {'text' if label else 'label'} is missing. {_LAYOUT}")
    labels = [label_text(row.cells[0]) for row in rows]
    if source.path:
        labels = [label.removeprefix("__label__") for label in labels]
        labels = joined_twins(labels, name, lambda label: len(label.rstrip(".")) > _LONGEST_CODE)
    warn_of_twins(labels, places)
    return Documents(name, places, [_unescaped(row.cells[1]) for row in rows], labels)


def read_unlabelled(source: Source) -> Documents:
    """Read a folder with a document in each file, a table's text column, or a document a line."""
    if not source.path:
        if not (texts := as_texts(source.content, "document")):
            raise InputError("give the documents as a path, or as a list of one or more strings")
        return Documents(source.name, [f"document {n + 1}" for n in range(len(texts))], texts, [])
    if source.is_folder:
        files = source.files()
        texts = ["" if file.is_empty else "".join(file.text_blocks()) for file in files]
        return Documents(source.name, [file.name for file in files], texts, [])
    table = read_table(source)
    rows = list(table.rows())
    header = _find_header(rows, table, _ROLES | {"id": "<id>"})  # Two titles mark a header.
    if (index := _titled(header, _TEXT_TITLES)) is not None:
        if len(header.cells) == 1 and table.text:  # Whatever looks like a delimiter is text.
            table = Table(table.name, table.text, "\t")
        below = _cut(_below(header, table.rows()), [index], len(header.cells), table)
        found = [(line, text) for line, [text] in below]
    elif table.text:
        lines = enumerate(map(str.strip, table.lines), 1)
        found = [(line, text) for line, text in lines if not FENCE.fullmatch(text)]
    else:
        found = [(row.line, " ".join(row.cells)) for row in rows]
    found = [(line, text) for line, text in found if text]
    if not found:
        raise InputError(f"{source.name} holds no documents. Put one on each line.")
    places = [f"{source.name}:{line}" for line, _ in found]
    return Documents(source.name, places, [text for _, text in found], [])


def label_text(label: object) -> str:
    return unicodedata.normalize("NFC", str(label))


def is_missing(value: object) -> bool:
    """Whether a value is None, or one of pandas' marks for a gap."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def _frame_pairs(frame: Any) -> Iterable[Sequence[str]]:
    header = Header(1, list(map(str, frame.columns)), [])
    columns = [list(frame[name]) for name in frame.columns]
    label, text = _titled(header, _LABEL_TITLES), _titled(header, _TEXT_TITLES)
    if label is None or text is None:
        if len(columns) != 2:
            raise InputError(f"the table's columns are {', '.join(header.cells):.200}. {_LAYOUT}")
        label, text = sorted((0, 1), key=lambda at: len(set(map(str, columns[at]))))
    return zip(columns[label], columns[text], strict=True)


def _from_memory(number: int, item: object) -> Row:
    cells = cells_of(item)
    if len(cells) != 2 or not isinstance(cells[1], str) or is_missing(cells[0]):
        raise InputError(f"document {number} is {item!r:.60}. Each must be a (label, text) pair.")
    return Row(number, [str(cells[0]), cells[1]])


def _labelled_rows(table: Table) -> list[Row]:
    """Return rows of exactly a label and a text, of which either may be empty."""
    if any(map(_FASTTEXT_ROW.match, table.text.lstrip().split("\n", 3)[:3])):
        return _fasttext_rows(table)
    rows = list(table.rows())
    header = _find_header(rows, table)
    if header.line:
        label, text = _titled(header, _LABEL_TITLES), _titled(header, _TEXT_TITLES)
        width = len(header.cells)
        rows = _below(header, rows)
        if label is None and text is not None and width == 2 and _repeats(rows, 1 - text):
            label = 1 - text
        elif text is None and label is not None and width == 2 and _is_prose(rows, 1 - label):
            text = 1 - label
        if label is None or text is None:
            missing = "label" if label is None else "text"
            raise InputError(
                f"{table.name}, line {header.line}: no column has the title {missing}. {_LAYOUT}"
            )
    else:
        rows, label, text, width = _untitled(rows, table)
    return _cut(rows, [label, text], width, table)


def _fasttext_rows(table: Table) -> list[Row]:
    """A label may stand anywhere in its line, and tutorials put a comma after it."""
    lines = {n: line for n, line in enumerate(table.lines, 1) if not _NO_DOCUMENT.fullmatch(line)}
    # If a comma follows every label, the text may start right after it.
    is_csv = all(re.search(r"__label__[^\s,;]*[,;]", line) for line in lines.values())
    mark = re.compile(r"__label__([^\s,;]*)" if is_csv else r"__label__(\S*)")
    rows = []
    for number, line in lines.items():
        if line.count("__label__") > 1:
            raise InputError(f"{table.name}, line {number}: there are two labels. Keep one.")
        before, label, after = mark.split(line) if "__label__" in line else (line, "", "")
        text = before.strip() + " " + after.strip().lstrip(",;").lstrip()
        rows.append(Row(number, [label.rstrip(",;"), text.strip()]))
    return rows


def _find_header(rows: list[Row], table: Table, known: dict[str, str] = _ROLES) -> Header:
    def roles(cells: list[str]) -> list[str]:
        names = titles(cells)
        # Split at spaces, any sentence is a row of short cells.
        sentence = table.delimiter == " " and not {*_ROLES, "id"}.issuperset(names)
        if sentence or any(len(name.split()) > 3 for name in names):
            return []
        return [known.get(name, "") for name in names]

    return find_header(rows, roles, one_title=True)


def _below(header: Header, rows: Iterable[Row]) -> list[Row]:
    """Files that were joined end to end repeat their header."""
    return [row for row in rows if row.line > header.line and row.cells != header.cells]


def _titled(header: Header, known: list[str]) -> int | None:
    return next(iter(titled(titles(header.cells), known)), None)


def _repeats(rows: list[Row], index: int) -> bool:
    """Whether a column could hold labels, unlike a column of identifiers."""
    return len(set(column(rows, index))) * 2 <= len(rows)


def _is_prose(rows: list[Row], index: int) -> bool:
    """Whether a column could hold documents, unlike a column of numbers or codes."""
    return not all(map(_IDENTIFIER.fullmatch, column(rows, index)))


def _untitled(rows: list[Row], table: Table) -> tuple[list[Row], int, int, int]:
    """Two columns with no known titles, as in MLDoc. The one with shorter cells has the labels."""
    pairs = [row for row in rows if len(row.cells) > 1]
    if not pairs or table.delimiter == " ":
        line = rows[0].line if rows else 1
        raise InputError(f"{table.name}, line {line}: a column is missing. {_LAYOUT}")
    first, second = (sum(len(row.cells[i]) for row in pairs) for i in (0, 1))
    label = int(first > second)
    wide = sum(len(row.cells) > 2 for row in pairs) * 2 > len(pairs)
    if wide and (table.delimiter in ("\t", "") or not _repeats(pairs, 0)):
        raise InputError(
            f"{table.name}, line {pairs[0].line}: with {len(pairs[0].cells)} columns it is "
            f"unclear which to read. {_LAYOUT}"
        )
    counts = Counter(row.cells[label] for row in pairs)
    top = pairs[0]
    if counts[top.cells[label]] == 1 and _repeats(pairs[1:], label) and len(top.cells) == 2:
        lengths = sorted(len(row.cells[1 - label].split()) for row in pairs)
        if len(top.cells[1 - label].split()) <= 2 < lengths[len(lengths) // 2]:
            logger.warning("%s: took line %d for the header", table.name, top.line)
            rows = [row for row in rows if row.line > top.line]
    return rows, label, 1 - label, 2


def _cut(rows: list[Row], columns: list[int], width: int, table: Table) -> list[Row]:
    """Keep some of ``width`` columns, of which the last named is the text."""
    text, kept = columns[-1], []
    for line, cells in rows:
        if len(cells) > width and table.delimiter:  # Text with delimiters in it, and no quotes.
            if text != width - 1:
                raise InputError(
                    f"{table.name}, line {line}: there are {len(cells)} cells for {width} columns. "
                    "Put the text in double quotes, or in the last column."
                )
            cells = [*cells[:text], _rest(table.lines[line - 1], cells, text, table.delimiter)]
        kept.append(Row(line, [cells[i] if i < len(cells) else "" for i in columns]))
    return kept


def _rest(line: str, cells: list[str], first: int, delimiter: str) -> str:
    """Return the cells from ``first`` on as they were typed, for "1,5" is not "1, 5"."""
    parts = line.split(delimiter)
    typed = [part.strip() for part in parts[: len(cells)]] == cells
    return delimiter.join((parts if typed else cells)[first : len(cells)]).strip()


def _unescaped(text: str) -> str:
    """Under Python 3, MLDoc's script writes each document as b'...' with its bytes escaped."""
    if not _BYTES_LITERAL.fullmatch(text):
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text).decode()
    except (SyntaxError, ValueError, AttributeError, RecursionError, MemoryError):
        return text
