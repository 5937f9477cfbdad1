"""The sections of an experiment file, and the reading of their values."""

import difflib
import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import check_corpus
from isogloss.formats.sources import Source
from isogloss.research.experiments.steps import File, mapped
from isogloss.store.files import FilePath, local_path
from isogloss.text.lexicon import LanguagePair, language_pair

NamedFiles = list[tuple[str, File]]

_REQUIRED: Any = object()


def read_toml(path: FilePath) -> dict[str, Any]:
    try:
        return tomllib.loads(Source.of(path).text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in quotes, and write paths with /."
        ) from None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Begin the messages of this block with the place that they are about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass
class Files:
    """The inputs of one experiment. Each is fingerprinted and checked once, however often named."""

    base: Path
    _files: dict[Path, File] = field(default_factory=dict)
    checked: set[str] = field(default_factory=set)

    def find(self, name: str) -> File:
        source = Source.of(self.base / local_path(name))
        path = Path(source.path).resolve()
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path}: no such file. Check the path, or name its folder in --data.")
        file = File(path, source.tier)
        return self._files.setdefault(file.source, file)


class Section:
    """A table of the file, for one pair of languages. Reading a value takes it out."""

    def __init__(self, values: dict[str, Any], files: Files, pair: LanguagePair = ("", "")) -> None:
        self.files, self.pair = files, pair
        self.values: dict[str, Any] = mapped(underscored(values), self._filled)
        self._asked: set[str] = set()

    @cached_property
    def encoding(self) -> str:
        return self.take("encoding", str, "utf-8")

    def check(self, read: Callable[..., Any], *arguments: Any) -> None:
        """Try a reader, which gets a source for each file among its arguments."""

        def opened(each: Any) -> Any:
            return Source.of(each.source, self.encoding) if isinstance(each, File) else each

        if (call := repr((read, arguments, self.encoding))) not in self.files.checked:
            read(*mapped(arguments, opened))
            self.files.checked.add(call)

    def take(self, key: str, kind: Any, default: Any = _REQUIRED) -> Any:
        """A list may also be written as its only item."""
        self._asked.add(key)
        if key not in self.values:
            if default is _REQUIRED:
                raise InputError(f"{key} is missing. docs/papers.md describes the file.")
            return default
        value = self.values.pop(key)
        is_alone = get_origin(kind) is list and not isinstance(value, list)
        try:
            if is_alone:
                return [msgspec.convert(value, get_args(kind)[0])]
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            raise InputError(f"{key} cannot be {value!r:.60}. {error}.") from None

    def given(self, **kinds: type) -> dict[str, Any]:
        """Read those of some optional values that are there."""
        values = {key: self.take(key, kind, None) for key, kind in kinds.items()}
        return {key: value for key, value in values.items() if value is not None}

    def assignments(self, key: str, example: str, required: bool = True) -> list[tuple[str, str]]:
        """Read values that are written as on the command line."""
        pairs = [text.partition("=")[::2] for text in self.take(key, list[str], [])]
        if not all(map(all, pairs)) or (required and not pairs):
            raise InputError(f'give {key}, as in {key} = "{example}"')
        return pairs

    def named_files(self, key: str, example: str, required: bool = True) -> NamedFiles:
        pairs = self.assignments(key, f"{example}=PATH", required)
        return [(name, self.files.find(path)) for name, path in pairs]

    def one_file(self, key: str, example: str) -> tuple[str, File]:
        first, *others = self.named_files(key, example)
        if others:
            raise InputError(f"{key} takes one file. Write another [[test]] for each other one.")
        return first

    def corpus(self) -> NamedFiles:
        files = self.named_files("corpus", "{source}", required=False)
        for _, file in files:
            self.check(check_corpus, file)
        return files

    def languages(self, listed: Collection[LanguagePair]) -> list[LanguagePair]:
        """Read the pairs to which a section is limited."""
        chosen = [language_pair(pair) for pair in self.take("languages", list[str], [])]
        if strange := [pair for pair in chosen if pair not in listed]:
            raise InputError(f"add {':'.join(strange[0])} to the languages at the top of the file")
        return chosen or list(listed)

    def finish(self) -> None:
        """Refuse what nobody has read, which is most often a misspelling."""
        for key in self.values:
            near = difflib.get_close_matches(key, self._asked, 1) or sorted(self._asked)
            raise InputError(f"unknown key {key!r}. Did you mean {', '.join(near)}?")

    def _filled(self, value: Any) -> Any:
        if isinstance(value, str) and all(self.pair):
            return value.replace("{source}", self.pair[0]).replace("{target}", self.pair[1])
        return value


def underscored(values: dict[str, Any]) -> dict[str, Any]:
    """Options may be spelled as on the command line or as in Python."""
    return {key.replace("-", "_"): value for key, value in values.items()}
