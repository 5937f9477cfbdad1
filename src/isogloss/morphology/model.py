"""What a language's morphology is asked, and what is stored of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from isogloss.core.network import Network
from isogloss.morphology.clitics import Clitics
from isogloss.morphology.families import Lemma, lemmas_of
from isogloss.morphology.judging import Bases, Trial, is_analysable, networks
from isogloss.morphology.morphemes import Affixes, stem_of
from isogloss.morphology.rules import Rules
from isogloss.morphology.sounds import to_letters
from isogloss.morphology.tallies import Shelf
from isogloss.store.records import check_array
from isogloss.text.grammar import Listed

_BLOCK = 4000  # Words that are judged at once. More would not stay in the processor's cache.
_FOR_AFFIXES = 10_000  # The commonest words, whose edges show the affixes.


@dataclass(frozen=True)
class Morpheme:
    """Only an affix that the lexicon lists has a ``gloss``."""

    text: str
    kind: Literal["stem", "prefix", "suffix", "clitic"] = "stem"
    gloss: str | None = None


@dataclass(frozen=True)
class Analysis:
    """A ``lemma`` that is not ``listed`` as a headword only stands for its family.

    ``confidence`` is the chance that the word belongs to it. The ``morphemes`` spell the word.
    """

    word: str
    lemma: str
    listed: bool
    confidence: float
    morphemes: tuple[Morpheme, ...]


class Tie(NamedTuple):
    lemma: str
    confidence: float


@dataclass(frozen=True, eq=False, repr=False)
class Morphology:
    """How one language builds its words, which it takes in the language's own spelling.

    ``spellings`` has a line for each word that it learned from, and then for each lemma that is
    none of them. ``given`` has the lemmas that a lexicon or a person stated.
    """

    spellings: str
    listed: np.ndarray
    lemma_rows: np.ndarray
    chances: np.ndarray
    shelf: Shelf
    rules: Rules
    clitics: Clitics
    given: dict[str, str] = field(default_factory=dict)
    affixes: list[Listed] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_array(self.listed, "b", None)
        check_array(self.lemma_rows, "i", len(self.listed))
        check_array(self.chances, "f", len(self.listed))

    def __repr__(self) -> str:
        return f"Morphology({len(self.listed)} words)"

    @cached_property
    def _spellings(self) -> list[str]:
        return self.spellings.split("\n")

    @cached_property
    def _learned(self) -> dict[str, Tie]:
        spellings = self._spellings
        lemmas = (spellings[row] for row in self.lemma_rows.tolist())
        ties = map(Tie, (self.given.get(each, each) for each in lemmas), self.chances.tolist())
        stated = {word: Tie(lemma, 1.0) for word, lemma in self.given.items()}
        return dict(zip(spellings, ties, strict=False)) | stated

    @cached_property
    def headwords(self) -> frozenset[str]:
        listed = (self._spellings[row] for row in np.flatnonzero(self.listed).tolist())
        return frozenset(self.given.get(each, each) for each in [*listed, *self.given])

    def ties(self, words: Iterable[str], judges: Sequence[Network] = ()) -> list[Tie]:
        """Return each word's lemma with its chance. No answer depends on the other words."""
        learned = self._learned
        hosts = [word if word in learned else self.clitics.split(word)[1] for word in words]
        new = [each for each in dict.fromkeys(hosts) if each not in learned and is_analysable(each)]
        judged: dict[str, Tie] = {}
        for start in range(0, len(new), _BLOCK):
            block = new[start : start + _BLOCK]
            judged.update(zip(block, self._judged(block, judges or networks()), strict=True))
        return [learned.get(host) or judged.get(host) or Tie(host, 1.0) for host in hosts]

    def lemmas(self, words: Iterable[str]) -> list[str]:
        return [each.lemma for each in self.ties(words)]

    @cached_property
    def _bases(self) -> Bases:
        return Bases(self._spellings[: len(self.listed)], np.asarray(self.listed))

    @cached_property
    def _by_sounds(self) -> dict[str, Lemma]:
        ties = map(self._learned.__getitem__, self._spellings)
        return {sounds: Lemma(*tie) for sounds, tie in zip(self._bases.sounds, ties, strict=False)}

    def _judged(self, words: list[str], judges: Sequence[Network]) -> list[Tie]:
        trial = Trial(words, self._bases, self.shelf.opened(), self.rules)
        for network in judges:
            trial.judge(network)
        found = lemmas_of(trial, lambda sounds: self._by_sounds.get(sounds) or _unseen(sounds))
        own = zip(words, trial.forms, found, strict=False)
        return [Tie(w if each.sounds == s else each.sounds or w, each.chance) for w, s, each in own]

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        families: dict[str, list[str]] = {}
        for word, tie in self._learned.items():
            families.setdefault(tie.lemma, []).append(word)
        return families

    def family(self, word: str) -> list[str]:
        """Return the common words and headwords with this word's lemma, the commonest first."""
        return list(self._families.get(self.lemmas([word])[0], ()))

    def analyse(self, words: Sequence[str]) -> list[Analysis]:
        return [
            Analysis(word, lemma, lemma in self.headwords, chance, self.morphemes(word, lemma))
            for word, (lemma, chance) in zip(words, self.ties(words), strict=True)
        ]

    def morphemes(self, word: str, lemma: str) -> tuple[Morpheme, ...]:
        """Cut a word that has this lemma."""
        before, host, after = ("", word, "") if word in self.headwords else self.clitics.split(word)
        start, end = self._stem(host, lemma)
        prefixes, suffixes = self._affixes
        start = prefixes.joint(host[:end], start)
        back = suffixes.joint(host[start:][::-1], len(host) - end)
        end, endings = len(host) - back, suffixes.pieces(host[::-1][:back])
        pieces = [
            self._morpheme(before, "clitic"),
            *(self._morpheme(each, "prefix") for each in prefixes.pieces(host[:start])),
            Morpheme(host[start:end]),
            *(self._morpheme(each[::-1], "suffix") for each in reversed(endings)),
            self._morpheme(after, "clitic"),
        ]
        return tuple(each for each in pieces if each.text)

    def _stem(self, word: str, lemma: str) -> tuple[int, int]:
        """A lemma has affixes of its own if most of its forms lack them, as Swahili ku- does."""
        if not is_analysable(word):
            return 0, len(word)
        if lemma not in self._stems:
            forms = [each for each in self._families.get(lemma, ())[:20] if each != lemma]
            spans = [(0, len(lemma)), *(stem_of(lemma, each) for each in forms)]
            starts, ends = (sorted(each) for each in zip(*spans, strict=True))
            middle = len(spans) // 2
            stem = lemma[starts[middle] : ends[-1 - middle]]
            self._stems[lemma] = stem if len(stem) > 1 else lemma
        return stem_of(word, self._stems[lemma])

    @cached_property
    def _stems(self) -> dict[str, str]:
        return {}

    @cached_property
    def _affixes(self) -> tuple[Affixes, Affixes]:
        fronts, backs = [], []
        for word in self._spellings[: min(len(self.listed), _FOR_AFFIXES)]:
            start, end = self._stem(word, self._learned[word].lemma)
            fronts.append((word, start))
            backs.append((word[::-1], len(word) - end))
        prefixes = [text for kind, text in self._glosses if kind == "prefix"]
        suffixes = [text[::-1] for kind, text in self._glosses if kind == "suffix"]
        return Affixes(fronts, prefixes), Affixes(backs, suffixes)

    @cached_property
    def _glosses(self) -> dict[tuple[str, str], str | None]:
        """Affixes that are spelled alike keep all their glosses, as nothing here can choose."""
        found: dict[tuple[str, str], dict[str, None]] = {}
        for each in self.affixes:
            for form in each.headword, *each.forms:
                found.setdefault((each.kind, form), {}).update(dict.fromkeys(each.glosses[:1]))
        return {key: "/".join(glosses) or None for key, glosses in found.items()}

    def _morpheme(self, text: str, kind: Literal["prefix", "suffix", "clitic"]) -> Morpheme:
        bare = text.strip("=")
        gloss = self._glosses.get((kind, bare)) or self._glosses.get(("clitic", bare))
        return Morpheme(text, kind, gloss)


def _unseen(sounds: str) -> Lemma:
    return Lemma(to_letters(sounds) or "", 1.0)
