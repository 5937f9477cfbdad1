"""Chooses a translation for each word or phrase of a sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.core.numerics import unit
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.gloss.forms import same_meaning, stem_share
from isogloss.tasks.gloss.markup import NAME, masked, without_markup
from isogloss.tasks.gloss.usage import Usage
from isogloss.text.capitals import names_in
from isogloss.text.lexicon import lexicon_between
from isogloss.text.tokenizer import refuse_unsegmented
from isogloss.words.reasons import Ground

CONTEXT_WEIGHT = 8.0  # Of a sense's cosine with the sentence, against its log chance.
SCORE_WEIGHT = 8.0  # Turns a score into a log chance, where there is no confidence.
HEADWORD_WEIGHT = 1.0  # Added to the log chance of a guess that a headword bears out.
_CANDIDATES = 10
_SCORED = 40  # A listed sense that is not among this many suggestions gets the last one's score.
_ALTERNATIVES = 4
_HALF_WEIGHT = 5e-4  # The share of a corpus at which a word counts half as context.
_SURE = 0.5


@dataclass(frozen=True)
class Gloss:
    """A word or phrase, written as ``text`` from ``start`` to ``end`` of its sentence.

    ``basis`` is "dictionary", "form" (of ``headword``), "guess", "name" or "number" (both
    copied), or "unknown". Forms and guesses have a ``confidence`` if the space was calibrated.
    ``usual`` is how the parallel text mostly translates a listed word, if its entry lacks that.
    """

    text: str
    start: int
    end: int
    gloss: str | None
    basis: str
    headword: str | None = None
    confidence: float | None = None
    alternatives: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    usual: str | None = None

    @property
    def guessed(self) -> bool:
        return self.basis in ("form", "guess", "name")


def gloss(space: Space, texts: Iterable[str] | str, source: str, target: str) -> list[list[Gloss]]:
    """Return the glosses of each text, in the order of its words. A text is one context.

    Texts that together are a document in XML or USFM give the glosses of its lines or verses.
    """
    return Glosser(space, source, target)([texts] if isinstance(texts, str) else texts)


class Glosser:
    """Indexes the dictionary once, for any number of texts."""

    def __init__(self, space: Space, source: str, target: str) -> None:
        self.space, self.pair = space, (source, target)
        self.source, self.target = space[source], space[target]
        if source == target:
            raise InputError(f"name two different languages, not {source} twice")
        self.senses: dict[str, list[str]] = {}
        self._headwords: dict[str, list[str]] = {}
        for pair in lexicon_between(space.lexicons, source, target).pairs():
            if pair.origin in ("dictionary", "decision"):
                self.senses.setdefault(pair.source, []).append(pair.target)
                # An entry such as "to read" bears out "read".
                for word in {pair.target, pair.target.rpartition(" ")[2]}:
                    self._headwords.setdefault(word, []).append(pair.source)
        self._usage = Usage(space, self.pair)
        self._longest = max((entry.count(" ") + 1 for entry in self.senses), default=1)

    def __call__(self, texts: Iterable[str]) -> list[list[Gloss]]:
        return [glosses for _, glosses in self.stream([list(texts)])]

    def stream(self, batches: Iterable[list[str]]) -> Iterator[tuple[str, list[Gloss]]]:
        """Yield each line of one input, without its markup, and its glosses."""
        guard, tokenizer = LanguageGuard(self.space, self.pair[0]), self.source.tokenizer
        for number, texts in enumerate(without_markup(batches, self.pair[0])):
            if not (number or tokenizer.pretokenized or tokenizer.segmenter):
                refuse_unsegmented("\n".join(texts), NAME)
            yield from zip(texts, self._glossed(texts, guard), strict=True)

    def _glossed(self, texts: list[str], guard: LanguageGuard) -> Iterator[list[Gloss]]:
        sentences = [list(self._units(masked(text))) for text in texts]
        written = [" ".join(blank.text for _, blank in units).split() for units in sentences]
        foreign = guard.foreign_lines(written, NAME)
        spelled = {blank.text: word for units in sentences for word, blank in units}
        words = {w for w in set(spelled.values()) if w in self.senses or guard.can_read(w)}
        # Only its own letters tell a headword from a variant of it.
        asked = {text: text if w in self.senses else w for text, w in spelled.items() if w in words}
        k = max([_SCORED, *(len(self.senses.get(word, ())) for word in words)])
        found = dict(
            zip(asked, self.space.translate_all(asked.values(), *self.pair, k), strict=True)
        )
        for text, units, is_foreign in zip(texts, sentences, foreign, strict=True):
            if is_foreign:
                yield [blank for _, blank in units]
                continue
            contexts = self._contexts([word if word in words else "" for word, _ in units])
            names = names_in(text)
            yield [
                self._choose(word, blank, found.get(blank.text, []), context, blank.start in names)
                for (word, blank), context in zip(units, contexts, strict=True)
            ]

    def _units(self, text: str) -> Iterator[tuple[str, Gloss]]:
        """Yield each word, or the longest listed phrase that starts there, with an empty gloss."""
        tokens, at = list(self.source.tokenizer.tokens(text.replace("\n", " "))), 0
        while at < len(tokens):
            run, word = tokens[at : at + 1], self.source.spell(tokens[at].word)
            for size in range(2, min(self._longest, len(tokens) - at) + 1):
                longer = tokens[at : at + size]
                if any(text[a.end : b.start].strip() for a, b in pairwise(longer)):
                    break  # No phrase runs across punctuation.
                if (phrase := " ".join(token.word for token in longer)) in self.senses:
                    run, word = longer, phrase
            start, end = run[0].start, run[-1].end
            yield word, Gloss(text[start:end], start, end, None, "unknown")
            at += len(run)

    def _contexts(self, words: list[str]) -> np.ndarray:
        """Return, for each word, the direction of the other words of its sentence."""
        weights = self.source.weights(self.source.rows(words), _HALF_WEIGHT)
        vectors = unit(self.source.lookup(words)) * weights[:, None]
        return unit(vectors.sum(axis=0) - vectors)

    def _choose(
        self, word: str, blank: Gloss, found: list[Suggestion], context: np.ndarray, as_name: bool
    ) -> Gloss:
        if senses := [each for each in found if each.in_dictionary or each.has(Ground.VARIANT)]:
            chances = self._chances(found, listed=True)[: len(senses)]
            best, *others = self._ranked(senses, chances, context)
            names = tuple(each.word for each in others)
            return replace(
                blank,
                gloss=best.word,
                basis="dictionary" if best.in_dictionary else "form",
                headword=None if best.in_dictionary else str(best.evidence[0].detail),
                confidence=None if best.in_dictionary else best.confidence,
                alternatives=names,
                evidence=best.evidence,
                usual=self._usage.missing_sense(word, [self.target.spell(e.word) for e in senses]),
            )
        if not any(map(str.isalpha, word)):
            return replace(blank, gloss=blank.text, basis="number")
        copy = replace(blank, gloss=blank.text, basis="name")
        # Some languages write every noun with a capital, so that alone is not enough.
        is_foreign = word not in self.source.index or self.target.spell(word) in self.target.index
        looks_like_name = as_name and is_foreign and len(word) <= MAX_TOKEN_LENGTH
        if not (found := found[:_CANDIDATES]):
            return copy if looks_like_name else blank
        if found[0].has(Ground.NAME):
            return copy
        headwords = self.headwords(word, found)
        support = HEADWORD_WEIGHT * np.array([each.word in headwords for each in found])
        best, *others = self._ranked(found, self._chances(found, listed=False) + support, context)
        headword = headwords.get(best.word)
        names = tuple(each.word for each in others[:_ALTERNATIVES])
        if looks_like_name and not headword and (best.confidence or 0) < _SURE:
            return replace(copy, alternatives=(best.word, *names[:-1]))
        return replace(
            blank,
            gloss=best.word,
            basis="form" if headword else "guess",
            headword=headword,
            confidence=best.confidence,
            alternatives=names,
            evidence=best.evidence,
        )

    def headwords(self, word: str, found: list[Suggestion]) -> dict[str, str]:
        """Return, for each suggestion that has one, the listed word that ``word`` is a form of."""
        spellings = {each.word: self.target.spell(each.word) for each in found}
        alike = [
            (share, headword, meaning)
            for meaning in spellings.values()
            for headword in self._headwords.get(meaning, ())
            if headword != word and (share := stem_share(word, headword))
        ]
        return {
            suggestion: headword
            for _, headword, meaning in sorted(alike)  # The most alike comes last, and stays.
            for suggestion, spelling in spellings.items()
            if same_meaning([spelling], [meaning])
        }

    @staticmethod
    def _chances(found: list[Suggestion], listed: bool) -> np.ndarray:
        """Return log chances, up to a constant. All the senses of a listed word are certain."""
        if not listed and all(each.confidence is not None for each in found):
            return np.log([max(each.confidence or 0, 1e-6) for each in found])
        least = min((each.score for each in found if each.score is not None), default=0.0)
        return SCORE_WEIGHT * np.array([least if s.score is None else s.score for s in found])

    def _ranked(
        self, found: list[Suggestion], chances: np.ndarray, context: np.ndarray
    ) -> list[Suggestion]:
        vectors = unit(self.target.embed([each.word for each in found]))
        order = np.argsort(-(chances + CONTEXT_WEIGHT * (vectors @ context)), kind="stable")
        return [found[at] for at in order]
