"""The unlisted words as lexemes. The morphology groups them, and their meanings may object."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from isogloss.space.space import Space
from isogloss.tasks.induce.known import COMPARED, Known, belongs
from isogloss.tasks.induce.meanings import Meaning, Meanings
from isogloss.text.lexicon import LanguagePair

_FORMS_TRANSLATED = 12  # Of one family. The links of the others still count.
_OWN_SHARE = 0.5  # Of the best chance, for a lexeme's further meanings.


class Lexeme(NamedTuple):
    """``forms`` are the commonest first. ``tie`` is how surely they belong to a listed headword."""

    headword: str
    forms: list[str]
    meanings: list[Meaning]
    tie: float | None = None


class Lexemes:
    """Those that have a form in the vocabulary or, with a ``min_count``, so many tokens."""

    def __init__(
        self, space: Space, pair: LanguagePair, min_count: int, k: int, device: str
    ) -> None:
        self._language, self._morphology = space[pair[0]], space.morphology(pair[0])
        self.known, self._min_count = Known(space, pair), min_count
        self.counts = space.words(pair[0], min_count if self._language.counts is None else 1)
        words = [
            word
            for word in sorted(self.counts, key=lambda word: -(self.counts[word] or 0))
            if word not in self.known.senses and any(map(str.isalpha, word))
        ]
        self._analyses = dict(zip(words, self._morphology.analyse(words), strict=True))
        families: dict[str, list[str]] = {}
        for word, analysis in self._analyses.items():
            families.setdefault(self.known.headword(analysis.lemma), []).append(word)
        self._families = {lemma: forms for lemma, forms in families.items() if self._counts(forms)}
        asked = [form for forms in self._families.values() for form in forms[:_FORMS_TRANSLATED]]
        self.meanings = Meanings(space, pair, self.counts, asked, k, device)

    def _counts(self, forms: list[str]) -> bool:
        if self._min_count:
            return (total(forms, self.counts) or 0) >= self._min_count
        return any(form in self._language.index for form in forms)

    def __iter__(self) -> Iterator[Lexeme]:
        for lemma, forms in self._families.items():
            yield from (each for each in self._parted(lemma, forms) if self._counts(each.forms))

    def _parted(self, lemma: str, forms: list[str]) -> Iterator[Lexeme]:
        """The forms that are the lemma's, and then those that only look so."""
        if senses := self.known.senses.get(lemma):
            own, forms = self._sorted(lemma, forms, self.known.lemmas(senses))
            if own:
                tie = sum(self._analyses[form].confidence for form in own) / len(own)
                yield Lexeme(lemma, own, self.meanings.of(own), tie)
        is_first = not senses
        while forms and (meanings := self.meanings.of(forms)):
            head = lemma if lemma in forms else forms[0]
            found = self.meanings.of([head])[:1] + meanings[:1]
            found += [each for each in meanings if each.chance >= _OWN_SHARE * meanings[0].chance]
            own, forms = self._sorted(head, forms, {each.lemma for each in found})
            headword = self.known.headword(self._analyses[head].lemma) if is_first else head
            headword = head if headword in self.known.senses else headword
            if pooled := self.meanings.of(own):
                yield Lexeme(headword, own, pooled)
            is_first = False

    def _sorted(self, head: str, forms: list[str], senses: set[str]) -> tuple[list[str], list[str]]:
        """Tell the forms that go with ``head``, which has these ``senses``, from the others."""
        language, own, others = self._language, list[str](), list[str]()
        for form in forms:
            found = self.meanings.of([form])[:COMPARED] if form != head else []
            agrees = any(each.lemma in senses for each in found)
            fits = not found or belongs(self._analyses[form].confidence, agrees, found[0].chance)
            is_name = language.is_name(form) and language.is_common(head) and not agrees
            (own if fits and not is_name else others).append(form)
        return own, others


def total(forms: list[str], counts: Mapping[str, int | None]) -> int | None:
    return None if counts[forms[0]] is None else sum(counts[form] or 0 for form in forms)
