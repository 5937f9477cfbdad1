"""An experiment file as the cells of its tables. Every input is checked here, before any work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from isogloss.core.errors import InputError
from isogloss.research.experiments import systems, tasks
from isogloss.research.experiments.sections import Files, Section, read_toml, within
from isogloss.research.experiments.steps import Step
from isogloss.store.files import FilePath, local_path
from isogloss.text.lexicon import LanguagePair, language_pair

_COMPARISON = ("difference", "low", "high", "p")
_COUNTS = ("tokens", "types", "vocabulary", "entries")
_SHARES = ("tokens_in_dictionary", "vocabulary_in_dictionary", "entries_in_vocabulary")


@dataclass(frozen=True)
class Cell:
    """One seed's figure for one place of a table. ``score`` leads to it in the step's result."""

    table: str
    row: str
    column: str
    seed: int | None
    step: Step
    score: tuple[str, ...]
    pair: LanguagePair
    mean: str | None = None  # The column that averages this one with others.


class Entrant(NamedTuple):
    row: str
    pair: LanguagePair
    seed: int | None
    system: systems.System


def read_experiment(path: FilePath, data: FilePath | None = None) -> list[Cell]:
    files = Files(local_path(data) if data else local_path(path).parent)
    top = Section(read_toml(path), files)
    with within(str(path)):
        pairs = list(dict.fromkeys(map(language_pair, top.take("languages", list[str]))))
        seeds = list(dict.fromkeys(top.take("seeds", list[int], []))) or [1]
        defaults = Section(top.take("defaults", dict, {}), files)
        shared = {kind: defaults.take(kind, dict, {}) for kind in systems.KINDS}
        entries = {key: top.take(key, list[dict], []) for key in ("system", "test", "stats")}
        defaults.finish()
        top.finish()

    cells: list[Cell] = []
    entrants: list[Entrant] = []
    for number, entry in enumerate(entries["system"], 1):
        with within(f"{path}, [[system]] {number}"):
            entrants += _entrants(entry, shared, files, pairs, seeds)
    for entry in entries["stats"]:
        with within(f"{path}, [stats]"):
            cells += _stats(entry, files, pairs)
    for number, entry in enumerate(entries["test"], 1):
        with within(f"{path}, [[test]] {number}"):
            cells += _test(entry, entrants, files, pairs)
    with within(str(path)):
        _check_places(cells)
    return cells


def _entrants(
    entry: dict[str, Any],
    defaults: dict[str, Any],
    files: Files,
    pairs: list[LanguagePair],
    seeds: list[int],
) -> Iterator[Entrant]:
    for row, values in systems.variants(entry, defaults):
        section = Section(values, files)
        own_seeds: list[int | None] = [*seeds] if systems.is_seeded(values) else [None]
        for pair, seed in product(section.languages(pairs), own_seeds):
            title = f"{row} on {':'.join(pair)}, seed {seed}"
            system = systems.read_system(Section(section.values, files, pair), title, seed)
            yield Entrant(row, pair, seed, system)


def _test(
    entry: dict[str, Any], entrants: list[Entrant], files: Files, pairs: list[LanguagePair]
) -> list[Cell]:
    test = Section(entry, files)
    if (task := test.take("task", str)) not in tasks.SCORES:
        raise InputError(f"unknown task {task!r}. Choose {', '.join(tasks.SCORES)}.")
    known, chosen = tasks.SCORES[task], test.languages(pairs)
    scores = test.take("scores", list[str], []) or known[:1]
    if strange := [score for score in scores if score not in known]:
        raise InputError(f"{task} has no score {strange[0]!r}. Choose {', '.join(known)}.")
    table, against = test.take("table", str, task.capitalize()), test.take("against", str, None)
    averaged = test.take("mean", bool, False)

    cells: list[Cell] = []
    first_runs: dict[tuple[str, LanguagePair], Cell] = {}
    for row, pair, seed, system in entrants:
        if pair not in chosen:
            continue
        section = Section(test.values, files, pair)
        name = section.take("name", str, ":".join(pair))
        if step := tasks.scoring_step(task, section, system, f"score {row} on {name} ({table})"):
            for score in scores:
                suffix = f" {score}" if len(scores) > 1 else ""
                mean = f"mean{suffix}" if averaged else None
                cells.append(Cell(table, row, name + suffix, seed, step, (score,), pair, mean))
            first_runs.setdefault((row, pair), replace(cells[-1], column=name, mean=None))
    if not cells:
        raise InputError("no [[system]] can take this test. Add one, or check the languages.")
    return cells + (list(_comparisons(first_runs, against)) if against else [])


def _comparisons(runs: dict[tuple[str, LanguagePair], Cell], against: str) -> Iterator[Cell]:
    """p-values cannot be averaged, so only each system's first seed is tested."""
    if against not in (rows := dict.fromkeys(row for row, _ in runs)):
        raise InputError(f"against names {against!r}, but the rows are {'; '.join(rows)}.")
    for (row, pair), cell in runs.items():
        baseline = runs.get((against, pair))
        if row != against and baseline and (step := tasks.comparing_step(cell.step, baseline.step)):
            for score in _COMPARISON[:3] if cell.step.action == "similarity" else _COMPARISON:
                table, column = f"{cell.table}, against {against}", f"{cell.column} {score}"
                yield replace(cell, table=table, column=column, step=step, score=(score,))


def _stats(entry: dict[str, Any], files: Files, pairs: list[LanguagePair]) -> Iterator[Cell]:
    whole = Section(entry, files)
    table = whole.take("table", str, "Data")
    for pair in whole.languages(pairs):
        section = Section(whole.values, files, pair)
        (texts, codes), name = systems.read_texts(section), ":".join(pair)
        dictionary = systems.read_dictionaries(section, "dictionary", codes)
        arguments = texts | {"dictionary": dictionary}
        arguments["min_count"] = section.take("min_count", int, 5)
        section.finish()
        step = Step("stats", arguments, f"count the words of {name}")
        for code, score in product(codes, _COUNTS + _SHARES):
            column = f"% of {score.replace('_', ' ')}" if score in _SHARES else score
            yield Cell(
                table, f"{code} in {name}", column, None, step, ("languages", code, score), pair
            )


def _check_places(cells: list[Cell]) -> None:
    if not cells:
        raise InputError("there is nothing to measure. Add a [[system]] and a [[test]].")
    taken = set()
    for cell in cells:
        if (place := (cell.table, cell.row, cell.column, cell.seed)) in taken:
            raise InputError(
                f"the table {cell.table!r} has two figures for the row {cell.row!r} and the column "
                f"{cell.column!r}. Give the systems or the tests different names; a test's name "
                "can hold {source} and {target}."
            )
        taken.add(place)
