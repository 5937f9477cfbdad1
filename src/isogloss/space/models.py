"""What is fitted to a space beside its word vectors.

A new part is one more field of `Models`, with a default. Saving, checking and pickling follow
from its type.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from isogloss.glossing.frames import Frames
from isogloss.glossing.memory import Analyses
from isogloss.morphology.model import Morphology
from isogloss.sentences.encoder import SentenceModel
from isogloss.text.grammar import Listed
from isogloss.text.lexicon import LanguagePair
from isogloss.text.terms import Terms
from isogloss.words.blocks import Widths
from isogloss.words.lexemes import Lemmas
from isogloss.words.ranking import Ranking


@dataclass(frozen=True)
class Usage:
    """Each word's vector from its text alone, and the length of the sum that its whole one was."""

    vectors: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True)
class RareWords:
    """The text's words that are not in the vocabulary, so that they too can be listed."""

    words: list[str]
    counts: np.ndarray

    def __contains__(self, word: object) -> bool:
        return word in self._known

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.words)


@dataclass(frozen=True)
class Models:
    """Mappings go by language. ``seen_lines`` are the hashes of its lines of parallel text."""

    widths: Widths | None = None
    usage: dict[str, Usage] = field(default_factory=dict)
    rare: dict[str, RareWords] = field(default_factory=dict)
    rankings: tuple[Ranking, ...] = ()
    sentences: SentenceModel = field(default_factory=SentenceModel)
    seen_lines: dict[str, np.ndarray] = field(default_factory=dict)
    listed: dict[str, list[Listed]] = field(default_factory=dict)
    terms: tuple[Terms, ...] = ()
    morphologies: dict[str, Morphology] = field(default_factory=dict)
    lemmas: dict[str, dict[str, str]] = field(default_factory=dict)  # As people decided them.
    vocabulary_lemmas: dict[str, Lemmas] = field(default_factory=dict)  # For the rankings.
    analyses: tuple[Analyses, ...] = ()
    frames: tuple[Frames, ...] = ()

    def frames_of(self, pair: LanguagePair) -> Frames | None:
        return next((each for each in self.frames if each.pair == pair), None)

    def analyses_of(self, pair: LanguagePair) -> Analyses | None:
        return next((each for each in self.analyses if each.pair == pair), None)

    def terms_of(self, pair: LanguagePair) -> Terms:
        return next((each for each in self.terms if each.pair == pair), Terms(pair))

    def ranking(self, pair: LanguagePair) -> Ranking | None:
        return next((each for each in self.rankings if each.pair == pair), None)
