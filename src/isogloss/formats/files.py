"""Reading local files in one pass, so that pipes work."""

import codecs
import io
import lzma
import mmap
import os
import re
import tempfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from isogloss.core.errors import InputError, Remedy
from isogloss.core.limits import MAX_LINE_LENGTH, MAX_TABLE_SIZE
from isogloss.core.threads import one_ahead
from isogloss.store.files import COMPRESSORS, FilePath, compressed, is_stream, local_path

BLOCK_SIZE = 1 << 20

_OPENING_BYTES = 1 << 16
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")  # In text that was saved from a terminal.
_UNFINISHED = re.compile(r"(?:\r{1,2}|\x1b(?:\[[\d;]*)?)\Z")
_EXTRACT = "Extract its text into a plain file, one sentence a line."
_SYSTEM_FILES = {"__MACOSX", "Thumbs.db", "desktop.ini"}
# These decode without an error, and their markup would pass for words.
_NOT_DATA = {
    r"(?is)(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|error><code)[\s>]": (
        "an HTML page, perhaps an error page saved in place of the data. Download the file again "
        "from its direct link, or convert it to plain text."
    ),
    r"\{\\rtf|%PDF-": "an RTF or PDF document. Save it as plain text.",
    "version https://git-lfs": "a Git LFS pointer. Fetch the data with: git lfs pull.",
}
_STRUCTURED = {
    "JSON": re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*(?:\[\s*)?"[^"\n]*"\s*,\s*")'),
    "XML": re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|\w+\s[^<>]*\bxmlns\b)"),
    "CoNLL-U": re.compile(r"\s*(?:#.*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\n[12](?:-\d)?\t.*_"),
    "a file of word vectors": re.compile(r"\d+ \d+ *\n[^\d\s-]\S*(?: -?\d*\.\d\S*){2}"),
    "part of a StarDict dictionary": re.compile("StarDict's dict ifo file"),
    "a Lingvo DSL dictionary": re.compile(r'\s*#NAME\s+"'),
    "a file of subtitles": re.compile(r"\s*(?:WEBVTT\b|\d+ *\n[\d:,.]+ --> )"),
    "a Praat TextGrid": re.compile(r'\s*File type = "ooTextFile'),
    "SQL": re.compile(r"\s*(?:(?:--|/\*).*\s+)*+(?:(?:CREATE|DROP) TABLE|INSERT INTO|PRAGMA) "),
}


