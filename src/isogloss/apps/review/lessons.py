"""What the decisions have to teach, and a space that is rid of what no longer holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from isogloss.apps.review.decisions import OF_ANOTHER, Decided, senses
from isogloss.formats.dictionaries.entries import Pair
from isogloss.inputs.interlinear import AnalysedText
from isogloss.space.space import Space
from isogloss.text.interlinear import Sentence
from isogloss.text.lexicon import LanguagePair


@dataclass
class Lessons:
    """``accepted`` has entries, and ``glossed`` the stems of corrected sentences.

    ``lemmas`` ties forms to their headwords. All are as the person wrote them.
    """

    accepted: list[Pair] = field(default_factory=list)
    glossed: list[Pair] = field(default_factory=list)
    lemmas: list[Pair] = field(default_factory=list)
    rejected: list[Pair] = field(default_factory=list)
    retired: list[Pair] = field(default_factory=list)
    corrected: Sequence[Sentence] = ()

    @classmethod
    def of(
        cls, pair: LanguagePair, decided: Mapping[str, Decided], corrected: Sequence[Sentence] = ()
    ) -> Self:
        found = cls(corrected=corrected)
        for word, each in decided.items():
            head, forms = each.headword or word, dict.fromkeys([word, *each.forms])
            found.retired += [(word, sense) for sense in each.retired]
            if each.state == "rejected":
                found.rejected += [(f, sense) for f in forms for sense in senses(each.translation)]
            elif each.state == "accepted":
                if each.forms or each.headword:
                    found.lemmas += [(form, head) for form in forms if " " not in form + head]
                if each.kind not in OF_ANOTHER:
                    found.accepted += [(head, sense) for sense in senses(each.translation)]
        for _, stems in AnalysedText(pair, "", list(corrected)).entries():
            found.glossed += stems.content
        return found

    @property
    def pairs(self) -> list[Pair]:
        return self.accepted + self.glossed


def spelled(space: Space, pair: LanguagePair, pairs: Collection[Sequence[str]]) -> list[Pair]:
    source, target = (space[code].spell for code in pair)
    both = ((source(word), target(other)) for word, other in pairs)
    return list(dict.fromkeys(filter(all, both)))


def without(space: Space, pair: LanguagePair, pairs: Collection[Sequence[str]]) -> Space:
    """Return the space with these pairs unlisted. Its vectors stay as they are."""
    if not (gone := set(spelled(space, pair, pairs))):
        return space
    lexicons = dict(space.lexicons)
    for order, step in (pair, 1), (pair[::-1], -1):
        if own := lexicons.get(order):
            lexicons[order] = own.where(each[::step] not in gone for each in own)
    spell = space[pair[1]].spell
    words = {word for word, _ in gone}
    entries = [
        replace(e, glosses=tuple(g for g in e.glosses if (e.headword, spell(g)) not in gone))
        if e.headword in words
        else e
        for e in space.models.listed.get(pair[0], ())
    ]
    listed = space.models.listed | ({pair[0]: entries} if entries else {})
    models = replace(space.models, listed=listed)
    return Space(space.languages, space.metadata, lexicons, None, models)
