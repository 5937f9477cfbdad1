"""Chooses a translation for each word or phrase of a sentence, with no interlinear text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.core.numerics import unit
from isogloss.glossing.wording import is_form
from isogloss.space.space import Space
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.gloss.framing import Framer
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.senses import Lookup, Senses
from isogloss.text.capitals import names_in
from isogloss.text.lexicon import LanguagePair
from isogloss.text.terms import Term
from isogloss.words.reasons import Ground, Reason

CONTEXT_WEIGHT = 8.0  # Of a sense's cosine with the sentence, against its log chance.
_LINKED_CONTEXT_WEIGHT = 2.0
_TRANSLATED = 4.0  # Added to the log chance of a sense that the free translation has.
_ALTERNATIVES = 4
_HALF_WEIGHT = 5e-4  # The share of a corpus at which a word counts half as context.
_SURE = 0.5
_WHOLE = 0.5  # The share of a phrase's lines that must have its translation.


class Span(NamedTuple):
    """A word or phrase, as the space spells it. It stands for some of the sentence's ``words``."""

    word: str
    blank: Gloss
    words: list[str]
    term: Term | None = None


class WordGlosser:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._source, self._target = space[pair[0]], space[pair[1]]
        self.lookup, self._terms = Lookup(space, pair), space.models.terms_of(pair)
        self._framer = Framer(space, pair)
        self._longest = max((entry.count(" ") + 1 for entry in self.lookup.entries), default=1)
        self._vector = lru_cache(10_000)(lambda word: unit(self._target.embed([word]))[0])

    def spans(self, text: str) -> Iterator[Span]:
        """Yield each word, or the longest phrase that starts there. None crosses punctuation."""
        tokens, at = list(self._source.tokenizer.tokens(text.replace("\n", " "))), 0
        words = [self._source.spell(each.word) for each in tokens]
        is_joined = [not text[a.end : b.start].strip() for a, b in pairwise(tokens)]
        found = self._terms.find(words)
        terms = {start: (end, t) for start, end, t in found if t.shared >= _WHOLE * t.lines}
        while at < len(tokens):
            end, word, term = at + 1, words[at], None
            for longer in range(at + 2, min(at + self._longest, len(tokens)) + 1):
                if not is_joined[longer - 2]:
                    break
                if (phrase := " ".join(t.word for t in tokens[at:longer])) in self.lookup.entries:
                    end, word = longer, phrase
            if end == at + 1 and at in terms and all(is_joined[at : terms[at][0] - 1]):
                end, term = terms[at]
            first, last = tokens[at].start, tokens[end - 1].end
            yield Span(
                word, Gloss(text[first:last], first, last, None, "unknown"), words[at:end], term
            )
            at = end

    def __call__(
        self,
        texts: Sequence[str],
        sentences: Sequence[list[Span]],
        translations: Sequence[str],
        guard: LanguageGuard,
    ) -> Iterator[list[Gloss]]:
        entries, spans = self.lookup.entries, [each for own in sentences for each in own]
        words = {w for w in {each.word for each in spans} if w in entries or guard.can_read(w)}
        # Only its own letters tell a headword from a variant of it, and its capital shows a name.
        keys = {
            e.blank.text: e.blank.text if e.word in entries else e.word
            for e in spans
            if e.word in words and not e.term
        }
        found = self.lookup({keys[e.blank.text]: e.word for e in spans if e.blank.text in keys})
        senses = {text: found[key] for text, key in keys.items()}
        small = self._framer.chances(
            sentences, {e.analysis.word: e.analysis for e in found.values()}
        )
        for text, own, translation in zip(texts, sentences, translations, strict=True):
            contexts = self._contexts([each.word if each.word in words else "" for each in own])
            names, said = names_in(text), self._framer.words_of(translation)
            yield [
                self._gloss(each, senses.get(each.blank.text), context, next(small), said, names)
                for each, context in zip(own, contexts, strict=True)
            ]

    def _contexts(self, words: list[str]) -> np.ndarray:
        """Return, for each word, the direction of the other words of its sentence."""
        weights = self._source.weights(self._source.rows(words), _HALF_WEIGHT)
        vectors = unit(self._source.lookup(words)) * weights[:, None]
        return unit(vectors.sum(axis=0) - vectors)

    def _gloss(
        self,
        span: Span,
        senses: Senses | None,
        context: np.ndarray,
        small: np.ndarray | None,
        said: set[str],
        names: dict[int, str],
    ) -> Gloss:
        """``small`` has the small words' chances, and ``said`` the free translation's words."""
        word, blank = span.word, span.blank
        if term := span.term:
            whole = replace(blank, basis="phrase", confidence=term.shared / (term.lines + 1))
            whole = replace(whole, evidence=(Reason(Ground.LINKED, term.shared),))
            return self._framer.phrase(whole, term.translation_written, small, said)
        if senses and senses.is_listed:
            merits = self._merits(senses, context, said)
            best, *others = (senses.choices[at] for at in np.argsort(-merits, kind="stable"))
            return self._framer.whole(
                blank,
                gloss=best.word,
                basis="dictionary" if best.in_dictionary else "form",
                headword=None if best.in_dictionary else str(best.evidence[0].detail),
                confidence=None if best.in_dictionary else best.confidence,
                alternatives=tuple(each.word for each in others),
                evidence=best.evidence,
                usual=senses.usual,
            )
        if not any(map(str.isalpha, word)):
            return self._framer.whole(blank, gloss=blank.text, basis="number")
        # Some languages write every noun with a capital, so that alone is not enough.
        is_foreign = (
            word not in self._source.index or self._target.spell(word) in self._target.index
        )
        is_name = blank.start in names and is_foreign and len(word) <= MAX_TOKEN_LENGTH
        if not (senses and senses.choices) or senses.choices[0].has(Ground.NAME):
            is_name |= bool(senses and senses.choices)
            return self._framer.whole(blank, gloss=blank.text, basis="name") if is_name else blank
        guess = self._framer.guess(blank, senses, self._merits(senses, context, said), small, said)
        if is_name and not guess.headword and (guess.confidence or 0) < _SURE:
            guesses = (guess.gloss, *guess.alternatives)[:_ALTERNATIVES]
            return self._framer.whole(blank, gloss=blank.text, basis="name", alternatives=guesses)
        return guess

    def _merits(self, senses: Senses, context: np.ndarray, said: set[str]) -> np.ndarray:
        """The choices' log chances in this sentence, up to a constant."""
        if len(senses.choices) == 1:
            return senses.chances
        cosines = np.array([self._vector(each.word) for each in senses.choices]) @ context
        weight = CONTEXT_WEIGHT if senses.shares is None else _LINKED_CONTEXT_WEIGHT
        merits = senses.chances + weight * (cosines - cosines[senses.chances.argmax()])
        for at, each in enumerate(senses.choices if said else ()):
            head = each.word.lower().rpartition(" ")[2]
            is_there = 1 if head in said else any(is_form(word, head) for word in said) * 0.7
            merits[at] -= _TRANSLATED * (1 - is_there)
        return merits
