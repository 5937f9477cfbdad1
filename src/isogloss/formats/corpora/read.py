"""Corpora, from files, folders, pipes or memory, as large blocks of text."""

import html
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINE_LENGTH
from isogloss.formats.field.bibles import RANGE
from isogloss.formats.field.projects import find_streamed, find_unread
from isogloss.formats.field.read import read_lines
from isogloss.formats.files import (
    BLOCK_SIZE,
    FilePath,
    check_encoding,
    is_stream,
    local_path,
    read_text,
    refuse_structured,
    split_lines,
    visible_files,
)
from isogloss.formats.sources import split_name

CorpusSource = FilePath | Iterable[FilePath | Sequence[str]]

logger = logging.getLogger(__name__)

_CHECKED_BYTES = 1 << 16
_FILE_NAME = re.compile(r".*\S\.(?:txt|gz|bz2|xz|xml)|[^\s/]*/\S+")
_PREFIX = re.compile(r"[a-z]{2,3}_")
# No document type may come first, so a dump cannot declare entities.
_DUMP = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki[\s>]")
_EXTRACT = re.compile(r"\s*<doc[\s>]", re.IGNORECASE)
_DOC_LINE = re.compile(r"^ *</?doc\b.*>\s*?\n", re.IGNORECASE | re.MULTILINE)
_TAG = re.compile(r"</?[A-Za-z][^<>\n]*>")
_BREAK = re.compile(r"[ \t\n]")
_LAST_BREAK = re.compile(r".*[\s。！？]", re.DOTALL)


def read_corpus(
    source: CorpusSource, *, encoding: str = "utf-8", prefix: str | None = None, language: str = ""
) -> Iterator[str]:
    """Yield blocks of text in which a newline ends a sentence.

    A block ends with white space, and its last sentence may go on in the next one. ``source`` is
    a path, or an iterable of paths, sentences or lists of tokens. With ``prefix="en"``, only
    tokens spelled ``en_word`` are kept, without the prefix. ``language`` picks the text of a
    file that has several.
    """
    name = source if isinstance(source, str | os.PathLike) else "the corpus"
    blocks = _blocks(source, encoding, language)
    if prefix is not None:
        unwanted = re.compile(rf"(?<![^ \t\n])(?:{re.escape(prefix)}_|[^ \t\n]+[ \t]*)")
        blocks = (unwanted.sub("", block) for block in blocks)
    blank = True
    for block in blocks:
        if blank and prefix is None:
            _warn_of_prefixes(block[:10_000].split(), name)
        if block:
            blank = blank and block.isspace()
            yield block
    if blank:
        if prefix is not None:
            raise InputError(
                f"{name} has no token that starts with '{prefix}_'. "
                "The language's code must be the prefix that the file uses."
            )
        raise InputError(f"{name} holds no text. An iterator can be read only once.")


def check_corpus(source: CorpusSource, *, encoding: str = "utf-8") -> None:
    """Check the opening of every file, leaving pipes and iterators unread."""
    check_encoding(encoding)
    items = _items(source)
    if not isinstance(items, Sequence):
        return
    if not items:
        raise InputError("the corpus is an empty list. Give it sentences or paths.")
    for item in items:
        if isinstance(item, os.PathLike) and not find_unread(item, encoding):
            for file in _files(item)[0]:
                if not is_stream(file):
                    blocks = read_text(file, encoding=encoding, size=_CHECKED_BYTES)
                    next(block for block in blocks if not block.isspace())


def _warn_of_prefixes(tokens: list[str], name: FilePath) -> None:
    found = [match and match[0] for match in map(_PREFIX.match, tokens[:-1])]
    if all(found) and len(set(found)) > 1:
        logger.warning(
            "%s mixes languages under prefixes, as in %r, but is being read as one language; "
            "add --prefixed",
            name,
            tokens[0],
        )


def _items(source: CorpusSource) -> Iterable[FilePath | Sequence[str]]:
    """Spell every path as a ``PathLike``, so that any string left is a sentence."""
    if isinstance(source, str | os.PathLike):
        if source == "" or "\n" in str(source) or "\0" in str(source):
            raise InputError(
                f"{str(source)[:40]!r} is not a path. Pass text as a list of sentences."
            )
        return [Path(source)]
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(
            f"a corpus is a path or an iterable of sentences, not {type(source).__name__}."
        )
    if isinstance(source, list | tuple) and all(map(_names_file, source)):
        return [Path(item) for item in source]
    return source


