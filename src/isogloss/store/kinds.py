"""A kind of stored thing: how it is recognised, saved, checked and brought up to date."""

import json
import logging
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tokenize import TokenError
from typing import Generic, TypeVar

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TABLE_SIZE
from isogloss.store import containers, files
from isogloss.store.files import FilePath, local_path
from isogloss.store.outputs import Output, begins_with
from isogloss.store.records import Manifest, Migration, Parts, put_together, signed, take_apart

logger = logging.getLogger(__name__)

_Record = TypeVar("_Record")
_MOST_MEGABYTES = 4 * MAX_TABLE_SIZE >> 20  # Of a manifest, or of all that is one file.
_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile),
    *(SyntaxError, TokenError, MemoryError),  # From NumPy's reading of an array's header.
)


@dataclass(frozen=True)
class Kind(Generic[_Record]):
    """It is a folder if it has the name of a ``manifest``, and else one file.

    ``migrations[0]`` leads from version 1 to 2, and so on, so that adding one raises the version.
    ``parse`` reads a manifest, for a kind whose earlier files were no JSON.
    """

    format: str
    noun: str
    record: type[_Record]
    migrations: Sequence[Migration] = ()
    manifest: str = ""
    parse: Callable[[bytes], Manifest] = json.loads

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def is_at(self, path: FilePath) -> bool:
        name = self.format.encode()
        mark = rb'\{\s*"format":\s*"%b"|PK.{28}%b\.json' % (name, name)
        return begins_with(local_path(path) / self.manifest, mark)

    def check_output(self, path: FilePath, inputs: Iterable[object] = ()) -> None:
        """Refuse to save at ``path``, unless it is free or holds an earlier one of this kind."""
        Output(self.noun, self._may_replace, bool(self.manifest)).check(path, inputs)

    def _may_replace(self, path: Path) -> bool:
        # The manifest is looked for last, since another run may put it there at any moment.
        with suppress(OSError):
            if self.manifest and all(map(containers.is_leftover, path.iterdir())):
                return True
        return self.is_at(path)

    def save(self, path: FilePath, record: _Record) -> None:
        """After a kill or a full disk, ``path`` holds the earlier one or the new one, whole."""
        self.check_output(path)
        if not self.manifest:
            containers.write_file(path, *self.taken_apart(record))
            return
        with files.locked(folder := local_path(path), files.PATIENCE):
            try:
                containers.write_folder(folder / self.manifest, *self.taken_apart(record))
            except OSError as error:
                raise files.unwritable(path, error) from None

    def load(self, path: FilePath, *, verify: bool = True, mapped: bool = True) -> _Record:
        """No code is run. With ``verify``, every byte is compared with its checksum."""
        text = self._read_manifest(path)
        try:
            manifest = self.parse(text)
            if manifest["format"] != self.format:
                raise ValueError("it has another format")
            if manifest["format_version"] <= self.version:
                return self.put_together(manifest, self._parts(path, manifest, verify, mapped))
        except _DAMAGE as error:
            if self.manifest and text != self._read_manifest(path):  # It was saved meanwhile.
                return self.load(path, verify=verify, mapped=mapped)
            raise InputError(
                f"{path} is damaged or is not {self.noun} ({type(error).__name__}: {error}). "
                "Copy it again, or make it anew."
            ) from None
        version = manifest["format_version"]
        raise InputError(f"{path} has format version {version}, which needs a newer isogloss.")

    def peek(self, path: FilePath) -> Manifest:
        """Return the manifest as it stands, or an empty one if none can be read."""
        with suppress(*_DAMAGE):
            return dict(self.parse(self._read_manifest(path)))
        return {}

    def taken_apart(self, record: _Record) -> tuple[Manifest, Parts]:
        """What is saved, and what a pickle should hold, so that the same migrations serve it."""
        manifest, parts = take_apart(record)
        return {"format": self.format, "format_version": self.version} | manifest, parts

    def put_together(self, manifest: Manifest, parts: Parts) -> _Record:
        if not 1 <= manifest["format_version"] <= self.version:
            raise InputError(f"this isogloss has no format version {manifest['format_version']}")
        for migration in self.migrations[manifest["format_version"] - 1 :]:
            manifest = migration(manifest, parts)
        return put_together(self.record, manifest, parts)

    def _read_manifest(self, path: FilePath) -> bytes:
        file = local_path(path) / self.manifest
        try:
            with file.open("rb") as raw, files.compressed(raw, file, "rb") as stream:
                return b"".join(islice(iter(lambda: stream.read(1 << 20), b""), _MOST_MEGABYTES))
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            if self.manifest and file.with_name(containers.CHECKPOINTS).is_dir():
                problem = "holds an unfinished run. Repeat its command to finish it"
            else:
                problem = f"is not {self.noun}. Check the path"
        except _DAMAGE as error:
            problem = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        raise InputError(f"{path} {problem}.")

    def _parts(self, path: FilePath, manifest: Manifest, verify: bool, mapped: bool) -> Parts:
        is_signed = "checksum" in manifest or manifest["format_version"] == self.version
        if verify and is_signed and manifest["checksum"] != signed(manifest)["checksum"]:
            raise ValueError(f"{self.manifest or 'it'} does not match its checksum")
        if not self.manifest:
            return containers.parts_inside(manifest)
        if verify and "checksums" not in manifest:
            logger.info("%s was saved without checksums, so it cannot be verified", path)
        return containers.read_folder(local_path(path), manifest, verify, mapped)
