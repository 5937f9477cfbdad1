"""How a classifier, a tagger or an index knows its own space, also after an `update`."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from isogloss.core.numerics import unit
from isogloss.space.space import Space
from isogloss.store.records import check_array

_WORDS, _AMONG, _PAIRS = 32, 2000, 100
# Two trainings have unrelated axes, so their probes' cosine is far lower.
_SAME_AXES, _SAME_VALUES = 0.9, 0.9999
_SAME_PAIRS = 0.81  # Many sums hardly agree by chance. Doubling a dictionary gave 0.84.


@dataclass(frozen=True, eq=False)
class Probe:
    """The vectors of some ``words``, added with alternating signs so that their mean cancels.

    They are those of `Space.encode` if ``encoded``, and else those of `Space.embed`, on any
    ``axes``. ``vector`` joins the sums of so many equal ``groups`` of the words. Where no vectors
    were kept but only their ``checksum``, nothing but the very same values can be recognised.
    """

    language: str
    words: list[str]
    vector: np.ndarray
    encoded: bool = True
    axes: np.ndarray | None = None
    groups: int = 1
    checksum: str | None = None

    def __post_init__(self) -> None:
        check_array(self.vector, "f", None)
        check_array(self.axes, "f", None, None)
        if self.groups < 1 or len(self.words) % self.groups:
            raise ValueError("the groups of a probe are not equal")

    @classmethod
    def of(cls, space: Space, language: str, encoded: bool = True) -> "Probe":
        common = space[language].words[:_AMONG]
        words = common[:: max(len(common) // _WORDS, 1)]
        return cls(language, words, np.empty(0), encoded)._taken(space)

    @classmethod
    def on_axes(cls, space: Space, language: str, axes: np.ndarray) -> "Probe":
        """For a model that sees only a few axes. On those, one sum could agree by chance."""
        words = space[language].words[: 2 * _PAIRS]
        pairs = max(len(words) // 2, 1)
        return cls(language, words[: 2 * pairs], np.empty(0), False, axes, pairs)._taken(space)

    def fits(self, space: Space, exactly: bool = False) -> bool:
        if self.language not in space.languages:
            return False
        if self.checksum:
            values = np.ascontiguousarray(space[self.language].vectors[:1000])
            return f"{zlib.crc32(values.data):08x}" == self.checksum
        if self.axes is not None and len(self.axes) != space.dim:
            return False
        now = self._taken(space).vector
        least = _SAME_VALUES if exactly else _SAME_AXES if self.groups == 1 else _SAME_PAIRS
        return now.shape == self.vector.shape and bool(now @ self.vector > least)

    def _taken(self, space: Space) -> "Probe":
        vectors = (space.encode if self.encoded else space.embed)(self.words, self.language)
        vectors = vectors if self.axes is None else vectors @ self.axes
        groups = vectors.reshape(self.groups, -1, vectors.shape[1])
        sums = groups[:, ::2].sum(axis=1) - groups[:, 1::2].sum(axis=1)
        return replace(self, vector=unit(sums.ravel()))
