"""The state of a run after its latest epoch, from which it can go on."""

import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.store.kinds import Kind

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _State:
    tables: dict[str, np.ndarray]
    losses: list[float]


_STATE = Kind("isogloss-checkpoint", "a checkpoint", _State, manifest="state.json")


@dataclass(frozen=True)
class Checkpoint:
    """It is replaced in one step, so a kill leaves the previous epoch whole."""

    path: Path

    def save(self, tables: dict[str, np.ndarray], losses: list[float]) -> None:
        _STATE.save(self.path, _State(tables, losses))

    def restore(self, tables: dict[str, np.ndarray]) -> list[float]:
        """Fill the tables with those that were saved, if any, and return the losses so far."""
        if not (self.path / _STATE.manifest).exists():
            return []
        try:
            state = _STATE.load(self.path)
        except InputError:
            logger.warning("%s is damaged, so that part of the run starts anew", self.path)
            shutil.rmtree(self.path)
            return []
        for name, table in tables.items():
            table[:] = state.tables[name]
        return state.losses
