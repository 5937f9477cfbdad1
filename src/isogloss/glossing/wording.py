"""How the glosses of stems show in free translations, and so what an unknown stem may mean."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import log, log1p

from anyascii import anyascii
from rapidfuzz.distance import Prefix
from rapidfuzz.fuzz import ratio

from isogloss.glossing.clues import Token
from isogloss.text.interlinear import gloss_words

GUESS_FEATURES = (
    *("copy", "rewritten", "rewrite", "rewrite_uses", "known_gloss", "known_word", "letters"),
    *("uses", "glossed", "claimed", "distance", "order", "likeness", "capital", "name", "piece"),
    *("unclaimed", "unknowns", "translated", "names_copied"),
)

_LONGEST_ENDING = 3
_MOST_WORDS = 40


def is_form(word: str, gloss: str) -> bool:
    """Whether a translation's word may be a gloss with another ending, as "lived" is of "live"."""
    if word[:3] != gloss[:3]:
        return word[:-1] == gloss or word[:-2] == gloss
    shared = Prefix.similarity(word, gloss)
    return len(gloss) - shared <= 2 - (shared < 4) and len(word) - shared <= _LONGEST_ENDING + 1


class Translation:
    def __init__(self, written: Sequence[str]) -> None:
        self.written, self.words = written, tuple(word.lower() for word in written)
        self._by_opening: dict[str, list[int]] = {}
        for at, word in enumerate(self.words):
            self._by_opening.setdefault(word[:2], []).append(at)

    def places(self, gloss: str) -> list[list[int]]:
        """For each word of a gloss, where the translation has it."""
        return [
            [at for at in self._by_opening.get(part[:2], ()) if is_form(self.words[at], part)]
            for part in gloss_words(gloss)
        ]


@dataclass
class Wording:
    """Counts of single words: of ``glosses`` and of those ``found`` in their translation, and of
    translations' ``words`` and of those ``glossed``. ``endings`` has how the two differ.
    """

    glosses: dict[str, int] = field(default_factory=dict)
    found: dict[str, int] = field(default_factory=dict)
    words: dict[str, int] = field(default_factory=dict)
    glossed: dict[str, int] = field(default_factory=dict)
    endings: dict[str, dict[str, int]] = field(default_factory=dict)
    names: dict[str, int] = field(default_factory=dict)  # Those "copied" as their gloss, and "all".

    def add(self, glosses: Collection[str], translation: Translation) -> None:
        if not translation.words:
            return
        claimed = set()
        for gloss in glosses:
            places = translation.places(gloss)
            _count(self.glosses, gloss)
            if any(places):
                _count(self.found, gloss)
            for part, own in zip(gloss_words(gloss), places, strict=True):
                for word in {translation.words[at] for at in own}:
                    claimed.add(word)
                    if word not in self.glossed:
                        self._add_endings(word, part)
        for word in set(translation.words):
            _count(self.words, word)
            if word in claimed:
                _count(self.glossed, word)

    def add_name(self, written: str, gloss: str) -> None:
        _count(self.names, "all")
        if written == gloss:
            _count(self.names, "copied")

    def _add_endings(self, word: str, gloss: str) -> None:
        shared = Prefix.similarity(word, gloss)
        for start in range(max(len(word) - _LONGEST_ENDING - 1, 2), min(shared + 1, len(word))):
            _count(self.endings.setdefault(word[start:], {}), gloss[start:])

    def evidence(self, gloss: str, translation: Translation) -> tuple[float, float]:
        """The share of a gloss's words that the translation has, and log odds from that."""
        if not (translation.words and (places := translation.places(gloss))):
            return 0.0, 0.0
        usual = (self.found.get(gloss, 0) + 1.2) / (self.glosses.get(gloss, 0) + 2)
        share = sum(map(bool, places)) / len(places)
        by_chance = (max(self.words.get(each, 0) for each in gloss_words(gloss)) + 1) ** -0.25
        return share, share * 3 * by_chance if share else log(1 - usual)

    def guesses(
        self,
        token: Token,
        piece: str,
        translation: Translation,
        claimed: Collection[int],
        place: tuple[float, float, int],
    ) -> Iterator[tuple[str, list[float]]]:
        """Yield glosses for an unknown stem, each with its `GUESS_FEATURES`.

        ``claimed`` are the translation's places that other words account for. ``place`` has the
        word's share of the way through its sentence and through its unknown words, and their count.
        """
        words, roman = translation.words, anyascii(piece).lower()
        free = [at for at, word in enumerate(words) if at not in claimed and self._rate(word) > 0.3]
        copied = (self.names.get("copied", 0) + 0.5) / (self.names.get("all", 0) + 1)
        shared = [token.is_name, len(piece), log1p(len(free)), log(place[2]), bool(words), copied]
        own = piece.capitalize() if token.written[:1].isupper() else piece
        yield own, [1, 0, 0, 0, 0, 0, len(own), 0, 0, 0, 0, 0, 0, own != piece, *shared]
        nearest = sorted(range(len(words)), key=lambda at: abs(at / len(words) - place[0]))
        for at in nearest[:_MOST_WORDS]:
            word, written = words[at], translation.written[at]
            rank = (sum(each < at for each in free) + 0.5) / (len(free) + (at not in free))
            likeness = ratio(roman, anyascii(word)) / 100
            about = [
                *(len(word), log1p(self.words.get(word, 0)), self._rate(word), at in claimed),
                *(abs((at + 0.5) / len(words) - place[0]), abs(rank - place[1]), likeness),
                written != word and at > 0,
            ]
            is_name = written != word and (at > 0 or likeness > 0.7)
            for gloss, share, uses in self._rewritten(word):
                gloss = written if is_name and gloss == word else gloss
                rewrite = [0, gloss.lower() != word, share, log1p(uses)]
                known = [gloss in self.glosses, gloss.lower() in self.words or gloss in words]
                yield gloss, [*rewrite, *known, *about, *shared]

    def _rate(self, word: str) -> float:
        return (self.glossed.get(word, 0) + 0.6) / (self.words.get(word, 0) + 1)

    def _rewritten(self, word: str) -> Iterator[tuple[str, float, int]]:
        """The word, and it with the endings that glosses have had for its own."""
        shares, uses = {word: 1.0}, 0
        for start in reversed(range(max(len(word) - _LONGEST_ENDING - 1, 2), len(word))):
            if counts := self.endings.get(word[start:]):
                uses = sum(counts.values())
                mixed = Counter({form: share / (uses + 1) for form, share in shares.items()})
                mixed.update({word[:start] + end: n / (uses + 1) for end, n in counts.items()})
                shares = dict(mixed)
        return ((form, p, uses) for form, p in shares.items() if p > 0.12 or form == word)


def _count(counts: dict[str, int], key: str) -> None:
    counts[key] = counts.get(key, 0) + 1
