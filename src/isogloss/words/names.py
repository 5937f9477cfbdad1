"""Names and numbers, which stand for themselves."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

import regex
from anyascii import anyascii

from isogloss.space.language import Language
from isogloss.text.capitals import has_capital
from isogloss.words.confidence import RIVALS
from isogloss.words.reasons import Ground, Reason
from isogloss.words.suggestions import Suggestion

_DOUBTFUL = 0.25  # Below this confidence, a capitalised word is more likely a name.
_LIKELY, _WELL_LINKED = 0.5, 30  # A confidence, and lines of parallel text.
_LATIN = regex.compile(r"\p{Latin}")
_NUMBER = regex.compile(r"\d[\d.,]*")
_SAMPLED_WORDS = 300


@dataclass(frozen=True)
class Names:
    """``rare`` has the words of the target's text that are not in its vocabulary."""

    source: Language
    target: Language
    rare: Container[str]

    def lead(self, found: list[Suggestion], typed: str, spelling: str) -> list[Suggestion]:
        """Put the word itself before the guesses, where it is a name and no common word."""
        name, seen = typed.strip(), spelling in self.source.index
        if found and found[0].in_dictionary:
            return [self._with_capital(each, name) for each in found]
        if not seen and _NUMBER.fullmatch(name):  # Its digits would only find other numbers.
            return [Suggestion(anyascii(name), None, evidence=(Reason(Ground.NUMBER),))]
        if not (has_capital(name) or (self.source.is_name(name) and self.target.is_name(name))):
            return found
        if not (copy := self._copy(name)):
            return found
        own = self.target.spell(copy.word)
        others = [each for each in found if each.word != own]
        if found and found[0].word == own:
            if not has_capital(name) or self.target.is_common(name):
                return found
        elif found and not self._is_shared(name, own, found):
            return [copy, *others] if _is_doubtful(found[0], seen) else found
        # The confidences were learned from common words, and overrate what is spelled like a name.
        return [copy, *(replace(each, confidence=None) for each in others)]

    def _with_capital(self, entry: Suggestion, name: str) -> Suggestion:
        is_name = self.target.tokenizer.spelling.cased and not self.target.is_common(name)
        return replace(entry, word=name) if is_name and entry.word == name.lower() else entry

    def _copy(self, name: str) -> Suggestion | None:
        letters = self._letters
        if self._is_written(name) or 2 * sum(each in letters for each in name.lower()) > len(name):
            return Suggestion(name, None, evidence=(Reason(Ground.NAME),))
        if 2 * len(_LATIN.findall(letters)) > len(letters):
            return Suggestion(anyascii(name), None, evidence=(Reason(Ground.TRANSLITERATED),))
        return None

    @cached_property
    def _letters(self) -> str:
        return "".join(self.target.words[:_SAMPLED_WORDS])

    def _is_written(self, name: str) -> bool:
        return (word := self.target.spell(name)) in self.target.index or word in self.rare

    def _is_shared(self, name: str, own: str, found: list[Suggestion]) -> bool:
        """Whether the target's text has this very name, and not a word that only looks like it.

        A capital says little: a sentence's first word has one, and so has a German noun.
        """
        if not self._is_written(name) or self.target.is_common(name):
            return False
        best, itself = found[0], [each for each in found[:RIVALS] if each.word == own]
        if any(each.has(Ground.LINKED) for each in itself):
            return True
        is_alike, is_name = best.has(Ground.SPELLING), self.target.is_name(name)
        if (best.confidence or 0) < _LIKELY and _lines(best) < _WELL_LINKED:
            return is_alike or is_name or bool(itself)
        # "man" is right for Mann, but "chinese" is only what is nearest to China.
        is_near_miss = is_alike or (is_name and not best.has(Ground.LINKED))
        return is_near_miss and not self.target.is_common(best.word)


def _lines(guess: Suggestion) -> int:
    return sum(int(why.detail or 0) for why in guess.evidence if why.ground is Ground.LINKED)


def _is_doubtful(best: Suggestion, seen: bool) -> bool:
    if _lines(best) >= _WELL_LINKED:
        return False
    is_unsure = best.confidence is not None and best.confidence < _DOUBTFUL
    return is_unsure or not (seen or best.has(Ground.RELATED) or best.has(Ground.SPELLING))
