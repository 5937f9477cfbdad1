"""Scores glosses as the SIGMORPHON 2023 shared task does (Ginn et al. 2023)."""

import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.field.interlinear.lines import written_lines
from isogloss.formats.field.interlinear.read import read_analysed
from isogloss.formats.sources import Encoding, Source
from isogloss.space.space import Space
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.text.interlinear import Word
from isogloss.version import __version__

logger = logging.getLogger(__name__)

SURE = 0.9


@dataclass(frozen=True)
class GlossingScore:
    """Per cent. ``words`` and ``morphemes`` are compared by their place, and punctuation counts.

    Of the words without punctuation, the share ``sure`` was marked 90% or surer, and
    ``sure_right`` of those were right. ``trained_on`` counts sentences that were also learned.
    """

    words: float
    morphemes: float
    sure: float
    sure_right: float | None
    sentences: int
    trained_on: int
    signature: str

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def evaluate_glossing(
    space: Space, interlinear: Any, source: str, target: str, *, encoding: Encoding = "utf-8"
) -> GlossingScore:
    """Gloss a glossed text anew, from its text lines and free translations alone."""
    glosser, given = Glosser(space, source, target), Source.of(interlinear, encoding, "the test")
    read = read_analysed(given, glosser.pair)
    gold = [each for each in read if not each.fault and any(w.approved for w in each.words)]
    if not gold:
        raise InputError(f"{given.name} has no sentence whose lines fit. Mend those named above.")
    covered = [each._replace(words=tuple(Word(w.text) for w in each.words)) for each in gold]
    found = [each for each, _ in glosser.sentences(covered, given.name)]
    if seen := sum(map(glosser.has_learned, covered)):
        message = "%s: %d of its %d sentences were also learned from, and are scored too"
        logger.warning(message, given.name, seen, len(gold))
    wanted, answers = ([written_lines(e.words).gloss for e in own] for own in (gold, found))
    marked = [
        ((word.confidence or 0) >= SURE, right == answer)
        for each, line, own in zip(found, wanted, answers, strict=True)
        for word, right, answer in zip(each.words, line.split(), own.split(), strict=True)
        if not word.is_punctuation
    ]
    sure = [is_right for is_sure, is_right in marked if is_sure]
    return GlossingScore(
        *accuracies(wanted, answers),
        100 * len(sure) / len(marked),
        100 * sum(sure) / len(sure) if sure else None,
        len(gold),
        seen,
        f"{source}-{target}|by:place|punctuation:counted|morphemes:hidden|v:{__version__}",
    )


def accuracies(wanted: Sequence[str], answers: Sequence[str]) -> tuple[float, float]:
    """Of words and of morphemes, from lines of glosses. Both are pooled over the lines."""

    def accuracy(boundary: str) -> float:
        pairs = [[re.split(boundary, e) for e in own] for own in zip(wanted, answers, strict=True)]
        right = sum(a == b for gold, own in pairs for a, b in zip(gold, own, strict=False))
        return 100 * right / sum(len(gold) for gold, _ in pairs)

    return accuracy(r"\s+"), accuracy(r"\s|-")
