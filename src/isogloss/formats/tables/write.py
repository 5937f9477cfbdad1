"""Writing tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.tables.guards import guard, unguarded
from isogloss.formats.tables.headers import titles
from isogloss.formats.tables.read import SHEET_ROWS, read_table
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, refuse_changed, writing

Rows = Iterable[Sequence[object]]

_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")


def delimited(rows: Rows, delimiter: str, *, guarded: bool = True) -> str:
    """If ``guarded``, text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [guard(cell) if guarded and isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def check_table(
    path: FilePath, header: Sequence[str | None], noun: str, inputs: Iterable[object] = ()
) -> None:
    """Refuse to write over anything but an unchanged table with ``header``. None is any title."""
    if Path(path).suffix.lower() in (".xls", ".ods"):
        raise InputError(f"{path}: that format cannot be written. Use .xlsx, .csv or .tsv.")
    Output(noun, partial(_is_earlier, header)).check(path, inputs)


def _is_earlier(header: Sequence[str | None], path: Path) -> bool:
    try:
        top = next(read_table(Source(str(path), path)).rows())
    except (InputError, StopIteration):  # It is no table, or has no row.
        return False
    if not {*titles(list(filter(None, header)))} <= {*titles(top.cells)}:
        return False
    return refuse_changed(path) and len(top.cells) == len(header)


def write_rows(rows: Rows, path: FilePath) -> None:
    """Write a workbook to an ``.xlsx`` file, commas to a ``.csv`` file, and tabs otherwise."""
    suffixes = Path(str(path).lower()).suffixes
    if ".xlsx" in suffixes:
        data = workbook(rows, path)
    elif ".csv" in suffixes:
        # Without a byte-order mark, Excel opens the file in the system's code page.
        data = delimited(rows, ",").encode("utf-8-sig")
    else:
        data = delimited(rows, "\t").encode()
    with writing(path) as file:
        file.write(data)


def workbook(rows: Rows, path: FilePath, widths: Sequence[int] = ()) -> bytes:
    """With the columns' ``widths``, long text wraps."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment

    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column, width in zip(ascii_uppercase, widths, strict=False):
        sheet.column_dimensions[column].width = width

    def text(value: str) -> object:
        if unguarded(value) != value:  # It only looks guarded, and must be read back whole.
            value = guard(value)
        cell = WriteOnlyCell(sheet, _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
        if widths:
            cell.alignment = wrapped
        return cell

    rows = iter(rows)
    for row in islice(rows, SHEET_ROWS):
        sheet.append([text(cell) if isinstance(cell, str) else cell for cell in row])
    book.save(saved)
    if next(rows, None) is not None:
        raise InputError(f"{path}: a sheet holds only {SHEET_ROWS:,} rows. Choose another format.")
    return saved.getvalue()
