"""How a classifier or an index knows the space that it was made in, also after an `update`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core.numerics import unit
from isogloss.space.space import Space

_WORDS, _AMONG = 32, 2000
# Two trainings have unrelated axes, so their probes' cosine is far lower.
_SAME_AXES, _SAME_VALUES = 0.9, 0.9999


@dataclass(frozen=True, eq=False)
class Probe:
    """The vectors of some ``words``, added with alternating signs so that their mean cancels.

    They are those of `Space.encode` if ``encoded``, and else those of `Space.embed`.
    """

    language: str
    words: list[str]
    vector: np.ndarray
    encoded: bool = True

    @classmethod
    def of(cls, space: Space, language: str, encoded: bool = True) -> "Probe":
        common = space[language].words[:_AMONG]
        words = common[:: max(len(common) // _WORDS, 1)]
        return cls(language, words, _mixture(space, language, words, encoded), encoded)

    def fits(self, space: Space, exactly: bool = False) -> bool:
        if self.language not in space.languages:
            return False
        now = _mixture(space, self.language, self.words, self.encoded)
        least = _SAME_VALUES if exactly else _SAME_AXES
        return now.shape == self.vector.shape and bool(now @ self.vector > least)

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"vector": self.vector.astype(float).round(6).tolist()}

    @classmethod
    def read(cls, saved: dict[str, Any]) -> "Probe":
        words, vector = list(map(str, saved["words"])), np.array(saved["vector"], np.float32)
        return cls(str(saved["language"]), words, vector, bool(saved["encoded"]))


def _mixture(space: Space, language: str, words: list[str], encoded: bool) -> np.ndarray:
    vectors = (space.encode if encoded else space.embed)(words, language)
    return unit(vectors[::2].sum(axis=0) - vectors[1::2].sum(axis=0))
