"""Results on standard output; messages and progress on standard error."""

import json
import logging
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import typer

from isogloss.core.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_PER_LINE = 30
_DISPLAY_LOCK = Lock()


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = "warning: " if record.levelno >= logging.WARNING else ""
        sys.stderr.write(f"{label}{record.getMessage()}\n")


@contextmanager
def results(
    out: Path | None, noun: str, inputs: Iterable[object] = ()
) -> Iterator[Callable[[str], object]]:
    """Yield what writes to the file ``out``, or else to standard output."""
    if out is None:
        yield sys.stdout.write
        return
    from isogloss.store.outputs import Output, refuse_changed, writing

    Output(noun, refuse_changed).check(out, inputs)
    with writing(out) as file:
        yield lambda text: file.write(text.encode())


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, ensure_ascii=False))


def rounded(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        k: round(value, 4) if isinstance(value, float) else value for k, value in fields.items()
    }


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """Print cells with tabs between them. Only a file needs guarding against a spreadsheet."""
    from isogloss.formats.tables.write import delimited

    to_file = False
    with suppress(OSError):
        to_file = stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    typer.echo(delimited(rows, "\t", guarded=to_file), nl=False)


def print_table(rows: Sequence[Sequence[Any]]) -> None:
    """Print aligned columns: the first to the left, and the others to the right."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *others in cells:
        typer.echo("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else str(value)


def show_task(description: str, total: float | None, unit: str) -> AbstractContextManager[Advance]:
    """Show a bar on a terminal, and an occasional line in a log."""
    return (_bar if sys.stderr.isatty() else _lines)(description, _Pace(total, unit))


class _Pace:
    def __init__(self, total: float | None, unit: str) -> None:
        self.total, self.unit = total, unit
        self.done, self.started = 0.0, time.monotonic()

    def __str__(self) -> str:
        speed = self.done / max(time.monotonic() - self.started, 1e-6)
        shown = f"{speed:,.0f}" if speed >= 10 else f"{speed:.2g}"
        text = f"{shown} {self.unit or 'steps'}/s"
        if not (self.total and speed):
            return text
        left = timedelta(seconds=round(max(self.total - self.done, 0) / speed))
        return f"{self.done / self.total:.0%}, {text}, {left} left"


@cache
def _display() -> "Progress":
    """Tasks that run side by side get a line each."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    name, pace = TextColumn("{task.description}", markup=False), TextColumn("{task.fields[pace]}")
    console = Console(stderr=True)
    return Progress(name, BarColumn(), pace, console=console, transient=True, redirect_stdout=False)


@contextmanager
def _bar(description: str, pace: _Pace) -> Iterator[Advance]:
    with _DISPLAY_LOCK:
        display = _display()
        task = display.add_task(description, total=pace.total, pace="")
        display.start()

    def advance(amount: float) -> None:
        pace.done += amount
        display.update(task, completed=pace.done, pace=str(pace))

    try:
        yield advance
    finally:
        with _DISPLAY_LOCK:
            if len(display.tasks) == 1:
                display.stop()
                _display.cache_clear()
            display.remove_task(task)


@contextmanager
def _lines(description: str, pace: _Pace) -> Iterator[Advance]:
    shown = pace.started

    def advance(amount: float) -> None:
        nonlocal shown
        pace.done += amount
        if time.monotonic() - shown > _SECONDS_PER_LINE:
            shown = time.monotonic()
            sys.stderr.write(f"{description}: {pace}\n")

    yield advance
    if pace.total:
        sys.stderr.write(f"{description}: {pace}\n")
