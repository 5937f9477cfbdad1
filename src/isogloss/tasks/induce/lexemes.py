"""The unlisted words as lexemes. The morphology groups them, and their meanings correct it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from isogloss.space.space import Space
from isogloss.tasks.induce.citation import FEWEST_HEADWORDS, Choice, citation_forms
from isogloss.tasks.induce.kin import Member, leaders
from isogloss.tasks.induce.known import COMPARED, Known
from isogloss.tasks.induce.meanings import Meaning, Meanings
from isogloss.text.lexicon import LanguagePair

_FORMS_TRANSLATED = 12  # Of one family. The links of the others still count.
_FORMS_CITED = 60  # The commonest of a lexeme, from which its headword comes.
_OWN_SHARE = 0.5  # Of the best chance, for a lexeme's further meanings.
_SUREST, _UNTIED = 0.8, 0.5  # The most that spelling may say, and what it says of the lemma itself.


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
        self._language, self._min_count = space[pair[0]], min_count
        self.known = Known(space, pair)
        self.counts = space.words(pair[0], min_count if self._language.counts is None else 1)
        words = [
            word
            for word in sorted(self.counts, key=lambda word: -(self.counts[word] or 0))
            if word not in self.known.senses and any(map(str.isalpha, word))
        ]
        self._ties = dict(zip(words, space.morphology(pair[0]).ties(words), strict=True))
        families: dict[str, list[str]] = {}
        for word, tie in self._ties.items():
            families.setdefault(self.known.headword(tie.lemma), []).append(word)
        self._families = {lemma: forms for lemma, forms in families.items() if self._counts(forms)}
        asked = [form for forms in self._families.values() for form in forms[:_FORMS_TRANSLATED]]
        self.meanings = Meanings(space, pair, self.counts, asked, self.known.glosses, k, device)
        self._alone: dict[str, list[Meaning]] = {}

    def _counts(self, forms: list[str]) -> bool:
        if self._min_count:
            return (total(forms, self.counts) or 0) >= self._min_count
        return any(form in self._language.index for form in forms)

    def __iter__(self) -> Iterator[Lexeme]:
        parts = [each for family in self._families.items() for each in self._parted(*family)]
        found = [each for each in self._joined(parts) if self._counts(each.forms)]
        new = [each for each in found if each.tie is None]
        chosen = citation_forms(list(map(self._choices, new)), self.known.glosses, self.counts)
        yield from (each._replace(headword=word) for each, word in zip(new, chosen, strict=True))
        yield from (each for each in found if each.tie is not None)

    def confidence(self, lexeme: Lexeme) -> float:
        """With no links, a stray form is confidently mistranslated. So its doubt counts too."""
        chance, tie = lexeme.meanings[0].chance, self._ties.get(lexeme.headword)
        if self.meanings.is_linked or tie is None:
            return chance
        return chance * (tie.confidence if tie.lemma == lexeme.headword else 1 - tie.confidence)

    def _senses(self, headword: str) -> set[str]:
        """The parallel text may word a listed meaning in its own way."""
        glosses = map(self.meanings.base, self.known.glosses.get(headword, ()))
        return {*glosses, *_likely(self._own(headword)[:1])}

    def _joined(self, parts: list[Lexeme]) -> list[Lexeme]:
        new = [each for each in parts if each.tie is None]
        new.sort(key=lambda each: -(total(each.forms, self.counts) or 0))
        listed = list(self.known.glosses)
        members = [Member(word, sorted(self._senses(word)), True) for word in listed]
        members += [Member(each.headword, _likely(each.meanings)) for each in new]
        groups: dict[str | int, list[Lexeme]] = {
            e.headword: [e] for e in parts if e.tie is not None
        }
        for each, at in zip(new, leaders(members)[len(listed) :], strict=True):
            key = self.known.headword(listed[at]) if at < len(listed) else at
            groups.setdefault(key, []).append(each)
        return [self._as_one(*group) for group in groups.items()]

    def _as_one(self, key: str | int, parts: list[Lexeme]) -> Lexeme:
        """``key`` is a listed headword, or the number of a new lexeme."""
        forms = [form for each in parts for form in each.forms]
        forms.sort(key=lambda form: -(self.counts[form] or 0))
        meanings = self.meanings.of(forms) if len(parts) > 1 else parts[0].meanings
        if isinstance(key, str):
            ties = [(each.tie or each.meanings[0].chance) * len(each.forms) for each in parts]
            return Lexeme(key, forms, meanings, sum(ties) / len(forms))
        return Lexeme(parts[0].headword, forms, meanings)

    def _choices(self, lexeme: Lexeme) -> list[Choice]:
        """Only a dictionary can show the morphology what a headword that the text lacks is like."""
        meaning, forms = lexeme.meanings[0].lemma, lexeme.forms[:_FORMS_CITED]
        senses = _likely(lexeme.meanings)
        forms = [form for form in forms if not self.meanings.is_ruled_out(form, senses)] or forms
        uses = {form: float(self.counts[form] or 1) for form in forms}
        for form in forms if len(self.known.glosses) >= FEWEST_HEADWORDS else ():
            lemma, confidence = self._ties[form]
            is_free = lemma in forms or not (lemma in self.counts or lemma in self.known.senses)
            if lemma != form and is_free:
                uses[lemma] = uses.get(lemma, 0) + confidence
        is_bare = self.meanings.is_bare
        return [Choice(word, n, is_bare(word, meaning), word in forms) for word, n in uses.items()]

    def _parted(self, lemma: str, forms: list[str]) -> Iterator[Lexeme]:
        """The forms that are the lemma's, and then those that only look so."""
        if lemma in self.known.senses:
            own, forms = self._sorted(lemma, forms, self._senses(lemma))
            if own:
                tie = sum(self._ties[form].confidence for form in own) / len(own)
                yield Lexeme(lemma, own, self.meanings.of(own), tie)
        while forms and (meanings := self.meanings.of(forms)):
            senses = set(_likely(meanings))
            heads = sorted(forms, key=lemma.__ne__)
            head = next((form for form in heads if self._agrees(form, senses)), forms[0])
            own, forms = self._sorted(head, forms, senses | {*_likely(self._own(head))[:1]})
            if pooled := self.meanings.of(own) if forms else meanings:
                yield Lexeme(head, own, pooled)

    def _own(self, form: str) -> list[Meaning]:
        if form not in self._alone:
            self._alone[form] = self.meanings.of([form])[:COMPARED]
        return self._alone[form]

    def _agrees(self, form: str, senses: set[str]) -> bool:
        is_among = any(senses & {each.lemma, *each.irregular} for each in self._own(form))
        return is_among and not self.meanings.is_ruled_out(form, senses)

    def _sorted(self, head: str, forms: list[str], senses: set[str]) -> tuple[list[str], list[str]]:
        """Tell the forms that go with ``head``, which has these ``senses``, from the others.

        A form leaves if another meaning is surer than its tie, or if its links rule these out.
        """
        language, own, others = self._language, list[str](), list[str]()
        for form in forms:
            found, agrees, tie = self._own(form), self._agrees(form, senses), self._ties[form]
            confidence = _UNTIED if tie.lemma == form else min(tie.confidence, _SUREST)
            fits = agrees or not found or found[0].chance < confidence
            fits = fits and not self.meanings.is_ruled_out(form, senses)
            is_name = language.is_name(form) and language.is_common(head) and not agrees
            (own if form == head or (fits and not is_name) else others).append(form)
        return own, others


def _likely(meanings: list[Meaning]) -> list[str]:
    best = [each for each in meanings[:COMPARED] if each.chance >= _OWN_SHARE * meanings[0].chance]
    return [lemma for each in best for lemma in (each.lemma, *each.irregular)]


def total(forms: list[str], counts: Mapping[str, int | None]) -> int | None:
    return None if counts[forms[0]] is None else sum(counts[form] or 0 for form in forms)
