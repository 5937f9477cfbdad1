"""Finds text that is not in the language that it was given as, for which answers would be noise."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.space.space import Space
from isogloss.tasks.tag.text import splitter
from isogloss.text.capitals import has_capital

logger = logging.getLogger(__name__)

# What a word adds to the log odds that its text is foreign. Short words, and unseen ones that are
# spelled as the language spells, occur in any text and add nothing.
_ELSEWHERE, _ODD, _KNOWN, _COMMON = 2.5, 1.5, -1.2, -2.5
_SURE = 7.0
_LEAST_PER_WORD = 0.1
_MOST_PER_WORD = 0.5  # So that a foreign line cannot outweigh one of the language's own.
_SHORT = 2  # Letters.
_COMMON_TEXT = 0.7  # The common words fill so much of a corpus.
_TIMES_COMMONER = 10
_LEAST_SHARE = 1e-5
_FEWEST_WORDS = 1000  # A smaller vocabulary does not show how words are spelled.
_RARE_SCRIPT = 0.03  # Of the commonest words. So many are quoted from other languages.
_HEADLINE = 8  # So many words in capitals are no list of acronyms.
_OPENING = 1000  # Characters, which tell a document's language.


class LanguageGuard:
    """Watches one text, a batch of lines at a time. Names and numbers are no evidence.

    Unless it ``refuses``, each line is judged alone.
    """

    def __init__(self, space: Space, code: str, *, refuses: bool = True) -> None:
        self._code, self._language = code, space[code]
        words = self._language.words
        scripts = Counter(chain.from_iterable(map(_scripts, words[:_FEWEST_WORDS])))
        self._scripts = {name for name, n in scripts.items() if n > _RARE_SCRIPT * scripts.total()}
        counts = self._language.counts
        self._has_text = len(words) >= _FEWEST_WORDS and (counts is None or counts.any())
        self._others = [other for name, other in space.languages.items() if name != code]
        self._common = np.searchsorted(np.cumsum(self._language.shares), _COMMON_TEXT)
        self._has_begun, self._has_warned = not refuses, False

    def can_read(self, word: str) -> bool:
        """Whether a spelling is known, or else of a word's length and in the language's script."""
        is_word = len(word) <= MAX_TOKEN_LENGTH and not self._is_other_script(word)
        return is_word or word in self._language.index

    def openings(self, texts: Iterable[str]) -> list[list[str]]:
        """Return as many of each text's written tokens as it takes to judge it."""
        split = splitter(self._language.tokenizer)
        return [split(text[:_OPENING]) for text in texts]

    def blank_foreign(self, rows: np.ndarray, texts: Sequence[str], name: str) -> np.ndarray:
        """Zero the ``rows`` of foreign texts, in place. A row that is zero tells nothing."""
        read = np.flatnonzero(rows.any(axis=1))
        rows[read[self.foreign_lines(self.openings(texts[at] for at in read.tolist()), name)]] = 0
        return rows

    def foreign_lines(self, lines: Sequence[Sequence[str]], name: str) -> np.ndarray:
        """As `judge`, and say once that the foreign lines get no answer."""
        foreign = self.judge(lines, name)
        if foreign.any() and not self._has_warned:
            self._has_warned = True
            message = "%s: lines that do not seem to be in %s get no answer, such as %s"
            logger.warning(message, name, self._code, _opening(lines[int(foreign.argmax())]))
        return foreign

    def judge(self, lines: Sequence[Sequence[str]], name: str) -> np.ndarray:
        """Mark the foreign ones among lines of written tokens. Refuse a text that opens foreign."""
        telling = list(map(_telling, lines))
        odds, sizes = self._odds(telling), np.array([*map(len, telling)])
        if not self._has_begun and sizes.any():
            tempered = np.minimum(odds, _MOST_PER_WORD * sizes).sum()
            is_foreign = odds.sum() > _SURE and tempered > _LEAST_PER_WORD * sizes.sum()
            words = map(self._language.spell, chain.from_iterable(telling))
            if is_foreign or not any(map(self.can_read, words)):
                raise InputError(
                    f"{name} does not seem to be in {self._code}, but in another language or "
                    f"script, as in {_opening(lines[int(odds.argmax())])}. Check the text and the "
                    "language that you named for it."
                )
            self._has_begun = True
        return (odds > _SURE) & (odds > _MOST_PER_WORD * sizes)

    def _is_other_script(self, word: str) -> bool:
        return bool(scripts := _scripts(word)) and scripts.isdisjoint(self._scripts)

    def _odds(self, lines: list[list[str]]) -> np.ndarray:
        """Return the log odds that each line is foreign."""
        written = list(dict.fromkeys(chain.from_iterable(lines)))
        odds = dict(zip(written, self._word_odds(written).tolist(), strict=True))
        # A list of words may well be of odd ones, which is why it is asked about.
        listed = {word: 0 if each == _ODD else each for word, each in odds.items()}
        sums = (sum(map((odds if len(line) > 2 else listed).__getitem__, line)) for line in lines)
        return np.fromiter(sums, float, len(lines))

    def _word_odds(self, written: list[str]) -> np.ndarray:
        words = list(map(self._language.spell, written))
        rows = self._language.rows(words)
        is_short = np.array([*map(len, words)]) <= _SHORT
        least = _TIMES_COMMONER * self._language.shares[rows] + _LEAST_SHARE
        elsewhere = np.array([*map(self._is_other_script, words)], bool)
        odd = np.zeros(len(words), bool)
        if not self._has_text:  # So small a vocabulary may lack even short words of its own.
            least[is_short] = np.inf
        elif len(unseen := np.flatnonzero(rows < 0)):
            odd[unseen] = ~self._language.letters.plausible([words[at] for at in unseen])
        for other in self._others:
            elsewhere |= other.shares[other.rows(words)] > least
        kinds = [elsewhere, is_short, rows > self._common, rows >= 0, odd]
        return np.select(kinds, [_ELSEWHERE, 0, _KNOWN, _COMMON, _ODD], 0)


def _scripts(word: str) -> set[str]:
    return {_script(letter) for letter in word if letter.isalpha()}


@cache
def _script(letter: str) -> str:
    """Unicode's name of a letter opens with that of its script."""
    return unicodedata.name(letter, "").partition(" ")[0]


def _telling(tokens: Sequence[str]) -> list[str]:
    """Leave out names, numbers and punctuation."""
    words = [token for token in tokens if token[0].isalpha() and len(token) <= MAX_TOKEN_LENGTH]
    if len(words) >= _HEADLINE and all(map(str.isupper, words)):
        return words
    return [word for word in words if not has_capital(word)]


def _opening(tokens: Sequence[str]) -> str:
    return repr(" ".join(tokens[:6])[:60])
