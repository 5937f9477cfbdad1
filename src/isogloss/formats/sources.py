"""What a user says about an input besides its content: its name and its encoding."""

import os
from collections.abc import Mapping
from pathlib import Path

from isogloss.formats.files import FilePath

Encoding = str | Mapping[FilePath, str]


def encoding_of(source: object, encoding: Encoding) -> str:
    """One name serves every file. A mapping names some files or folders; the rest are UTF-8."""
    if isinstance(encoding, str):
        return encoding
    if isinstance(source, str | os.PathLike):
        for path, name in encoding.items():
            if Path(path).absolute() == Path(source).absolute():
                return name
    return "utf-8"


def name_of(source: object, otherwise: str) -> str:
    """What messages call an input: its path, or ``otherwise`` for data in memory."""
    return str(source) if isinstance(source, str | os.PathLike) else otherwise
