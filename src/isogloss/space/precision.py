"""Vectors in fewer bits, for smaller saved spaces."""

from dataclasses import replace

import numpy as np

from isogloss.core.errors import InputError
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step

BITS = (32, 16, 8)


def check_bits(bits: int) -> None:
    if bits not in BITS:
        raise InputError(f"--bits must be 32, 16 or 8, not {bits!r}")


def pack(values: np.ndarray, bits: int, axis: int = 1) -> tuple[np.ndarray, np.ndarray | None]:
    """Return whole numbers of so many bits, and the unit of each row (or column, by ``axis``)."""
    if bits >= 8 * values.itemsize:
        return values, None
    largest = np.maximum(values.max(axis, initial=0), -values.min(axis, initial=0))
    units = largest.astype(np.float32) / (2 ** (bits - 1) - 1)
    scaled = values / np.expand_dims(np.where(units > 0, units, 1), axis)
    return np.rint(scaled, out=scaled).astype(f"int{bits}"), units


def unpack(rows: np.ndarray, units: np.ndarray) -> np.ndarray:
    return np.multiply(rows, units[:, None], dtype=np.float32)


def packed_table(table: SubwordTable, bits: int) -> SubwordTable:
    """The units are the columns', so that rows can be summed as they are stored."""
    rows, units = pack(table.rows, bits, axis=0)
    if units is None:
        return table
    return replace(table, rows=rows, chain=(Step("multiply", np.diag(units)), *table.chain))
