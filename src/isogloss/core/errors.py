"""The errors that a user can act on. The command line shows them without a traceback."""

import importlib
from types import ModuleType


class IsoglossError(Exception):
    """Base of every error that isogloss raises on purpose."""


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