def visible_files(folder: FilePath) -> list[Path]:
    """The files in and below a folder, in order, but for hidden ones and the system's own."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    found: list[Path] = []
    for parent, folders, names in os.walk(local_path(folder), onerror=refuse):
        for listed in (folders, names):
            listed[:] = (name for name in listed if name[0] != "." and name not in _SYSTEM_FILES)
        found += (Path(parent, name) for name in names)
    return sorted(found)


def read_bytes(path: FilePath, name: str, size: int) -> Generator[bytes, None, None]:
    """Yield a file in blocks, unpacked if its extension says so. An empty file is refused."""
    try:
        with local_path(path).open("rb") as raw, compressed(raw, path, "rb") as stream:
            block = stream.read(size)
            if not block:
                raise _empty(name)
            yield block
            read = partial(stream.read, size)
            with nullcontext(read) if stream is raw or is_stream(path) else one_ahead(read) as take:
                yield from iter(take, b"")
    except FileNotFoundError:
        remedy = "Download it first" if re.match(r"\w+://", str(path)) else "Check the path"
        raise InputError(f"{name}: no such file. {remedy}.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name a file in it.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from None
        raise InputError(
            f"{name} is cut short, damaged or not a {Path(path).suffix} archive ({error}). "
            "Download it again, or correct its extension."
        ) from None


def join_bytes(blocks: Iterable[bytes], name: FilePath) -> bytes:
    """Gather a file that must be held whole, up to the limit for tables."""
    whole = io.BytesIO()
    for block in blocks:
        whole.write(block)
        check_limit(whole.tell(), MAX_TABLE_SIZE, "bytes", name)
    return whole.getvalue()


def check_limit(count: int, limit: int, unit: str, name: FilePath) -> None:
    if count > limit:
        raise InputError(
            f"{name} is over the limit of {limit:,} {unit}. "
            "Check that it is the right file, or keep only the part that you need."
        )


def map_bytes(path: FilePath, blocks: Iterable[bytes]) -> mmap.mmap:
    """Map a file. The ``blocks`` of a pipe or an archive go through a temporary file."""
    plain = not is_stream(path) and Path(path).suffix.lower() not in COMPRESSORS
    try:
        with local_path(path).open("rb") if plain else tempfile.TemporaryFile() as file:
            if not plain:
                file.writelines(blocks)
                file.flush()
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise InputError(
            f"{path} cannot be mapped: {error.strerror}. Unpack it to a disk."
        ) from None


def decode(
    blocks: Iterable[bytes], name: FilePath, encoding: str, errors: str = "strict"
) -> Iterator[str]:
    """Turn blocks of bytes into text with ``\\n`` line ends, and no byte-order mark or colours."""
    blocks, head = iter(blocks), b""
    # A pipe may bring nothing more until its first line is answered.
    while b"\n" not in head and len(head) < _OPENING_BYTES and (block := next(blocks, b"")):
        head += block
    line, blank = 1, True
    try:
        for text in _plain_lines(codecs.iterdecode(chain([head], blocks), encoding, errors)):
            if blank:
                text = text.lstrip("\ufeff")
                _check_opening(text[:4096], name)
            line += text.count("\n")
            blank = blank and not text.strip()
            if text:
                yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise wrong_encoding(name, line, encoding, head) from None
    if blank:
        raise _empty(name)


def _plain_lines(blocks: Iterator[str]) -> Iterator[str]:
    """A lone CR ends a line only where most lines end so. Elsewhere it was pasted in."""
    first = next(blocks, "")
    opening = first[: _OPENING_BYTES // 4].rstrip()
    line_feeds = opening.count("\n")
    lone_returns = len(re.findall(r"\r(?!\r?\n)", opening))
    lone_return = "\n" if lone_returns >= 4 * line_feeds else " "
    held = ""
    for block in chain([first], blocks, [""]):
        text = held + block
        unfinished = _UNFINISHED.search(text[-50:]) if block else None
        held = unfinished[0] if unfinished else ""
        text = text.removesuffix(held)
        if "\r" in text:  # Windows programs that convert twice write CR CR LF.
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", lone_return)
        yield _COLOUR.sub("", text) if "\x1b" in text else text


def split_lines(blocks: Iterable[str], name: FilePath) -> Iterator[tuple[int, list[str]]]:
    """Regroup blocks of text as batches of whole lines, each with its first line's number."""
    number, rest = 1, ""
    for block in blocks:
        *lines, last = block.split("\n")
        if lines:
            lines[0], rest = rest + lines[0], ""
        rest += last  # Splitting all of a long line again would take quadratic time.
        if len(lines[0] if lines else rest) > MAX_LINE_LENGTH:
            raise InputError(
                f"{name}, line {number}: the line is over the limit of {MAX_LINE_LENGTH:,} "
                "characters. Check that it is the right file, with one row a line."
            )
        yield number, lines
        number += len(lines)
    if rest:
        yield number, [rest]


def refuse_structured(opening: str, name: FilePath, remedy: str = _EXTRACT) -> None:
    """Refuse JSON, XML and the like, whose keys, tags and escapes would pass for words."""
    for kind, pattern in _STRUCTURED.items():
        if pattern.match(opening):
            raise InputError(f"{name}, line 1: this is {kind}. {remedy}")


def is_encoding(name: str) -> bool:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def check_encoding(encoding: str) -> None:
    if not is_encoding(encoding):
        raise InputError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.")


def wrong_encoding(name: FilePath, line: int, encoding: str, head: bytes = b"") -> InputError:
    """``head``, the file's first bytes, lets the message name a format that is no text at all."""
    import filetype

    if kind := filetype.guess(head):
        return InputError(
            f"{name} is not {encoding} text, and looks like a .{kind.extension} file "
            f"({kind.mime}). Unpack it, save it as plain text, or move it away from the text. "
            "Only a name that ends in .gz, .bz2 or .xz is unpacked for you."
        )
    return InputError(
        f"{name}, line {line}: this is not {encoding} text. Save the file as plain UTF-8 text.",
        Remedy.ENCODING,
    )


def _check_opening(text: str, name: FilePath) -> None:
    # UTF-16 can be valid UTF-8, and anything is valid Latin-1. A stray control is let through.
    if len(re.findall("[\0-\x08\x0e-\x19]", text)) * 50 > len(text):
        raise UnicodeError("too many control characters")
    for pattern, description in _NOT_DATA.items():
        if re.match(pattern, text):
            raise InputError(f"{name}, line 1: this is {description}")


def _empty(name: FilePath) -> InputError:
    return InputError(f"{name} is empty.", Remedy.PATH)
