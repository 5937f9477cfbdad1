"""Puts around a guess the small words that its affixes stand for, as in "they do not go"."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from isogloss.glossing.frames import Frames, uncontracted
from isogloss.glossing.wording import Translation
from isogloss.morphology.model import Morpheme
from isogloss.space.space import Space
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.senses import CANDIDATES, Senses
from isogloss.tasks.gloss.spans import Span
from isogloss.text.interlinear import Morph, MorphKind, Parse
from isogloss.text.lexicon import LanguagePair

NEW_TEXT = 0.94  # What held in the parallel text holds so much less often in another.
_ALTERNATIVES = 4
_STEM_ADVANTAGE = 1.3  # A stem's translation is shown, unless a small word is so much likelier.
_RARE_ADVANTAGE = 100.0  # And far more for a rare word, which is seldom a small one.
_SMALL_AS_STEM = 0.2  # For the links of a small word that the affixes do not explain.
_UNSAID = 0.15  # What is left of a small word's chance if the free translation lacks it.


class Framed(NamedTuple):
    """A word's choices, the best first, and the small words' labels around it, where it is -1."""

    order: tuple[int, ...]
    labels: tuple[int, ...] = (-1,)
    confidence: float | None = None


class Framer:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._frames, self._target = space.models.frames_of(pair), space[pair[1]]
        self._space, self._pair = space, pair
        cased = self._target.tokenizer.spelling.cased if self._frames else ()
        self._cased = {form.lower(): form for form in cased}
        self._place = lru_cache(1 << 14)(self._place_of)
        self._guessed = lru_cache(1 << 14)(self._guess_anew)

    def choose(
        self,
        sentences: Sequence[Sequence[Span]],
        senses: Mapping[str, Senses],
        translations: Sequence[Translation],
    ) -> Iterator[Framed | None]:
        """Yield a choice for each term, and for each span whose ``senses`` come from links."""
        frames, spans = self._frames, [span for each in sentences for span in each]
        if not (frames and spans):
            return repeat(None)
        small = self._chances(frames, sentences, senses)
        linked = {text: each for text, each in senses.items() if each.is_linked}
        rows = {text: row for row, text in enumerate(linked)}
        own = np.array([-1 if each.term else rows.get(each.text, -1) for each in spans])
        # The last row stands for all other spans.
        shares, uses = np.zeros((len(rows) + 1, CANDIDATES), np.float32), np.zeros(len(rows) + 1)
        places = np.full((len(rows) + 1, CANDIDATES, 2), -1)
        for row, each in enumerate(linked.values()):
            shares[row, : len(each.choices)], uses[row] = np.exp(each.chances), each.uses
            places[row, : len(each.choices)] = [self._place(choice.word) for choice in each.choices]
        shares, support = shares[own], np.ones((len(spans), CANDIDATES), np.float32)
        ends = np.cumsum([len(each) for each in sentences]).tolist()
        for start, end, translation in zip([0, *ends], ends, translations, strict=False):
            for at in range(start, end) if translation.words else ():
                if found := linked.get(spans[at].text):
                    support[at, : len(found.choices)] = np.exp(found.support(translation))
            if translation.words:
                small[start:end, : len(frames.words)] *= _said(frames, translation)
        labels, endings = places[own].transpose(2, 0, 1)
        merits, chances = _merits(frames, small, shares, support, labels, endings, uses[own, None])
        order = np.argsort(-merits, axis=1, kind="stable")[:, : _ALTERNATIVES + 1]
        best = np.arange(len(spans)), order[:, 0]
        around, sure = (
            frames.around(small, labels[best]),
            (NEW_TEXT * chances[best]).astype(float).round(2),
        )
        found_all = map(Framed, map(tuple, order.tolist()), around, sure.tolist())
        is_wanted = (bool(each.term) or each.text in rows for each in spans)
        return (each if yes else None for each, yes in zip(found_all, is_wanted, strict=True))

    def _chances(
        self, frames: Frames, sentences: Sequence[Sequence[Span]], senses: Mapping[str, Senses]
    ) -> np.ndarray:
        """The labels' chances for each span. A phrase has the best of its words'."""
        lines = [[word for span in each for word in span.words] for each in sentences]
        rows: dict[str, int] = {}
        tokens = np.array([rows.setdefault(word, len(rows)) for each in lines for word in each])
        analysed = {each.analysis.word: each.analysis for each in senses.values()}
        others = [word for word in rows if word not in analysed]
        analysed.update(
            zip(others, self._space.morphology(self._pair[0]).analyse(others), strict=True)
        )
        starts = np.cumsum([0, *map(len, lines)])
        chances = frames.chances([analysed[word] for word in rows], tokens, starts)
        sizes = np.array([len(span.words) for each in sentences for span in each])
        firsts = np.cumsum(sizes) - sizes
        best = chances[firsts]
        for at in np.flatnonzero(sizes > 1).tolist():
            best[at] = chances[firsts[at] : firsts[at] + sizes[at]].max(axis=0)
        return best

    def _place_of(self, word: str) -> tuple[int, int]:
        """A translation's label as a small word, and that of its ending. Either may be -1."""
        assert self._frames
        spelled, endings = uncontracted(self._target.spell(word))[-1], self._frames.endings
        ending = endings.index(spelled[-1]) if spelled[-1:] in endings else None
        label = self._frames.index.get(spelled, -1)
        return label, -1 if ending is None else len(self._frames.words) + ending

    def _words(self, head: str, labels: tuple[int, ...]) -> list[str]:
        words = (self._frames.words[at] if self._frames and at >= 0 else head for at in labels)
        return [self._cased.get(word, word) for word in words]

    def phrase(self, meaning: str, choice: Framed | None) -> str:
        own = {part for word in meaning.lower().split() for part in uncontracted(word)}
        words = self._words(meaning, choice.labels) if choice else [meaning]
        return " ".join(each for each in words if each == meaning or each.lower() not in own)

    def guess(self, span: Span, senses: Senses, choice: Framed) -> Gloss:
        gloss, basis, headword, chance, *rest = self._guessed(span.text, senses, *choice[:2])
        chance = chance if choice.confidence is None else choice.confidence
        return Gloss(span.text, span.start, span.end, gloss, basis, headword, chance, *rest)

    def _guess_anew(
        self, written: str, senses: Senses, order: tuple[int, ...], labels: tuple[int, ...]
    ) -> tuple[Any, ...]:
        """The fields of a `Gloss` that follow its place."""
        choices, analysis = senses.choices, senses.analysis
        best, *others = [choices[at] for at in order if at < len(choices)]
        head = uncontracted(best.word)[-1] if senses.is_linked else best.word
        morphs, gloss = self._worded(written, analysis.morphemes, head, labels)
        basis = ("form", analysis.lemma) if best.word in senses.borne_out else ("guess", None)
        alternatives = tuple(each.word for each in others[:_ALTERNATIVES])
        return gloss, *basis, best.confidence, alternatives, best.evidence, None, morphs

    def _worded(
        self, written: str, morphemes: tuple[Morpheme, ...], head: str, labels: tuple[int, ...]
    ) -> tuple[tuple[Morph, ...], str]:
        """Give each small word to its affix. Return the morphs that have glosses, and the whole."""
        words = self._words(head, labels)
        stem = next((at for at, each in enumerate(morphemes) if each.kind == "stem"), 0)
        meanings: list[list[str]] = [[] for _ in morphemes]
        for label, word in zip(labels, words, strict=True):
            owner = self._frames.owner(morphemes, label) if self._frames and label >= 0 else None
            meanings[stem if owner is None else owner].append(word)
        # What the lexicon calls an affix outranks what was learned of it.
        glosses = [
            each.gloss or " ".join(own) for each, own in zip(morphemes, meanings, strict=True)
        ]
        if sum(map(bool, glosses)) < 2:
            return (Morph(written, " ".join(words)),), " ".join(words)
        morphs = _with_glosses(morphemes, glosses, stem)
        is_listed = any(each.gloss for each in morphemes)
        return morphs, Parse(morphs).gloss if is_listed else " ".join(words)


