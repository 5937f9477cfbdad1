"""The one thing that every method makes and everything else reads."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.neighbours.search import csls_radii, soft_maxima, top_k
from isogloss.core.network import Network
from isogloss.core.numerics import unit
from isogloss.morphology.learning import headwords_in, learn
from isogloss.morphology.model import Morphology
from isogloss.sentences.encoder import SentenceEncoder
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.space.storage import SPACE, SavedLanguage, SavedSpace, check_bits, check_languages
from isogloss.store.files import FilePath
from isogloss.store.migrations import pickles
from isogloss.store.records import Apart
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.words.evidence import LinkCounts
from isogloss.words.features import Describer
from isogloss.words.headwords import Headwords
from isogloss.words.lexemes import ANALYSED, Lemmas, Lexemes
from isogloss.words.names import Names
from isogloss.words.retrieval import ISF_BETA, RETRIEVALS, Retrieval
from isogloss.words.suggestions import Suggestion
from isogloss.words.translator import Translator


class Space:
    """The words of one or more languages in one vector space.

    ``metadata`` records how it was made. ``radii[source, target]`` holds each target word's mean
    cosine with its nearest source words; what is missing there is computed on first use.
    ``models`` are what else was fitted to it.
    """

    def __init__(
        self,
        languages: Mapping[str, Language],
        metadata: Mapping[str, Any] | None = None,
        lexicons: Mapping[LanguagePair, Lexicon] | None = None,
        radii: Mapping[LanguagePair, np.ndarray] | None = None,
        models: Models | None = None,
    ) -> None:
        if len({language.dim for language in languages.values()}) != 1:
            sizes = ", ".join(f"{code} has {each.dim}" for code, each in languages.items())
            raise InputError(f"a space needs languages with the same dimensions, but {sizes}")
        self.languages = dict(languages)
        self.metadata = dict(metadata or {})
        self.lexicons = dict(lexicons or {})
        self.models = models or Models()
        self._radii = dict(radii or {})
        self._describers: dict[LanguagePair, Describer] = {}
        self._headwords: dict[tuple[str, str, bool], Headwords] = {}
        self._encoders: dict[str, SentenceEncoder] = {}
        self._morphologies: dict[str, Morphology] = {}
        self._lexemes: dict[str, Lexemes] = {}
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
            self._encoders[language] = self.models.sentences.encoder(self.languages, language)
        return self._encoders[language]

    def morphology(self, language: str) -> Morphology:
        """Return how a language builds its words. If none is stored, it is learned on first use."""
        own, models = self[language], self.models
        if language in models.morphologies:
            return models.morphologies[language]
        if language not in self._morphologies:
            # Imported vectors have only an order: Zipf's law.
            words = enumerate(self.words(language, int(own.counts is not None)).items(), 1)
            counts = {word: count or len(own.words) // rank for rank, (word, count) in words}
            stated = models.listed.get(language, ()), models.lemmas.get(language)
            self._morphologies[language] = learn(counts, self.headwords(language), *stated)
        return self._morphologies[language]

    def headwords(self, language: str) -> list[str]:
        pretrained = self.metadata.get("inputs", {}).get("pretrained", ())
        hub = self.metadata.get("options", {}).get("hub") or next(iter(pretrained), None)
        return headwords_in(self.lexicons, language, hub)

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
        guesser: tuple[Describer, Network] | Retrieval
        if retrieval == "csls" and (ranking := self.models.ranking((source, target))):
            guesser = self.describer(source, target), ranking.network
        else:
            guesser = Retrieval(
                retrieval, self.penalties(source, target, retrieval, device), device
            )
        entries = lexicon_between({} if vectors_only else self.lexicons, source, target).entries
        headwords = self._headwords.get(key := (source, target, vectors_only))
        if not headwords or headwords.entries is not entries:
            headwords = self._headwords[key] = Headwords(self[source], entries)
        names = Names(self[source], self[target], self.models.rare.get(target, ()))
        calibrations = self.metadata.get("confidence", {}) if retrieval == "csls" else {}
        calibration = calibrations.get(f"{source}:{target}")
        translator = Translator(self[source], self[target], headwords, names, guesser, calibration)
        return translator.translate([words] if isinstance(words, str) else list(words), k)

    def is_ranked(self, source: str, target: str) -> bool:
        """Whether a learned ranking takes the place of CSLS in this direction."""
        return self.models.ranking((source, target)) is not None

    def describer(self, source: str, target: str) -> Describer:
        """Return what finds the candidates, and their features, in a direction that `is_ranked`."""
        if (pair := (source, target)) not in self._describers:
            models, ranking = self.models, self.models.ranking(pair)
            assert ranking and models.widths
            usage = models.usage[source].vectors, models.usage[target].vectors
            self._describers[pair] = Describer(
                *(self[source], self[target], usage, ranking.crowding, models.widths),
                ranking.evidence,
                (self.lexemes(source), self.lexemes(target)),
            )
        return self._describers[pair]

    def link_counts(self, source: str, target: str) -> LinkCounts:
        """Return what is kept of the parallel text's links, which needs a ranking."""
        ranking = self.models.ranking((source, target))
        return ranking.evidence.link_counts_to(self[target]) if ranking else LinkCounts.none()

    def lexemes(self, language: str) -> Lexemes:
        """Return the vocabulary's words by lexeme, as the rankings group them."""
        if language not in self._lexemes:
            own, models = self[language], self.models
            if not (lemmas := models.vocabulary_lemmas.get(language)):
                bare = learn({w: count or 1 for w, count in self.words(language, 1).items()})
                lemmas = Lemmas.of(bare, bare.ties(own.words[:ANALYSED]))
            stored = models.morphologies.get(language)
            given = stored.given if stored else models.lemmas.get(language, {})
            self._lexemes[language] = Lexemes(own, lemmas, given)
        return self._lexemes[language]

    def words(self, language: str, min_count: int = 0) -> dict[str, int | None]:
        """Return the vocabulary with its counts. A ``min_count`` also reaches rarer words."""
        own = self[language]
        if own.counts is None:
            if min_count:
                raise InputError("imported vectors have no counts. Leave out --min-count.")
            return dict.fromkeys(own.words)
        counts = dict(zip(own.words, own.counts.tolist(), strict=True))
        if min_count and (rare := self.models.rare.get(language)):
            counts |= zip(rare.words, rare.counts.tolist(), strict=True)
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
                maxima = soft_maxima(targets.unit_vectors, sources.unit_vectors, ISF_BETA)
                self._soft_maxima[pair] = maxima
            return self._soft_maxima[pair]
        if pair not in self._radii:
            self._radii[target, source], self._radii[pair] = csls_radii(
                sources.unit_vectors, targets.unit_vectors, device=device
            )
        return self._radii[pair] / 2

    def save(self, path: FilePath, device: str = "cpu", *, bits: int | None = None) -> None:
        """Write the space as a folder. A space already there is replaced in one step.

        ``bits`` is 32, 16 or 8 for each value of a vector. By default it stays as it was loaded.
        """
        metadata = self.metadata if bits is None else self.metadata | {"bits": bits}
        check_bits(bits := metadata.get("bits", 32))
        SPACE.check_output(path)
        check_languages(path, self.languages)
        for source, target in combinations(self.languages, 2):
            if not self.is_ranked(source, target):
                self.penalties(source, target, device=device)
        SPACE.save(path, self._record(metadata, bits))

    def _record(self, metadata: dict[str, Any], bits: int) -> SavedSpace:
        languages = {code: SavedLanguage.of(each, bits) for code, each in self.languages.items()}
        lexicons = [(pair, Apart(each)) for pair, each in self.lexicons.items()]
        radii = sorted(self._radii.items())
        return SavedSpace(metadata, languages, lexicons, radii, Apart(self.models))

    def __getstate__(self) -> object:
        return SPACE.taken_apart(self._record(self.metadata, 32))

    def __setstate__(self, state: Any) -> None:
        vars(self).update(vars(opened(SPACE.put_together(*pickles.space(state)))))


def load(path: FilePath, *, verify: bool = True) -> Space:
    """Open a saved space. Its arrays are memory-mapped, and no code is run.

    With ``verify``, every file is first read and compared with its checksum.
    """
    return opened(SPACE.load(path, verify=verify))


def opened(saved: SavedSpace) -> Space:
    languages = {code: each.opened() for code, each in saved.languages.items()}
    lexicons = {pair: each.value for pair, each in saved.lexicons}
    return Space(languages, saved.metadata, lexicons, dict(saved.radii), saved.models.value)


def _check_count(k: int) -> None:
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
