"""The state of a run after its latest epoch, from which it can go on."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.errors import InputError


@dataclass(frozen=True)
class Checkpoint:
    """One file: a line of JSON with the losses so far, then the bytes of each table.

    It is replaced in one step, so a kill leaves the previous epoch whole.
    """

    path: Path

    def save(self, tables: dict[str, np.ndarray], losses: list[float]) -> None:
        partial = self.path.with_suffix(".partial")
        with partial.open("wb") as file:
            file.write(json.dumps(losses).encode() + b"\n")
            for table in tables.values():
                table.tofile(file)
        partial.replace(self.path)

    def restore(self, tables: dict[str, np.ndarray]) -> list[float]:
        """Fill the tables from the file, if there is one, and return the losses so far."""
        if not self.path.exists():
            return []
        with self.path.open("rb") as file:
            header = file.readline()
            if self.path.stat().st_size != len(header) + sum(t.nbytes for t in tables.values()):
                raise _damaged(self.path)
            for table in tables.values():
                file.readinto(table.reshape(-1).data)
        return parse_record(header, self.path)


def parse_record(data: bytes, path: Path) -> Any:
    """Read the JSON that a run left in ``path``."""
    try:
        return json.loads(data)
    except ValueError:
        raise _damaged(path) from None


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Start again without --resume.")
