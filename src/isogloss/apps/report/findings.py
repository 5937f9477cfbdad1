"""What the report says of a pair of languages, as plain data."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import evenly, sampled
from isogloss.evaluate.translation import Precision, TranslationScore, WordResult, score_lexicon
from isogloss.space.space import Space
from isogloss.text.lexicon import Lexicon, lexicon_between
from isogloss.words.suggestions import Suggestion

_SAMPLES = 12
_FITTED_WORDS = 1000
_HUB_QUERIES = 2000
_WORDS_PER_BAND = 25
_MOST_BANDS = 6


@dataclass(frozen=True)
class Hubs:
    """Target words, with the number of ``queries`` that put each first by cosine and in the end."""

    queries: int
    words: list[tuple[str, int, int]]


@dataclass(frozen=True)
class Findings:
    source: str
    target: str
    dictionary: Lexicon
    usable_pairs: int
    tested: bool  # Otherwise ``score`` is on words of the training dictionary.
    score: TranslationScore | None
    bands: dict[str, Precision]
    right: list[WordResult]
    wrong: list[WordResult]
    unlisted: dict[str, list[Suggestion]]
    hubs: Hubs

    @property
    def errors(self) -> int:
        """The number of words of which ``wrong`` is a sample."""
        results = self.score.results if self.score else ()
        return sum(each.covered and each.rank != 1 for each in results)


def examine(space: Space, source: str, target: str, test: TranslationScore | None) -> Findings:
    dictionary = lexicon_between(space.lexicons, source, target).entries
    usable = dictionary.rows(space[source].index, space[target].index)
    score, listed = test, set(dictionary.sources)
    if test is None and len(usable):
        rows = sampled(np.unique(usable[:, 0]).tolist(), _FITTED_WORDS)
        words = {space[source].words[row] for row in rows}
        sample = dictionary.where(word in words for word in dictionary.sources)
        score = score_lexicon(space, sample, source, target)
    covered = [each for each in score.results if each.covered] if score else []
    covered.sort(key=lambda each: each.frequency_rank or 0)
    tested = test.results if test else ()
    known = listed.union(each.word for each in tested)
    candidates = (w for w in space[source].words if w not in known and any(map(str.isalpha, w)))
    unlisted = list(islice(candidates, _SAMPLES))
    return Findings(
        source=source,
        target=target,
        dictionary=dictionary,
        usable_pairs=len(usable),
        tested=test is not None,
        score=score,
        bands=_frequency_bands(covered, space[source].counts),
        right=sampled([each for each in covered if each.rank == 1], _SAMPLES),
        wrong=sampled([each for each in covered if each.rank != 1], _SAMPLES),
        unlisted=dict(zip(unlisted, space.translate_all(unlisted, source, target, 3), strict=True)),
        hubs=_hubs(space, source, target),
    )


def _frequency_bands(
    by_frequency: list[WordResult], counts: np.ndarray | None
) -> dict[str, Precision]:
    """A word that only the dictionary has stands last in the vocabulary, but has no frequency."""
    seen = [e for e in by_frequency if counts is None or counts[e.frequency_rank or 0]]
    unseen = [e for e in by_frequency if counts is not None and not counts[e.frequency_rank or 0]]
    return _equal_bands(seen) | ({"Never seen": Precision.of(unseen)} if unseen else {})


def _equal_bands(by_frequency: list[WordResult]) -> dict[str, Precision]:
    """Fixed bands would put all of a small vocabulary in one or two."""
    if not by_frequency:
        return {}
    count = min(max(len(by_frequency) // _WORDS_PER_BAND, 1), _MOST_BANDS)
    edges = [*evenly(len(by_frequency), count).tolist(), len(by_frequency)]
    bands = {}
    for start, stop in pairwise(edges):
        first, last = (1 + (by_frequency[i].frequency_rank or 0) for i in (start, stop - 1))
        bands[f"{first:,}–{last:,}"] = Precision.of(by_frequency[start:stop])
    return bands


def _hubs(space: Space, source: str, target: str) -> Hubs:
    queries, answers = space[source].words[:_HUB_QUERIES], space[target]
    nearest = top_k(space[source].unit_vectors[:_HUB_QUERIES], answers.unit_vectors, 1)[0]
    by_cosine = Counter(answers.words[row] for row in nearest[:, 0].tolist())
    lists = space.translate_all(queries, source, target, 1, vectors_only=True)
    first = Counter(found[0].word for found in lists if found)
    most = Counter(by_cosine | first).most_common(8)
    return Hubs(len(queries), [(word, by_cosine[word], first[word]) for word, _ in most])
