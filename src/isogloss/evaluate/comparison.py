"""Several spaces on the very same test items, with intervals and tests for their differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.evaluate.classification import score_vectors
from isogloss.evaluate.retrieval import read_haystack
from isogloss.evaluate.significance import Statistic, bootstrap, interval, mcnemar
from isogloss.evaluate.similarity import SimilarityScore, score_pairs, spearman
from isogloss.evaluate.translation import WordResult, checked_test, score_lexicon
from isogloss.formats.dictionaries.read import DictionarySource, read_dictionary
from isogloss.formats.labelled.rated_pairs import PairSource, read_rated_pairs
from isogloss.formats.parallel.read import ParallelSource
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath
from isogloss.tasks.classify.fitting import check_corpus_use, second_look, suited
from isogloss.tasks.classify.perceptron import Recipe
from isogloss.tasks.classify.transfer import Labelled, Task, only_item, read_task
from isogloss.tasks.classify.unlabelled import Corpora, encode_samples, sample_lines
from isogloss.tasks.search.collection import DocumentSource
from isogloss.text.lexicon import LanguagePair, Lexicon, language_pair


@dataclass(frozen=True, eq=False)
class Contest:
    """``hits`` marks the items that each space got right, if items can be right or wrong.

    Items that any of the spaces was ``trained_on`` are not among them.
    """

    measure: str
    items: int
    statistics: dict[str, Statistic]
    hits: dict[str, np.ndarray] | None = None
    trained_on: int = 0

    @classmethod
    def of_hits(cls, measure: str, hits: dict[str, np.ndarray], trained_on: int = 0) -> "Contest":
        statistics: dict[str, Statistic] = {k: partial(_share, each) for k, each in hits.items()}
        return cls(measure, len(next(iter(hits.values()))), statistics, hits, trained_on)

    def judge(self, samples: int = 2000, seed: int = 1) -> dict[str, Any]:
        """Score each space, and test it against each one before it."""
        names, everything = list(self.statistics), np.arange(self.items)
        scores = [self.statistics[name](everything) if self.items else None for name in names]
        if None in scores:
            raise InputError(
                f"only {self.items} test items are covered by every space, too few to compare. "
                "Check the languages, or add --all-items."
            )
        values = np.array(scores, float).tolist()
        resampled = bootstrap(list(self.statistics.values()), self.items, samples, seed)
        differences = [
            {
                "space": names[later],
                "against": names[earlier],
                "difference": values[later] - values[earlier],
                "interval": interval(resampled[later] - resampled[earlier]),
                **self._test(names[later], names[earlier]),
            }
            for earlier, later in combinations(range(len(names)), 2)
        ]
        spaces = [
            {"space": name, "score": value, "interval": interval(row)}
            for name, value, row in zip(names, values, resampled, strict=True)
        ]
        summary = {"measure": self.measure, "items": self.items, "samples": samples}
        return summary | {
            "trained_on": self.trained_on,
            "spaces": spaces,
            "differences": differences,
        }

    def _test(self, name: str, other: str) -> dict[str, Any]:
        if self.hits is None:
            return {}
        wins = int(np.sum(self.hits[name] & ~self.hits[other]))
        losses = int(np.sum(self.hits[other] & ~self.hits[name]))
        return {"wins": wins, "losses": losses, "p": mcnemar(wins, losses)}


def compare(
    spaces: Mapping[str, Space] | Sequence[FilePath],
    *,
    dictionary: Mapping[str, DictionarySource] | None = None,
    pairs: Mapping[str, PairSource] | None = None,
    sentences: Mapping[str, ParallelSource] | None = None,
    documents: DocumentSource | None = None,
    train: Labelled | None = None,
    dev: Labelled | None = None,
    test: Labelled | None = None,
    corpus: Corpora | None = None,
    hidden: Sequence[int] | None = None,
    epochs: int | None = None,
    seeds: int = Recipe.seeds,
    centre: bool = False,
    plain_mean: bool = False,
    retrieval: str = "csls",
    vectors_only: bool = False,
    all_items: bool = False,
    samples: int = 2000,
    seed: int = 1,
    encoding: Encoding = "utf-8",
) -> dict[str, Any]:
    """Return what `compare --json` prints for named spaces or folders, the baseline first.

    The test is ``dictionary={"de:en": ...}``, ``pairs={"en": ...}``, ``sentences={"de:en": ...}``
    with any further ``documents`` and ``vectors_only``, or ``test`` with ``train`` as for
    `evaluate_classification`.
    """
    if len(set(spaces)) < max(2, len(spaces)):
        raise InputError("name two or more different spaces to compare")
    if sum(map(bool, (dictionary, pairs, sentences, test))) != 1 or bool(test) != bool(train):
        raise InputError("give one test: --dictionary, --pairs, --sentences, or --test and --train")
    if not isinstance(spaces, Mapping):
        spaces = {str(folder): load(folder) for folder in spaces}
    if train and test:
        recipe = Recipe(hidden, epochs, seeds, seed, centre, plain_mean)
        check_corpus_use(recipe, corpus)
        task = read_task(*(by_language(each, encoding) for each in (train, dev, test)))
        lines = sample_lines(by_language(corpus, encoding, "corpus"), seed)
        contest = classification_contest(spaces, task, recipe, lines)
    elif sentences:
        key, source = only_item(by_language(sentences, encoding, "sentences"), "sentences", "de:en")
        others = None if documents is None else Source.of(documents, encoding, "the documents")
        haystack = read_haystack(source, language_pair(key), others).new_to(spaces.values())
        hits = {k: haystack.searched(each, vectors_only).ranks == 1 for k, each in spaces.items()}
        contest = Contest.of_hits("found_first", hits, haystack.trained_on)
    elif dictionary:
        key, given = only_item(dictionary, "dictionary", "de:en")
        source = Source.of(given, encoding, "the test dictionary")
        contest = translation_contest(spaces, source, language_pair(key), retrieval, all_items)
    else:
        key, source = only_item(by_language(pairs, encoding, "pairs"), "pairs", "en")
        first, _, second = key.partition(":")
        codes = first, second or first
        contest = similarity_contest(spaces, source, codes, all_items)
    return contest.judge(samples, seed)


def translation_contest(
    spaces: Mapping[str, Space],
    dictionary: Source,
    pair: LanguagePair,
    retrieval: str,
    all_items: bool,
) -> Contest:
    """P@1 on the words that every space covers, or on all."""
    entries, results = Lexicon.of(read_dictionary(dictionary, pair)), []
    trained_on: set[str] = set()
    for name, space in spaces.items():
        gold, listed = checked_test(space, entries, pair, dictionary.name, name)
        trained_on.update(listed)
        found = {each.word: each for each in score_lexicon(space, gold, *pair, retrieval).results}
        # Spaces may spell one entry differently, so they are matched by the file's rows.
        results.append([found.get(space[pair[0]].spell(word)) for word in entries.sources])
    words: list[tuple[WordResult, ...]] = [
        row
        for row in dict.fromkeys(zip(*results, strict=True))
        if all(each and (all_items or each.covered) for each in row)
    ]
    hits = {name: np.array([row[i].rank == 1 for row in words]) for i, name in enumerate(spaces)}
    return Contest.of_hits("p_at_1", hits, len(trained_on))


def similarity_contest(
    spaces: Mapping[str, Space], pairs: Source, codes: tuple[str, str], all_items: bool
) -> Contest:
    """Spearman's rho on the pairs that every space knows, or on all."""
    rated, file = read_rated_pairs(pairs), pairs.name
    scores = {name: score_pairs(space, rated, codes, file) for name, space in spaces.items()}
    kept = np.flatnonzero(np.all([each.known for each in scores.values()], axis=0) | all_items)
    statistics: dict[str, Statistic] = {k: partial(_rho, each, kept) for k, each in scores.items()}
    return Contest("spearman", len(kept), statistics)


def classification_contest(
    spaces: Mapping[str, Space], task: Task, recipe: Recipe, samples: Mapping[str, list[str]]
) -> Contest:
    """Accuracy of the seeds' joint answer, which makes each document one right or wrong item."""
    hits = {}
    for name, space in spaces.items():
        own, unlabelled = suited(recipe, space, task, samples), encode_samples(space, samples, None)
        vectors = task.vectors_from_space(space, own.pooling)
        look = second_look(space, task, vectors, own, None)
        tests = score_vectors(task, vectors, own, "words", unlabelled, look).tests.values()
        hits[name] = np.concatenate([answers.combined == answers.gold for answers in tests])
    return Contest.of_hits("accuracy", hits, sum(answers.trained_on for answers in tests))


def _share(hits: np.ndarray, items: np.ndarray) -> float:
    return 100 * float(hits[items].mean())


def _rho(score: SimilarityScore, kept: np.ndarray, items: np.ndarray) -> float | None:
    return spearman(score.cosines[kept[items]], score.ratings[kept[items]])
