"""Writing parallel text of any size, a pair a line."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from isogloss.core.errors import InputError
from isogloss.formats.tables.guards import guard, unguarded
from isogloss.formats.tables.write import delimited
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, begins_with, refuse_changed, writing

_is_enclosed = re.compile(r'"(?:[^"]|"")*"?').fullmatch


def check_parallel(path: FilePath, pair: tuple[str, str], inputs: Iterable[object]) -> None:
    if Path(path).suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: parallel text is not written as a workbook. Use .tsv or .csv.")
    header = b"(\xef\xbb\xbf)?" + "[\t,]".join(map(re.escape, pair)).encode() + b"\n"
    output = Output("parallel text", lambda old: begins_with(old, header) and refuse_changed(old))
    output.check(path, inputs)


@contextmanager
def parallel_writer(
    path: FilePath, pair: tuple[str, str]
) -> Iterator[Callable[[Iterable[Sequence[str]]], object]]:
    """A ``.csv`` file is for a spreadsheet. Any other has tabs, and the bare text."""
    is_csv = ".csv" in Path(str(path).lower()).suffixes

    def lines(rows: Iterable[Sequence[str]]) -> str:
        return (
            delimited(rows, ",")
            if is_csv
            else "".join(f"{_cell(a)}\t{_cell(b)}\n" for a, b in rows)
        )

    with writing(path) as file:
        file.write(lines([pair]).encode("utf-8-sig" if is_csv else "utf-8"))
        yield lambda rows: file.write(lines(rows).encode(errors="replace"))


def _cell(text: str) -> str:
    """Only what would be read back otherwise is changed."""
    if _is_enclosed(text):
        return '"' + text.replace('"', '""') + '"'
    return guard(text) if unguarded(text) != text else text
