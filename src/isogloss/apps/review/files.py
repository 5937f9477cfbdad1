"""A project's own copies of its inputs, and what each is used as."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from isogloss.apps.review.database import Database
from isogloss.core.errors import InputError
from isogloss.formats import word
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.files import check_encoding, visible_files
from isogloss.formats.sources import Source
from isogloss.inputs.dictionaries import PairedSources
from isogloss.inputs.parallel import read_rows
from isogloss.store.files import local_path, swapping
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
MAX_FILES = 3000

Role = Literal[
    "dictionary",
    "source_side",
    "target_side",
    "both_sides",
    "glossed",
    "source_text",
    "target_text",
    "unused",
]
ROLES: tuple[Role, ...] = get_args(Role)
SIDES: tuple[Role, Role] = "source_side", "target_side"
TEXTS: tuple[Role, Role] = "source_text", "target_text"
TABLES: tuple[Role, Role] = "dictionary", "both_sides"

# What a caller gives may be a pipe or in memory, so the project keeps it as it was read.
GIVEN_PAIRS = "both_sides/sentences.jsonl"
_GIVEN_TEXT = "sentences.txt"
_REPLACED = "replaced"


class Reading(msgspec.Struct, frozen=True):
    """How a file is read. A ``reversed`` table has the gloss language first.

    ``tiers`` is what the command line takes after a ``#`` in a path. Until a person has said
    otherwise, it ``is_guessed`` anew whenever the project's files change.
    """

    role: Role = "unused"
    encoding: str = "utf-8"
    reversed: bool = False
    tiers: str = ""
    is_guessed: bool = False


class File(NamedTuple):
    """``key`` is its place among the project's files."""

    key: str
    path: Path
    reading: Reading

    @property
    def raw(self) -> Source:
        """Messages name the file, and not the place of the project's copy."""
        how = self.reading.encoding, self.reading.tiers
        return Source(self.path.name, self.path, *how, within=f"{self.path.parent}{os.sep}")

    @property
    def source(self) -> Source:
        if not word.is_word(self.raw):
            return self.raw
        return (word.as_table if self.reading.role in TABLES else word.as_text)(self.raw)

    @property
    def checksum(self) -> str:
        return _checksum(self.path, self.path.stat().st_mtime_ns, self.path.stat().st_size)

    @property
    def fingerprint(self) -> list[Any]:
        """What changes when the file, or the way to read it, does."""
        role, *how, _ = msgspec.structs.astuple(self.reading)
        return [role, self.path.name, self.checksum, *how]

    def order(self, pair: LanguagePair) -> LanguagePair:
        return pair[::-1] if self.reading.reversed else pair


