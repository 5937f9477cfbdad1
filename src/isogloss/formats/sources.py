"""An input as every reader takes it. Public functions make their arguments into these, once."""

import codecs
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from isogloss.core.errors import InputError, Remedy
from isogloss.formats import files
from isogloss.formats.files import BLOCK_SIZE
from isogloss.store.files import FilePath, is_stream, local_path

Encoding = str | Mapping[FilePath, str]
"""One name serves every file. A mapping names some files or folders; the rest are UTF-8."""


@dataclass(eq=False)
class Source:
    """A file, folder or pipe at ``path``, or else ``content`` in memory. Messages use ``name``.

    ``tier`` stood after ``#`` in the path. ``held`` are the bytes of a file that is not on disk,
    such as a member of an archive. The names of its members leave out the folder ``within``.
    """

    name: str
    path: FilePath = ""
    encodings: Encoding = "utf-8"
    tier: str = ""
    content: Any = None
    held: Iterable[bytes] | None = None
    within: str = ""

    def __post_init__(self) -> None:
        files.check_encoding(self.encoding)

    @classmethod
    def of(cls, given: Any, encoding: Encoding = "utf-8", name: str = "the data") -> "Source":
        """Take what a user gave. ``name`` is for data in memory, as a path names itself."""
        if isinstance(given, Source):
            return given
        if not isinstance(given, str | os.PathLike):
            return cls(name, encodings=encoding, content=given)
        if isinstance(given, str) and (not given or "\n" in given or "\0" in given):
            raise InputError(f"{given[:40]!r} is not a path. Pass text as a list of sentences.")
        path, tier = _split_tier(given)
        return cls(os.fspath(given), path, encoding, tier)

    @cached_property
    def encoding(self) -> str:
        if isinstance(self.encodings, str):
            return self.encodings
        for path, name in self.encodings.items() if self.path else ():
            if Path(_split_tier(path)[0]).absolute() == Path(self.path).absolute():
                return name
        return "utf-8"

    @property
    def is_folder(self) -> bool:
        return bool(self.path) and os.path.isdir(local_path(self.path))  # noqa: PTH112

    @property
    def is_stream(self) -> bool:
        """Whether it is a pipe or a device, which can be read only once."""
        return bool(self.path) and is_stream(self.path)

    @property
    def is_empty(self) -> bool:
        return (file := local_path(self.path)).is_file() and not file.stat().st_size

    def inner(self, given: Any, name: str = "") -> "Source":
        """Something that the content holds, such as a path in a list."""
        return Source.of(given, self.encodings, name or self.name)

    def member(self, path: FilePath, data: bytes | None = None) -> "Source":
        """A file that lies in or with this one, and so has its encoding."""
        name, held = str(path).removeprefix(self.within), None if data is None else [data]
        return Source(name, path, self.encoding, held=held, within=self.within)

    def parts(self) -> list["Source"]:
        """Each path of a list of paths. Anything else is its own only part."""
        listed = self.content if isinstance(self.content, list | tuple) else ()
        if listed and all(isinstance(item, Source | os.PathLike) for item in listed):
            return list(map(self.inner, listed))
        return [self]

    def files(self) -> list["Source"]:
        """Each visible file in and below a folder. A file is its own only one."""
        if not self.is_folder:
            return [self]
        self.refuse_tier()
        found = list(map(self.member, files.visible_files(self.path)))
        if all(file.is_empty for file in found):
            raise InputError(f"{self.name} is a folder with no text in it.", Remedy.PATH)
        return found

    def refuse_tier(self) -> None:
        if self.tier:
            cause = f"{self.member(self.path).name} has no languages or tiers to choose from."
            raise InputError(cause, Remedy.NO_TIERS, tiers=self.tier)

    def blocks(self, size: int = BLOCK_SIZE) -> Generator[bytes, None, None]:
        """Yield a file's bytes, unpacked if its extension says so."""
        self.refuse_tier()
        yield from files.read_bytes(self.path, self.name, size) if self.held is None else self.held

    def text_blocks(self, size: int = BLOCK_SIZE) -> Iterator[str]:
        """Yield a file's text in blocks that may end anywhere, even inside a word."""
        return files.decode(self.blocks(size), self.name, self.encoding)

    @cached_property
    def data(self) -> bytes:
        """The whole file, which is read once, however many readers look at it."""
        return files.join_bytes(self.blocks(), self.name)

    @cached_property
    def text(self) -> str:
        return "".join(files.decode([self.data], self.name, self.encoding))

    def text_declared(self, encoding: str) -> str:
        """The text of a file that names its own ``encoding``, unless the user has named one.

        An editor that saves the file as UTF-8 leaves the old name in it.
        """
        is_default = codecs.lookup(self.encoding).name == "utf-8"
        is_utf8 = self.data.decode(errors="ignore").encode() == self.data
        if is_default and not is_utf8 and files.is_encoding(encoding):
            return "".join(files.decode([self.data], self.name, encoding))
        return self.text

    @cached_property
    def opening(self) -> list[str]:
        """The first lines that are neither blank nor comments, by which a format is known."""
        lines = [] if self.is_zip else self.text[: BLOCK_SIZE // 8].split("\n")
        return [line for line in map(str.strip, lines) if line and line[0] != "#"][:100]

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    def items(self) -> Iterator["Source | str"]:
        """The paths and the sentences of running text. A list of tokens is a sentence."""
        if self.path:
            return iter([self])
        is_table = isinstance(self.content, Mapping) or hasattr(self.content, "columns")
        if is_table or isinstance(self.content, bytes) or not isinstance(self.content, Iterable):
            kind = type(self.content).__name__
            raise InputError(f"give {self.name} as a path or as sentences, not {kind}.")
        return (self._item(number, item) for number, item in enumerate(self.content, 1))

    def _item(self, number: int, item: Any) -> "Source | str":
        if isinstance(item, str):
            return item
        if isinstance(item, Source | os.PathLike):
            return self.inner(item)
        try:
            return " ".join(item)
        except TypeError:
            raise InputError(
                f"item {number} of {self.name} is {item!r:.40}. "
                "Each must be a sentence, a list of tokens or a Path."
            ) from None

    def lines(self, check: Callable[[str, str], None] | None = None) -> Iterator[tuple[int, str]]:
        """Number the lines of plain text from 1, blank ones too, through all of its files.

        ``check`` gets the opening and the name of each file, to refuse it in words of its own.
        """

        def of_file(file: Source) -> Iterator[str]:
            blocks = file.text_blocks()
            first = next(blocks)
            if check:
                check(first, file.name)
            files.refuse_structured(first, file.name)
            for _, batch in files.split_lines(chain([first], blocks), file.name):
                yield from batch

        def of_item(item: Source | str) -> Iterable[str]:
            if isinstance(item, str):
                return [item]
            return chain.from_iterable(map(of_file, item.files()))

        return enumerate(chain.from_iterable(map(of_item, self.items())), 1)


def by_language(given: Any, encoding: Encoding, noun: str = "documents") -> dict[str, Source]:
    """Take ``{"en": path or data, ...}``, or None for no language."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f'say which language has the {noun}, as in {{"en": path}}')
    return {code: Source.of(each, encoding, f"the {code} {noun}") for code, each in given.items()}


def cells_of(item: object) -> list[Any]:
    """The parts of a row of data in memory, or none if it is no row."""
    return list(item) if isinstance(item, Iterable) and not isinstance(item, str) else []


def exists(path: FilePath) -> bool:
    """Whether something is at a path, which may end in a tier."""
    return os.path.exists(_split_tier(path)[0])  # noqa: PTH110


def _split_tier(path: FilePath) -> tuple[FilePath, str]:
    """Part ``texts.eaf#tx`` into a path and the name of a tier, unless a file is called that."""
    text = os.fspath(path)
    for end in (len(text), *(at for at in reversed(range(1, len(text))) if text[at] == "#")):
        if "#" in text and os.path.exists(local_path(text[:end])):  # noqa: PTH110
            return text[:end], text[end + 1 :]
    return path, ""
