"""Parallel text: read once, checked, and encoded line for line."""

import logging
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.formats.files import BLOCK_SIZE
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.dictionaries import PairedSources, keyed
from isogloss.text.corpus import Corpus, encode_corpus
from isogloss.text.lexicon import LanguagePair, check_codes, language_pair
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

# {"lug": side, "en": side} or {"lug:en": both}. A list of such items may name a language again.
Parallel = Mapping[Any, Any] | Iterable[tuple[Any, Any]] | None

_LINES_KEPT = 50_000


@dataclass(frozen=True)
class Bitext:
    """Sentence ``i`` of one side translates sentence ``i`` of the other.

    ``lines`` are the first pairs as they were written. A pair that was the same on both sides is
    counted in ``untranslated``, and is empty in ``sides``.
    """

    pair: LanguagePair
    sides: tuple[Corpus, Corpus]
    lines: list[tuple[str, str]]
    untranslated: int = 0

    @property
    def lengths(self) -> np.ndarray:
        return np.diff([side.starts for side in self.sides])

    def counts(self) -> dict[str, int]:
        """Count the pairs of lines, and those that cannot be linked, by cause."""
        shortest, longest = self.lengths.min(axis=0), self.lengths.max(axis=0)
        return {
            "lines": len(shortest),
            "empty": int(np.sum(shortest == 0)) - self.untranslated,
            "untranslated": self.untranslated,
            "too_long": int(np.sum((longest > MAX_LINKED_WORDS) & (shortest > 0))),
        }


def _spool() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", errors="surrogatepass", newline="\n")


@dataclass
class ParallelText:
    """All the parallel text of two languages, on disk, so that a pipe is read only once."""

    pair: LanguagePair
    lines: list[tuple[str, str]] = field(default_factory=list)
    untranslated: int = 0
    files: tuple[IO[str], IO[str]] = field(default_factory=lambda: (_spool(), _spool()))

    def extend(self, pairs: Iterable[tuple[str, str]]) -> None:
        for left, right in pairs:
            if len(self.lines) < _LINES_KEPT:
                self.lines.append((left, right))
            if left and left == right:
                left, right, self.untranslated = "", "", self.untranslated + 1
            self.files[0].write(left + "\n")
            self.files[1].write(right + "\n")

    def blocks(self, code: str) -> Iterator[str]:
        if code in self.pair:
            file = self.files[self.pair.index(code)]
            file.seek(0)
            yield from map("".join, iter(lambda: file.readlines(BLOCK_SIZE), []))

    def encoded(self, tokenizers: Mapping[str, Tokenizer]) -> Bitext:
        name = f"the parallel text {':'.join(self.pair)}"
        left, right = (
            encode_corpus(self.blocks(code), tokenizers[code], f"{code} in {name}", keep_lines=True)
            for code in self.pair
        )
        bitext = Bitext(self.pair, (left, right), self.lines, self.untranslated)
        counts = bitext.counts()
        lines = counts.pop("lines")
        if 2 * counts["too_long"] > lines:
            raise InputError(
                f"{name} has {counts['too_long']:,} of its {lines:,} lines over the limit of "
                f"{MAX_LINKED_WORDS} words. Give a sentence or verse a line."
            )
        if any(counts.values()):
            causes = "empty on a side", "the same on both sides", f"over {MAX_LINKED_WORDS} words"
            found = (f"{n:,} {why}" for n, why in zip(counts.values(), causes, strict=True) if n)
            logger.warning("%s: some lines are not linked: %s", name, ", ".join(found))
        return bitext


def read_parallel_texts(sources: PairedSources) -> list[ParallelText]:
    """Return one text for each pair of languages, in the order first given."""
    texts: dict[frozenset[str], ParallelText] = {}
    for pair, source in sources:
        if frozenset(pair) not in texts:
            texts[frozenset(pair)] = ParallelText(pair)
        text, pairs = texts[frozenset(pair)], read_parallel(source, pair)
        text.extend(pairs if pair == text.pair else ((right, left) for left, right in pairs))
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
