"""Everything that `train` reads, checked before the long work starts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import chain, zip_longest
from typing import Any, TypedDict

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, Remedy
from isogloss.formats.corpora.read import CorpusSource, check_corpus, corpus_items, read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.languages import shown_name
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.inputs.dictionaries import (
    Dictionaries,
    PairedSources,
    Supervision,
    dictionary_sources,
)
from isogloss.inputs.examples import example_sources
from isogloss.inputs.interlinear import AnalysedText
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel import Parallel, parallel_sources, read_parallel_texts
from isogloss.inputs.parallel_checks import check_order
from isogloss.inputs.pretrained import Pretrained, read_pretrained
from isogloss.inputs.spelling import read_rules, spell_entries, spell_text
from isogloss.inputs.vectors import VectorSource
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair, Lexicon, check_codes, lexicon_between
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

MIN_WORDS = 5
NO_TEXT = Corpus([], np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(1, np.int64), "0")


class Reading(TypedDict, total=False):
    """How text becomes words."""

    keep_case: bool
    pretokenized: bool
    prefixed: bool
    segment: Mapping[str, str] | None
    spelling: Mapping[str, str] | None


@dataclass(frozen=True)
class Sources:
    """All that a run is given, not yet read."""

    corpora: dict[str, Source]
    dictionaries: PairedSources
    tests: PairedSources
    parallel: PairedSources
    pretrained: dict[str, Source]

    @classmethod
    def of(
        cls,
        corpora: Mapping[str, CorpusSource] | None = None,
        dictionaries: Dictionaries = None,
        exclude: Dictionaries = None,
        parallel: Parallel = None,
        pretrained: Mapping[str, VectorSource] | None = None,
        encoding: Encoding = "utf-8",
    ) -> "Sources":
        return cls(
            by_language(corpora, encoding, "corpus"),
            dictionary_sources(dictionaries, encoding),
            dictionary_sources(exclude, encoding),
            parallel_sources(parallel, encoding),
            by_language(pretrained, encoding, "vectors"),
        )

    def with_interlinear(self, texts: Sequence[AnalysedText]) -> "Sources":
        """Add the running text, the translations and the entries that they hold."""
        corpora = dict(self.corpora)
        for text in texts:
            if lines := text.untranslated():
                own = corpora.get(text.pair[0], Source(text.name, content=[]))
                content = chain(corpus_items(own), lines)
                corpora[text.pair[0]] = Source(own.name, "", own.encodings, content=content)
        return replace(
            self,
            corpora=corpora,
            dictionaries=self.dictionaries + [own for each in texts for own in each.entries()],
            parallel=self.parallel + [own for each in texts for own in each.translated()],
        )


@dataclass(frozen=True)
class Text:
    """One language's corpus, and the words of it that get vectors."""

    corpus: Corpus
    tokenizer: Tokenizer
    vocabulary: np.ndarray
    index: dict[str, int]
    min_count: int
    source: str = ""  # A digest of the corpus as read, before spelling and parallel text.

    @property
    def words(self) -> list[str]:
        return list(self.index)

    @property
    def counts(self) -> np.ndarray:
        return self.corpus.counts[self.vocabulary]

    def index_with(self, others: Collection[str]) -> dict[str, int]:
        """Return the index, and after its words some others."""
        new = sorted(word for word in others if word not in self.index)
        return self.index | {word: at for at, word in enumerate(new, len(self.index))}

    def language(self, vectors: np.ndarray, subwords: tuple[SubwordTable, ...]) -> Language:
        return Language(self.words, vectors, self.tokenizer, self.counts, subwords)


