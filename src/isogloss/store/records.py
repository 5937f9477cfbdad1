"""Typed records, to a manifest with numbered parts and back.

A record is a dataclass. Its arrays, and whatever is wrapped in `Apart`, become parts, and the
manifest has their numbers. So a stranger's manifest cannot name a path.
"""

import io
import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar, get_args

import msgspec
import numpy as np

from isogloss.core.numerics import blocks

Manifest = dict[str, Any]
Parts = dict[int, Any]
"""Arrays and plain JSON values, by number."""

Migration = Callable[[Manifest, Parts], Manifest]
"""From one version to the next. Its result may hold a part itself, in place of the number."""

_Value = TypeVar("_Value")
_BYTES_PER_WRITE = 1 << 22


class Apart(Generic[_Value]):
    """A large value, which is kept out of the manifest."""

    def __init__(self, value: _Value) -> None:
        self.value = value


def take_apart(record: object) -> tuple[Manifest, Parts]:
    """An object that the record holds twice becomes one part."""
    parts: Parts = {}
    return _plain(parts, {}, record), parts


# Inner functions that called each other would form a cycle, and keep the arrays alive.
def _plain(parts: Parts, numbers: dict[int, int], value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=partial(_numbered, parts, numbers))


def _numbered(parts: Parts, numbers: dict[int, int], value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, Apart | np.ndarray):
        raise TypeError(f"a {type(value).__name__} cannot be stored")
    content = value.value if isinstance(value, Apart) else value
    if id(content) not in numbers:
        number = numbers[id(content)] = len(numbers)
        is_array = isinstance(content, np.ndarray)
        parts[number] = content if is_array else _plain(parts, numbers, content)
    return numbers[id(content)]


def put_together(kind: type[_Value], manifest: Manifest, parts: Parts) -> _Value:
    """Raise a ``ValueError`` that names the place of the first value of a wrong type."""
    return msgspec.convert(manifest, kind, dec_hook=partial(_fetched, parts))


def _fetched(parts: Parts, wanted: Any, value: object) -> object:
    part: Any = parts[value] if type(value) is int else value
    if wanted is np.ndarray:
        return part
    return Apart(put_together(get_args(wanted)[0], part, parts))


def check_array(array: np.ndarray | None, kinds: str, *shape: int | None) -> None:
    """For a record's ``__post_init__``. ``kinds`` are NumPy's letters, and None is any length."""
    if array is None:
        return
    fits = all(want in (None, size) for want, size in zip(shape, array.shape, strict=False))
    if array.dtype.kind not in kinds or array.ndim != len(shape) or not fits:
        raise ValueError("an array has the wrong type or shape")


def file_name(number: int, part: object) -> str:
    return f"{number}.{'npy' if isinstance(part, np.ndarray) else 'json'}"


def write_part(part: object, write: Callable[[Any], object]) -> int:
    """Write the bytes of a ``.npy`` or JSON file, and return their CRC-32."""
    checksum = 0
    for block in _array_bytes(part) if isinstance(part, np.ndarray) else [json_bytes(part)]:
        write(block)
        checksum = zlib.crc32(block, checksum)
    return checksum


def json_bytes(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="surrogatepass")


def signed(manifest: Mapping[str, Any]) -> Manifest:
    """Add the manifest's own checksum, which does not depend on white space."""
    rest = {key: value for key, value in manifest.items() if key != "checksum"}
    return rest | {"checksum": zlib.crc32(json_bytes(rest))}


def _array_bytes(array: np.ndarray) -> Iterator[bytes | memoryview]:
    header = io.BytesIO()
    about = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    np.lib.format.write_array_header_1_0(header, about)
    yield header.getvalue()
    # In blocks, because a view of padded rows would otherwise be copied whole.
    for rows in blocks(len(array), _BYTES_PER_WRITE // max(array[:1].nbytes, 1) + 1):
        yield np.ascontiguousarray(array[rows]).reshape(-1).view(np.uint8).data
