"""Translation pairs between two languages, spelled as their corpora spell them."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np

from isogloss.errors import InputError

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


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Distinct pairs: ``sources[i]`` translates to ``targets[i]``."""

    sources: list[str]
    targets: list[str]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Lexicon":
        """Keep each pair once, and drop those with an empty side."""
        distinct = [pair for pair in dict.fromkeys(pairs) if pair[0] and pair[1]]
        return cls([pair[0] for pair in distinct], [pair[1] for pair in distinct])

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
        return Lexicon(self.targets, self.sources)

    def where(self, keep: Iterable[bool]) -> "Lexicon":
        keep = list(keep)
        return Lexicon(list(compress(self.sources, keep)), list(compress(self.targets, keep)))

    def without_sources(self, words: Collection[str]) -> "Lexicon":
        return self.where(source not in words for source in self.sources)

    def translations(self, words: Collection[str] | None = None) -> dict[str, list[str]]:
        """Group the targets by source word, for ``words`` only if given."""
        groups: dict[str, list[str]] = {}
        for source, target in self:
            if words is None or source in words:
                groups.setdefault(source, []).append(target)
        return groups

    def rows(self, source_index: Mapping[str, int], target_index: Mapping[str, int]) -> np.ndarray:
        """Return the pairs of which both words are indexed, as an (m, 2) array."""
        columns = [
            np.fromiter(map(index.get, words, repeat(-1)), np.int64, len(words))
            for index, words in ((source_index, self.sources), (target_index, self.targets))
        ]
        pairs = np.stack(columns, axis=1)
        return pairs[(pairs >= 0).all(axis=1)]


def lexicon_between(lexicons: Mapping[LanguagePair, Lexicon], source: str, target: str) -> Lexicon:
    """Return the pairs from ``source`` to ``target``, whichever way round they are kept."""
    if (target, source) in lexicons:
        return lexicons[target, source].reversed()
    return lexicons.get((source, target), Lexicon([], []))
