"""Parallel text: read once, checked, and encoded line for line."""

import logging
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, Any

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.formats.files import BLOCK_SIZE
from isogloss.formats.parallel.read import read_with_references
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.dictionaries import PairedSources, keyed
from isogloss.inputs.linked import LinkedText
from isogloss.text.corpus import encode_corpus
from isogloss.text.lexicon import LanguagePair, check_codes, language_pair
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

# {"lug": side, "en": side} or {"lug:en": both}. A list of such items may name a language again.
Parallel = Mapping[Any, Any] | Iterable[tuple[Any, Any]] | None

Row = tuple[str, str, str]
"""A sentence, its translation, and their verse or ""."""

_LINES_KEPT = 50_000


def _spool() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", errors="surrogatepass", newline="\n")


@dataclass
class ParallelText:
    """All the parallel text of two languages, on disk, so that a pipe is read only once."""

    pair: LanguagePair
    lines: list[tuple[str, str]] = field(default_factory=list)
    verses: dict[int, str] = field(default_factory=dict)
    length: int = 0
    untranslated: int = 0
    files: tuple[IO[str], IO[str]] = field(default_factory=lambda: (_spool(), _spool()))

    def extend(self, rows: Iterable[Row]) -> None:
        for left, right, verse in rows:
            if verse:
                self.verses[self.length] = verse
            self.length += 1
            if len(self.lines) < _LINES_KEPT:
                self.lines.append((left, right))
            if left and left == right:
                left, right, self.untranslated = "", "", self.untranslated + 1
            self.files[0].write(left + "\n")
            self.files[1].write(right + "\n")

    def blocks(self, code: str) -> Iterator[str]:
        file = self.files[self.pair.index(code)]
        file.seek(0)
        yield from map("".join, iter(lambda: file.readlines(BLOCK_SIZE), []))

    def encoded(self, tokenizers: Mapping[str, Tokenizer]) -> LinkedText:
        name = f"the parallel text {':'.join(self.pair)}"
        left, right = (
            encode_corpus(self.blocks(code), tokenizers[code], f"{code} in {name}", keep_lines=True)
            for code in self.pair
        )
        text = LinkedText(self.pair, (left, right), self.lines, self.verses, self.untranslated)
        counts = text.counts()
        lines = counts.pop("lines")
        if 2 * counts["too_long"] > lines:
            raise InputError(
                f"{name} has {counts['too_long']:,} of its {lines:,} lines over the limit of "
                f"{MAX_LINKED_WORDS} words. Give a sentence or verse a line."
            )
        if any(counts.values()):
            causes = "on one side only", "the same on both sides", f"over {MAX_LINKED_WORDS} words"
            found = (f"{n:,} {why}" for n, why in zip(counts.values(), causes, strict=True) if n)
            logger.warning("%s: some lines are left out: %s", name, ", ".join(found))
        return text


def read_rows(sources: PairedSources, pair: LanguagePair) -> Iterator[Row]:
    """Yield the sentences of two languages in the order of ``pair``."""
    for order, source in sources:
        for left, right, verse in read_with_references(source, order):
            yield (left, right, verse) if order == pair else (right, left, verse)


def read_parallel_texts(sources: PairedSources) -> list[ParallelText]:
    """Return one text for each pair of languages, in the order first given."""
    texts: dict[frozenset[str], ParallelText] = {}
    for pair, source in sources:
        if frozenset(pair) not in texts:
            texts[frozenset(pair)] = ParallelText(pair)
        text = texts[frozenset(pair)]
        text.extend(read_rows([(pair, source)], text.pair))
    return list(texts.values())


def parallel_sources(parallel: Parallel, encoding: Encoding = "utf-8") -> PairedSources:
    """A side goes with the earliest one of another language that is still alone."""
    found: list[tuple[LanguagePair, Any]] = []
    alone: list[tuple[str, Any]] = []
    for key, given in keyed(parallel, 'has, as in {"lug:en": path}'):
        # A tuple of two paths is two sides, and only a list of them is several texts.
        whole = Source.of(given, encoding)
        paths = [part for part in whole.parts() if part.path] if isinstance(given, list) else []
        for source in paths or [given]:
            if not isinstance(key, str) or ":" in key:
                found.append((language_pair(key), source))
            elif alone and alone[0][0] != key:
                code, side = alone.pop(0)
                found.append(((code, key), (side, source)))
            else:
                alone.append((key, source))
    if alone:
        raise InputError(
            f"--parallel {alone[0][0]} has no other side. Give --parallel for its translation too, "
            f"or one file with both sides as --parallel {alone[0][0]}:LANG=PATH."
        )
    check_codes(code for pair, _ in found for code in pair)
    return [
        (pair, Source.of(each, encoding, f"the parallel text {':'.join(pair)}"))
        for pair, each in found
    ]
