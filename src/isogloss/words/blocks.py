"""The blocks of a vector that `auto` makes."""

from typing import NamedTuple


class Widths(NamedTuple):
    """In order. Only the hub language has ``pretrained`` and ``ending`` values of its own."""

    meaning: int
    spelling: int
    pretrained: int
    ending: int
    context: int

    @property
    def translated(self) -> int:
        """The width of the blocks that a word can take over from its translations."""
        return sum(self) - self.context

    def columns(self, block: str) -> slice:
        start = sum(self[: self._fields.index(block)])
        return slice(start, start + getattr(self, block))
