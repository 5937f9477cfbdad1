"""Which of a lexeme's words is its headword."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from math import log
from typing import NamedTuple

_EDGE = 2
FEWEST_HEADWORDS = 100  # Below this, their look is mostly chance.
# For and against a word, beside the logarithm of its count.
_AS_BARE, _FOR_LOOK, _PER_LETTER, _AS_EXTENDED = 2.0, 1.5, 0.4, 2.0
_MANY_FORMS = 5  # Lexemes with so many, mostly verbs, have a fashion of their own.

Look = Callable[[str], float]


class Choice(NamedTuple):
    word: str
    uses: float  # Its tokens, and one for each form whose lemma it is.
    is_bare: bool  # It is translated by a base form, as "king" and not as "kings".
    is_seen: bool = True


def citation_forms(
    lexemes: Sequence[Sequence[Choice]], headwords: Collection[str], words: Collection[str]
) -> list[str]:
    """A headword is short, common and bare, and begins and ends as the ``headwords`` do.

    With too few of those, a first choice for all the lexemes sets the fashion, so that the verbs
    are all cited alike.
    """
    if len(headwords) >= FEWEST_HEADWORDS:
        look = _look(headwords, words)
        return [_best(each, look) for each in lexemes]
    few, many = (
        _fashion([each for each in lexemes if len(each) > 1 and (len(each) >= _MANY_FORMS) == big])
        for big in (False, True)
    )
    return [_best(each, many if len(each) >= _MANY_FORMS else few) for each in lexemes]


def _fashion(lexemes: Sequence[Sequence[Choice]]) -> Look:
    words, look = [choice.word for each in lexemes for choice in each], _look((), ())
    for _ in range(2):
        look = _look([_best(each, look) for each in lexemes], words)
    return look


def _best(choices: Sequence[Choice], look: Look) -> str:
    def fitness(each: Choice) -> float:
        gain = log(each.uses) + _AS_BARE * each.is_bare + _FOR_LOOK * look(each.word)
        is_extended = any(_extends(each.word, other.word) for other in choices if other.is_seen)
        return gain - _PER_LETTER * len(each.word) - _AS_EXTENDED * is_extended

    return max(choices, key=fitness).word


def _extends(word: str, other: str) -> bool:
    """Whether it begins like the other and has more, as Swahili kumtuma has beside kutuma."""
    if len(word) <= len(other) or word[:_EDGE] != other[:_EDGE]:
        return False
    letters = iter(word)
    return all(letter in letters for letter in other)


def _look(headwords: Collection[str], words: Collection[str]) -> Look:
    """How much likelier a word's ends are among the headwords than among all the words."""
    own, usual, share = _counted(headwords), _counted(words), len(headwords) / (len(words) + 1)
    return lambda word: sum(log((own[e] + 1) / (usual[e] * share + 1)) for e in _ends(word))


def _ends(word: str) -> tuple[str, str]:
    return f"<{word[:_EDGE]}", f"{word[-_EDGE:]}>"


def _counted(words: Iterable[str]) -> Counter[str]:
    return Counter(end for word in words for end in _ends(word))
