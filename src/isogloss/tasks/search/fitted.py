"""The values in fitted.json, which serve every space. benchmarks/sentence_weights.py makes it."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isogloss.tasks.search.clues import CELL_CLUES, PAIR_CLUES, TEXT_CLUES, WORD_CLUES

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
KINDS = "whole", "partial"  # Of translation. The calibration weighs the `PAIR_CLUES` for each.


@cache
def fitted() -> tuple[Weights, np.ndarray]:
    """Return the weights, and `mine`'s calibration."""
    values = json.loads(FILE.read_bytes())
    weights = {
        group: np.array([values[group][name] for name in names], np.float32)
        for group, names in NAMES._asdict().items()
    }
    calibration = [[values[kind][name] for name in PAIR_CLUES] for kind in KINDS]
    return Weights(**weights), np.array(calibration)
