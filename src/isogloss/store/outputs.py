"""The rule for every ``--out``: never an input, and never anything but output of the same kind.

Tables and other tools' formats have no room for a mark, and people edit them. So writing one
leaves a receipt, an empty file named by its hash, and only a file that has one is replaced.
"""

import hashlib
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from isogloss.core.errors import InputError
from isogloss.store.cache import cache_path
from isogloss.store.files import FilePath, compressed, is_stream, local_path, replacing

_OPENING = 4096


@dataclass(frozen=True)
class Output:
    """A kind of file or folder that isogloss writes. ``noun`` is such as "a report".

    ``is_earlier`` tells whether what stands at a path is such output, which may be replaced.
    """

    noun: str
    is_earlier: Callable[[Path], bool]
    is_folder: bool = False

    def check(self, path: FilePath, inputs: Iterable[object] = ()) -> None:
        """Refuse a place where writing would fail, or would destroy something.

        ``inputs`` are what the work reads. Those that are no paths are passed over.
        """
        if is_stream(path) and not self.is_folder:
            return
        place, unit = local_path(path).absolute(), "folder" if self.is_folder else "file"
        existing = next(each for each in (place, *place.parents) if each.exists())
        if existing.is_dir() != (self.is_folder or existing != place):
            other = "folder" if existing.is_dir() else "file"
            raise InputError(f"{existing} is a {other}. Name a {unit} to write {self.noun} to.")
        if not os.access(existing, os.W_OK):
            raise InputError(f"{existing} cannot be written to. Choose another {unit}.")
        if existing != place:
            return
        paths = (local_path(each) for each in inputs if isinstance(each, str | os.PathLike))
        if any(os.path.exists(each) and place.samefile(each) for each in paths):  # noqa: PTH110
            raise InputError(f"{path} is also an input. Choose another {unit} to write to.")
        if not (_is_empty(place) or self.is_earlier(place)):
            raise InputError(f"{path} exists and is not {self.noun}. Choose another {unit}.")


@contextmanager
def writing(path: FilePath) -> Iterator[BinaryIO]:
    """As `replacing`, and leave the receipt. Without one, the file is only never replaced."""
    with replacing(path) as file:
        yield file
    if not is_stream(path):
        with suppress(OSError):
            receipt = _receipt(local_path(path))
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()


def refuse_changed(path: Path) -> bool:
    """Return True for a file that is, byte for byte, from `writing`. Refuse any other."""
    with suppress(OSError):
        if _receipt(path).exists():
            return True
    raise InputError(
        f"{path} exists and is not as isogloss wrote it here, so it may hold someone's work. "
        "Choose another name, or delete it."
    )


def _receipt(path: Path) -> Path:
    with path.open("rb") as file:
        return cache_path("receipts", "") / hashlib.file_digest(file, "sha256").hexdigest()


def begins_with(path: Path, pattern: bytes) -> bool:
    """Whether a file can be read, and its first bytes match a regular expression."""
    with (
        suppress(OSError, EOFError, zlib.error, lzma.LZMAError),
        path.open("rb") as raw,
        compressed(raw, path, "rb") as file,
    ):
        return bool(re.match(pattern, file.read(_OPENING), re.DOTALL))
    return False


def _is_empty(place: Path) -> bool:
    return not any(place.iterdir()) if place.is_dir() else not place.stat().st_size
