"""Running an experiment: whatever is not finished yet, and then the tables."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.tables.write import delimited
from isogloss.research.experiments import markup, results
from isogloss.research.experiments.cluster import run_on_cluster
from isogloss.research.experiments.grid import Cell, read_experiment
from isogloss.research.experiments.steps import Step, in_order
from isogloss.research.experiments.store import FOLDER, Store
from isogloss.store.files import FilePath, local_path, replacing

logger = logging.getLogger(__name__)

MARKDOWN = "tables.md"


def run_experiment(
    path: FilePath,
    out: FilePath | None = None,
    *,
    data: FilePath | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """Run an experiment file, write its tables to ``out``, and return the lines of cells.csv.

    Paths in the file start at ``data``, or else at the file's folder. A cell that fails does not
    raise: its ``error`` says why, and the next run tries it again.
    """
    if threads is not None and threads < 0:
        raise InputError(f"--threads must be at least 0, not {threads}")
    store, cells, steps = plan(path, out, data)
    store.create()
    failures: dict[str, str] = {}
    if scheduler and steps:
        ends = run_on_cluster(steps, store, threads or 0, scheduler)
    else:
        ends = _run_here(steps, store, threads or 0)
    for number, (step, failure) in enumerate(ends, 1):
        if failure:
            if failure not in failures.values():
                logger.warning("could not %s", failure)
            failures[step.key] = failure
        logger.info("%d/%d %s: %s", number, len(steps), "failed" if failure else "done", step.title)
    return _write_tables(cells, store, failures)


def plan(
    path: FilePath, out: FilePath | None, data: FilePath | None
) -> tuple[Store, list[Cell], list[Step]]:
    """Check everything, write nothing, and return the steps that are left."""
    store = Store(results_folder(path, out).resolve())
    FOLDER.check(store.folder)
    cells = read_experiment(path, data)
    steps = in_order((cell.step for cell in cells), lambda step: not store.has(step))
    logger.info("%d cells; %d steps are left to run", len(cells), len(steps))
    return store, cells, steps


def results_folder(path: FilePath, out: FilePath | None) -> Path:
    return local_path(out or f"{Path(path).stem}-results")


def _run_here(
    steps: Sequence[Step], store: Store, threads: int
) -> Iterator[tuple[Step, str | None]]:
    # A step that killed the last run goes last, so that it cannot block the others for ever.
    late: set[str] = set()
    for step in steps:
        if store.was_cut_off(step) or any(each.key in late for each in step.needs):
            late.add(step.key)
    failures: dict[str, str | None] = {}
    for step in sorted(steps, key=lambda step: step.key in late):
        earlier = [failures.get(each.key) for each in step.needs]
        failures[step.key] = store.attempt(step, threads, *earlier)
        yield step, failures[step.key]


def _write_tables(
    cells: Sequence[Cell], store: Store, failures: dict[str, str]
) -> list[dict[str, Any]]:
    outcomes = [results.outcome(cell, store, failures) for cell in cells]
    tables = [*results.tabulate(cells, outcomes), results.costs(cells, store)]
    tables = [table for table in tables if table.figures]
    notes = {
        "Failures": list(dict.fromkeys(failures.values())),
        "Warnings": results.warnings(cells, store),
    }
    texts = {
        MARKDOWN: markup.markdown(tables, notes),
        "tables.tex": markup.latex(tables),
        "tables.csv": markup.csv(tables),
        "cells.csv": delimited([list(outcomes[0]), *(list(o.values()) for o in outcomes)], ","),
    }
    for name, text in texts.items():
        with replacing(store.folder / name) as file:
            file.write(text.encode())
    return outcomes