class Files:
    """Files that came together lie in one folder. One that is named after a role gives them it."""

    def __init__(self, folder: Path, database: Database) -> None:
        self.folder, self._database = folder, database

    def all(self) -> list[File]:
        stored, found = self._database.setting("files", {}), []
        for path in visible_files(self.folder):
            key = path.relative_to(self.folder).as_posix()
            if (top := key.partition("/")[0]) != _REPLACED:
                found.append(File(key, path, Reading(**stored.get(key) or self._usual(top))))
        return found

    def _usual(self, folder: str) -> dict[str, Any]:
        """Projects of version 1 have one reading for each role."""
        if folder not in ROLES:
            return {"is_guessed": True}
        return self._database.setting(f"reading {folder}", {}) | {"role": folder}

    def has_reading(self, key: str) -> bool:
        return key in self._database.setting("files", {})

    def of(self, *roles: Role) -> list[File]:
        return [each for each in self.all() if each.reading.role in roles]

    def named(self, key: str) -> File:
        if not (found := next((each for each in self.all() if each.key == key), None)):
            raise InputError("That file is no longer in the project.")
        return found

    def read_as(self, readings: Mapping[str, Reading]) -> None:
        for each in readings.values():
            check_encoding(each.encoding)
        stored = self._database.setting("files", {})
        self._database.set(files=stored | msgspec.to_builtins(dict(readings)))

    def add(self, folder: str, name: str, blocks: Iterable[bytes]) -> str:
        """Store a file whole, or not at all, and return its key."""
        for each in folder, name:
            if not each.isprintable() or each[:1] in ("", ".") or set(each) & set("/\\:"):
                raise InputError(f"“{each}” cannot be a file's name. Rename the file.")
        path = self.folder / folder / name
        if len(visible_files(self.folder)) >= MAX_FILES and not path.exists():
            raise InputError(f"The limit is {MAX_FILES:,} files. Join some of them, or zip them.")
        path.parent.mkdir(exist_ok=True)
        with swapping(path) as file:
            file.writelines(blocks)
            file.flush()
            if path.exists() and _digest(path) != _digest(Path(file.name)):
                self._keep_copy(path)
        keep_private(self.folder)
        return f"{folder}/{name}"

    def _keep_copy(self, path: Path) -> None:
        aside = self.folder / _REPLACED / _digest(path)[:12]
        aside.mkdir(parents=True, exist_ok=True)
        with path.open("rb") as old, swapping(aside / path.name) as copy:
            shutil.copyfileobj(old, copy)

    def remove(self, key: str, keep_copy: bool = False) -> None:
        """Its reading goes with it."""
        path = self.named(key).path
        if keep_copy:
            self._keep_copy(path)
            keep_private(self.folder)
        path.unlink()
        stored = self._database.setting("files", {})
        self._database.set(files={own: each for own, each in stored.items() if own != key})

    def take(
        self,
        pair: LanguagePair,
        corpora: Mapping[str, Source],
        tables: PairedSources,
        texts: PairedSources,
    ) -> None:
        """Copy in what a caller gave. Its text is added to the project's."""
        named = {*corpora, *(code for order, _ in (*texts, *tables) for code in order)}
        if others := sorted(named - set(pair)):
            raise InputError(f"this review is of {' and '.join(pair)}, and has no {others[0]}.")
        for order, given in tables:
            if not (path := given.path):
                raise InputError(f"give {given.name} as a file, for the project to keep a copy.")
            read_dictionary(given, order)
            with local_path(path).open("rb") as file:
                key = self.add("dictionary", Path(path).name, file)
            self.read_as({key: Reading("dictionary", given.encoding, order != pair, given.tier)})
        if texts:
            rows = (msgspec.json.encode(row) + b"\n" for row in read_rows(texts, pair))
            self._extend(GIVEN_PAIRS, Reading("both_sides"), rows)
        for code, role in zip(pair, TEXTS, strict=True):
            if (corpus := corpora.get(code)) is not None:
                blocks = (
                    each.encode(errors="replace") for each in read_corpus(corpus, language=code)
                )
                self._extend(f"{role}/{_GIVEN_TEXT}", Reading(role), blocks)

    def _extend(self, key: str, reading: Reading, blocks: Iterable[bytes]) -> None:
        """Append the lines that a file lacks, so that text which is given again counts once."""
        path = self.folder / key
        path.parent.mkdir(exist_ok=True)
        held = path.read_bytes().splitlines() if path.exists() else []
        with tempfile.TemporaryFile(dir=self.folder) as given, swapping(path) as file:
            given.writelines(blocks)  # A block may end inside a line.
            given.seek(0)
            known = set(held)
            file.writelines(line + b"\n" for line in held)
            file.writelines(line for line in given if line.rstrip(b"\r\n") not in known)
        self.read_as({key: reading})
        keep_private(self.folder)

    def fingerprint(self) -> list[Any]:
        return sorted(each.fingerprint for each in self.all() if each.reading.role != "unused")


def keep_private(folder: Path) -> None:
    """Take every right to a folder, and to all that is in it, from all but its owner."""
    try:
        for path in (folder, *folder.rglob("*")):
            if not path.is_symlink() and (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & ~0o077)
    except OSError as error:
        logger.warning("other accounts may be able to read %s: %s", folder, error.strerror)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(MAX_FILES)
def _checksum(path: Path, *stamp: int) -> str:
    return _digest(path)
