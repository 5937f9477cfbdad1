"""The two languages' columns of a DataFrame."""

from collections.abc import Iterator
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import titles
from isogloss.formats.tables.columns import choose_two
from isogloss.formats.tables.headers import NOTE


def frame_pairs(frame: Any, languages: tuple[str, str]) -> Iterator[tuple[Any, Any]]:
    """Columns are found by their titles, as a file's are. Two with unknown titles are in order."""
    names = list(frame.columns)
    roles = titles.column_roles(list(map(str, names)), languages)
    likely = [at for at, role in enumerate(roles) if role != NOTE]
    if not (columns := choose_two(roles, titles.wanted_roles(languages), likely)):
        raise InputError(
            f"the table's columns are {', '.join(map(str, names)):.200}. "
            f"Give two of them the titles {languages[0]} and {languages[1]}."
        )
    return zip(*(frame[names[at]] for at in columns), strict=True)
