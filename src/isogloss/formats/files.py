"""Reading local files in one pass, so that pipes work, and replacing them atomically."""

import codecs
import io
import lzma
import os
import re
import secrets
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from isogloss.errors import InputError
from isogloss.limits import MAX_LINE_LENGTH, MAX_TABLE_SIZE

FilePath = str | os.PathLike[str]

BLOCK_SIZE = 1 << 20

_COMPRESSION = {".gz": ".gz", ".dz": ".gz", ".bz2": ".bz2", ".xz": ".xz"}
_NOT_TEXT = {
    b"\x1f\x8b": "gzip data. Unpack it, or end its name with .gz",
    b"BZh91AY": "bzip2 data. Unpack it, or end its name with .bz2",
    b"\xfd7zXZ": "xz data. Unpack it, or end its name with .xz",
    b"\x28\xb5\x2f\xfd": "Zstandard data. Unpack it first",
    b"PK\x03\x04": "a zip archive or an office document. Unpack it, or save it as plain text",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file. Save it as .xlsx or as plain text",
    b"\x93NUMPY": "a NumPy array, which has no words. Save it in word2vec format",
    b"{\\rtf": "rich text (RTF). Save it as plain text",
    b"\x89PNG": "a picture. Move it away from the text",
    b"\xff\xd8\xff": "a picture. Move it away from the text",
    b"PAR1\x15": "a Parquet table. Save its text or columns as plain text",
    b"%PDF-": "a PDF document. Save it as plain text",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the data with: git lfs pull",
}
_WEB_PAGE = re.compile(
    r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|error><code)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_STRUCTURED = {
    "JSON": re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*(?:\[\s*)?"[^"\n]*"\s*,\s*")'),
    "XML": re.compile(r"\s*<\?xml\s"),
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


def read_bytes(path: FilePath, size: int = BLOCK_SIZE) -> Generator[bytes, None, None]:
    """Yield a file in blocks, unpacked if its extension says so. An empty file is refused."""
    try:
        with local_path(path).open("rb") as raw, _compression(raw, path, "rb") as stream:
            block = stream.read(size)
            if not block:
                raise _empty(path)
            while block:
                yield block
                block = stream.read(size)
    except FileNotFoundError:
        remedy = "Download it first" if re.match(r"\w+://", str(path)) else "Check the path"
        raise InputError(f"{path}: no such file. {remedy}.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        raise InputError(
            f"{path} is cut short, damaged or not a {Path(path).suffix} archive ({error}). "
            "Download it again, or correct its extension."
        ) from None


def join_bytes(blocks: Iterable[bytes], name: FilePath) -> bytes:
    """Gather a file that must be held whole, up to the limit for tables."""
    whole = io.BytesIO()
    for block in blocks:
        whole.write(block)
        if whole.tell() > MAX_TABLE_SIZE:
            raise InputError(
                f"{name} holds over {MAX_TABLE_SIZE:,} bytes, the limit for a table. "
                "Check that it is the right file, or keep only the rows you need."
            )
    return whole.getvalue()


def read_text(path: FilePath, *, encoding: str = "utf-8", size: int = BLOCK_SIZE) -> Iterator[str]:
    """Yield a text file in blocks that may end anywhere, even inside a word."""
    return decode(read_bytes(path, size), path, encoding)


def decode(
    blocks: Iterable[bytes], name: FilePath, encoding: str, errors: str = "strict"
) -> Iterator[str]:
    """Turn blocks of bytes into text with ``\\n`` line ends and no byte-order mark."""
    check_encoding(encoding)
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)(errors), translate=True
    )
    line, blank = 1, True
    for number, block in enumerate(chain(blocks, [b""])):
        if number == 0:
            _refuse_other_format(block, name)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            raise wrong_encoding(name, line, encoding) from None
        if number == 0:
            text = text.lstrip("\ufeff")
            _check_opening(text[:4096], name, encoding)
        line += text.count("\n")
        if text:
            blank = blank and text.isspace()
            yield text
    if blank:
        raise _empty(name)


