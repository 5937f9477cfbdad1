"""Glosses sentences: by a linguist's analyses where there are some, and else word by word."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

from isogloss.core.errors import InputError
from isogloss.glossing.clues import tokens
from isogloss.space.space import Space
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.gloss.markup import NAME, masked, without_markup
from isogloss.tasks.gloss.morphemes import MorphemeGlosser
from isogloss.tasks.gloss.record import Gloss
from isogloss.tasks.gloss.words import WordGlosser
from isogloss.text.interlinear import CONTINUED, Morph, Parse, Sentence, Word, edges
from isogloss.text.tokenizer import refuse_unsegmented

_SENTENCES_AT_ONCE = 600


def gloss(space: Space, texts: Iterable[str] | str, source: str, target: str) -> list[list[Gloss]]:
    """Return the glosses of each text, in the order of its words. A text is one context.

    Texts that together are a document in XML or USFM give the glosses of its lines or verses.
    """
    return Glosser(space, source, target)([texts] if isinstance(texts, str) else texts)


class Glosser:
    """Indexes the dictionary and the analyses once, for any number of texts."""

    def __init__(self, space: Space, source: str, target: str) -> None:
        self.space, self.pair = space, (source, target)
        self.source, self.target = space[source], space[target]
        if source == target:
            raise InputError(f"name two different languages, not {source} twice")
        self._words = WordGlosser(space, self.pair)
        self._morphemes: MorphemeGlosser | None = None
        if stored := space.models.analyses_of(self.pair):
            self._morphemes = MorphemeGlosser(self.source, self._words.lookup, stored)

    def learn(self, sentences: Iterable[Sentence]) -> int:
        """Take in a person's analyses, but leave the space as it is. Return how many words.

        They count at once, and replace any earlier ones of the same sentence. The time depends
        only on these sentences, but for the very first analyses, which index the lexicon.
        """
        self._morphemes = self._morphemes or MorphemeGlosser(self.source, self._words.lookup)
        return self._morphemes.analyser.learn(sentences)

    def has_learned(self, sentence: Sentence) -> bool:
        """Whether a person has glossed this very sentence."""
        memory = self._morphemes and self._morphemes.analyser.memory
        return bool(memory and any(memory.given_in(tokens(sentence.words, memory.spell))))

    def __call__(self, texts: Iterable[str]) -> list[list[Gloss]]:
        return [glosses for _, glosses in self.stream([list(texts)])]

    def stream(self, batches: Iterable[list[str]]) -> Iterator[tuple[str, list[Gloss]]]:
        """Yield each line of one input, without its markup, and its glosses."""
        guard = LanguageGuard(self.space, self.pair[0])
        for number, texts in enumerate(without_markup(batches, self.pair[0])):
            sentences = (Sentence.of(masked(text)) for text in texts)
            found = self._glossed(sentences, guard, NAME, is_start=not number)
            yield from zip(texts, (glosses for _, glosses in found), strict=True)

    def sentences(
        self, sentences: Iterable[Sentence], name: str = NAME
    ) -> Iterator[tuple[Sentence, list[Gloss]]]:
        """Yield each sentence with our guesses for its open words, and all its glosses.

        Their places are in the sentence's `line`.
        """
        guard = LanguageGuard(self.space, self.pair[0])
        for sentence, glosses in self._glossed(sentences, guard, name, is_start=True):
            yield _filled(sentence, glosses), glosses

    def _glossed(
        self, sentences: Iterable[Sentence], guard: LanguageGuard, name: str, is_start: bool
    ) -> Iterator[tuple[Sentence, list[Gloss]]]:
        rest, tokenizer = iter(sentences), self.source.tokenizer
        while block := list(islice(rest, _SENTENCES_AT_ONCE)):
            texts = [each.line for each in block]
            if is_start and not (tokenizer.pretokenized or tokenizer.segmenter):
                refuse_unsegmented("\n".join(texts), name)
            is_start = False
            spans = [self._words.spans(text) for text in texts]
            written = [" ".join(each.text for each in own).split() for own in spans]
            foreign = guard.foreign_lines(written, name)
            by_word = self._words(texts, spans, [each.translation for each in block], guard)
            for sentence, plain, own, is_foreign in zip(
                block, by_word, spans, foreign, strict=True
            ):
                if is_foreign:
                    plain = [each.unknown for each in own]
                elif self._morphemes:
                    plain = self._morphemes(sentence, plain)
                yield sentence, _with_approved(sentence, plain)


def _with_approved(sentence: Sentence, glosses: list[Gloss]) -> list[Gloss]:
    """Put a person's own glosses in place of ours."""
    if not any(each.parse for each in sentence.words):
        return glosses
    given = [
        Gloss.of(word.text, start, parse, "analysis")
        for word, start in zip(sentence.words, sentence.starts, strict=True)
        if (parse := word.approved)
    ]
    others = [g for g in glosses if not any(e.start < g.end and g.start < e.end for e in given)]
    return sorted(given + others, key=lambda each: each.start) if given else glosses


def _filled(sentence: Sentence, glosses: list[Gloss]) -> Sentence:
    if sentence.fault:
        return sentence
    words, first = [], 0
    for word, start in zip(sentence.words, sentence.starts, strict=True):
        while first < len(glosses) and glosses[first].end <= start:
            first += 1
        last = bisect_left(glosses, start + len(word.text), first, key=lambda each: each.start)
        own = glosses[first:last]
        words.append(_guessed(word, start, own) if word.is_open else word)
    return sentence._replace(words=tuple(words))


def _guessed(word: Word, start: int, glosses: list[Gloss]) -> Word:
    """An item may hold several words, or go on with the phrase that an earlier one opened."""
    if len(glosses) == 1 and not word.parse:
        [only] = glosses
        if only.gloss and start <= only.start and only.end <= start + len(word.text):
            return Word(word.text, only.parse, True, True, only.confidence, not only.guessed)
    parses = [
        Parse((Morph(edges(word.text)[1], CONTINUED),)) if each.start < start else each.parse
        for each in glosses
    ]
    morphs = tuple(
        morph
        for each, parse in zip(glosses, parses, strict=True)
        for morph in (parse.morphs if parse else [Morph(each.text, "")])
    )
    parse = parses[0] if len(parses) == 1 and parses[0] else Parse(morphs)
    if len(glosses) == 1 and len(morphs) == 1 and glosses[0].end > start + len(word.text):
        parse = Parse((morphs[0]._replace(text=edges(word.text)[1]),))
    if word.parse and not word.guessed:  # A person has cut it.
        if len(word.parse.morphs) != len(parse.morphs):
            return word
        both = zip(word.parse.morphs, parse.morphs, strict=True)
        parse = parse._replace(morphs=tuple(new._replace(text=own.text) for own, new in both))
    chances = [each.confidence for each in glosses if each.confidence is not None]
    is_repeated = bool(glosses) and not any(each.guessed or not each.gloss for each in glosses)
    parse = parse if parse.morphs else Parse((Morph(edges(word.text)[1], ""),))
    return Word(word.text, parse, True, True, min(chances, default=None), is_repeated)
