"""Chooses a translation for each word or phrase of a sentence, with no interlinear text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.core.numerics import unit
from isogloss.glossing.clues import translated
from isogloss.glossing.wording import Translation
from isogloss.space.space import Space
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.gloss.framing import NEW_TEXT, Framed, Framer
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.senses import Lookup, Senses
from isogloss.tasks.gloss.spans import Span, Spanner
from isogloss.text.capitals import has_capital, names_in
from isogloss.text.interlinear import Morph
from isogloss.text.lexicon import LanguagePair
from isogloss.words.reasons import Ground, Reason

CONTEXT_WEIGHT = 8.0  # Of a sense's cosine with the sentence, against its log chance.
_ALTERNATIVES = 4
_HALF_WEIGHT = 5e-4  # The share of a corpus at which a word counts half as context.
_SURE = 0.5


class WordGlosser:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._source, self._target = space[pair[0]], space[pair[1]]
        self.lookup = Lookup(space, pair)
        self.spans = Spanner(self._source, self.lookup.entries, space.models.terms_of(pair))
        self._framer = Framer(space, pair)
        self._vector = lru_cache(10_000)(self._vector_of)

    def __call__(
        self,
        texts: Sequence[str],
        sentences: Sequence[list[Span]],
        translations: Sequence[str],
        guard: LanguageGuard,
    ) -> Iterator[list[Gloss]]:
        entries = self.lookup.entries
        spelled = {each.text: each.word for own in sentences for each in own if not each.term}
        words = {word for word in set(spelled.values()) if word in entries or guard.can_read(word)}
        # Only its own letters tell a headword from a variant of it.
        keys = {text: text if w in entries else w for text, w in spelled.items() if w in words}
        found = self.lookup({key: spelled[text] for text, key in keys.items()})
        senses = {text: found[key] for text, key in keys.items()}
        said = [Translation(translated(each)) for each in translations]
        framed = self._framer.choose(sentences, senses, said)
        for text, own, translation in zip(texts, sentences, said, strict=True):
            contexts = cache(partial(self._contexts, own, words))
            names = cache(partial(names_in, text))
            glosses = []
            for at, span in enumerate(own):
                choice, meanings = next(framed), senses.get(span.text)
                if meanings and meanings.choices and not choice:
                    choice = Framed(self._ranked(meanings, translation, contexts, at))
                glosses.append(self._gloss(span, meanings, choice, names))
            yield glosses

    def _contexts(self, spans: list[Span], readable: set[str]) -> np.ndarray:
        """Return, for each word, the direction of the other words of its sentence."""
        words = [each.word if each.word in readable else "" for each in spans]
        weights = self._source.weights(self._source.rows(words), _HALF_WEIGHT)
        vectors = unit(self._source.lookup(words)) * weights[:, None]
        return unit(vectors.sum(axis=0) - vectors)

    def _vector_of(self, meaning: str) -> np.ndarray:
        row = None if " " in meaning else self._target.index.get(meaning)
        return unit(self._target.embed([meaning])[0] if row is None else self._target.vectors[row])

    def _ranked(
        self, senses: Senses, translation: Translation, contexts: Callable[[], np.ndarray], at: int
    ) -> tuple[int, ...]:
        if len(senses.choices) == 1:
            return (0,)
        cosines = np.array([self._vector(each.word) for each in senses.choices]) @ contexts()[at]
        merits = senses.chances + CONTEXT_WEIGHT * cosines + senses.support(translation)
        return tuple(np.argsort(-merits, kind="stable").tolist())

    def _gloss(
        self,
        span: Span,
        senses: Senses | None,
        choice: Framed | None,
        names: Callable[[], dict[int, str]],
    ) -> Gloss:
        if term := span.term:
            meaning = self._framer.phrase(term.translation_written, choice)
            chance, why = (
                NEW_TEXT * term.shared / (term.lines + 1),
                (Reason(Ground.LINKED, term.shared),),
            )
            return _whole(span, meaning, "phrase", confidence=chance, evidence=why)
        if senses and choice and senses.is_listed:
            return _listed(span, senses, choice.order)
        if not any(map(str.isalpha, span.word)):
            return _whole(span, span.text, "number")
        is_name = has_capital(span.text) and self._may_be_name(span.word) and span.start in names()
        if not (senses and choice):
            return _whole(span, span.text, "name") if is_name else span.unknown
        if senses.is_name:
            return _whole(span, span.text, "name")
        guess = self._framer.guess(span, senses, choice)
        if is_name and not guess.headword and (guess.confidence or 0) < _SURE:
            others = (guess.gloss or "", *guess.alternatives)[:_ALTERNATIVES]
            return replace(_whole(span, span.text, "name"), alternatives=others)
        return guess

    def _may_be_name(self, word: str) -> bool:
        """Some languages write every noun with a capital, so that alone is not enough."""
        is_foreign = (
            word not in self._source.index or self._target.spell(word) in self._target.index
        )
        return is_foreign and len(word) <= MAX_TOKEN_LENGTH


def _whole(span: Span, meaning: str, basis: str, **fields: Any) -> Gloss:
    morphemes = (Morph(span.text, meaning),)
    return Gloss(span.text, span.start, span.end, meaning, basis, morphemes=morphemes, **fields)


def _listed(span: Span, senses: Senses, order: tuple[int, ...]) -> Gloss:
    best, *others = map(senses.choices.__getitem__, order)
    return _whole(
        span,
        best.word,
        "dictionary" if best.in_dictionary else "form",
        headword=None if best.in_dictionary else str(best.evidence[0].detail),
        confidence=None if best.in_dictionary else best.confidence,
        alternatives=tuple(each.word for each in others),
        evidence=best.evidence,
        usual=senses.usual,
    )
