"""The two languages' columns of a DataFrame."""

from collections.abc import Iterator
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import titles
from isogloss.formats.tables.headers import NOTE


def frame_pairs(frame: Any, languages: tuple[str, str]) -> Iterator[tuple[Any, Any]]:
    """Columns are found by their titles, as a file's are. Two with unknown titles are in order."""
    names = list(frame.columns)
    roles = titles.column_roles(list(map(str, names)), languages)
    roles += [NOTE] * (len(names) - len(roles))
    first, second = titles.language_roles(languages)
    for wanted in ((first, second), (titles.SOURCE, titles.TARGET)):
        if set(wanted) <= set(roles):
            return zip(*(frame[names[roles.index(role)]] for role in wanted), strict=True)
    columns = [at for at, role in enumerate(roles) if role != NOTE]
    if len(columns) != 2:
        raise InputError(
            f"the table's columns are {', '.join(map(str, names)):.200}. "
            f"Give two of them the titles {languages[0]} and {languages[1]}."
        )
    left, right = (
        columns[::-1] if second == roles[columns[0]] or first == roles[columns[1]] else columns
    )
    return zip(frame[names[left]], frame[names[right]], strict=True)
