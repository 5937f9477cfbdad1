"""Finding the field files that a path stands for: one file, a folder or an archive."""

import codecs
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path, PurePath
from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TABLE_SIZE
from isogloss.formats.archives import Archive
from isogloss.formats.field.kinds import OPENING_BYTES, SUFFIXES, Kind, Scripture, kind_of
from isogloss.formats.field.paratext import Settings, is_settings, is_versification, read_settings
from isogloss.formats.files import check_limit, visible_files
from isogloss.formats.sources import Source
from isogloss.store.files import local_path

_PACKED = {".gz", ".bz2", ".xz"}
# A locked zip archive raises RuntimeError.
_DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
_UNREADABLE = (*_DAMAGED, EOFError, OSError, RuntimeError)


class Project(NamedTuple):
    """Files of one kind. ``named`` stood after ``#``; ``others`` lay with them and are not read.

    Scripture may declare its versification: a standard ``scheme``, and a ``vrs`` file of its own.
    """

    path: str
    named: str
    kind: Kind
    files: list[Source]
    others: list[str]
    scheme: str = ""
    vrs: Source | None = None


class _Member(NamedTuple):
    name: PurePath
    size: int
    open: Callable[[], Source]


def find_project(file: Source) -> Project | None:
    """``None`` if the path holds no field format. A pipe is read whole, into ``file``."""
    untiered = file.member(file.path) if file.tier else file
    if not (project := _find(untiered, file.tier)):
        file.refuse_tier()
    return project


def find_unread(source: Source) -> Project | None:
    """Like ``find_project``, but a pipe is left for the caller to stream, as is data in memory."""
    is_left = not source.path or (source.is_stream and not source.tier)
    return None if is_left else find_project(source)


def kind_of_text(first: str, name: str) -> Kind | None:
    return kind_of(first[:OPENING_BYTES].encode(), Source(name))


def find_streamed(first: str, rest: Iterable[str], name: str) -> Project | None:
    """Look at the first block of a text. The ``rest`` is read only if it is a field format."""
    if not (kind := kind_of_text(first, name)):
        return None
    # With this name for UTF-8, what the XML once declared is not believed.
    file = Source(name, name, "utf-8-sig", held=map(str.encode, chain([first], rest)))
    return Project(name, "", kind, [file], [])


def _find(file: Source, named: str) -> Project | None:
    if file.is_folder:
        return _among(list(_in_folder(file)), file, named)
    opening = _opening(file)
    is_zip = opening.startswith(b"PK\x03\x04")
    if is_zip or opening[257:262] == b"ustar":
        try:
            return _among(list(_in_archive(file)), file, named)
        except _UNREADABLE as error:
            if is_zip and Path(file.path).suffix.lower() != ".zip":
                return None  # Perhaps a workbook, whose reader says what is wrong with it.
            raise InputError(
                f"{file.name} is cut short, damaged or locked ({error}). Export it again."
            ) from None
    kind = kind_of(opening, file)
    if isinstance(kind, Scripture) and not file.is_stream and file.held is None:
        beside = list(_beside(file))
        settings = _settings(beside)[1]
        book = _in_encoding(file, settings.encoding)
        return Project(file.name, named, kind, [book], [], settings.scheme, _versification(beside))
    return Project(file.name, named, kind, [file], []) if kind else None


def _opening(file: Source) -> bytes:
    return (file.data if file.is_stream else next(file.blocks(OPENING_BYTES)))[:OPENING_BYTES]


def _among(members: list[_Member], whole: Source, named: str) -> Project | None:
    """The kind with the most bytes, unless plain text has more."""
    home, settings = _settings(members)
    filled = [member for member in members if member.size]
    at_home = [member for member in filled if member.name.parent == home]
    books = [member for member in at_home if settings.names_book(member.name)]
    if books or any(_suffix(member.name) in (*SUFFIXES, ".txt") for member in at_home):
        # Below a Paratext project lie drafts and copies of its books.
        members = [member for member in members if home not in member.name.parents[1:]]
        filled = [member for member in filled if home not in member.name.parents]
        filled += [] if books else at_home
    plain = [member for member in filled if _suffix(member.name) == ".txt"]
    wanted = books + [member for member in filled if _suffix(member.name) in SUFFIXES]
    if plain and _kind(max(plain, key=lambda member: member.size).open()):
        wanted, plain = wanted + plain, []  # Toolbox and older editors save as .txt.
    check_limit(sum(member.size for member in wanted), MAX_TABLE_SIZE, "bytes", whole.name)
    kinds: dict[Kind, dict[_Member, Source]] = {}
    for member in wanted:
        file = _in_encoding(member.open(), settings.encoding if member in at_home else "utf-8")
        if kind := _kind(file):
            kinds.setdefault(kind, {})[member] = file
    sizes = {kind: sum(member.size for member in found) for kind, found in kinds.items()}
    if not sizes or max(sizes.values()) < sum(member.size for member in plain):
        return None
    kind = max(sizes, key=sizes.__getitem__)
    others = [member.name.name for member in members if member not in kinds[kind]]
    files = list(kinds[kind].values())
    return Project(whole.name, named, kind, files, others, settings.scheme, _versification(members))


def _settings(members: list[_Member]) -> tuple[PurePath | None, Settings]:
    """The folder and the settings of a Paratext project, if the files are those of just one."""
    found = [member for member in members if is_settings(member.name) and member.size]
    top = min(found, key=lambda member: len(member.name.parts), default=None)
    if not top or not all(top.name.parent in member.name.parents for member in found):
        return None, Settings()
    return top.name.parent, read_settings(top.open())


def _versification(members: list[_Member]) -> Source | None:
    found = [member for member in members if is_versification(member.name) and member.size]
    return found[0].open() if found else None


def _in_encoding(file: Source, declared: str) -> Source:
    """An encoding that the user names, or that the file marks, comes before the project's."""
    if declared == "utf-8" or file.encoding != "utf-8" or file.data.startswith(codecs.BOM_UTF8):
        return file
    return replace(file, encodings=declared)


def _kind(file: Source) -> Kind | None:
    return kind_of(_opening(file), file)


def _suffix(name: PurePath) -> str:
    return (PurePath(name.stem) if name.suffix in _PACKED else name).suffix.lower()


def _in_folder(folder: Source) -> Iterator[_Member]:
    return _on_disk(visible_files(local_path(folder.path)), folder)


def _beside(book: Source) -> Iterator[_Member]:
    """The files by which the project that a book lies in declares how to read it."""
    paths = sorted(local_path(book.path).parent.glob("*"))
    return _on_disk((path for path in paths if is_settings(path) or is_versification(path)), book)


def _on_disk(paths: Iterable[Path], whole: Source) -> Iterator[_Member]:
    for path in filter(Path.is_file, paths):
        yield _Member(path, path.stat().st_size, partial(whole.member, path))


def _in_archive(file: Source) -> Iterator[_Member]:
    """Members are unpacked in memory, so their names never touch the disk."""
    archive = Archive(file)

    @cache
    def unpack(name: str) -> Source:
        return file.member(f"{file.name}/{name}", archive.read(name))

    for name, size in sorted(archive.sizes.items()):
        if not any(part.startswith((".", "__MACOSX")) for part in PurePath(name).parts):
            yield _Member(PurePath(name), size, partial(unpack, name))
