"""Corpora, from files, folders, pipes or memory, as large blocks of text."""

import html
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from isogloss.core.errors import InputError, Message, Remedy, import_extra
from isogloss.core.limits import MAX_LINE_LENGTH
from isogloss.formats.field.bibles import RANGE
from isogloss.formats.field.projects import find_streamed, find_unread
from isogloss.formats.field.read import read_lines
from isogloss.formats.files import BLOCK_SIZE, refuse_structured, split_lines
from isogloss.formats.sources import Source, exists
from isogloss.store.files import FilePath

CorpusSource = FilePath | Source | Iterable[FilePath | Sequence[str]]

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


def read_corpus(source: Source, *, prefix: str | None = None, language: str = "") -> Iterator[str]:
    """Yield blocks of text in which a newline ends a sentence.

    A block ends with white space, and its last sentence may go on in the next one. ``source`` is
    a path, or an iterable of paths, sentences or lists of tokens. With ``prefix="en"``, only
    tokens spelled ``en_word`` are kept, without the prefix. ``language`` picks the text of a
    file that has several.
    """
    name, blocks = source.name, _blocks(source, language)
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


def check_corpus(source: Source) -> None:
    """Check the opening of every file, leaving pipes and iterators unread."""
    items = corpus_items(source)
    if not (source.path or isinstance(source.content, Sequence)):
        return
    if not (source.path or source.content):
        raise InputError(f"{source.name} is an empty list. Give it sentences or paths.")
    for item in items:
        if isinstance(item, Source) and not item.is_stream and not find_unread(item):
            for file in _files(item)[0]:
                if not file.is_stream:
                    next(block for block in file.text_blocks(_CHECKED_BYTES) if not block.isspace())


def _warn_of_prefixes(tokens: list[str], name: FilePath) -> None:
    found = [match and match[0] for match in map(_PREFIX.match, tokens[:-1])]
    if all(found) and len(set(found)) > 1:
        cause = f"{name} mixes languages under prefixes, as in {tokens[0]!r}, but is read as one."
        logger.warning("%s", Message(cause, Remedy.PREFIXED))


def corpus_items(source: Source) -> Iterator[Source | str]:
    """In a corpus, a list of strings may also be a list of paths."""
    if isinstance(source.content, list | tuple) and all(map(_names_file, source.content)):
        return map(source.inner, source.content)
    return source.items()


def _names_file(item: object) -> bool:
    # A mistyped file name must not pass for a sentence of one word.
    if not isinstance(item, str):
        return isinstance(item, Source | os.PathLike)
    return exists(item) or bool(_FILE_NAME.fullmatch(item))


def _blocks(source: Source, language: str) -> Iterator[str]:
    """Gather short pieces, such as sentences or small files, into blocks."""
    pieces: list[str] = []
    size = 0
    for piece in _pieces(source, language):
        pieces.append(piece)
        size += len(piece)
        if size >= BLOCK_SIZE // 2:
            yield "".join(pieces)
            pieces, size = [], 0
    yield "".join(pieces)


def _pieces(source: Source, language: str) -> Iterator[str]:
    for item in corpus_items(source):
        if isinstance(item, str):
            yield item if item.endswith("\n") else item + "\n"
        elif project := find_unread(item):
            yield from read_lines(project, language)
        else:
            files, empty = _files(item)
            if empty:
                logger.warning("%s: skipped %d empty files", item.name, empty)
            for file in files:
                yield from _read_file(file, language)


def _files(source: Source) -> tuple[list[Source], int]:
    """The files that a path stands for, and the number of empty ones left out of a folder."""
    found = source.files()
    files = [file for file in found if file is source or not file.is_empty]
    return files, len(found) - len(files)


def _read_file(file: Source, language: str) -> Iterator[str]:
    path, blocks = file.name, file.text_blocks()
    first = next(blocks)
    if project := find_streamed(first, blocks, path):
        return read_lines(project, language)
    blocks = chain([first], blocks)
    if _DUMP.match(first):
        import_extra("mwparserfromhell", "wikipedia")
        from isogloss.formats.corpora import wikipedia  # Its parser is slow to import.

        return wikipedia.read_articles(blocks, path)
    if _EXTRACT.match(first):
        return _without_tags(blocks, path)
    refuse_structured(first, path)
    return (block.replace(f"{RANGE}\n", "") for block in _cut_at_spaces(blocks, path))


def _without_tags(blocks: Iterable[str], path: str) -> Iterator[str]:
    """Articles between ``<doc>`` lines. WikiExtractor escapes the tags that it leaves in them."""
    for _, lines in split_lines(blocks, path):
        text = _DOC_LINE.sub("", "".join(f"{line}\n" for line in lines))
        yield html.unescape(_TAG.sub(" ", html.unescape(text)))


def _cut_at_spaces(blocks: Iterable[str], path: str) -> Iterator[str]:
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
