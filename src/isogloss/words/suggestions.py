"""From ranked candidates to what `translate` answers: entries first, then names and guesses."""

from dataclasses import dataclass

import regex
from anyascii import anyascii

from isogloss.space.language import Language
from isogloss.text.capitals import has_capital
from isogloss.words.reasons import Ground, Reason

_DOUBTFUL = 0.25  # Below this confidence, a capitalised word is more likely a name.
_LATIN = regex.compile(r"\p{Latin}")
_NUMBER = regex.compile(r"\d[\d.,]*")
_SAMPLED_WORDS = 300
_LISTED = Reason(Ground.DICTIONARY)


@dataclass(frozen=True)
class Suggestion:
    """A translation or a neighbour. ``score`` is None for an entry or name that was not ranked.

    ``confidence`` is the chance that a dictionary would list it, where the space was calibrated.
    ``evidence`` says why it is made.
    """

    word: str
    score: float | None
    in_dictionary: bool = False
    confidence: float | None = None
    evidence: tuple[Reason, ...] = ()


def with_entries(guesses: list[Suggestion], entries: list[str]) -> list[Suggestion]:
    """Put a word's dictionary entries first, in the order of the ranking."""
    ranked = {each.word: each for each in guesses}
    listed = [ranked.get(word, Suggestion(word, None)) for word in entries]
    listed.sort(key=lambda each: float("inf") if each.score is None else -each.score)
    sure = [Suggestion(e.word, e.score, True, 1.0, (_LISTED, *e.evidence)) for e in listed]
    return sure + [each for each in guesses if each.word not in entries]


def with_name(
    found: list[Suggestion], typed: str, seen: bool, target: Language
) -> list[Suggestion]:
    """Lead with the word itself where it is written as a name and nothing speaks for another."""
    name = typed.strip()
    if any(each.in_dictionary for each in found):
        return found
    if not seen and _NUMBER.fullmatch(name):  # Its digits would only find other numbers.
        return [Suggestion(anyascii(name), None, evidence=(Reason(Ground.NUMBER),))]
    if not has_capital(name):
        return found
    letters = "".join(target.words[:_SAMPLED_WORDS])
    mostly_latin = 2 * len(_LATIN.findall(letters)) > len(letters)
    if 2 * sum(letter in letters for letter in name.lower()) > len(name):
        copy = Suggestion(name, None, evidence=(Reason(Ground.NAME),))
    elif mostly_latin:
        copy = Suggestion(anyascii(name), None, evidence=(Reason(Ground.TRANSLITERATED),))
    else:
        return found
    if found:
        best = found[0]
        supported = any(why.ground in (Ground.RELATED, Ground.SPELLING) for why in best.evidence)
        unsure = best.confidence is not None and best.confidence < _DOUBTFUL
        doubtful = unsure or not (seen or supported)
        if best.word == target.spell(copy.word) or not doubtful:
            return found
    return [copy, *(each for each in found if each.word != target.spell(copy.word))]
