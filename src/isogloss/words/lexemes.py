"""A vocabulary's words by lexeme, so that the forms of one can share their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import rows_in
from isogloss.morphology.model import Morphology, Tie
from isogloss.space.language import Language

ANALYSED = 40_000  # A rarer word of the vocabulary stands alone, which saves time.


@dataclass(frozen=True)
class Lemmas:
    """Those of a vocabulary's first words, which take seconds to find, and what finds any other.

    The ``morphology`` knows no headwords. It would take each for a lemma, and many dictionaries
    list inflected forms.
    """

    morphology: Morphology
    spellings: str  # A line for each word.
    chances: np.ndarray

    @classmethod
    def of(cls, morphology: Morphology, ties: Sequence[Tie]) -> "Lemmas":
        chances = np.array([each.confidence for each in ties], np.float16)
        return cls(morphology, "\n".join(each.lemma for each in ties), chances)


class Lexemes:
    """Each word of a vocabulary has the number of its lexeme, and the chance that this is right.

    ``given`` has the lemmas that a lexicon or a person stated.
    """

    def __init__(self, language: Language, lemmas: Lemmas, given: Mapping[str, str]) -> None:
        self._language, self._morphology, self._given = language, lemmas.morphology, given
        stored = map(Tie, lemmas.spellings.split("\n"), lemmas.chances.tolist())
        self._known = dict(zip(language.words, stored, strict=False))
        self._numbers: dict[str, int] = {}
        ties = self.ties(language.words)
        numbers = [self._numbers.setdefault(each.lemma, len(self._numbers)) for each in ties]
        self.numbers = np.array(numbers, np.int64)
        self.chances = np.array([each.confidence for each in ties], np.float32)
        own, bases = np.arange(len(ties)), language.rows([each.lemma for each in ties])
        self.is_lemma = bases == own
        self.bases = np.where(bases < 0, own, bases)  # The lemma's row, if it has one.

    def ties(self, words: Sequence[str]) -> list[Tie]:
        known, given, index = self._known, self._given, self._language.index
        unseen = [word for word in words if word not in index]
        found = dict(zip(unseen, self._morphology.ties(unseen), strict=True)) if unseen else {}

        def tie(word: str) -> Tie:
            if given.get(word, word) != word:
                found[word] = Tie(given[word], 1.0)
            if word not in found:
                return known.get(word) or Tie(word, 1.0)
            lemma, chance = found[word]
            return Tie(known[lemma].lemma if lemma in known else lemma, chance)

        return list(map(tie, words))

    def forms(self, ties: Sequence[Tie]) -> csr_array:
        """Return a row for each tie, with the chances of its lexeme's words in the vocabulary."""
        return self._forms[rows_in(self._numbers, [each.lemma for each in ties])]

    def total(self, values: np.ndarray) -> np.ndarray:
        """Return, for each word, the sum of the values of its lexeme's words."""
        return np.bincount(self.numbers, values)[self.numbers]

    def pooled(self, table: csr_array) -> csr_array:
        """Add up the columns of each lexeme's words, under the lexeme's number."""
        cells = table.tocoo()
        return csr_array((cells.data, (cells.row, self.numbers[cells.col])), table.shape)

    @cached_property
    def _forms(self) -> csr_array:
        """The last row is empty, for a lemma that has no word here."""
        places = self.numbers, np.arange(len(self.numbers))
        return csr_array((self.chances, places), (len(self._numbers) + 1, len(self.numbers)))
