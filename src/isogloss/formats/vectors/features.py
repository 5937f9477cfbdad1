"""Document vectors made elsewhere: NumPy files, LASER's raw floats, or rows of numbers."""

import io
import re
from tokenize import TokenError

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_DIMENSIONS
from isogloss.formats.labelled.rated_pairs import parse_number
from isogloss.formats.sources import Source
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, begins_with, refuse_changed, writing

FeatureSource = FilePath | Source | np.ndarray

_MATRIX = rb"\x93NUMPY.{4}\{'descr': '<f4', 'fortran_order': False, 'shape': \(\d+, \d+\)"
FEATURES = Output(
    "a file of saved features", lambda path: begins_with(path, _MATRIX) and refuse_changed(path)
)

_PRINTABLE = bytes(range(32, 127)) + b"\t\r\n"
_LARGEST_VALUE = 1e9  # Other bytes, read as floats, are soon far beyond this.
_LAYOUT = "Give one row of numbers for each document: as .npy, as text or as raw float32."


def read_features(source: Source, rows: int) -> np.ndarray:
    """Return a float32 matrix with ``rows`` rows, one for each document."""
    name = source.name
    matrix = _from_file(source, rows) if source.path else np.asarray(source.content)
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise InputError(f"{name} is not a matrix of numbers. {_LAYOUT}")
    if len(matrix) != rows or not 0 < matrix.shape[1] <= MAX_DIMENSIONS:
        raise InputError(
            f"{name} has {len(matrix):,} rows of {matrix.shape[1]:,} values, but there are "
            f"{rows:,} documents. {_LAYOUT}"
        )
    with np.errstate(all="ignore"):
        matrix = matrix.astype(np.float32)
        usable = (np.abs(matrix) < _LARGEST_VALUE).all(axis=1)
    if not usable.all():
        raise InputError(
            f"{name}, row {usable.argmin() + 1}: a value is nan or out of range. {_LAYOUT}"
        )
    return matrix


def write_features(matrix: np.ndarray, path: FilePath) -> None:
    with writing(path) as file:
        np.save(file, np.ascontiguousarray(matrix, "<f4"))


def _from_file(file: Source, rows: int) -> np.ndarray:
    path, data = file.name, file.data
    if data.startswith(b"\x93NUMPY"):
        return _from_npy(data, path)
    if file.is_zip:
        raise InputError(f"{path} is a zip archive, such as .npz, .pt or .xlsx. {_LAYOUT}")
    opening = data[:65536].replace(b"\0", b"").replace("−".encode(), b"-")  # UTF-16 is text too.
    if opening and len(opening.translate(None, _PRINTABLE)) <= 3 + len(opening) // 20:
        return _from_text(file.text, path)
    if len(data) % (4 * rows):
        raise InputError(f"{path}: {len(data):,} bytes do not make {rows:,} equal rows. {_LAYOUT}")
    return np.frombuffer(data, "<f4").reshape(rows, -1)


def _from_npy(data: bytes, path: FilePath) -> np.ndarray:
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError, MemoryError) as error:
        raise InputError(f"{path} is damaged or holds objects ({error}). {_LAYOUT}") from None


def _from_text(text: str, path: FilePath) -> np.ndarray:
    lines = [
        (number, line.replace('"', "").strip(" \t,;"))
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip('"').startswith(("# ", "sep="))
    ]
    lines = [(number, line) for number, line in lines if line.strip()]
    last = lines[-1][1] if lines else ""
    # Where anything else parts the columns, a comma inside a number is its decimal mark.
    decimal_comma = "." not in last and re.search(r"\d[;\s]+[-\d]", last)
    split = re.compile(r"[;\s]+" if decimal_comma else r"[,;\s]+").split
    matrix: list[list[float | None]] = []
    for index, (number, line) in enumerate(lines):
        cells = split(line)
        values = [parse_number(cell) for cell in cells]
        if index == 0 and (values.count(None) == len(values) or _numbers_columns(cells)):
            continue  # A header.
        if None in values:
            bad = cells[values.index(None)]
            raise InputError(f"{path}, line {number}: {bad!r:.40} is not a number. {_LAYOUT}")
        if matrix and len(values) != len(matrix[0]):
            raise InputError(
                f"{path}, line {number}: {len(values)} values follow rows of {len(matrix[0])}. "
                + _LAYOUT
            )
        matrix.append(values)
    return np.array(matrix, np.float64)


def _numbers_columns(cells: list[str]) -> bool:
    """Whether a row is 0, 1, 2 and so on, which is how pandas titles the columns of an array."""
    return len(cells) > 2 and cells == list(map(str, range(len(cells))))
