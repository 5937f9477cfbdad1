"""A folder that is replaced in one step: a JSON manifest that names a generation of data files.

A new generation is written beside the old one, and counts once the manifest is renamed into
place. Files are known by number, so a stranger's manifest cannot name a path.
"""

import json
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from isogloss.core.errors import InputError

_GENERATION = re.compile(r"data-(\d+)")
_DRAFT = ".manifest.partial"
_LOCK = ".lock"
_ROWS_PER_WRITE = 8192
_SECONDS_FOR_ANOTHER_SAVE = 30


def is_leftover(path: Path) -> bool:
    """Whether an interrupted `write_folder` could have left this entry."""
    if _GENERATION.fullmatch(path.name) and path.is_dir():
        return all(re.fullmatch(r"\d+\.(npy|json)", file.name) for file in path.iterdir())
    return path.name in (_DRAFT, _LOCK)


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    """Be the folder's only writer. The holder may lock it again, and a killed one lets go."""
    from filelock import FileLock, Timeout  # Slow to import, and only writers need it.

    is_new, lock = not folder.exists(), FileLock(folder.resolve() / _LOCK, is_singleton=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=wait)
    except Timeout:
        raise InputError(
            f"{folder} is being written by another run. Wait for it, or choose another folder."
        ) from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        yield
    finally:
        with suppress(OSError):
            if lock.lock_counter == 1:
                (folder / _LOCK).unlink()
            if is_new:
                folder.rmdir()  # Succeeds only if nothing was written.
        lock.release()


def _checksums(data: Path) -> dict[str, int]:
    sums = dict.fromkeys(sorted(path.name for path in data.glob("[0-9]*")), 0)
    for name in sums:
        with (data / name).open("rb") as file:
            while block := file.read(1 << 20):
                sums[name] = zlib.crc32(block, sums[name])
    return sums


@contextmanager
def _durable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


class Writer:
    """Stores arrays and lists of strings. An object given twice is stored once."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._stored: dict[int, tuple[int, object]] = {}

    def array(self, array: np.ndarray | None) -> int | None:
        if array is None:
            return None
        if id(array) not in self._stored:
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
            with self._create(array, "npy") as file:
                np.lib.format.write_array_header_1_0(file, header)
                # In blocks, because a view of padded rows would otherwise be copied whole.
                for start in range(0, len(array), _ROWS_PER_WRITE):
                    file.write(np.ascontiguousarray(array[start : start + _ROWS_PER_WRITE]).data)
        return self._stored[id(array)][0]

    def strings(self, strings: list[str]) -> int:
        if id(strings) not in self._stored:
            with self._create(strings, "json") as file:
                file.write(json.dumps(strings, ensure_ascii=False).encode())
        return self._stored[id(strings)][0]

    def named(self, parts: Mapping[str, Any]) -> dict[str, list[Any]]:
        """Store arrays and lists of strings, and describe each for `Reader.named`."""
        return {
            name: [self.strings(part)]
            if isinstance(part, list)
            else [self.array(part), part.dtype.kind, *part.shape]
            for name, part in parts.items()
        }

    def _create(self, content: object, extension: str) -> Any:
        number = len(self._stored)
        self._stored[id(content)] = number, content
        return _durable(self._data / f"{number}.{extension}")


class Reader:
    """Opens what a `Writer` stored. Anything unexpected raises ValueError."""

    def __init__(self, folder: Path, generation: int) -> None:
        self._data = folder / f"data-{generation:d}"

    def verify(self, checksums: Mapping[str, int]) -> None:
        """Read every file, which mapping an array does not."""
        found = _checksums(self._data)
        for name, checksum in checksums.items():
            if found.get(name) != checksum:
                raise ValueError(f"{self._data.name}/{name} does not match its checksum")

    def array(self, number: int, kind: str, *shape: int | None) -> np.ndarray:
        """Map an array of some kinds ("f", "i", "u") and a shape, in which None is any length."""
        array = np.lib.format.open_memmap(self._data / f"{number:d}.npy", mode="r")
        fits = all(want in (None, size) for want, size in zip(shape, array.shape, strict=False))
        if array.dtype.kind not in kind or array.ndim != len(shape) or not fits:
            raise ValueError(f"{number}.npy has the wrong type or shape")
        return np.asarray(array)

    def strings(self, number: int) -> list[str]:
        strings = json.loads((self._data / f"{number:d}.json").read_bytes())
        if not isinstance(strings, list) or set(map(type, strings)) - {str}:
            raise ValueError(f"{number}.json is not a list of words")
        return strings

    def named(self, entries: Mapping[str, list[Any]]) -> dict[str, Any]:
        return {
            name: self.array(*entry) if len(entry) > 1 else self.strings(*entry)
            for name, entry in entries.items()
        }


def write_folder(manifest: Path, describe: Callable[[Writer], dict[str, Any]]) -> None:
    """Write the data that ``describe`` hands to its writer, then its result as the manifest."""
    with locked(manifest.parent, _SECONDS_FOR_ANOTHER_SAVE):
        _write_generation(manifest, describe)


def _write_generation(manifest: Path, describe: Callable[[Writer], dict[str, Any]]) -> None:
    folder = manifest.parent
    try:
        earlier = {
            int(match[1]): entry
            for entry in folder.iterdir()
            if (match := _GENERATION.fullmatch(entry.name))
        }
        generation = max(earlier, default=0) + 1
        data = folder / f"data-{generation}"
        data.mkdir()
        try:
            description = describe(Writer(data)) | {"generation": generation}
            description["checksums"] = _checksums(data)
            with _durable(folder / _DRAFT) as file:
                file.write(json.dumps(description, ensure_ascii=False, indent=1).encode())
        except BaseException:
            shutil.rmtree(data, ignore_errors=True)
            (folder / _DRAFT).unlink(missing_ok=True)
            raise
        (folder / _DRAFT).replace(manifest)
    except OSError as error:
        raise _unwritable(folder, error) from None
    for entry in filter(is_leftover, earlier.values()):
        shutil.rmtree(entry, ignore_errors=True)


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(
        f"{folder} cannot be written: {error.strerror}. Free some space or choose another "
        "folder; any earlier model is unchanged."
    )
