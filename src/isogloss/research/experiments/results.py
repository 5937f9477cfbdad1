"""From the records of steps to tables: the mean and spread over seeds, and what it all cost."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from typing import Any

from isogloss.research.experiments.grid import Cell
from isogloss.research.experiments.steps import File, Step, in_order
from isogloss.research.experiments.store import Store

SECONDS = "Seconds to make the vectors"


@dataclass
class Figure:
    """One value for each seed that has one. ``failed`` counts the seeds that did not finish."""

    values: list[float] = field(default_factory=list)
    failed: int = 0
    is_probability: bool = False

    @property
    def mean(self) -> float | None:
        return statistics.mean(self.values) if self.values else None

    @property
    def sd(self) -> float | None:
        return statistics.stdev(self.values) if len(self.values) > 1 else None


@dataclass
class Table:
    title: str
    figures: dict[tuple[str, str], Figure] = field(default_factory=dict)  # By row and column.
    columns: list[str] = field(default_factory=list)

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(row for row, _ in self.figures))

    def add(self, row: str, column: str, value: float | None, failed: bool = False) -> Figure:
        if column not in self.columns:
            self.columns.append(column)
        figure = self.figures.setdefault((row, column), Figure())
        figure.values += [] if value is None else [value]
        figure.failed += failed
        return figure


def outcome(cell: Cell, store: Store, failures: Mapping[str, str]) -> dict[str, Any]:
    """Return a cell's line of cells.csv."""
    record, space = store.record(cell.step), cell.step.arguments.get("space")
    result = record["result"] if record else {}
    folder = store.steps / space.key if isinstance(space, Step) else None
    return {
        **{key: getattr(cell, key) for key in ("table", "row", "column", "seed")},
        "value": reduce(getitem, cell.score, result) if record else None,
        "error": None if record else failures.get(cell.step.key, "not run"),
        "signature": result.get("signature"),
        "space": str(space.path) if isinstance(space, File) else folder and str(folder),
    }


def tabulate(cells: Sequence[Cell], outcomes: Sequence[Mapping[str, Any]]) -> list[Table]:
    tables = {cell.table: Table(cell.table) for cell in cells}
    averaged: dict[tuple[str, str], dict[tuple[str, int | None], list[Mapping[str, Any]]]] = {}
    for cell, found in zip(cells, outcomes, strict=True):
        figure = tables[cell.table].add(cell.row, cell.column, found["value"], bool(found["error"]))
        figure.is_probability = cell.score == ("p",)
        if cell.mean:
            runs = averaged.setdefault((cell.table, cell.mean), {})
            runs.setdefault((cell.row, cell.seed), []).append(found)
    for (title, column), runs in averaged.items():
        # A mean over fewer columns could not be compared with the others.
        width = len({found["column"] for run in runs.values() for found in run})
        for (row, _), run in runs.items():
            values = [found["value"] for found in run if found["value"] is not None]
            mean = statistics.fmean(values) if len(values) == width else None
            tables[title].add(row, column, mean, any(found["error"] for found in run))
    return list(tables.values())


def costs(cells: Iterable[Cell], store: Store) -> Table:
    """A shared step counts in full for each system, as if that had run alone."""
    needs: dict[tuple[str, str, int | None], list[Step]] = {}
    for cell in (cell for cell in cells if cell.step.action != "compare" and cell.step.needs):
        needs.setdefault((cell.row, ":".join(cell.pair), cell.seed), []).extend(cell.step.needs)
    table = Table(SECONDS)
    for (row, column, _), steps in needs.items():
        records = [store.record(step) for step in in_order(steps)]
        seconds = sum(record["seconds"] for record in records if record)
        table.add(row, column, seconds if all(records) else None, not all(records))
    return table


def warnings(cells: Iterable[Cell], store: Store) -> list[str]:
    records = [(step, store.record(step)) for step in in_order(cell.step for cell in cells)]
    found = (f"{step.title}: {text}" for step, r in records if r for text in r["warnings"])
    return list(dict.fromkeys(found))
