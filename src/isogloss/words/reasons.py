"""Why a translation is suggested."""

from enum import Enum
from typing import Self


class Ground(Enum):
    """Each has the words in which the Python API and the command line give it."""

    DICTIONARY = "dictionary"
    VARIANT = "spelled like the headword {detail}"
    LINKED = "linked in {detail:,} line{s}"
    RELATED = "related form: {detail}"
    SPELLING = "similar spelling"
    USE = "similar use"
    NEAR = "near in the space"
    NUMBER = "a number, copied"
    NAME = "a name, copied"
    TRANSLITERATED = "a name, transliterated"


class Reason(str):
    """Code goes by ``ground``, and by ``detail``: a number of lines, a headword or a related form.

    It is also a string, as `Suggestion.evidence` is documented to hold.
    """

    ground: Ground
    detail: int | str | None

    def __new__(cls, ground: Ground, detail: int | str | None = None) -> Self:
        reason = super().__new__(cls, ground.value.format(detail=detail, s="s" * (detail != 1)))
        reason.ground, reason.detail = ground, detail
        return reason

    def __getnewargs__(self) -> tuple[Ground, int | str | None]:  # type: ignore[override]
        return self.ground, self.detail
