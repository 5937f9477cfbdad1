"""Learns which characters make no difference to a word, from a dictionary and a text."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from itertools import combinations, islice
from typing import TypeVar

import numpy as np

from isogloss.text.interchange import interchanged
from isogloss.text.look_alikes import look_alikes
from isogloss.text.spelling import Fold, Folds
from isogloss.text.words import code_points

Meanings = Mapping[str, Collection[str]]
"""Each headword's translations."""

_Value = TypeVar("_Value")

_MOST_WORDS = 30_000  # Of the text, beside the headwords, as evidence.
_ONE_SIDED = 3  # One side writes a mark this many times as often as the other.
_COMMONEST = 40  # A letter is judged by this many words.
_JOINED_SHARE = 0.05  # Of the phrases, are written with underscores in the text.
_SIGNED_SHARE = 0.02  # Of the headwords, have a sign that the text leaves out.


def learn_variants(counts: Mapping[str, int], meanings: Meanings) -> tuple[Folds, Folds]:
    """Return a rule's ``same`` and ``similar``. ``counts`` are the text's, commonest word first."""
    rarer = {word: counts[word] for word in meanings if word in counts}
    evidence = _Evidence(dict(islice(counts.items(), _MOST_WORDS)) | rarer, meanings)
    unwritten, unlisted = evidence.optional_marks()
    rates = evidence.in_text + evidence.in_dictionary
    pairs = [
        *evidence.alike(Fold(tuple((unwritten | unlisted).items()))),
        *interchanged(counts, evidence.meanings, rates),
    ]
    same = unwritten | _toward_one(pairs, rates)
    phrases = [word.replace(" ", "_") for word in meanings if " " in word]
    if sum(phrase in counts for phrase in phrases) > _JOINED_SHARE * len(phrases):
        same["_"] = " "
    return tuple(sorted(same.items())), tuple(sorted(unlisted.items()))


class _Evidence:
    """The words of both sides, in groups that differ only by marks and look-alikes."""

    def __init__(self, counts: Mapping[str, int], meanings: Meanings) -> None:
        self.counts = _typed_keys(counts)
        self.meanings = _typed_keys(meanings)
        self.in_text = _rates(self.counts, self.counts.values())
        self.in_dictionary = _rates(self.meanings, [1] * len(self.meanings))
        self.characters = sorted(self.in_text + self.in_dictionary)
        letters = [each for each in self.characters if each.isalnum()]
        self.look_alikes = [] if "".join(letters).isascii() else look_alikes(letters)
        self.shape = {letter: group[0] for group in self.look_alikes for letter in group}
        self.groups = self._groups()

    def _groups(self) -> dict[str, list[str]]:
        words = [*self.counts, *(word for word in self.meanings if word not in self.counts)]
        table = {ord(each): self._bare(each) for each in self.characters}
        keys = _translated(words, table)
        sizes, groups, of_word = Counter(keys), dict[str, list[str]](), {}
        for key, word in zip(keys, words, strict=True):
            if sizes[key] > 1:
                of_word[word] = groups.setdefault(key, [])
                of_word[word].append(word)
        return of_word

    def _bare(self, character: str) -> str:
        shape = self.shape.get(character, character)
        base = _without(shape, _marks(shape))
        return self.shape.get(base, base)

    def optional_marks(self) -> tuple[dict[str, str], dict[str, str]]:
        """Return the marks that only the dictionary writes, and those that only the text does."""
        agree, differ = Counter[str](), Counter[str]()
        marked = {each: set(_marks(each)) for each in self.characters if _marks(each)}

        def marks_in(word: str) -> list[str]:
            return [mark for each in word if each in marked for mark in marked[each]]

        for word in self.meanings if marked else ():
            if word not in self.groups and marked.keys().isdisjoint(word):
                continue
            found = self._in_text(word)
            if found == word:
                agree.update(set(marks_in(word)))
            elif found and _shapes(word, self.shape) != _shapes(found, self.shape):
                own, its = marks_in(word), marks_in(found)
                for mark in {*own, *its}:
                    (agree if own.count(mark) == its.count(mark) else differ)[mark] += 1
        # One word proves nothing about a mark that is part of a letter, and a few about a hyphen.
        loose = {each for each in marked if unicodedata.combining(each)}
        signs = {each for each in marked if unicodedata.category(each)[0] in "PS"}
        least = dict.fromkeys(signs, max(2, _SIGNED_SHARE * len(self.meanings)))
        least |= dict.fromkeys(loose, 1)
        marks = {m for m, n in differ.items() if n > 2 * agree[m] and n >= least.get(m, 2)}

        def written_by(one: Counter[str], other: Counter[str]) -> dict[str, str]:
            def is_one_sided(characters: list[str]) -> bool:
                rates = [sum(side[each] for each in characters) for side in (one, other)]
                return rates[0] > _ONE_SIDED * rates[1]

            own = {m for m in marks if is_one_sided([c for c in marked if m in marked[c]])}
            own |= {mark for mark in marks & loose if is_one_sided([mark])}
            # The acute marks stress in Macedonian, and yet ќ is a letter.
            return {c: _without(c, own) for c in marked if marked[c] & own and is_one_sided([c])}

        sides = self.in_dictionary, self.in_text
        return written_by(*sides), written_by(*sides[::-1])

    def _in_text(self, headword: str) -> str | None:
        """Return the spelling under which the text seems to have a headword."""
        commonest = self.groups.get(headword, [headword])[0]
        if commonest not in self.counts:
            return None
        is_rare = self.counts.get(headword, 0) * _ONE_SIDED < self.counts[commonest]
        return commonest if is_rare else headword

    def alike(self, fold: Fold) -> Iterator[tuple[str, str]]:
        """Yield the look-alikes that are one letter here. Turkish has both ı and i."""
        twins: dict[tuple[str, str], dict[str, str]] = {}
        for word, group in self.groups.items():
            if word is group[0]:
                for pair in combinations(group[:_COMMONEST], 2):
                    for one, other in self._differences(*map(fold, pair)):
                        twins.setdefault((one, other), {}).setdefault(*pair)
                        twins.setdefault((other, one), {}).setdefault(*pair[::-1])
        for (letter, other), twin in twins.items():
            least = 2 if _is_latin(letter) and _is_latin(other) and min(letter, other) <= "z" else 1
            if not self._told_apart(twin) and (
                self._replaced_in_text(letter, twin) >= least or self._mixed(letter, twin) > least
            ):
                yield letter, other

    def _differences(self, word: str, other: str) -> set[tuple[str, str]]:
        if len(word) != len(other) or (word + other).isascii():
            return set()
        pairs = {pair for pair in zip(word, other, strict=True) if pair[0] != pair[1]}
        alike = all(self.shape.get(one, one) == self.shape.get(two, two) for one, two in pairs)
        # The Russian "сор" is no way to write "cop".
        is_foreign = set(word).isdisjoint(other) and _script(word[0]) != _script(other[0])
        return {p for p in pairs if not "".join(p).isascii()} if alike and not is_foreign else set()

    def _told_apart(self, twin: Mapping[str, str]) -> bool:
        pairs = [pair for pair in twin.items() if all(word in self.meanings for word in pair)]
        differing = sum({*self.meanings[a]}.isdisjoint(self.meanings[b]) for a, b in pairs)
        # One such pair stays apart whatever is folded, and so need not stop the folding.
        return differing > max(1, len(pairs) - differing)

    def _replaced_in_text(self, letter: str, twin: Mapping[str, str]) -> int:
        """Count the headwords that the text writes with the other letter, if most are so."""
        replaced = kept = 0
        for word in (word for word in self.meanings if letter in word):
            own, other = self.counts.get(word, 0), self.counts.get(twin.get(word, ""), 0)
            replaced += other > _ONE_SIDED * own
            kept += other <= _ONE_SIDED * own and own > 0
        return replaced if replaced > kept else 0

    def _mixed(self, letter: str, twin: Mapping[str, str]) -> int:
        """Count the letter's commonest words that are as often written otherwise, if most are."""
        if len(twin) < 2:
            return 0
        words = list(islice((word for word in self.counts if letter in word), _COMMONEST))
        mixed = sum(2 * self.counts.get(twin.get(w, ""), 0) >= self.counts[w] for w in words)
        return mixed if mixed >= 0.7 * len(words) else 0


