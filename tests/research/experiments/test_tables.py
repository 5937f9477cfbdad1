"""Figures and their markup."""

import csv

from isogloss.research.experiments import markup
from isogloss.research.experiments.grid import Cell
from isogloss.research.experiments.results import Table, tabulate


def tables(*entries):
    """Each entry is a row, a column, a seed and a value, which is None for a failure."""
    cells = [Cell("T", *entry[:3], None, ("score",), ("de", "en"), "mean") for entry in entries]
    outcomes = [
        {"column": column, "value": value, "error": "cause" if value is None else None}
        for _, column, _, value in entries
    ]
    return tabulate(cells, outcomes)


def markdown_rows(found):
    lines = markup.markdown(found, {}).splitlines()[4:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_the_mean_column_spreads_over_seeds_and_needs_every_column():
    found = tables(
        *[("a", "x", 1, 10.0), ("a", "y", 1, 30.0), ("a", "x", 2, 14.0), ("a", "y", 2, 30.0)],
        *[("b", "x", 1, 50.0), ("b", "y", 1, None), ("b", "x", 2, 50.0), ("b", "y", 2, 60.0)],
        ("c", "x", 1, 5.0),
    )
    assert markdown_rows(found) == [
        ["a", "12.0 ± 2.8", "30.0 ± 0.0", "21.0 ± 1.4"],
        ["b", "50.0 ± 0.0", "60.0 (1 failed)", "55.0 (1 failed)"],
        ["c", "5.0", "", "-"],
    ]


def test_names_stay_text():
    table = Table("50% & more")
    table.add("=1+1", "<b>|a_b", 1.0)
    table.add("[x] \\input{y}", "<b>|a_b", 2.0)
    assert r"\<b\>\|a_b" in markup.markdown([table], {})
    latex = markup.latex([table])
    assert r"\caption{50\% \& more}" in latex
    assert r"{[}x] \textbackslash{}input\{y\} & 2.0 \\" in latex
    assert list(csv.reader(markup.csv([table]).splitlines()))[1][1] == "'=1+1"
