"""The one thing that every method makes and everything else reads."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations, zip_longest
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.neighbours.search import CSLS_NEIGHBOURS, csls_radii, soft_maxima, top_k
from isogloss.sentences.encoder import MODEL, SentenceEncoder
from isogloss.space import storage
from isogloss.space.language import Language
from isogloss.space.precision import check_bits
from isogloss.space.transform import unit
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.words.confidence import RIVALS, confidences
from isogloss.words.suggestions import Suggestion, with_entries, with_name

if TYPE_CHECKING:
    from isogloss.words.ranking import Ranker

RETRIEVALS = ("csls", "nn", "isf")
_ISF_BETA = 30.0


class Space:
    """The words of one or more languages in one vector space.

    ``metadata`` records how it was made. ``radii[source, target]`` holds each target word's mean
    cosine with its nearest source words; what is missing there is computed on first use.
    ``models`` are what else was fitted to it.
    """

    # What a pickle from the time of format 1 lacks.
    format_version = 1
    models: Mapping[str, storage.Model] = MappingProxyType({})

    def __init__(
        self,
        languages: Mapping[str, Language],
        metadata: Mapping[str, Any] | None = None,
        lexicons: Mapping[LanguagePair, Lexicon] | None = None,
        radii: Mapping[LanguagePair, np.ndarray] | None = None,
        models: Mapping[str, storage.Model] | None = None,
        format_version: int = storage.FORMAT_VERSION,
    ) -> None:
        if len({language.dim for language in languages.values()}) != 1:
            sizes = ", ".join(f"{code} has {each.dim}" for code, each in languages.items())
            raise InputError(f"a space needs languages with the same dimensions, but {sizes}")
        self.languages = dict(languages)
        self.metadata = dict(metadata or {})
        self.lexicons = dict(lexicons or {})
        self.models = dict(models or {})
        self.format_version = format_version
        self._radii = dict(radii or {})
        self._rankers: dict[LanguagePair, Ranker] = {}
        self._soft_maxima: dict[LanguagePair, np.ndarray] = {}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{code}: {len(each.words)}" for code, each in self.languages.items())
        return f"Space({sizes} words; {self.dim} dimensions)"

    def __getitem__(self, code: str) -> Language:
        if code not in self.languages:
            raise InputError(
                f"the space has no language {code!r}. It has {', '.join(self.languages)}."
            )
        return self.languages[code]

    @property
    def dim(self) -> int:
        return next(iter(self.languages.values())).dim

    def knows(self, word: str, language: str) -> bool:
        """Whether the word is in the vocabulary, and so needs no sub-words."""
        return self[language].spell(word) in self[language].index

    def vector(self, word: str, language: str) -> np.ndarray:
        """Return a word's vector, from its n-grams if need be. It is zero if none is known."""
        return self[language].lookup([self[language].spell_query(word)])[0]

    def embed(self, texts: Iterable[str] | str, language: str) -> np.ndarray:
        """Return one row for each text: the mean of its unit word vectors."""
        return self[language].embed(texts)

    def encode(self, texts: Iterable[str] | str, language: str) -> np.ndarray:
        """Return a unit sentence vector for each text, or zeros if the language cannot read it."""
        return self.encoder(language).encode(texts)

    def encoder(self, language: str) -> SentenceEncoder:
        if language not in self._encoders:
            self[language]  # Refuses an unknown one.
            model = self.models.get(MODEL, {})
            self._encoders[language] = SentenceEncoder.of(self.languages, language, model)
        return self._encoders[language]

    @cached_property
    def _encoders(self) -> dict[str, SentenceEncoder]:
        return {}

    def translate(
        self,
        word: str,
        source: str,
        target: str,
        k: int = 5,
        *,
        retrieval: str = "csls",
        vectors_only: bool = False,
        device: str = "cpu",
    ) -> list[Suggestion]:
        """Return a word's best ``k`` translations. The options are those of `translate_all`."""
        return self.translate_all(
            [word], source, target, k, retrieval=retrieval, vectors_only=vectors_only, device=device
        )[0]

    def translate_all(
        self,
        words: Iterable[str],
        source: str,
        target: str,
        k: int = 5,
        *,
        retrieval: str = "csls",
        vectors_only: bool = False,
        device: str = "cpu",
    ) -> list[list[Suggestion]]:
        """Translate many words at once. The dictionary's entries lead, unless ``vectors_only``.

        What is no word has no translation, and a phrase has only its dictionary entries.
        """
        _check_count(k)
        typed, modern = [words] if isinstance(words, str) else list(words), self.format_version > 1
        language, pair = self[source], (source, target)
        spellings = [language.spell_query(word) for word in typed]
        entries = lexicon_between(
            {} if vectors_only else self.lexicons, *pair
        ).entries.translations()
        asked = [
            word
            for word in dict.fromkeys(spellings)
            if word in language.index
            or (any(map(str.isalnum, word)) and not (modern and " " in word))
        ]
        if retrieval == "csls" and self.is_ranked(*pair):
            lists = self._by_ranking(asked, pair, k)
        else:
            lists = self._by_vectors(asked, pair, k, entries, retrieval, device)
        guesses, results = dict(zip(asked, lists, strict=True)), []
        for word, spelling in zip(typed, spellings, strict=True):
            found = with_entries(guesses.get(spelling, []), entries.get(spelling, []))
            if modern and spelling in guesses and source != target:
                found = with_name(found, word, spelling in language.index, self[target])
            results.append(found[:k])
        return results

    def is_ranked(self, source: str, target: str) -> bool:
        """Whether a learned ranking takes the place of CSLS in this direction."""
        return f"ranking {source}:{target}" in self.models

    def _chances(self, scores: np.ndarray, words: list[str], pair: LanguagePair) -> list[Any]:
        calibration = self.metadata.get("confidence", {}).get(":".join(pair))
        if not (calibration and words):
            return np.full(scores.shape, None).tolist()
        unseen = np.array([word not in self[pair[0]].index for word in words], bool)
        return confidences(scores, unseen, calibration).tolist()

    def _by_ranking(self, words: list[str], pair: LanguagePair, k: int) -> list[list[Suggestion]]:
        from isogloss.words.ranking import Network, Ranker, describer  # SciPy is slow to import.

        if pair not in self._rankers:
            network = Network(**self.models[f"ranking {':'.join(pair)}"])
            self._rankers[pair] = Ranker(describer(self.languages, self.models, pair), network)
        ranked = list(self._rankers[pair].rank(words, max(k, RIVALS)))
        chances = self._chances(np.array([each.scores for each in ranked]), words, pair)
        answers = self[pair[1]].words
        return [
            [
                Suggestion(answers[row], score, False, chance, why)
                for row, score, why, chance in zip(
                    rows.tolist(), scores.tolist(), reasons, sure, strict=True
                )
            ]
            for (rows, scores, reasons), sure in zip(ranked, chances, strict=True)
        ]

    def _by_vectors(
        self,
        words: list[str],
        pair: LanguagePair,
        k: int,
        entries: Mapping[str, list[str]],
        retrieval: str,
        device: str,
    ) -> list[list[Suggestion]]:
        """Return the nearest words, and after them the scores of the word's other entries."""
        target, penalties = pair[1], self.penalties(*pair, retrieval, device)
        queries, keys = unit(self[pair[0]].lookup(words)), self[target].unit_vectors
        found, margins = top_k(queries, keys, max(k, RIVALS), penalties, device)
        scale, offsets, chances = 1, np.zeros(len(queries)), np.full(found.shape, None).tolist()
        if retrieval == "csls":
            scale, offsets = 2, top_k(queries, keys, CSLS_NEIGHBOURS, device=device)[1].mean(axis=1)
            chances = self._chances(scale * margins - offsets[:, None], words, pair)
        lists: list[list[Suggestion]] = [[] for _ in words]
        for i in np.flatnonzero(queries.any(axis=1)):
            nearest = [self[target].words[row] for row in found[i]]
            ranked = dict(zip(nearest, margins[i].tolist(), strict=True))
            others = [word for word in entries.get(words[i], []) if word not in ranked]
            ranked |= self._margins(queries[i], others, target, penalties)
            lists[i] = [
                Suggestion(
                    word, float(scale * margin - offsets[i]), False, chance, ("similar use",)
                )
                for (word, margin), chance in zip_longest(ranked.items(), chances[i])
            ]
        return lists

    def _margins(
        self, query: np.ndarray, words: list[str], target: str, penalties: np.ndarray
    ) -> dict[str, float]:
        """Score a few target words. Those outside the vocabulary get the typical penalty."""
        if not words:
            return {}
        index, vectors = self[target].index, unit(self[target].lookup(words))
        return {
            word: query @ vector - (penalties[index[word]] if word in index else penalties.mean())
            for word, vector in zip(words, vectors, strict=True)
            if vector.any()
        }

    def words(self, language: str, min_count: int = 0) -> dict[str, int | None]:
        """Return the vocabulary with its counts. A ``min_count`` also reaches rarer words."""
        own = self[language]
        if own.counts is None:
            if min_count:
                raise InputError("imported vectors have no counts. Leave out --min-count.")
            return dict.fromkeys(own.words)
        counts = dict(zip(own.words, own.counts.tolist(), strict=True))
        if min_count and (rare := self.models.get(f"rare {language}")):
            counts |= zip(rare["words"], rare["counts"].tolist(), strict=True)
        return {word: count for word, count in counts.items() if count >= min_count}

    def neighbours(
        self, word: str, language: str, k: int = 10, *, min_count: int = 0
    ) -> list[Suggestion]:
        """Return the ``k`` others of the language's `words` with the highest cosine."""
        _check_count(k)
        own, query = self[language], unit(self.vector(word, language))
        words = list(self.words(language, min_count)) if min_count else own.words
        if not (query.any() and words and own.spell(word)):
            return []
        keys = unit(own.lookup(words)) if min_count else own.unit_vectors
        rows, cosines = top_k(query[None], keys, k + 1)
        near = map(Suggestion, (words[row] for row in rows[0]), cosines[0].tolist())
        return [each for each in near if each.word != own.spell(word)][:k]

    def penalties(
        self, source: str, target: str, retrieval: str = "csls", device: str = "cpu"
    ) -> np.ndarray:
        """Return what a retrieval rule takes off each target word's cosine before ranking."""
        sources, targets, pair = self[source], self[target], (source, target)
        if retrieval not in RETRIEVALS:
            raise InputError(f"unknown retrieval {retrieval!r}. Choose {', '.join(RETRIEVALS)}.")
        if retrieval == "nn":
            return np.zeros(len(targets.words), np.float32)
        if retrieval == "isf":
            if pair not in self._soft_maxima:
                maxima = soft_maxima(targets.unit_vectors, sources.unit_vectors, _ISF_BETA)
                self._soft_maxima[pair] = maxima
            return self._soft_maxima[pair]
        if pair not in self._radii:
            self._radii[target, source], self._radii[pair] = csls_radii(
                sources.unit_vectors, targets.unit_vectors, device=device
            )
        return self._radii[pair] / 2

    def save(
        self, path: str | os.PathLike[str], device: str = "cpu", *, bits: int | None = None
    ) -> None:
        """Write the space as a folder. A space already there is replaced in one step.

        ``bits`` is 32, 16 or 8 for each value of a vector. By default it stays as it was loaded.
        """
        metadata = self.metadata if bits is None else self.metadata | {"bits": bits}
        check_bits(metadata.get("bits", 32))
        storage.check_destination(path)
        for source, target in combinations(self.languages, 2):
            if not self.is_ranked(source, target):
                self.penalties(source, target, device=device)
        parts = self.languages, metadata, self.lexicons, self._radii, dict(self.models)
        storage.write(path, storage.Parts(*parts, self.format_version))


def load(path: str | os.PathLike[str], *, verify: bool = False) -> Space:
    """Open a saved space. Its arrays are memory-mapped, and no code is run.

    With ``verify``, every file is first read and compared with its checksum.
    """
    return Space(*storage.read(path, verify))


def _check_count(k: int) -> None:
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
