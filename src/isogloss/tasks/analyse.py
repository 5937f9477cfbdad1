"""The verb `analyse`: words' lemmas and morphemes, from a space or learned on the spot."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Unpack

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.dictionaries.headwords import HeadwordSource, read_headwords
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.texts import Reading, read_alone
from isogloss.morphology.learning import learn
from isogloss.morphology.model import Analysis, Morphology
from isogloss.space.space import Space
from isogloss.text.grammar import Listed, respelled
from isogloss.text.tokenizer import refuse_long


@dataclass(frozen=True)
class Analyser:
    """A morphology for words as people type them. ``written`` has headwords as they were listed."""

    morphology: Morphology
    spell: Callable[[str], str]
    written: Mapping[str, str]

    @classmethod
    def of(cls, space: Space, language: str) -> "Analyser":
        written = {each.lower(): each for each in space[language].tokenizer.spelling.cased}
        return cls(space.morphology(language), space[language].spell, written)

    def __call__(self, words: Iterable[str] | str) -> list[Analysis]:
        words = [words] if isinstance(words, str) else list(words)
        for word in words:
            refuse_long(word)
        found = self.morphology.analyse([self.spell(word) or word for word in words])
        return [
            replace(each, word=word, lemma=self.written.get(each.lemma, each.lemma))
            for word, each in zip(words, found, strict=True)
        ]


def analyse(
    words: Iterable[str] | str,
    language: str,
    *,
    space: Space | None = None,
    corpus: CorpusSource | None = None,
    headwords: HeadwordSource | None = None,
    encoding: Encoding = "utf-8",
    **reading: Unpack[Reading],
) -> list[Analysis]:
    """Return each word's lemma and morphemes, by a ``space`` or else by a ``corpus``.

    ``headwords`` go with a corpus. They are a list, a file with one a line, or any dictionary.
    """
    return analyser(language, space, corpus, headwords, encoding, reading)(words)


def analyser(
    language: str,
    space: Space | None,
    corpus: CorpusSource | None,
    headwords: HeadwordSource | None,
    encoding: Encoding,
    reading: Reading,
) -> Analyser:
    if space is not None:
        if corpus is not None or headwords is not None or any(reading.values()):
            raise InputError("a space has its own morphology. Give a space or a corpus, not both.")
        return Analyser.of(space, language)
    if corpus is None:
        raise InputError(f"give a space, or text to learn from, as in --corpus {language}=PATH")
    given, listed = list[str](), list[Listed]()
    if headwords is not None:
        given, listed = read_headwords(Source.of(headwords, encoding, "the headwords"), language)
    text = Source.of(corpus, encoding, f"the {language} corpus")
    encoded, tokenizer = read_alone(text, language, given, reading)
    # Of "Bill" and "bill", the one that is written as the text's words are stands for both.
    pairs = sorted(zip(tokenizer.words(given), given, strict=True), key=lambda p: p[0] == p[1])
    morphology = learn(encoded.counted(), dict(pairs), respelled(listed, tokenizer.words))
    return Analyser(morphology, tokenizer.word, dict(pairs))
