"""Translation pairs between two languages, spelled as their corpora spell them."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.numerics import rows_in

LanguagePair = tuple[str, str]


def check_codes(codes: Iterable[object]) -> None:
    for code in codes:
        if not isinstance(code, str) or not code or ":" in code:
            raise InputError(f"{code!r} is no language code. Use any text without a colon.")


def language_pair(pair: str | LanguagePair) -> LanguagePair:
    """Read ``"de:en"`` or ``("de", "en")``."""
    codes = pair.split(":") if isinstance(pair, str) else list(pair)
    if len(codes) != 2 or not all(codes) or codes[0] == codes[1]:
        raise InputError(f"{pair!r} is not a pair of two languages. Write it as de:en.")
    return codes[0], codes[1]


class Pair(NamedTuple):
    source: str
    target: str
    weight: float = 1.0
    origin: str = "dictionary"  # Or "links" in parallel text, a person's "decision", "induction".


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Distinct pairs: ``sources[i]`` translates to ``targets[i]``.

    Without ``weights`` and ``origins``, every pair has those that `Pair` gives by default.
    """

    sources: list[str]
    targets: list[str]
    weights: list[float] | None = None
    origins: list[str] | None = None

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Lexicon":
        """Keep each pair once, and drop those with an empty side."""
        distinct = [pair for pair in dict.fromkeys(pairs) if pair[0] and pair[1]]
        return cls([pair[0] for pair in distinct], [pair[1] for pair in distinct])

    @classmethod
    def weighted(cls, pairs: Iterable[Pair]) -> "Lexicon":
        """Of a repeated pair, keep the first."""
        first: dict[tuple[str, str], Pair] = {}
        for pair in pairs:
            first.setdefault(pair[:2], pair)
        columns: list[Any] = [list(column) for column in zip(*first.values(), strict=True)]
        return cls(*columns) if columns else cls([], [])

    def pairs(self) -> Iterator[Pair]:
        return map(Pair, *(column for column in self._columns if column is not None))

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.sources, self.targets, self.weights, self.origins

    def __or__(self, other: "Lexicon") -> "Lexicon":
        if self.weights is None and other.weights is None:
            return Lexicon.of([*self, *other])
        return Lexicon.weighted([*self.pairs(), *other.pairs()])

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.sources, self.targets, strict=True)

    def __repr__(self) -> str:
        return f"Lexicon({len(self)} pairs)"

    @property
    def fingerprint(self) -> str:
        return f"{len(self)}:{zlib.crc32(chr(9).join(self.sources + self.targets).encode()):08x}"

    def reversed(self) -> "Lexicon":
        return self._reversed

    @cached_property
    def _reversed(self) -> "Lexicon":
        return Lexicon(self.targets, self.sources, self.weights, self.origins)

    def where(self, keep: Iterable[bool]) -> "Lexicon":
        keep = list(keep)
        return Lexicon(*(column and list(compress(column, keep)) for column in self._columns))

    def without_sources(self, words: Collection[str]) -> "Lexicon":
        return self.where(source not in words for source in self.sources)

    def word_by_word(self) -> "Lexicon":
        """Pair each word of an entry with each word of its translation."""
        if not any(" " in source or " " in target for source, target in self):
            return self
        return Lexicon.of(
            pair for one, other in self for pair in product(one.split(), other.split())
        )

    @cached_property
    def entries(self) -> "Lexicon":
        """The pairs that people gave, without those from links."""
        return self.where(each != "links" for each in self.origins) if self.origins else self

    def translations(self) -> dict[str, list[str]]:
        """Return the targets of each source word. The index is built once, and is shared."""
        return self._index

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for source, target in self:
            groups.setdefault(source, []).append(target)
        return groups

    def rows(self, source_index: Mapping[str, int], target_index: Mapping[str, int]) -> np.ndarray:
        """Return the pairs of which both words are indexed, as an (m, 2) array."""
        pairs = self.all_rows(source_index, target_index)
        return pairs[(pairs >= 0).all(axis=1)]

    def all_rows(
        self, source_index: Mapping[str, int], target_index: Mapping[str, int]
    ) -> np.ndarray:
        """As `rows`, with -1 for a word that is not indexed."""
        columns = rows_in(source_index, self.sources), rows_in(target_index, self.targets)
        return np.stack(columns, axis=1)


def lexicon_between(lexicons: Mapping[LanguagePair, Lexicon], source: str, target: str) -> Lexicon:
    """Return the pairs from ``source`` to ``target``, whichever way round they are kept."""
    if (target, source) in lexicons:
        return lexicons[target, source].reversed()
    return lexicons.get((source, target), Lexicon([], []))
