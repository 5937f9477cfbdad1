"""Scores a tagger on annotated sentences."""

import logging
from dataclasses import dataclass, field
from statistics import mean, stdev
from typing import Any

from isogloss.formats.tagged.read import Tagged
from isogloss.space.space import Space
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagger import Tagger
from isogloss.tasks.tag.tagset import TagSet
from isogloss.version import __version__

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TaggingScore:
    """Per cent, as a mean over seeds. ``f1`` counts whole spans, and is None for plain tags."""

    runs: list[Agreement] = field(repr=False)
    signature: str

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
        rest = {"sd": spread, "tokens": first.tokens, "tags": first.by_tag()}
        return {"accuracy": self.accuracy, **spans, **rest, "signature": self.signature}


def score_tagger(space: Space, tagger: Tagger, language: str, gold: Tagged) -> TaggingScore:
    run = Agreement.of(gold, tagger.tag(space, gold.tokens, language), tagger.scheme)
    used = "|".join(f"{name}:{value}" for name, value in tagger.origin.items())
    return TaggingScore([run], f"test:{language}|{used}|scheme:{tagger.scheme}|v:{__version__}")


def check_test(tagset: TagSet, gold: Tagged, training: list[Tagged]) -> None:
    tagset.check_comparable(gold)
    if unknown := [tag for tag in gold.first_places if tag not in tagset.tags]:
        message = "%s: the tagger lacks %.100s, so each of them counts as an error"
        logger.warning(message, gold.first_places[unknown[0]], ", ".join(unknown))
    seen = {tuple(tokens) for each in training for tokens in each.tokens}
    if leaked := sum(tuple(tokens) in seen for tokens in gold.tokens):
        logger.warning("%s: %d sentences are also in the training set", gold.name, leaked)
