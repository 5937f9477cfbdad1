"""Word translation, scored without the dictionary's own entries."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from isogloss.core.neighbours.search import CSLS_NEIGHBOURS, rows_per_block
from isogloss.core.numerics import blocks, unit
from isogloss.formats.dictionaries.read import DictionarySource, read_dictionary
from isogloss.formats.sources import Encoding, Source
from isogloss.formats.tables.write import check_table, write_rows
from isogloss.inputs.lexicons import check_coverage, spelled
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.version import __version__
from isogloss.words.features import CANDIDATES

logger = logging.getLogger(__name__)

_HEADER = ["word", "prediction", "gold", "gold_rank", "frequency_rank", "covered", "identical"]
_RANK_EDGES = (0, 1000, 5000, 10_000, 20_000, 50_000, 100_000)


@dataclass(frozen=True)
class WordResult:
    word: str
    gold: tuple[str, ...]
    prediction: str | None
    rank: int | None  # Of the best-placed gold translation, from 1; None if none can be found.
    frequency_rank: int | None  # The word's place in the vocabulary, from 0; None if unseen.

    @property
    def covered(self) -> bool:
        """Whether the word and one of its translations are both in the vocabularies."""
        return self.frequency_rank is not None and self.rank is not None

    @property
    def identical(self) -> bool:
        return self.word in self.gold


@dataclass(frozen=True)
class Precision:
    """Scores in per cent over a set of words. They are None if the set is empty."""

    words: int
    p_at_1: float | None
    p_at_5: float | None
    p_at_10: float | None
    mrr: float | None

    @classmethod
    def of(cls, results: Sequence[WordResult]) -> "Precision":
        if not results:
            return cls(0, None, None, None, None)
        ranks = np.array([result.rank or np.inf for result in results])
        shares = [ranks <= 1, ranks <= 5, ranks <= 10, 1 / ranks]
        return cls(len(results), *(100 * float(share.mean()) for share in shares))


@dataclass(frozen=True)
class TranslationScore:
    """One result for each distinct source word, and a line that names the settings.

    The words that were ``trained_on`` have no result.
    """

    results: tuple[WordResult, ...] = field(repr=False)
    signature: str
    trained_on: tuple[str, ...] = field(default=(), repr=False)

    @property
    def covered(self) -> Precision:
        return Precision.of([result for result in self.results if result.covered])

    @property
    def all_words(self) -> Precision:
        """Unseen words are translated through sub-words; a word with no answer is wrong."""
        return Precision.of(self.results)

    @property
    def p_at_1(self) -> float | None:
        return self.covered.p_at_1

    @property
    def coverage(self) -> float:
        return self._share([result.covered for result in self.results])

    def as_dict(self) -> dict[str, Any]:
        """Return every score. Keys without a suffix are over the covered words."""
        covered, everything = vars(self.covered).copy(), vars(self.all_words).copy()
        counts = {"covered_words": covered.pop("words"), "words": everything.pop("words")}
        hits = [each.covered and each.rank == 1 for each in self.results]
        copies = [not each.covered and each.identical for each in self.results]
        return {
            **covered,
            "coverage": self.coverage,
            **{f"{key}_all": value for key, value in everything.items()},
            "p_at_1_fasttext_rule": self._share(hits),
            "p_at_1_joint_align_rule": self._share(hits) + self._share(copies),
            "identical": self._share([each.identical for each in self.results]),
            **counts,
            "trained_on": len(self.trained_on),
            "signature": self.signature,
        }

    def breakdown(self) -> dict[str, Precision]:
        """Score groups of words, leaving out the empty ones.

        The frequency bands divide the covered words, and so do the two groups by spelling.
        """
        covered = [each for each in self.results if each.covered]
        groups = {}
        for low, high in pairwise([*_RANK_EDGES, float("inf")]):
            name = f"rank {low + 1}-{high}" if low < _RANK_EDGES[-1] else f"rank over {low}"
            groups[name] = [each for each in covered if low <= (each.frequency_rank or 0) < high]
        unseen = [each for each in self.results if each.frequency_rank is None]
        groups |= {
            "identical spelling": [each for each in covered if each.identical],
            "different spelling": [each for each in covered if not each.identical],
            "unseen word": [each for each in unseen if each.rank is not None],
            "no answer possible": [each for each in self.results if each.rank is None],
        }
        return {name: Precision.of(group) for name, group in groups.items() if group}

    def _share(self, marks: list[bool]) -> float:
        return 100 * sum(marks) / max(len(self.results), 1)


def evaluate_translation(
    space: Space,
    dictionary: DictionarySource,
    source: str,
    target: str,
    *,
    retrieval: str = "csls",
    words: FilePath | None = None,
    encoding: Encoding = "utf-8",
    device: str = "cpu",
) -> TranslationScore:
    """Score a space on a test dictionary. Any listed translation of a word is a hit.

    Words that the space was trained on are left out, and counted. Each other word's result is also
    written to the table ``words``, if given.
    """
    if words:  # Only earlier results may be replaced, and so never the test set.
        check_table(words, _HEADER, "a list of results", [dictionary])
    test, pair = Source.of(dictionary, encoding, "the test dictionary"), (source, target)
    gold, trained_on = checked_test(space, Lexicon.of(read_dictionary(test, pair)), pair, test.name)
    score = score_lexicon(space, gold, source, target, retrieval, device)
    if words:
        _write_words(score.results, words)
    return replace(score, trained_on=trained_on)


def checked_test(
    space: Space, entries: Lexicon, pair: LanguagePair, name: str, label: str = "the space"
) -> tuple[Lexicon, tuple[str, ...]]:
    """Return the pairs that can score a space, as it spells them, and the words that cannot."""
    gold = spelled(entries, pair, name, {code: partial(map, space[code].spell) for code in pair})
    check_coverage(gold, name, pair, *(space[code].index for code in pair), may_be_uncovered=True)
    listed = lexicon_between(space.lexicons, *pair).entries.translations()
    trained_on = tuple(word for word in gold.translations() if word in listed)
    if trained_on:
        logger.warning(
            "%s: %d test words are also in the training dictionary, and are left out. "
            "To score them, train %s with --exclude %s:%s=%s",
            *(name, len(trained_on), label, *pair, name),
        )
    return gold.without_sources(listed), trained_on


def _write_words(results: Sequence[WordResult], path: FilePath) -> None:
    rows = [
        [
            *(each.word, each.prediction, " | ".join(each.gold), each.rank),
            None if each.frequency_rank is None else each.frequency_rank + 1,
            *(int(each.covered), int(each.identical)),
        ]
        for each in results
    ]
    write_rows([_HEADER, *rows], path)


def score_lexicon(
    space: Space,
    gold: Lexicon,
    source: str,
    target: str,
    retrieval: str = "csls",
    device: str = "cpu",
) -> TranslationScore:
    sources, targets = space[source], space[target]
    learned, answers = retrieval == "csls" and space.is_ranked(source, target), gold.translations()
    penalties = space.penalties(source, target, "nn" if learned else retrieval, device)
    words, step = list(answers), rows_per_block(len(targets.words))
    results = []
    for block in (words[rows] for rows in blocks(len(words), step)):
        queries = unit(sources.lookup(block))
        scores = queries @ targets.unit_vectors.T - penalties
        for word, query, row in zip(block, queries, scores, strict=True):
            prediction, place = targets.words[row.argmax()], sources.index.get(word)
            rank = _best_rank(row, [targets.index.get(each) for each in answers[word]])
            if not query.any():
                # A known word with a zero vector ranks last; dropping it would flatter the score.
                rank = None if place is None or rank is None else len(targets.words)
            shown = prediction if query.any() else None
            results.append(WordResult(word, tuple(answers[word]), shown, rank, place))
    rule = f"csls{CSLS_NEIGHBOURS}" if retrieval == "csls" else retrieval
    if learned:
        lists = space.translate_all(words, source, target, CANDIDATES, vectors_only=True)
        answered = ([targets.spell(each.word) for each in found] for found in lists)
        results, rule = list(map(_reranked, results, answered)), "learned"
    signature = (
        f"{source}:{target}|retrieval:{rule}|sources:{len(sources.words)}"
        f"|candidates:{len(targets.words)}|unseen:{'subwords' if sources.subwords else 'wrong'}"
        f"|dict:{gold.fingerprint}|v:{__version__}"
    )
    return TranslationScore(tuple(results), signature)


def _reranked(result: WordResult, found: list[str]) -> WordResult:
    """The learned ranking orders its candidates, and all other words follow by their cosine."""
    ranks = (rank for rank, each in enumerate(found, 1) if each in result.gold)
    rank = next(ranks, result.rank and max(result.rank, CANDIDATES + 1))
    return replace(result, prediction=found[0] if found else None, rank=rank)


def _best_rank(scores: np.ndarray, gold_rows: list[int | None]) -> int | None:
    """Of equal scores the more frequent word is placed first, as in retrieval."""
    rows = sorted(row for row in gold_rows if row is not None)
    if not rows:
        return None
    best = rows[scores[rows].argmax()]
    earlier = np.count_nonzero(scores[:best] >= scores[best])
    return 1 + int(earlier + np.count_nonzero(scores[best:] > scores[best]))
