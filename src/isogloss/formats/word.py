"""Word documents, as the plain text or the table that the other readers take."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from isogloss.core.errors import InputError, import_extra
from isogloss.formats.archives import Archive
from isogloss.formats.sources import Source


def is_word(file: Source) -> bool:
    return PurePath(file.path).suffix.lower() == ".docx"


def as_text(file: Source) -> Source:
    """A line for each paragraph, those in tables too."""
    lines: list[str] = []
    for block in _document(file).iter_inner_content():
        cells = (cell for row in _rows(block) for cell in row) if _is_table(block) else [block.text]
        lines += (" ".join(text.split()) for text in cells if text.strip())
    return _held(file, ".txt", "".join(f"{line}\n" for line in lines), "text")


def as_table(file: Source) -> Source:
    """The rows of its tables or, if it has none, its paragraphs, which may have tabs."""
    document, text = _document(file), io.StringIO()
    rows = [row for table in document.tables for row in _rows(table) if any(row)]
    csv.writer(text, "excel-tab").writerows(rows)
    text.writelines(f"{each.text}\n" for each in document.paragraphs if not rows)
    return _held(file, ".tsv", text.getvalue(), "table")


def is_mostly_tables(file: Source) -> bool:
    document = _document(file)
    cells = (cell for table in document.tables for row in _rows(table) if row[1:] for cell in row)
    return sum(map(len, cells)) > sum(len(each.text) for each in document.paragraphs)


def _document(file: Source) -> Any:
    docx = import_extra("docx", "review")
    try:
        archive = Archive(file)
        for name in (name for name in archive.sizes if name.endswith(".xml")):
            archive.read(name)  # For its limits.
        return docx.Document(io.BytesIO(file.data))
    except InputError:
        raise
    except Exception:  # The library has no error of its own for a damaged file.
        raise InputError(f"{file.name} is damaged or locked. Save it again in Word.") from None


def _is_table(block: Any) -> bool:
    return hasattr(block, "rows")


def _rows(table: Any) -> Iterator[list[str]]:
    """A merged cell is given once for each column that it spans, and is kept once."""
    return ([cell.text.strip() for cell in dict.fromkeys(row.cells)] for row in table.rows)


def _held(file: Source, suffix: str, text: str, what: str) -> Source:
    if not text.strip():
        raise InputError(f"{file.name} has no {what} in it.")
    return replace(file, path=f"{file.path}{suffix}", encodings="utf-8", held=[text.encode()])
