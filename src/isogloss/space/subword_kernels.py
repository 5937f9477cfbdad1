"""Sums of whole-number rows, without a copy of them as floats."""

import numpy as np

from isogloss.core.native.jit import kernel
from isogloss.core.native.lanes import row


@kernel
def add_rows(table: np.ndarray, rows: np.ndarray, owners: np.ndarray, sums: np.ndarray) -> None:
    for at in range(len(rows)):
        values, total = row(table, rows[at]), row(sums, owners[at])
        for column in range(table.shape[1]):
            total[column] += np.float32(values[column])
