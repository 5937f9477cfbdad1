"""Chains of steps that carry vectors into an aligned space, and can be replayed on new ones."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from isogloss.core.numerics import unit


@dataclass(frozen=True)
class Step:
    """Scale rows to unit length, subtract a vector, or multiply by a matrix on the right."""

    kind: Literal["unit", "subtract", "multiply"]
    operand: np.ndarray | None = None

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        if self.kind == "unit":
            return unit(vectors)
        operand = np.asarray(self.operand, vectors.dtype)
        return vectors - operand if self.kind == "subtract" else vectors @ operand


Chain = tuple[Step, ...]


def apply_chain(chain: Chain, vectors: np.ndarray) -> np.ndarray:
    for step in chain:
        vectors = step(vectors)
    return vectors
