"""Anki's notes in plain text, which start with lines such as ``#separator:tab``."""

import logging
import re

from isogloss.formats.dictionaries import entries, table, titles
from isogloss.formats.sources import Source
from isogloss.formats.tables import headers
from isogloss.formats.tables.columns import column
from isogloss.formats.tables.read import Row, Table, find_delimiter

logger = logging.getLogger(__name__)

_SETTING = re.compile(
    r"#(separator|html|columns|(?:tags|deck|notetype|guid)(?: column)?) ?:(.*)", re.IGNORECASE
)
_TOP = re.compile(r"\s*(?:(?:#|```).*\n\s*)*")
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}


def read_pairs(file: Source, languages: tuple[str, str]) -> entries.Contents | None:
    top = "" if file.is_zip else _TOP.findall(file.text[:10_000])[0]
    settings = {key.lower(): value for key, value in _SETTING.findall(top)}
    if not settings:
        return None
    name, body = file.name, "\n" * top.count("\n") + file.text[len(top) :]
    word = re.sub(r"\W", "", settings.get("separator", "")).lower()
    delimiter = _SEPARATORS.get(word) or settings.get("separator", "")[:1] or find_delimiter(body)
    # Tags, decks, note types and identifiers are no words.
    others = {
        int(number) - 1
        for key, value in settings.items()
        if key.endswith(" column")
        for number in re.findall(r"\d{1,4}", value)
    }

    def fields(row: Row) -> Row:
        kept = (cell for index, cell in enumerate(row.cells) if index not in others)
        return Row(row.line, ["" if "{{c1::" in c else entries.plain_text(c) for c in kept])

    rows = [fields(row) for row in Table(name, body, delimiter).rows()]
    named = [fields(Row(1, settings.get("columns", "").split(delimiter)))]
    if "columns" in settings and titles.dictionary_header(named, languages).line:
        return table.read_rows(Table(name, sheet=(*named, *rows)), languages)
    return table.read_rows(Table(name, sheet=_front_and_back(rows, name)), languages)


def _front_and_back(rows: list[Row], name: str) -> tuple[Row, ...]:
    """A note's further fields are examples and the like, not more translations."""
    sample = rows[:200]
    width = max((len(row.cells) for row in sample), default=0)
    words = [index for index in range(width) if headers.are_words(column(sample, index))]
    if len(words) > 2:
        logger.warning(
            "%s: read the first two fields of each note and skipped %d more; to choose others, "
            "title the fields with the languages' codes in a #columns: line",
            *(name, len(words) - 2),
        )
    return tuple(Row(n, [cells[i] for i in words[:2] if i < len(cells)]) for n, cells in rows)
