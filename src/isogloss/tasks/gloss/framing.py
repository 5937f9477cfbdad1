"""Puts around a guess the small words that its affixes stand for, as in "they do not go"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from isogloss.glossing.frames import uncontracted
from isogloss.morphology.model import Analysis, Morpheme
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.senses import Senses
from isogloss.text.interlinear import Morph, MorphKind, Parse
from isogloss.text.lexicon import LanguagePair

if TYPE_CHECKING:
    from isogloss.tasks.gloss.words import Span

_ALTERNATIVES = 4
_ENDING_WEIGHT = 1.0
_STEM_ADVANTAGE = 1.3  # A stem's translation is shown, unless a small word is so much likelier.
_RARE_ADVANTAGE = 100.0  # And far more for a rare word, which is seldom a small one.
_SMALL_AS_STEM = 0.2  # For the links of a small word that the affixes do not explain.
_UNSAID = 0.15  # What is left of a small word's chance if the free translation lacks it.


class Framer:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._frames, self._target = space.models.frames_of(pair), space[pair[1]]
        self._space, self._pair = space, pair
        self._cased = {form.lower(): form for form in self._target.tokenizer.spelling.cased}
        self._owners = lru_cache(5000)(self._frames.owners if self._frames else lambda _: {})
        self._place = lru_cache(10_000)(self._place_of)

    def words_of(self, translation: str) -> set[str]:
        words = self._target.tokenizer(translation) if translation else ()
        return {part for word in words for part in uncontracted(word.lower())}

    def chances(
        self, sentences: Sequence[Sequence["Span"]], analysed: Mapping[str, Analysis]
    ) -> Iterator[np.ndarray | None]:
        """Yield the labels' chances for each span. A phrase has the best of its words'."""
        lines = [[word for span in each for word in span.words] for each in sentences]
        rows = {word: row for row, word in enumerate(dict.fromkeys(w for e in lines for w in e))}
        if not (self._frames and rows):
            return repeat(None)
        others = [word for word in rows if word not in analysed]
        more = dict(zip(others, self._space.morphology(self._pair[0]).analyse(others), strict=True))
        tokens = np.array([rows[word] for each in lines for word in each])
        analyses = [analysed.get(word) or more[word] for word in rows]
        chances = self._frames.chances(analyses, tokens, np.cumsum([0, *map(len, lines)]))
        sizes = [len(span.words) for each in sentences for span in each]
        return iter(np.maximum.reduceat(chances, np.cumsum(sizes) - sizes))

    @staticmethod
    def whole(blank: Gloss, **fields: Any) -> Gloss:
        return replace(blank, morphemes=(Morph(blank.text, fields["gloss"]),), **fields)

    def phrase(self, blank: Gloss, meaning: str, small: np.ndarray | None, said: set[str]) -> Gloss:
        if self._frames and small is not None:
            own = {part for word in meaning.lower().split() for part in uncontracted(word)}
            labels = self._frames.around(self._as_said(small, said))
            words = (meaning if at < 0 else self._frames.words[at] for at in labels)
            meaning = " ".join(word for word in words if word is meaning or word not in own)
        return self.whole(blank, gloss=meaning)

    def guess(
        self,
        blank: Gloss,
        senses: Senses,
        merits: np.ndarray,
        small: np.ndarray | None,
        said: set[str],
    ) -> Gloss:
        choices, analysis, labels = senses.choices, senses.analysis, [-1]
        if self._frames and small is not None and senses.shares is not None:
            ranked, labels = self._framed(senses, merits, self._as_said(small, said))
        else:
            ranked = [choices[at] for at in np.argsort(-merits, kind="stable").tolist()]
        best, *others = ranked
        morphs, gloss = self._cut(blank.text, analysis.morphemes, best.word, labels)
        is_form = best.word in senses.borne_out
        return replace(
            blank,
            gloss=gloss,
            basis="form" if is_form else "guess",
            headword=analysis.lemma if is_form else None,
            confidence=best.confidence,
            alternatives=tuple(each.word for each in others[:_ALTERNATIVES]),
            evidence=best.evidence,
            morphemes=morphs,
        )

    def _as_said(self, small: np.ndarray, said: set[str]) -> np.ndarray:
        assert self._frames
        if not said:
            return small
        kept = [1 if word in said else _UNSAID for word in self._frames.words]
        return small * np.r_[kept, np.ones(len(self._frames.endings))]

    def _place_of(self, word: str) -> tuple[int, int]:
        """A translation's label as a small word, and that of its ending. Either may be -1."""
        assert self._frames
        spelled, endings = uncontracted(self._target.spell(word))[-1], self._frames.endings
        ending = endings.index(spelled[-1]) if spelled[-1:] in endings else None
        label = self._frames.index.get(spelled, -1)
        return label, -1 if ending is None else len(self._frames.words) + ending

    def _framed(
        self, senses: Senses, merits: np.ndarray, small: np.ndarray
    ) -> tuple[list[Suggestion], list[int]]:
        """Return the choices in their order, and the labels around the first, which is -1 there."""
        frames, shares = self._frames, senses.shares
        assert frames and shares is not None
        found: list[tuple[float, float, int, Suggestion]] = []
        weight = _ENDING_WEIGHT / (1 + senses.uses)
        advantage = _STEM_ADVANTAGE + _RARE_ADVANTAGE / (1 + senses.uses)
        numbers = zip(np.exp(merits).tolist(), shares.tolist(), strict=True)
        for each, (merit, share) in zip(senses.choices, numbers, strict=True):
            label, ending = self._place(each.word)
            if label >= 0 and frames.is_framing[label]:
                chance = float(small[label])
                as_stem = (merit - chance) * advantage * _SMALL_AS_STEM
                found.append((max(chance, as_stem), chance, label, each))
                continue
            if label >= 0:
                merit, share = (float(own * small[label]) ** 0.5 for own in (merit, share))
            elif ending >= 0:
                merit *= float(small[ending] / frames.usual[ending]) ** weight
            found.append((merit * advantage, share, label, each))
        found.sort(key=lambda each: -each[0])
        _, share, head, best = found[0]
        word = frames.words[head] if head >= 0 and len(uncontracted(best.word)) > 1 else best.word
        ranked = [replace(best, word=word, confidence=share), *(each[3] for each in found[1:])]
        return ranked, [-1 if at == head else at for at in frames.around(small, head)]

    def _cut(
        self, written: str, morphemes: tuple[Morpheme, ...], head: str, labels: list[int]
    ) -> tuple[tuple[Morph, ...], str]:
        """Give each small word to its affix. Return the morphs that have glosses, and the whole."""
        words = (
            [head if at < 0 else self._frames.words[at] for at in labels]
            if self._frames
            else [head]
        )
        words = [self._cased.get(word, word) for word in words] if self._frames else words
        stem = next((at for at, each in enumerate(morphemes) if each.kind == "stem"), 0)
        owners = self._owners(morphemes) if len(labels) > 1 else {}
        meanings: list[list[str]] = [[] for _ in morphemes]
        for label, word in zip(labels, words, strict=True):
            meanings[owners.get(label, stem)].append(word)
        # What the lexicon calls an affix outranks what was learned of it.
        glosses = [
            each.gloss or " ".join(own) for each, own in zip(morphemes, meanings, strict=True)
        ]
        morphs = _with_glosses(morphemes, glosses, stem)
        if len(morphs) == 1:
            return (Morph(written, morphs[0].gloss),), morphs[0].gloss
        is_listed = any(each.gloss for each in morphemes)
        return morphs, Parse(morphs).gloss if is_listed else " ".join(words)


def _with_glosses(
    morphemes: Sequence[Morpheme], glosses: list[str], stem: int
) -> tuple[Morph, ...]:
    """An affix with no gloss joins its neighbour on the side of the stem."""
    texts = [each.text for each in morphemes]
    for at, step in [
        *((at, 1) for at in range(stem)),
        *((at, -1) for at in range(len(texts) - 1, stem, -1)),
    ]:
        if not glosses[at]:
            texts[at + step] = "".join([texts[at], texts[at + step]][::step])

    def kind(at: int) -> MorphKind:
        if morphemes[at].kind == "clitic":
            return "proclitic" if at < stem else "enclitic"
        return "stem" if at == stem else "prefix" if at < stem else "suffix"

    return tuple(
        Morph(texts[at].strip("-="), each, kind(at)) for at, each in enumerate(glosses) if each
    )
