"""One file for many languages, with words such as ``/c/de/hund``, ``de:hund`` or ``de_hund``."""

import re
from collections.abc import Sequence

from isogloss.formats.languages import language_code

_PREFIX = re.compile(r"/c/([a-z]{2,3}(?:-\w+)?)/|([a-z]{2,3})[:_/](?=\S)")


class OwnRows:
    """Picks the rows of one language, if the first rows show that the file has prefixes."""

    def __init__(self, language: str | None) -> None:
        self.language = language
        self.found: dict[str, bool] = {}  # Each code in the file, and whether it is ours.
        self._is_prefixed: bool | None = None if language else False

    def pick(self, rows: Sequence[str]) -> list[tuple[int, str]]:
        """The places of our rows, and each without its prefix."""
        if self._is_prefixed is None:
            marked = sum(1 for row in rows[:200] if self._is_marked(row))
            self._is_prefixed = marked > 0.7 * len(rows[:200])
        if not self._is_prefixed:
            return list(enumerate(rows))
        matches = enumerate(map(_PREFIX.match, rows))
        return [(at, m.string[m.end() :]) for at, m in matches if m and self._is_ours(m[1] or m[2])]

    def _is_marked(self, row: str) -> bool:
        """Any three letters may start a name such as ``tag_17``."""
        match = _PREFIX.match(row)
        return bool(match and (match[1] or len(match[2]) == 2 or self._is_ours(match[2])))

    def _is_ours(self, code: str) -> bool:
        if code not in self.found:
            self.found[code] = language_code(code) == language_code(self.language or "")
        return self.found[code]
