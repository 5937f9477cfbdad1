"""The small words that a translation puts around a word's own, as "did not" around "die".

One logistic model gives their chances from a word's morphemes and its neighbours. It also says how
the translation of the stem ends, which is where English keeps number and tense.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import combinations, pairwise, permutations

import numpy as np
from scipy.sparse import csr_array

from isogloss.glossing.context import hashed, hashes
from isogloss.morphology.model import Analysis, Morpheme
from isogloss.store.records import check_array
from isogloss.text.lexicon import LanguagePair

NEIGHBOURS = -1, 1
NEGATIONS = frozenset(["not", "no", "never", "nothing", "neither", "nor", "none", "without"])
"""English says "not" in so many ways that none may be likely, where one of them is sure."""

_SHORTENED = {"ca": "can", "wo": "will", "sha": "shall"}
_EDGE_LETTERS = 5
_COPIES = 5  # So that one feature learns as fast as several.
_INNER = 5  # Where a second or third prefix may start.
_POSSIBLE, _MOST_WORDS, _STEPS = 0.15, 5, 16
_WORTH, _WORTH_BESIDE_SMALL = 0.27, 0.42  # The chance from which a small word is worth showing.
_NEGATED = 0.27  # The chance of any negation from which one is shown, however awkward.
_AWKWARD, _USUAL_JOINT = 0.35, 0.03  # The cost of a joint that is far below this share of uses.
_LEAST_FRAMING = 0.2  # Of a small word's uses, those beside a stem's translation.
_ALWAYS_FRAMING = 20
_LEAST_WEIGHT = 0.4  # That shows an affix to stand for a small word.


def uncontracted(word: str) -> tuple[str, ...]:
    """Part an English contraction, so that its "not" is the same as any other."""
    if word == "cannot":
        return "can", "not"
    verb = word.removesuffix("n't")
    return (_SHORTENED.get(verb, verb), "not") if verb and verb != word else (word,)


def own_features(analysis: Analysis, common: Container[str]) -> list[str]:
    """A common word speaks for itself, and would teach wrongly what its letters mean in others."""
    word, morphemes = analysis.word, analysis.morphemes
    if word in common:
        return [f"common {word} {copy}" for copy in range(_COPIES)]
    stem = next((at for at, each in enumerate(morphemes) if each.kind == "stem"), 0)
    before, after = (
        "".join(m.text for m in own) for own in (morphemes[:stem], morphemes[stem + 1 :])
    )
    sizes = range(1, min(len(word), _EDGE_LETTERS + 1))
    return [
        *(f"word {word}", f"lemma {analysis.lemma}", f"before {before}", f"after {after}"),
        *dict.fromkeys(f"{each.kind} {each.text}" for each in morphemes),
        *(f"opens {word[:size]}" for size in sizes),
        *(f"at {at} {word[at : at + 2]}" for at in range(1, min(len(word) - 4, _INNER))),
        *(f"ends {word[-size:]}" for size in sizes[:-1]),
    ]


def neighbour_features(word: str, side: int, common: Container[str]) -> list[str]:
    """Not its affixes, or a word would learn to take the "not" of the verb beside it."""
    name = word if not word or word in common else "<rare>"
    return [f"{side} {name} {copy}" for copy in range(2)]


def neighbours(tokens: np.ndarray, starts: np.ndarray, side: int, edge: int) -> np.ndarray:
    """The token that stands ``side`` places from each, or ``edge`` beyond its sentence."""
    line, at = np.arange(len(starts) - 1).repeat(np.diff(starts)), np.arange(len(tokens)) + side
    is_inside = (at >= starts[line]) & (at < starts[line + 1])
    return np.where(is_inside, tokens[at.clip(0, len(tokens) - 1)], edge)


def feature_table(features: Sequence[Sequence[str]], keys: np.ndarray) -> csr_array:
    """A row for each list, with ones for its features that are among the sorted ``keys``."""
    own = hashes(each for row in features for each in row)
    columns = keys.searchsorted(own).clip(max=len(keys) - 1)
    starts = np.cumsum([0, *map(len, features)])
    is_known = (keys[columns] == own).astype(np.float32)
    table = csr_array((is_known, columns, starts), (len(features), len(keys)))
    table.eliminate_zeros()
    return table


@dataclass(frozen=True)
class Frames:
    """The labels are the small ``words``, and then the ``endings``. Features go by their hashes.

    ``precedes`` counts, within one word's translation, each small word before each other, and
    ``joints`` just before. The last row and column are for the stem's own translation, and the
    diagonal has their uses.
    """

    pair: LanguagePair
    words: list[str]
    endings: list[str]
    common: list[str]
    keys: np.ndarray
    starts: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    usual: np.ndarray  # Each label's share of the words.
    precedes: np.ndarray
    joints: np.ndarray

    def __post_init__(self) -> None:
        size = len(self.words) + len(self.endings)
        check_array(self.keys, "u", None)
        check_array(self.starts, "i", len(self.keys) + 1)
        check_array(self.labels, "u", None)
        check_array(self.weights, "f", len(self.labels))
        check_array(self.bias, "f", size)
        check_array(self.usual, "f", size)
        for table in self.precedes, self.joints:
            check_array(table, "f", len(self.words) + 1, len(self.words) + 1)
        self._table.check_format(full_check=True)

    @cached_property
    def _table(self) -> csr_array:
        arrays = self.weights.astype(np.float32), self.labels.astype(np.int32), self.starts
        return csr_array(arrays, (len(self.keys), len(self.bias)))

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(self.common)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    @cached_property
    def is_framing(self) -> np.ndarray:
        """Not so a word such as "said", which is common but stands for a stem itself."""
        beside = self.precedes[:-1, -1] + self.precedes[-1, :-1]
        is_commonest = np.arange(len(beside)) < _ALWAYS_FRAMING
        return is_commonest | (beside >= _LEAST_FRAMING * self.precedes.diagonal()[:-1])

    @cached_property
    def _phrased(self) -> Callable[[tuple[int, ...]], tuple[float, tuple[int, ...]]]:
        """Gives some labels their commonest order, with the cost of its awkward joints."""
        uses = self.precedes.diagonal()
        usual = _USUAL_JOINT * np.minimum.outer(uses, uses) + 1
        costs = (_AWKWARD * (1 - self.joints / usual).clip(min=0)).tolist()
        are_rivals = self.precedes + self.precedes.T < usual / 3
        lateness = np.log((self.precedes.T + 0.5) / (self.precedes + 0.5)).clip(-2, 2)

        rarity = -np.log((self.joints + 0.5) / (uses[:, None] + 10))

        def oddness(order: tuple[int, ...]) -> float:
            return sum(lateness[p] for p in combinations(order, 2)) + sum(
                rarity[p] for p in pairwise(order)
            )

        @lru_cache(20_000)
        def phrased(labels: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
            order = min(permutations(labels), key=oddness)
            rivals = sum(are_rivals[pair] for pair in combinations(labels, 2))
            return sum(costs[a][b] for a, b in pairwise(order)) + _AWKWARD * rivals, order

        return phrased

    def _scores(self, features: Sequence[Sequence[str]]) -> np.ndarray:
        return (feature_table(features, self.keys) @ self._table).toarray()

    def chances(
        self, words: Sequence[Analysis], tokens: np.ndarray, starts: np.ndarray
    ) -> np.ndarray:
        """Each token's chance of each label. The tokens of all sentences index ``words``."""
        scores = (
            self._scores([own_features(each, self._common) for each in words])[tokens] + self.bias
        )
        spellings = [*(each.word for each in words), ""]
        for side in NEIGHBOURS:
            table = self._scores(
                [neighbour_features(each, side, self._common) for each in spellings]
            )
            scores += table[neighbours(tokens, starts, side, len(words))]
        return 1 / (1 + np.exp(-scores.clip(-30, 30)))

    def around(self, chances: np.ndarray, heads: np.ndarray) -> list[tuple[int, ...]]:
        """For each token, the labels of its likely small words in their order.

        Its main word stands among them as -1. ``heads`` has that word's own label, or -1.
        """
        chances = chances[:, : len(self.words)]
        # In whole steps, many tokens are alike and are worked out only once.
        steps = np.rint(chances * _STEPS).astype(np.uint8) * (chances >= _POSSIBLE)
        if negations := [at for at, word in enumerate(self.words) if word in NEGATIONS]:
            own = chances[:, negations]
            rows = np.flatnonzero((own.sum(axis=1) >= _NEGATED) & ~np.isin(heads, negations))
            steps[rows[:, None], negations] = 0
            steps[rows, np.array(negations)[own[rows].argmax(axis=1)]] = _STEPS * _MOST_WORDS
        steps[heads >= 0, heads[heads >= 0]] = 0
        return list(map(self._chosen, map(bytes, steps), heads.tolist()))

    @cached_property
    def _chosen(self) -> Callable[[bytes, int], tuple[int, ...]]:
        @lru_cache(1 << 15)
        def chosen(steps: bytes, head: int) -> tuple[int, ...]:
            worth = _WORTH_BESIDE_SMALL if head >= 0 and self.is_framing[head] else _WORTH
            gains = {at: each / _STEPS - worth for at, each in enumerate(steps) if each}
            labels = sorted(nlargest(_MOST_WORDS, gains, key=gains.__getitem__))
            most = 0.0
            best: tuple[int, ...] = (head,)
            for size in range(1, min(len(labels), _MOST_WORDS - 1) + 1):
                for some in combinations(labels, size):
                    if (gain := sum(map(gains.__getitem__, some))) > most:
                        cost, order = self._phrased((head, *some))
                        most, best = max((most, best), (gain - cost, order))
            return tuple(-1 if at == head else at for at in best)

        return chosen

    def owner(self, morphemes: Sequence[Morpheme], label: int) -> int | None:
        """The place of the affix that stands for a small word, if one does."""
        weights = {
            at: sum(self._weights_of(each).get(label, 0) for each in _features_of(morphemes, at))
            for at, morpheme in enumerate(morphemes)
            if morpheme.kind != "stem"
        }
        best = max(weights, key=weights.__getitem__, default=None)
        return best if best is not None and weights[best] >= _LEAST_WEIGHT else None

    @cached_property
    def _weights_of(self) -> Callable[[str], dict[int, float]]:
        @lru_cache(1 << 12)
        def weights_of(feature: str) -> dict[int, float]:
            key = np.uint64(hashed(feature))
            first, end = self.starts[
                [self.keys.searchsorted(key), self.keys.searchsorted(key, "right")]
            ]
            labels, weights = self.labels[first:end].tolist(), self.weights[first:end].tolist()
            return dict(zip(labels, weights, strict=True))

        return weights_of


def _features_of(morphemes: Sequence[Morpheme], at: int) -> Iterator[str]:
    """The affix's own, and those of the word's edge that end in it."""
    own, word = morphemes[at], "".join(each.text for each in morphemes)
    start = sum(len(each.text) for each in morphemes[:at])
    yield f"{own.kind} {own.text}"
    if any(each.kind == "stem" for each in morphemes[at:]):
        yield from (f"opens {word[: start + size + 1]}" for size in range(len(own.text)))
    else:
        yield from (f"ends {word[start + size :]}" for size in range(len(own.text)))
