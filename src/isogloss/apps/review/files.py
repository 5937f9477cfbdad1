"""A project's own copies of its inputs, in one folder for each kind."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from isogloss.apps.review.database import Database
from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.field.projects import find_unread
from isogloss.formats.files import check_encoding, visible_files
from isogloss.formats.sources import Source
from isogloss.inputs.dictionaries import PairedSources
from isogloss.inputs.parallel import Row, read_rows
from isogloss.store.files import local_path, swapping
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
MAX_FILES = 500
"""Of one kind."""

SIDES = ("source_side", "target_side")
TEXTS = ("source_text", "target_text")
KINDS = ("dictionary", *SIDES, "both_sides", *TEXTS)

# What a caller gives may be a pipe or in memory, so the project keeps it as it was read.
_GIVEN_TEXT, _GIVEN_PAIRS = "sentences.txt", "sentences.jsonl"


class Reading(msgspec.Struct):
    """How the files of one kind are read. A ``reversed`` table has the target language first.

    ``tiers`` is what the command line takes after a ``#`` in a path.
    """

    encoding: str = "utf-8"
    reversed: bool = False
    tiers: str = ""


class Files:
    def __init__(self, folder: Path, database: Database) -> None:
        self.folder, self._database = folder, database

    def of(self, kind: str) -> list[Path]:
        return visible_files(self.folder / kind) if (self.folder / kind).is_dir() else []

    def reading(self, kind: str) -> Reading:
        return Reading(**self._database.setting(f"reading {kind}", {}))

    def read_as(self, kind: str, reading: Reading) -> None:
        check_encoding(reading.encoding)
        self._database.set(**{f"reading {kind}": msgspec.to_builtins(reading)})

    def add(self, kind: str, name: str, blocks: Iterable[bytes]) -> None:
        """Store a file whole, or not at all. One of the same name goes to ``replaced``."""
        if not name.isprintable() or name[:1] in ("", ".") or set(name) & set("/\\:"):
            raise InputError(f"“{name}” cannot be a file's name. Rename the file.")
        if len(self.of(kind)) >= MAX_FILES and not (self.folder / kind / name).exists():
            raise InputError(f"The limit is {MAX_FILES} files of one kind. Join some of them.")
        path = self.folder / kind / name
        path.parent.mkdir(exist_ok=True)
        earlier = _checksum(path) if path.exists() else None
        with swapping(path) as file:
            file.writelines(blocks)
            file.flush()
            if earlier and earlier != _checksum(Path(file.name)):
                aside = self.folder / "replaced" / earlier[:12]
                aside.mkdir(parents=True, exist_ok=True)
                with path.open("rb") as old, swapping(aside / name) as copy:
                    shutil.copyfileobj(old, copy)
        keep_private(self.folder)

    def remove(self, kind: str, name: str | None = None) -> None:
        for path in self.of(kind):
            if name in (None, path.name):
                path.unlink()

    def describe(self) -> dict[str, Any]:
        return {
            kind: msgspec.to_builtins(self.reading(kind))
            | {"files": [[path.name, path.stat().st_size] for path in self.of(kind)]}
            for kind in KINDS
        }

    def corpora(self, pair: LanguagePair) -> dict[str, Source]:
        kinds = zip(pair, TEXTS, strict=True)
        return {code: self._whole(kind) for code, kind in kinds if self.of(kind)}

    def tables(self, kind: str, pair: LanguagePair) -> PairedSources:
        order = pair[::-1] if self.reading(kind).reversed else pair
        return [(order, self._source(kind, path)) for path in self.of(kind)]

    def _whole(self, kind: str) -> Source:
        paths = self.of(kind)
        return self._source(kind, paths[0] if len(paths) == 1 else self.folder / kind)

    def _source(self, kind: str, path: Path) -> Source:
        """Messages name the file or its box, and not the place of the project's copy."""
        reading, box = self.reading(kind), self.folder / kind
        name = f"the {kind.replace('_', ' ')}" if path == box else path.name
        return Source(name, path, reading.encoding, reading.tiers, within=f"{box}{os.sep}")

    def sentence_pairs(self, pair: LanguagePair) -> Iterator[Row]:
        sides = [self.of(kind) for kind in SIDES]
        if all(sides):
            both = Source("the translated text", content=tuple(map(self._whole, SIDES)))
            yield from read_rows([(pair, both)], pair)
        elif any(sides):
            raise InputError("The translated text has only one side. Choose the other too.")
        for path, table in zip(self.of("both_sides"), self.tables("both_sides", pair), strict=True):
            if path.name != _GIVEN_PAIRS:
                yield from read_rows([table], pair)
                continue
            try:
                yield from msgspec.json.Decoder(Row).decode_lines(path.read_bytes())
            except msgspec.DecodeError as error:
                raise InputError(f"{path.name} is damaged ({error}). Give it again.") from None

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
            reading = Reading(given.encoding, order != pair, given.tier)
            read_dictionary(given, order)
            if self.reading("dictionary") != reading and any(
                kept.name != Path(path).name for kept in self.of("dictionary")
            ):
                raise InputError(f"{path}: a project's dictionaries need one order and encoding.")
            with local_path(path).open("rb") as file:
                self.add("dictionary", Path(path).name, file)
            self.read_as("dictionary", reading)
        if texts:
            rows = (msgspec.json.encode(row) + b"\n" for row in read_rows(texts, pair))
            self._extend("both_sides", _GIVEN_PAIRS, rows)
        for code, kind in zip(pair, TEXTS, strict=True):
            if (corpus := corpora.get(code)) is None:
                continue
            if self.of(kind) and (
                self.reading(kind) != Reading() or find_unread(self._whole(kind))
            ):
                raise InputError(
                    f"the project's {code} text is not plain UTF-8, so {corpus.name} cannot be "
                    "added to it here. Add it on the page."
                )
            blocks = read_corpus(corpus, language=code)
            self._extend(kind, _GIVEN_TEXT, (text.encode(errors="replace") for text in blocks))
            self.read_as(kind, Reading())

    def _extend(self, kind: str, name: str, blocks: Iterable[bytes]) -> None:
        """Append the lines that a file lacks, so that text which is given again counts once."""
        path = self.folder / kind / name
        path.parent.mkdir(exist_ok=True)
        held = path.read_bytes().splitlines() if path.exists() else []
        with tempfile.TemporaryFile(dir=self.folder) as given, swapping(path) as file:
            given.writelines(blocks)  # A block may end inside a line.
            given.seek(0)
            known = set(held)
            file.writelines(line + b"\n" for line in held)
            file.writelines(line for line in given if line.rstrip(b"\r\n") not in known)
        keep_private(self.folder)

    def fingerprint(self) -> list[Any]:
        """What changes when any file, or the way to read it, does."""
        return [
            [kind, path.name, _checksum(path), *msgspec.structs.astuple(self.reading(kind))]
            for kind in KINDS
            for path in self.of(kind)
        ]


def keep_private(folder: Path) -> None:
    """Take every right to a folder, and to all that is in it, from all but its owner."""
    try:
        for path in (folder, *folder.rglob("*")):
            if not path.is_symlink() and (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & ~0o077)
    except OSError as error:
        logger.warning("other accounts may be able to read %s: %s", folder, error.strerror)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
