"""Writing tables that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from isogloss.formats.files import FilePath, replacing


def delimited(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [f"'{cell}" if _is_formula(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def write_rows(rows: Iterable[Sequence[object]], path: FilePath) -> None:
    """Write commas between the cells of a ``.csv`` file, and tabs otherwise."""
    # Without a byte-order mark, Excel opens a .csv file in the system's code page.
    delimiter, encoding = (",", "utf-8-sig") if ".csv" in Path(path).suffixes else ("\t", "utf-8")
    with replacing(path) as file:
        file.write(delimited(rows, delimiter).encode(encoding))


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
