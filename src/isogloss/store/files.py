"""Local files: one writer at a time, and replaced in one step."""

import bz2
import gzip
import lzma
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from isogloss.core.errors import InputError

FilePath = str | os.PathLike[str]

_RENAMES = 100
PATIENCE = 30  # Seconds to wait for another writer.
_BUSY = "is being written by another run. Wait for it, or choose another folder."
COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".dz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def local_path(path: FilePath) -> Path:
    """Expand ``~``, which a shell leaves alone in ``de=~/de.txt``."""
    # Path.expanduser raises on a name such as "~draft.txt".
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_stream(path: FilePath) -> bool:
    """Whether ``path`` is a pipe or a device, which can be read only once."""
    file = local_path(path)
    if file.parent == Path("/dev/fd") or file in (Path("/dev/stdin"), Path("/dev/stdout")):
        return True
    return os.path.exists(file) and not (file.is_file() or file.is_dir())  # noqa: PTH110


def compressed(raw: BinaryIO, path: FilePath, mode: str) -> AbstractContextManager[BinaryIO]:
    """Read or write ``raw`` through the compressor that the extension of ``path`` names, if any."""
    compressor = COMPRESSORS.get(Path(path).suffix.lower())
    return compressor(raw, mode) if compressor else nullcontext(raw)


@contextmanager
def locked(folder: Path, wait: float = 0, name: str = ".lock", busy: str = _BUSY) -> Iterator[None]:
    """Be the folder's only writer. The holder may lock it again, and a killed one lets go."""
    from filelock import FileLock, Timeout  # Slow to import, and only writers need it.

    is_new, lock = not folder.exists(), FileLock(folder.resolve() / name, is_singleton=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=wait)
    except Timeout:
        raise InputError(f"{folder} {busy}") from None
    except OSError as error:
        raise unwritable(folder, error) from None
    try:
        yield
    finally:
        with suppress(OSError):
            if lock.lock_counter == 1:
                (folder / name).unlink()
        lock.release()  # Windows lets its file be removed only now.
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Succeeds only if nothing was written.


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a binary stream, compressed by extension, that becomes ``path`` only on success."""
    try:
        with _unnamed(local_path(path)) as raw, compressed(raw, path, "wb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(path, error) from None


@contextmanager
def _unnamed(path: Path) -> Iterator[BinaryIO]:
    """The long work goes to a file with no name, of which a kill leaves nothing."""
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    path = path.resolve()  # Write through a symbolic link, not over it.
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as whole:
        yield whole
        whole.seek(0)
        with locked(path.parent, PATIENCE, _hidden(path, "lock")), swapping(path) as file:
            shutil.copyfileobj(whole, file, 1 << 20)


def _hidden(path: Path, extension: str) -> str:
    """The name is always the same, so that the next writer clears what a killed one left."""
    return f".isogloss-{zlib.crc32(os.fsencode(path.name)):08x}.{extension}"


@contextmanager
def swapping(path: Path) -> Iterator[BinaryIO]:
    """As `replacing`, for a caller that is the only writer."""
    draft = path.with_name(_hidden(path, "part"))
    try:
        draft.unlink(missing_ok=True)
        with durable(draft) as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def _rename(draft: Path, path: Path) -> None:
    """Windows refuses while a reader or a virus scanner has ``path`` open, so wait for those."""
    for _ in range(_RENAMES - 1):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.02)
    draft.replace(path)


@contextmanager
def durable(path: Path) -> Iterator[BinaryIO]:
    """Create a file that is on the disk when the block ends."""
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make its names outlast a power cut. Windows cannot open a folder, and needs no such step."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def unwritable(path: FilePath, error: OSError) -> InputError:
    return InputError(
        f"{path} cannot be written: {error.strerror or error}. Free some space or choose "
        "another path; what was there is unchanged."
    )
