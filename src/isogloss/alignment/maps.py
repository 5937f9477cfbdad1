"""What a method finds, and the whole way from original vectors into the shared space."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from isogloss.core.errors import TrainingError
from isogloss.core.numerics import unit
from isogloss.space.transform import Chain, apply_chain

_LARGEST_ENTRY = 1e15  # Above it, the squared length of a mapped row may not fit in float32.


def checked_finite(matrix: np.ndarray) -> np.ndarray:
    """Return a matrix that is being trained, or stop the run if it has overflowed."""
    if not (np.abs(matrix) < _LARGEST_ENTRY).all():
        raise TrainingError("the map diverged, so nothing was saved. Lower --rate.")
    return matrix


@dataclass(frozen=True)
class Maps:
    """A matrix for the source rows, and one for the target rows if those move too."""

    source: np.ndarray
    target: np.ndarray | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # What was chosen, for the record.

    def __call__(self, source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return both tables in the shared space, at unit length."""
        moved = target if self.target is None else target @ self.target.astype(np.float32)
        return unit(source @ self.source.astype(np.float32)), unit(moved)

    def one_sided(self) -> "Maps":
        """Return the form that leaves the target rows where they are.

        Only the rotation in the target's map is undone. Undoing its stretch too would magnify
        the very directions in which the two languages disagree.
        """
        if self.target is None:
            return self
        left, _, right = np.linalg.svd(self.target)
        return Maps(self.source @ (left @ right).T, None, self.notes)


@dataclass(frozen=True, repr=False)
class Alignment:
    """Each side's normalisation and map. ``notes`` holds what the method chose and measured."""

    source: Chain
    target: Chain
    notes: dict[str, Any]

    def __repr__(self) -> str:
        return f"Alignment({self.notes})"

    def map_source(self, vectors: np.ndarray) -> np.ndarray:
        return apply_chain(self.source, np.asarray(vectors, np.float32))

    def map_target(self, vectors: np.ndarray) -> np.ndarray:
        return apply_chain(self.target, np.asarray(vectors, np.float32))