def split_lines(blocks: Iterable[str], name: FilePath) -> Iterator[tuple[int, list[str]]]:
    """Regroup blocks of text as batches of whole lines, each with its first line's number."""
    number, rest = 1, ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        if len(lines[0] if lines else rest) > MAX_LINE_LENGTH:
            raise InputError(
                f"{name}, line {number}: the line is over the limit of {MAX_LINE_LENGTH:,} "
                "characters. Check that it is the right file, with one row a line."
            )
        yield number, lines
        number += len(lines)
    if rest:
        yield number, [rest]


def refuse_structured(opening: str, name: FilePath, remedy: str) -> None:
    """Refuse JSON and XML, whose keys, tags and escapes would pass for words."""
    for kind, pattern in _STRUCTURED.items():
        if pattern.match(opening):
            raise InputError(f"{name}, line 1: this is {kind}. {remedy}")


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252."
        ) from None


def wrong_encoding(name: FilePath, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not {encoding} text. Save the file as UTF-8, or name its "
        "encoding with --encoding (spreadsheets often write cp1252 or utf-16)."
    )


def check_replaceable(path: FilePath, mark: bytes, kind: str) -> None:
    """Refuse to write over anything but earlier output, which has ``mark`` near its start."""
    file = local_path(path)
    filled = not is_stream(path) and file.is_file() and file.stat().st_size
    _refuse_folder(file)
    if filled and mark not in next(read_bytes(file, 300)):
        raise InputError(f"{path} exists and is not {kind}. Choose another file name.")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a binary stream, compressed by extension, that becomes ``path`` only on success."""
    try:
        with _draft(local_path(path)) as raw, _compression(raw, path, "wb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. Free some space or choose "
            "another path; any earlier file is unchanged."
        ) from None


@contextmanager
def _draft(path: Path) -> Iterator[BinaryIO]:
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    _refuse_folder(path)
    path = path.resolve()  # Write through a symbolic link, not over it.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".isogloss-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            # A second handle, because a compressor may close its stream and records its name.
            with open(file.fileno(), "wb", closefd=False) as stream:
                yield stream
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")


def _compression(raw: BinaryIO, path: FilePath, mode: str) -> AbstractContextManager[BinaryIO]:
    compression = _COMPRESSION.get(Path(path).suffix.lower())
    if compression is None:
        return nullcontext(raw)
    # Slow to import. It is handed an open file, so no path is ever taken for a URL.
    from smart_open.compression import compression_wrapper

    return cast(BinaryIO, compression_wrapper(raw, mode, compression))


def _refuse_other_format(head: bytes, name: FilePath) -> None:
    for signature, description in _NOT_TEXT.items():
        if head.startswith(signature):
            raise InputError(f"{name} holds {description}.")
    if re.match(rb"\x80[\x02-\x05][c\x95]", head):
        raise InputError(
            f"{name} is a pickle, which could run code. Export it as text or word2vec format "
            "(in gensim, with save_word2vec_format)."
        )
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:100]:
        raise InputError(f"{name} holds a tar archive. Unpack it first.")


def _check_opening(text: str, name: FilePath, encoding: str) -> None:
    # UTF-16 can be valid UTF-8, but then it is full of NULs. A stray NUL is let through.
    if text.count("\0") * 50 > len(text):
        raise wrong_encoding(name, text.count("\n", 0, text.index("\0")) + 1, encoding)
    if _WEB_PAGE.match(text):
        raise InputError(
            f"{name}, line 1: this is an HTML page, perhaps an error page saved in place of the "
            "data. Download the file again from its direct link, or convert it to plain text."
        )


def _empty(name: FilePath) -> InputError:
    return InputError(f"{name} is empty. Check the path, or the command that wrote it.")
