"""Choosing a table's columns: by their titles, or else by what they hold."""

from collections.abc import Sequence

from isogloss.formats.tables.read import Row


def column(rows: Sequence[Row], index: int) -> list[str]:
    """The cells of a column that hold anything."""
    return [cells[index] for _, cells in rows if index < len(cells) and cells[index]]


def titled(roles: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """The columns that have the first of the ``wanted`` roles that any column has."""
    first = next((role for role in wanted if role in roles), None)
    return [index for index, role in enumerate(roles) if role == first]


def choose_two(
    roles: Sequence[str], wanted: Sequence[tuple[str, str]], likely: Sequence[int]
) -> tuple[int, int] | None:
    """The columns of the first pair of ``wanted`` roles, or else the only two ``likely`` ones.

    Those are in the table's order, unless one has the other's role in the first pair.
    """
    for first, second in wanted:
        if first in roles and second in roles:
            return roles.index(first), roles.index(second)
    if len(likely) != 2:
        return None
    (left, right), (first, second) = likely, wanted[0]
    is_reversed = left in titled(roles, [second]) or right in titled(roles, [first])
    return (right, left) if is_reversed else (left, right)
