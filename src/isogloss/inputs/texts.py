"""Everything that `train` reads, checked before the long work starts."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from isogloss import progress
from isogloss.errors import InputError
from isogloss.formats.corpora.read import CorpusSource, check_corpus, read_corpus
from isogloss.formats.sources import Encoding, encoding_of, name_of
from isogloss.inputs.dictionaries import Dictionaries, Supervision
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.text.corpus import Corpus, encode_corpus
from isogloss.text.lexicon import LanguagePair, Lexicon, check_codes
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

MIN_WORDS = 5


@dataclass(frozen=True)
class Reading:
    """How files become words."""

    encoding: Encoding = "utf-8"
    keep_case: bool = False
    pretokenized: bool = False
    prefixed: bool = False
    segment: Mapping[str, str] = field(default_factory=dict)
    exclude_pairs_only: bool = False


@dataclass(frozen=True)
class Text:
    """One language's corpus, and the words of it that get vectors."""

    corpus: Corpus
    tokenizer: Tokenizer
    vocabulary: np.ndarray
    index: dict[str, int]

    @property
    def words(self) -> list[str]:
        return list(self.index)

    @property
    def counts(self) -> np.ndarray:
        return self.corpus.counts[self.vocabulary]

    def language(self, vectors: np.ndarray, subwords: tuple[SubwordTable, ...]) -> Language:
        return Language(self.words, vectors, self.tokenizer, self.counts, subwords)


@dataclass(frozen=True)
class Inputs:
    corpora: dict[str, Corpus]
    tokenizers: dict[str, Tokenizer]
    supervision: Supervision

    def select(
        self, min_count: int, max_words: int = 0
    ) -> tuple[dict[str, Text], dict[LanguagePair, Lexicon]]:
        """Choose the vocabularies, and check the dictionaries against them."""
        texts = {}
        for code, corpus in self.corpora.items():
            vocabulary = corpus.vocabulary(min_count, max_words or None)
            if len(vocabulary) < MIN_WORDS:
                raise InputError(
                    f"the {code} corpus is too small: of its {len(corpus.tokens):,} tokens, "
                    f"{len(vocabulary)} words occur {min_count} times or more. Give more text "
                    "(100,000 tokens is a useful least), or lower --min-count."
                )
            if corpus.sentence_count == len(corpus.tokens):
                raise InputError(
                    f"the {code} corpus has one word a line, so no word has a context. "
                    "Give running text, one sentence a line."
                )
            index = {word: row for row, word in enumerate(corpus.spell(vocabulary))}
            texts[code] = Text(corpus, self.tokenizers[code], vocabulary, index)
        return texts, self.supervision.checked({code: text.index for code, text in texts.items()})

    def fingerprints(self) -> dict[str, Any]:
        return {
            "corpora": {code: corpus.fingerprint for code, corpus in self.corpora.items()},
            "tokenizers": {code: asdict(each) for code, each in self.tokenizers.items()},
            "dictionaries": self.supervision.fingerprints,
        }


def read_inputs(
    corpora: Mapping[str, CorpusSource],
    dictionaries: Dictionaries,
    exclude: Dictionaries,
    reading: Reading,
    early_check: Callable[[list[str], list[LanguagePair]], None] = lambda codes, linked: None,
) -> Inputs:
    """``early_check`` sees the languages and their dictionaries before any corpus is read."""
    if not isinstance(corpora, Mapping) or not corpora:
        raise InputError('give a corpus for each language, as in {"de": "de.txt", "en": "en.txt"}')
    check_codes(corpora)
    if unknown := sorted(reading.segment.keys() - corpora.keys()):
        raise InputError(f"--segment names {unknown[0]!r}, which has no corpus.")
    tokenizers = {
        code: Tokenizer(reading.keep_case, reading.pretokenized, reading.segment.get(code))
        for code in corpora
    }
    parts = {code: _parts(source) for code, source in corpora.items()}
    for part in (part for each in parts.values() for part in each):
        check_corpus(part, encoding=encoding_of(part, reading.encoding))

    spellers = {code: tokenizer.word for code, tokenizer in tokenizers.items()}
    supervision = Supervision.read(dictionaries, exclude, tokenizers, reading.encoding)
    supervision = supervision.spelled(spellers, reading.exclude_pairs_only)
    early_check(list(tokenizers), supervision.linked)

    encoded = {}
    for code, tokenizer in tokenizers.items():
        name = name_of(parts[code][0], f"the {code} corpus")
        encoded[code] = encode_corpus(_blocks(parts[code], code, reading), tokenizer, name)
    return Inputs(encoded, tokenizers, supervision)


def _parts(source: Any) -> list[Any]:
    """Split a list of paths, since each may have its own encoding."""
    paths = isinstance(source, list | tuple) and all(isinstance(p, os.PathLike) for p in source)
    return list(source) if paths and source else [source]


def _blocks(parts: list[Any], code: str, reading: Reading) -> Iterator[str]:
    prefix = code if reading.prefixed else None
    with progress.task(f"Reading {code}", unit="characters") as advance:
        for part in parts:
            blocks = read_corpus(part, encoding=encoding_of(part, reading.encoding), prefix=prefix)
            for number, block in enumerate(blocks):
                if number == 0 and not (reading.pretokenized or code in reading.segment):
                    refuse_unsegmented(block, name_of(part, f"the {code} corpus"))
                advance(len(block))
                yield block
