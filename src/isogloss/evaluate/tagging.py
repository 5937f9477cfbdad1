"""Scores a tagger on annotated sentences."""

import logging
from dataclasses import dataclass, field, replace
from itertools import compress
from statistics import mean, stdev
from typing import Any

import numpy as np

from isogloss.formats.tagged.read import Tagged
from isogloss.sentences.seen import are_seen, count_left_out
from isogloss.space.space import Space
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagger import Tagger
from isogloss.tasks.tag.tagset import TagSet
from isogloss.version import __version__

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TaggingScore:
    """Per cent, as a mean over seeds. ``f1`` counts whole spans, and is None for plain tags.

    Sentences that were ``trained_on`` are not scored.
    """

    runs: list[Agreement] = field(repr=False)
    signature: str
    trained_on: int = 0

    @property
    def accuracy(self) -> float:
        return mean(run.accuracy for run in self.runs)

    @property
    def f1(self) -> float | None:
        return self.as_dict()["f1"]

    def as_dict(self) -> dict[str, Any]:
        """``tags`` are the scores of each tag, or kind of span, for the first seed."""
        first, scores = self.runs[0], [run.score for run in self.runs]
        spans = {
            key: mean(run.totals()[key] for run in self.runs) if first.spans else None
            for key in ("precision", "recall", "f1")
        }
        spread = stdev(scores) if len(scores) > 1 else None
        counts = {"tokens": first.tokens, "trained_on": self.trained_on}
        rest = {"sd": spread, **counts, "tags": first.by_tag()}
        return {"accuracy": self.accuracy, **spans, **rest, "signature": self.signature}


def score_tagger(
    space: Space, tagger: Tagger, language: str, gold: Tagged, trained_on: int = 0
) -> TaggingScore:
    run = Agreement.of(gold, tagger.tag(space, gold.tokens, language), tagger.scheme)
    used = "|".join(f"{name}:{value}" for name, value in tagger.origin.items())
    signature = f"test:{language}|{used}|scheme:{tagger.scheme}|v:{__version__}"
    return TaggingScore([run], signature, trained_on)


def checked_test(tagset: TagSet, gold: Tagged, seen: np.ndarray | None) -> tuple[Tagged, int]:
    """Return the sentences whose hashes are not ``seen``, and the number of the others."""
    tagset.check_comparable(gold)
    if unknown := [tag for tag in gold.first_places if tag not in tagset.tags]:
        message = "%s: the tagger lacks %.100s, so each of them counts as an error"
        logger.warning(message, gold.first_places[unknown[0]], ", ".join(unknown))
    known = are_seen(gold.tokens, seen)
    if known.all():  # People give one file as both, to see how it is read.
        message = "%s: all of it was trained on, so this shows only the fit, and is no test"
        logger.warning(message, gold.name)
        return gold, len(known)
    count = count_left_out(known, gold.name, "sentences")
    tokens, tags = ([*compress(each, ~known)] for each in (gold.tokens, gold.tags))
    return replace(gold, tokens=tokens, tags=tags), count