@dataclass(frozen=True)
class Inputs:
    corpora: dict[str, Corpus]
    tokenizers: dict[str, Tokenizer]
    supervision: Supervision
    bitexts: list[LinkedText]
    pretrained: dict[str, Pretrained]
    sources: dict[str, str]

    def select(
        self, min_counts: Mapping[str, int], max_words: int = 0, phrases: bool = False
    ) -> tuple[dict[str, Text], dict[LanguagePair, Lexicon]]:
        """Choose the vocabularies, and check the dictionaries against them."""
        texts = {}
        for code, corpus in self.corpora.items():
            min_count = min_counts[code]
            vocabulary = corpus.vocabulary(min_count, max_words or None)
            # A language with no tokens is known only as pretrained, or from its dictionary.
            if len(corpus.tokens) and len(vocabulary) < MIN_WORDS:
                raise InputError(
                    f"the {code} text is too small: in its {len(corpus.tokens):,} words, "
                    f"{len(vocabulary)} different ones occur {min_count} times or more. Give more "
                    "text (100,000 words is a useful least) or translated text, or else only a "
                    "dictionary and a pretrained model.",
                    Remedy.MIN_COUNT,
                )
            if 0 < corpus.sentence_count == len(corpus.tokens):
                raise InputError(
                    f"the {code} text has one word a line, so no word has a context. "
                    "Give running text, one sentence a line."
                )
            index = {word: row for row, word in enumerate(corpus.spell(vocabulary))}
            texts[code] = Text(
                corpus, self.tokenizers[code], vocabulary, index, min_count, self.sources[code]
            )
        indexes = {code: text.index for code, text in texts.items()}
        if phrases and (self.bitexts or self.pretrained):
            return texts, self.supervision.checked(indexes, lenient=True)
        return texts, self.supervision.checked(indexes, by_word=phrases)

    @cached_property
    def pretrained_words(self) -> dict[str, frozenset[str]]:
        """The words that each pretrained language has besides those of its text."""
        return {
            code: frozenset(self.tokenizers[code].words(each.words)) - {""}
            for code, each in self.pretrained.items()
        }

    def fingerprints(self) -> dict[str, Any]:
        return {
            "corpora": {code: corpus.fingerprint for code, corpus in self.corpora.items()},
            "tokenizers": {code: each.settings() for code, each in self.tokenizers.items()},
            "dictionaries": self.supervision.fingerprints,
            "parallel": [[*each.pair, each.counts()["lines"]] for each in self.bitexts],
            "pretrained": {code: each.fingerprint for code, each in self.pretrained.items()},
        }


def read_inputs(
    sources: Sources,
    reading: Reading,
    early_check: Callable[[list[str], list[LanguagePair]], None] = lambda codes, linked: None,
    exclude_pairs_only: bool = False,
) -> Inputs:
    """``early_check`` sees the languages, and which of them are joined, before a corpus is read."""
    corpora, pretrained = sources.corpora, sources.pretrained
    check_codes([*corpora, *pretrained])
    for corpus in corpora.values():
        check_corpus(corpus)
    parallel = sources.parallel
    if not pretrained:
        with_text = {*corpora, *(code for pair, _ in parallel for code in pair)}
        parallel = parallel + example_sources(sources.dictionaries, with_text)
    translated = read_parallel_texts(parallel)
    codes = [*corpora, *(code for text in translated for code in text.pair), *pretrained]
    if len(set(codes)) == 1 and pretrained:  # A dictionary alone can place another language.
        codes += [code for pair, _ in sources.dictionaries for code in pair]
    if len(set(codes)) < 2 and (sources.dictionaries or not codes):
        _refuse_no_text(sources.dictionaries, codes)
    tokenizers = _tokenizers(codes, reading)
    rules = read_rules(reading.get("spelling"), tokenizers)
    supervision = Supervision.read(sources.dictionaries, sources.tests, tokenizers)
    early_check(list(tokenizers), supervision.linked + [text.pair for text in translated])
    hubs = {code: read_pretrained(each, code) for code, each in pretrained.items()}

    encoded, digests = {}, {code: sha256() for code in tokenizers}
    for code, tokenizer in tokenizers.items():
        sides = [text.blocks(code) for text in translated if code in text.pair]
        parts = corpora[code].parts() if code in corpora else []
        name = parts[0].name if parts else f"the {code} text"
        blocks = _blocks(parts, sides, code, reading, digests[code].update)
        known = tokenizer, supervision.entries(code), rules[code]
        if sides or parts:
            encoded[code], tokenizers[code] = spell_text(blocks, *known, name)
        else:
            encoded[code], tokenizers[code] = NO_TEXT, spell_entries(*known)
    spellers = {code: tokenizer.words for code, tokenizer in tokenizers.items()}
    supervision = supervision.spelled(spellers, exclude_pairs_only)
    bitexts = [text.encoded(tokenizers) for text in translated]
    for bitext in bitexts:
        check_order(bitext, _known_apart(bitext, encoded, supervision))
    as_read = {code: each.hexdigest() for code, each in digests.items()}
    return Inputs(encoded, tokenizers, supervision, bitexts, hubs, as_read)


