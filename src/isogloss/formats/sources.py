"""What a user says about an input besides its content: its name and its encoding."""

import os
from collections.abc import Mapping
from pathlib import Path

from isogloss.formats.files import FilePath, local_path

Encoding = str | Mapping[FilePath, str]


def encoding_of(source: object, encoding: Encoding) -> str:
    """One name serves every file. A mapping names some files or folders; the rest are UTF-8."""
    if isinstance(encoding, str):
        return encoding
    if isinstance(source, str | os.PathLike):
        for path, name in encoding.items():
            if Path(split_name(path)[0]).absolute() == Path(split_name(source)[0]).absolute():
                return name
    return "utf-8"


def split_name(path: FilePath) -> tuple[FilePath, str]:
    """Part ``texts.eaf#tx`` into a path and the name of a tier, unless a file is called that."""
    text = os.fspath(path)
    for end in (len(text), *(at for at in reversed(range(1, len(text))) if text[at] == "#")):
        if "#" in text and os.path.exists(local_path(text[:end])):  # noqa: PTH110
            return text[:end], text[end + 1 :]
    return path, ""


def name_of(source: object, otherwise: str) -> str:
    """What messages call an input: its path, or ``otherwise`` for data in memory."""
    return str(source) if isinstance(source, str | os.PathLike) else otherwise
