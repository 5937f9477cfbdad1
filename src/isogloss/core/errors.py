"""The errors that a user can act on. The command line shows them without a traceback."""

import importlib
from collections.abc import Mapping
from enum import Enum
from types import ModuleType
from typing import Self


class Remedy(Enum):
    """An option that would help, in the words of the command line and the Python API."""

    PATH = "Check the path, or the command that wrote it."
    ENCODING = "Or name its encoding with --encoding (spreadsheets often write cp1252 or utf-16)."
    NO_ENCODING = "Or leave out --encoding."
    VECTOR_ENCODING = "Name the encoding of a .vec or word2vec file with --encoding."
    TIERS = 'Name what you want after the path, as in "{path}#{tiers}"{order}.'
    NO_TIERS = "Leave out #{tiers}."
    ORDER = "Give it as {pair}, or swap the columns."
    ONE_SIDE = "Give it as a corpus, or as one side of parallel text: --parallel LANG=PATH."
    SUPERVISION = "Add --dictionary or --parallel."
    TEXT = "Use --corpus LANG=PATH, --parallel LANG:LANG=PATH or --pretrained LANG=MODEL."
    MORE_TEXT = "Add text."
    PARALLEL = "Give the sentences with --parallel."
    PRETRAINED = "Name the model with --pretrained."
    DEVICE = "Check its name or folder, and --device."
    PREFIXED = "To read them apart, add --prefixed."
    SEGMENT = (
        "Or add --segment LANG=zh or --segment LANG=ja, which need the 'cjk' extra. "
        'In a clone of isogloss, run: pip install ".[cjk]"'
    )
    SEGMENT_ICU = (
        "Or, for those four languages, add --segment LANG=icu, which needs the 'icu' extra. "
        'In a clone of isogloss, run: pip install ".[icu]"'
    )
    MIN_COUNT = "Or lower --min-count."
    EPOCHS = "Or raise --epochs."
    RATE = "Lower --rate (it is {rate})."
    SIZE = "Lower --dim or --max-words."


class Message(str):
    """An error or a warning. As a string, it is what the command line says.

    ``cause`` suits every reader: it names no option, and an input by its `Source.name`.
    ``values`` fill in the ``remedies``.
    """

    cause: str
    remedies: tuple[Remedy, ...]
    values: dict[str, object]

    def __new__(cls, cause: str, *remedies: Remedy, **values: object) -> Self:
        advice = (remedy.value.format_map(values) for remedy in remedies)
        message = super().__new__(cls, " ".join([cause, *advice]))
        message.cause, message.remedies, message.values = cause, remedies, values
        return message

    def worded(self, words: Mapping[Remedy, str | None]) -> str:
        """Put the remedies in other words, and leave out those that have None."""
        offered = filter(None, (words[remedy] for remedy in self.remedies))
        return " ".join([self.cause, *(each.format_map(self.values) for each in offered)])


class IsoglossError(Exception):
    """Base of every error that isogloss raises on purpose."""

    def __init__(self, cause: str = "", *remedies: Remedy, **values: object) -> None:
        self.message = Message(cause, *remedies, **values)
        super().__init__(str(self.message))


class InputError(IsoglossError, ValueError):
    """A file, value or option cannot be used. The message gives the cause and the remedy."""


class TrainingError(IsoglossError, RuntimeError):
    """A run diverged, collapsed or found no alignment."""


class NoAlignmentError(TrainingError):
    """An aligner with no dictionary found only noise. The vectors that it was given are sound."""


class MissingExtraError(IsoglossError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install the extra that holds it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}, from the '{extra}' extra. "
            f'In a clone of isogloss, run: pip install ".[{extra}]"'
        ) from error