def read_alone(
    corpus: Source, code: str, headwords: list[str], reading: Reading
) -> tuple[Corpus, Tokenizer]:
    """Read one language's text as `read_inputs` would, with headwords that have no translations."""
    check_codes([code])
    check_corpus(corpus)
    tokenizer, rules = (
        _tokenizers([code], reading)[code],
        read_rules(reading.get("spelling"), [code]),
    )
    blocks = _blocks(corpus.parts(), [], code, reading, lambda _: None)
    entries = {word: [word.lower()] for word in headwords}  # So no two are taken for one word.
    return spell_text(blocks, tokenizer, entries, rules[code], corpus.parts()[0].name)


def _tokenizers(codes: list[str], reading: Reading) -> dict[str, Tokenizer]:
    segment = reading.get("segment") or {}
    if unknown := sorted(segment.keys() - set(codes)):
        raise InputError(f"--segment names {unknown[0]!r}, which has no corpus.")
    keep_case, pretokenized = reading.get("keep_case", False), reading.get("pretokenized", False)
    return {c: Tokenizer(keep_case, pretokenized, segment.get(c)).for_code(c) for c in codes}


def _refuse_no_text(dictionaries: PairedSources, codes: list[str]) -> None:
    for pair, source in dictionaries:
        read_dictionary(source, pair)  # A fault in a file comes first.
    lacking = dict.fromkeys(code for pair, _ in dictionaries for code in pair if code not in codes)
    names = " or ".join(map(shown_name, lacking))
    raise InputError(
        f"there is no text in {names or 'any language'} to learn from. Any of these would do: "
        "translated text; text in each language; a lexicon with translated examples; or a "
        "dictionary with a pretrained model of one of its languages.",
        Remedy.TEXT,
    )


def _known_apart(
    bitext: LinkedText, corpora: Mapping[str, Corpus], supervision: Supervision
) -> dict[str, set[str]]:
    """Return the words of two languages that occur outside their parallel text."""
    lexicon, known = lexicon_between(supervision.merged(), *bitext.pair), {}
    entries = lexicon.sources, lexicon.targets
    for code, side, words in zip(bitext.pair, bitext.sides, entries, strict=True):
        inside = dict(zip(side.words, side.counts.tolist(), strict=True))
        counts = zip(corpora[code].words, corpora[code].counts.tolist(), strict=True)
        known[code] = {word for word, count in counts if count > 2 * inside.get(word, 0)}
        known[code] |= set(words)
    return known


def _blocks(
    parts: list[Source],
    sides: list[Iterator[str]],
    code: str,
    reading: Reading,
    digest: Callable[[bytes], None],
) -> Iterator[str]:
    prefix = code if reading.get("prefixed") else None
    readers = [read_corpus(part, prefix=prefix, language=code) for part in parts]
    is_split = reading.get("pretokenized") or code in (reading.get("segment") or {})
    with progress.task(f"Reading {shown_name(code)}", unit="characters") as advance:
        for part, blocks in zip_longest(parts, readers + sides):
            for number, block in enumerate(blocks):
                if number == 0 and not is_split:
                    refuse_unsegmented(block, part.name if part else f"the {code} text")
                if part is not None:
                    digest(block.encode(errors="surrogatepass"))
                advance(len(block))
                yield block
