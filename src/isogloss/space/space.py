"""The one thing that every method makes and everything else reads."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from types import MappingProxyType
from typing import Any

import numpy as np

from isogloss.errors import InputError
from isogloss.space import storage
from isogloss.space.confidence import RIVALS, confidences
from isogloss.space.language import Language
from isogloss.space.search import CSLS_NEIGHBOURS, csls_radii, soft_maxima, top_k
from isogloss.space.transform import unit
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

RETRIEVALS = ("csls", "nn", "isf")
_ISF_BETA = 30.0


@dataclass(frozen=True)
class Suggestion:
    """A translation or a neighbour. ``score`` is None for a dictionary entry with no vector.

    ``confidence`` is the chance that a dictionary would list it, where the space was calibrated.
    """

    word: str
    score: float | None
    in_dictionary: bool = False
    confidence: float | None = None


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
        return self[language].embed([texts] if isinstance(texts, str) else texts)

    def translate(
        self, word: str, source: str, target: str, k: int = 5, **options: Any
    ) -> list[Suggestion]:
        """Return a word's best ``k`` translations. The options are those of `translate_all`."""
        return self.translate_all([word], source, target, k, **options)[0]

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
        """Translate many words at once. The dictionary's entries lead, unless ``vectors_only``."""
        _check_count(k)
        words = [words] if isinstance(words, str) else words
        spellings = [self[source].spell_query(word) for word in words]
        queries, keys = unit(self[source].lookup(spellings)), self[target].unit_vectors
        penalties = self.penalties(source, target, retrieval, device)
        found, margins = top_k(queries, keys, max(k, RIVALS), penalties, device)
        scale, offsets, chances = 1, np.zeros(len(queries)), np.full(found.shape, None)
        if retrieval == "csls":
            scale, offsets = 2, top_k(queries, keys, CSLS_NEIGHBOURS, device=device)[1].mean(axis=1)
            if calibration := self.metadata.get("confidence", {}).get(f"{source}:{target}"):
                unseen = np.array([word not in self[source].index for word in spellings], bool)
                chances = confidences(scale * margins - offsets[:, None], unseen, calibration)
        lexicon = lexicon_between({} if vectors_only else self.lexicons, source, target)
        entries = lexicon.translations()

        results = []
        for i, spelling in enumerate(spellings):
            listed = entries.get(spelling, [])
            ranked: dict[str, float] = {}
            spelled = [self[target].words[row] for row in found[i]]
            sure = dict(zip(spelled, chances[i].tolist(), strict=True)) | dict.fromkeys(listed, 1.0)
            if queries[i].any():
                ranked = self._margins(queries[i], listed, target, penalties)
                ranked |= zip(spelled, margins[i].tolist(), strict=True)
            scores = {word: float(scale * margin - offsets[i]) for word, margin in ranked.items()}
            order = sorted(
                dict.fromkeys([*listed, *scores]),
                key=lambda word: (word not in listed, -scores.get(word, -np.inf)),
            )
            results.append([Suggestion(w, scores.get(w), w in listed, sure[w]) for w in order[:k]])
        return results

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

    def neighbours(self, word: str, language: str, k: int = 10) -> list[Suggestion]:
        """Return the ``k`` other words of the same language with the highest cosine."""
        _check_count(k)
        own, query = self[language], unit(self.vector(word, language))
        if not query.any():
            return []
        rows, cosines = top_k(query[None], own.unit_vectors, k + 1)
        near = map(Suggestion, (own.words[row] for row in rows[0]), cosines[0].tolist())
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

    def save(self, path: str | os.PathLike[str], device: str = "cpu") -> None:
        """Write the space as a folder. A space already there is replaced in one step."""
        storage.check_destination(path)
        for source, target in combinations(self.languages, 2):
            self.penalties(source, target, device=device)
        parts = self.languages, self.metadata, self.lexicons, self._radii, dict(self.models)
        storage.write(path, storage.Parts(*parts, self.format_version))


def load(path: str | os.PathLike[str], *, verify: bool = False) -> Space:
    """Open a saved space. Its arrays are memory-mapped, and no code is run.

    With ``verify``, every file is first read and compared with its checksum.
    """
    return Space(*storage.read(path, verify))


def _check_count(k: int) -> None:
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