def _said(frames: Frames, translation: Translation) -> list[float]:
    """A translation's words are parted at apostrophes, so "didn't" comes as "didn" and "t"."""
    joined = (f"{a}'t" if b == "t" else a for a, b in pairwise([*translation.words, ""]))
    said = {part for word in joined for part in uncontracted(word)}
    return [1 if word in said else _UNSAID for word in frames.words]


def _merits(
    frames: Frames,
    small: np.ndarray,
    shares: np.ndarray,
    support: np.ndarray,
    labels: np.ndarray,
    endings: np.ndarray,
    uses: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """By span and choice: its merit as the gloss's main word, and its chance."""
    as_small, by_ending = (np.take_along_axis(small, each, 1) for each in (labels, endings))
    fit = np.where(endings >= 0, by_ending / frames.usual[endings], 1) ** (1 / (1 + uses))
    advantage = support * (_STEM_ADVANTAGE + _RARE_ADVANTAGE / (1 + uses))
    kinds = [(labels >= 0) & frames.is_framing[labels], labels >= 0]
    as_stem = (shares - as_small) * advantage * _SMALL_AS_STEM
    both = np.sqrt(shares * as_small)
    merits = np.select(
        kinds, [np.maximum(as_small, as_stem), both * advantage], shares * fit * advantage
    )
    return merits, np.select(kinds, [as_small, both], shares)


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
