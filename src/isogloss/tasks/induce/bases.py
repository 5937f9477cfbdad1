"""The base forms of translations. The morphology proposes them, and what they translate decides."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product

from isogloss.morphology.model import Tie
from isogloss.tasks.induce.kin import REGULAR, cut

_SURE = 0.9  # The confidence from which a tie needs no support.
_ALIKE = 0.55  # The stem's share of the shorter of two translated words.
_LONGER = range(-1, 3)  # The letters that an irregular form has more than its base.
_LEAST_MERIT = 0.15  # A base's links against its form's, times the likeness of the two.


def supported_bases(
    ties: Mapping[str, Tie], partners: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Map each word to its lemma, unless their ``partners``, which they translate, are unlike.

    Then it may go to another word that left the family: "sending" to "send", and neither to "end".
    """

    def fits(word: str, base: str) -> bool:
        pairs = list(product(partners.get(word, ()), partners.get(base, ())))
        return not pairs or any(_is_alike(*pair) for pair in pairs)

    bases, parted = {}, defaultdict[str, list[str]](list)
    for word in sorted(ties, key=len):
        lemma, confidence = ties[word]
        if lemma == word or confidence >= _SURE or fits(word, lemma):
            bases[word] = lemma
        else:
            parted[lemma].append(word)
            bases[word] = next(each for each in parted[lemma] if fits(word, each))
    return bases


def _is_alike(one: str, other: str) -> bool:
    found, least = cut(one, other), _ALIKE * min(len(one), len(other))
    return one == other or (found is not None and len(found.stem) >= least)


def irregular_bases(links: Mapping[str, float], inflecting: Container[str]) -> dict[str, str]:
    """Map "saw" to "see" among the ``links`` of one lexeme, where only "see" has regular forms.

    The base must be a usual translation too, so a mistake here does little harm.
    """
    bases, often = {}, [word for word, count in links.items() if count >= REGULAR]
    for form in (word for word in often if word not in inflecting):
        merits = {
            base: links[base] * SequenceMatcher(None, form, base).ratio()
            for base in often
            if base in inflecting and base[0] == form[0] and len(form) - len(base) in _LONGER
        }
        if merits and max(merits.values()) >= _LEAST_MERIT * links[form]:
            bases[form] = max(merits, key=merits.__getitem__)
    return bases