def _names_file(item: object) -> bool:
    # A mistyped file name must not pass for a sentence of one word.
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    return os.path.exists(split_name(item)[0]) or bool(_FILE_NAME.fullmatch(item))  # noqa: PTH110


def _blocks(source: CorpusSource, encoding: str, language: str) -> Iterator[str]:
    """Gather short pieces, such as sentences or small files, into blocks."""
    pieces: list[str] = []
    size = 0
    for piece in _pieces(source, encoding, language):
        pieces.append(piece)
        size += len(piece)
        if size >= BLOCK_SIZE // 2:
            yield "".join(pieces)
            pieces, size = [], 0
    yield "".join(pieces)


def _pieces(source: CorpusSource, encoding: str, language: str) -> Iterator[str]:
    for number, item in enumerate(_items(source), 1):
        if isinstance(item, os.PathLike):
            if project := find_unread(item, encoding):
                yield from read_lines(project, language)
                continue
            files, empty = _files(item)
            if empty:
                logger.warning("%s: skipped %d empty files", item, empty)
            for file in files:
                yield from _read_file(file, encoding, language)
            continue
        try:
            sentence = item if isinstance(item, str) else " ".join(item)
        except TypeError:
            raise InputError(
                f"item {number} of the corpus is {item!r:.40}. "
                "Each must be a sentence, a list of tokens or a Path."
            ) from None
        yield sentence if sentence.endswith("\n") else sentence + "\n"


def _files(path: os.PathLike[str]) -> tuple[list[Path], int]:
    """The files that ``path`` stands for, and the number of empty ones left out of a folder."""
    if not os.path.isdir(local_path(path)):  # noqa: PTH112
        return [Path(path)], 0
    found = visible_files(path)
    files = [file for file in found if not file.is_file() or file.stat().st_size]
    if not files:
        raise InputError(f"{path} is a folder with no text in it. Check the path.")
    return files, len(found) - len(files)


def _read_file(path: Path, encoding: str, language: str) -> Iterator[str]:
    blocks = read_text(path, encoding=encoding)
    first = next(blocks)
    if project := find_streamed(first, blocks, path):
        return read_lines(project, language)
    blocks = chain([first], blocks)
    if _DUMP.match(first):
        from isogloss.formats.corpora import wikipedia  # Its parser is slow to import.

        return wikipedia.read_articles(blocks, path)
    if _EXTRACT.match(first):
        return _without_tags(blocks, path)
    refuse_structured(first, path, "Extract its text into a plain file, one sentence a line.")
    return (block.replace(f"{RANGE}\n", "") for block in _cut_at_spaces(blocks, path))


def _without_tags(blocks: Iterable[str], path: Path) -> Iterator[str]:
    """Articles between ``<doc>`` lines. WikiExtractor escapes the tags that it leaves in them."""
    for _, lines in split_lines(blocks, path):
        text = _DOC_LINE.sub("", "".join(f"{line}\n" for line in lines))
        yield html.unescape(_TAG.sub(" ", html.unescape(text)))


def _cut_at_spaces(blocks: Iterable[str], path: Path) -> Iterator[str]:
    rest, line, ended = "", 1, True
    for block in blocks:
        cut = max(block.rfind("\n"), block.rfind(" "), block.rfind("\t")) + 1
        if not cut and len(rest) >= BLOCK_SIZE and (found := _LAST_BREAK.match(block)):
            # Chinese on one line has no spaces; one after a full stop changes no token.
            cut = found.end() + 1
            block = f"{found[0]} {block[found.end() :]}"
        if len(rest) + len(_BREAK.split(block, 1)[0]) > MAX_LINE_LENGTH:
            raise InputError(
                f"{path}, line {line}: over {MAX_LINE_LENGTH:,} characters follow each other "
                "with no space. Check that the file is plain text."
            )
        if cut:
            yield rest + block[:cut]
            rest, ended = block[cut:], block[cut - 1] == "\n"
            line += block.count("\n")
            continue
        rest += block
    if rest or not ended:
        yield rest + "\n"
