"""The values in fitted.json, which serve every space. benchmarks/sentence_weights.py makes it."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.tasks.search.clues import CELL_CLUES, TEXT_CLUES, WORD_CLUES

FILE = Path(__file__).with_name("fitted.json")


class Weights(NamedTuple):
    """Of the `Clues`, each group in the order of `NAMES`."""

    cells: Any
    word: Any  # Added to each of a word's cells.
    partner: Any
    linked: Any  # The log odds that a word has a partner that could be found.
    texts: Any
    blend: Any


NAMES = Weights(CELL_CLUES, WORD_CLUES, WORD_CLUES, WORD_CLUES, TEXT_CLUES, ("words", "cosine"))


class Calibration(NamedTuple):
    """From a mined pair's margin to its chance."""

    alone: float  # The log odds of having no partner, as one more rival.
    slope: float
    offset: float
    share: float  # Of the pairs that it was fitted on, those that were translations.

    def log_odds(self, odds: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        return self.slope * (odds - np.logaddexp(rivals, self.alone)) + self.offset


@cache
def fitted() -> tuple[Weights, Calibration]:
    values = json.loads(FILE.read_bytes())
    weights = {
        group: np.array([values[group][name] for name in names], np.float32)
        for group, names in NAMES._asdict().items()
    }
    return Weights(**weights), Calibration(**values["mining"])