def _typed_keys(by_word: Mapping[str, _Value]) -> Mapping[str, _Value]:
    words = list(by_word)
    if (keys := Fold().of_all(words)) == words:
        return by_word
    first = dict(zip(reversed(keys), reversed(list(by_word.values())), strict=True))
    return {key: first[key] for key in keys}


def _rates(words: Collection[str], counts: Iterable[int]) -> Counter[str]:
    """Return how often each character occurs in a word, on average."""
    if not words:
        return Counter()
    weights = np.fromiter(counts, float, len(words))
    lengths = np.fromiter(map(len, words), int, len(words)) + 1
    shares = np.repeat(weights / weights.sum(), lengths)[:-1]
    rates = np.bincount(code_points("\n".join(words)), shares)
    return Counter({chr(code): rates[code] for code in np.flatnonzero(rates) if code != 10})


def _translated(words: list[str], table: Mapping[int, str]) -> list[str]:
    """`str.translate` for many words, where each character becomes one or none."""
    if not table:
        return words
    codes = np.full(max(*table, 10) + 1, 10, "<u4")
    codes[list(table)] = [ord(other or "\0") for other in table.values()]
    found = codes[code_points("\n".join(words))]
    return found[found > 0].tobytes().decode("utf-32-le", "surrogatepass").split("\n")


def _marks(character: str) -> str:
    """Accents, points, joiners and signs. Vowel signs have no combining class: they are letters."""
    if character not in " _" and unicodedata.category(character)[0] in "PSC":
        return character
    return "".join(filter(unicodedata.combining, unicodedata.normalize("NFD", character)))


def _without(character: str, marks: Container[str]) -> str:
    if character in marks or not _marks(character):
        return "" if character in marks else character
    parts = unicodedata.normalize("NFD", character)
    return unicodedata.normalize("NFC", "".join(each for each in parts if each not in marks))[:1]


def _shapes(word: str, shape: Mapping[str, str]) -> list[str]:
    return [shape.get(each, each) for each in word]


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _is_latin(letter: str) -> bool:
    return _script(letter) == "LATIN"


def _toward_one(pairs: Iterable[tuple[str, str]], rates: Counter[str]) -> dict[str, str]:
    """Choose one letter for each set that the pairs join."""
    sets: dict[str, set[str]] = {}
    for pair in pairs:
        joined = set(pair).union(*(sets.get(letter, ()) for letter in pair))
        sets |= dict.fromkeys(joined, joined)
    folds = {}
    for letter, letters in sets.items():
        ranked = sorted(letters, key=lambda each: (-rates[each], each))
        # Words in ASCII are never folded, so a Latin set must end there, and no other may.
        chosen = min(ranked, key=lambda each: each.isascii() != _is_latin(ranked[0]))
        if letter != chosen and (letter + chosen).isascii() == "".join(letters).isascii():
            folds[letter] = chosen
    return folds
