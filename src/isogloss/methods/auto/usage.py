"""What is known of each language by itself: from its text, or from a pretrained model."""

import logging
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.memory import page_out
from isogloss.core.numerics import unit, whitening
from isogloss.inputs.texts import Text
from isogloss.methods.auto.sizes import extra_passes, widths_of
from isogloss.methods.method import Run
from isogloss.methods.monolingual import train_apart
from isogloss.space.language import Language
from isogloss.space.transform import Chain, Step, apply_chain
from isogloss.store.cache import cache_path
from isogloss.store.kinds import Kind
from isogloss.training.models import Trained
from isogloss.training.options import Options
from isogloss.version import __version__

logger = logging.getLogger(__name__)

LARGE = 1_000_000  # Tokens, from which a hub's own text is enough, and worth keeping a model of.
# Of its usual passes, what a large hub gets beside a pretrained model. That has the meanings, but
# tags need the text's own account of usage.
_BESIDE_MODEL = 0.4
_TRUSTED = 1000  # A pretrained vector is as good as one from so many tokens.
_AXES_FROM, _FLOOR = 20_000, 2e-3


@dataclass(frozen=True)
class Monolingual:
    """A language's word vectors, their output vectors, and the tokens that each one rests on."""

    language: Language
    contexts: np.ndarray
    counts: np.ndarray
    losses: list[float]

    def table(self, block: str) -> np.ndarray:
        table = self.language.vectors if block == "meaning" else self.contexts
        return table.astype(np.float32, copy=False)

    def in_16_bits(self) -> "Monolingual":
        language = replace(self.language, vectors=self.language.vectors.astype(np.float16))
        return replace(self, language=language, contexts=self.contexts.astype(np.float16))

    def moved(self, chain: Chain) -> Language:
        """Return the language under a map. It is only read from, so 16 bits do."""
        language = replace(self.language, vectors=self.table("meaning")).transformed(chain)
        return replace(language, vectors=language.vectors.astype(np.float16))

    def centring(self, block: str) -> Chain:
        return Step("unit"), Step("subtract", self._means[block]), Step("unit")

    def centred(self, block: str) -> np.ndarray:
        return apply_chain(self.centring(block), self.table(block))

    @cached_property
    def _means(self) -> dict[str, np.ndarray]:
        return {block: unit(self.table(block)).mean(axis=0) for block in ("meaning", "context")}


_CACHED = Kind("isogloss-hub", "a cached model", Monolingual, manifest="hub.json")


def principal(vectors: np.ndarray, width: int) -> np.ndarray:
    """Return unit rows on the main axes of the first ones, half whitened. Zero rows stay zero."""
    sample = vectors[:_AXES_FROM]
    centred = sample - (mean := sample.mean(axis=0))
    axes = whitening(centred.T @ centred, 0.25, _FLOOR, width)
    axes = np.pad(axes, [(0, 0), (0, width - axes.shape[1])])
    return unit(vectors @ axes - mean @ axes) * vectors.any(axis=1, keepdims=True)


def from_vectors(words: list[str], vectors: np.ndarray) -> Monolingual:
    counts = np.where(vectors.any(axis=1), _TRUSTED, 0)
    return Monolingual(Language(words, vectors), np.zeros_like(vectors), counts, [])


def own_tokens(run: Run, code: str) -> int:
    """Count the tokens that come before the language's sides of parallel text."""
    sides = (each.sides[each.pair.index(code)] for each in run.bitexts if code in each.pair)
    return len(run.texts[code].corpus.tokens) - sum(len(side.tokens) for side in sides)


def _is_trained(run: Run, code: str, hub: str) -> bool:
    """Whether a language's usage comes from its text. A pretrained model may stand in for it."""
    has_enough = code not in run.pretrained or (code == hub and own_tokens(run, code) >= LARGE)
    return has_enough and bool(run.texts[code].index)


def from_texts(run: Run, hub: str) -> dict[str, Monolingual]:
    """A large hub is trained on its corpus alone, so that the cache serves any other language."""
    codes = [code for code in run.texts if _is_trained(run, code, hub)]
    width = widths_of(run.options.dim, hub in run.pretrained).meaning
    options, tokens, largest = run.options.updated(dim=width), own_tokens(run, hub), max(run.sizes)
    passes = {code: extra_passes(len(run.texts[code].corpus.tokens), largest) for code in codes}
    texts, models, folder = dict(run.texts), {}, None
    if hub in codes and tokens >= max(LARGE, 0.8 * largest):
        texts[hub] = _opening(texts[hub], tokens, options.max_words)
        passes[hub] = _BESIDE_MODEL if hub in run.pretrained else 1
        folder = cache_path("hub", f"{_identity(texts[hub], options)} {passes[hub]}")
        with suppress(InputError):
            models[hub] = _from_cache(_CACHED.load(folder), texts[hub])
            logger.info("%s: its model is taken from the cache", hub)
            del passes[hub]
    trained = train_apart(replace(run, texts=texts, options=options), passes)
    for code in passes:
        models[code] = _packed(next(trained), texts[code])
    if folder and hub in passes:
        try:
            _CACHED.save(folder, models[hub])
        except InputError as error:
            logger.warning("%s is not cached: %s", hub, error)
    for text in run.texts.values():
        page_out(text.corpus.tokens)
    return {code: model.in_16_bits() for code, model in models.items()}


def _from_cache(kept: Monolingual, text: Text) -> Monolingual:
    rows = kept.language.rows(text.words)
    language = text.language(kept.language.lookup(text.words), kept.language.subwords)
    return Monolingual(
        language, kept.contexts[rows] * (rows >= 0)[:, None], text.counts, kept.losses
    )


def _identity(text: Text, options: Options) -> str:
    """Each dictionary respells a few of the hub's words, which is no reason to train it again."""
    rule = replace(text.tokenizer.spelling, listed=(), usual=(), apart=())
    settings = asdict(options.updated(threads=0, min_count=text.min_count))
    return f"{__version__} {text.source} {replace(text.tokenizer, spelling=rule)} {settings}"


def _packed(trained: Trained, text: Text) -> Monolingual:
    tables = tuple(table.packed(16) for table in trained.subwords)
    return Monolingual(
        text.language(trained.vectors, tables), trained.contexts, text.counts, trained.losses
    )


def _opening(text: Text, tokens: int, max_words: int) -> Text:
    corpus = text.corpus.opening(tokens)
    vocabulary = corpus.vocabulary(text.min_count, max_words or None)
    index = {word: row for row, word in enumerate(corpus.spell(vocabulary))}
    return replace(text, corpus=corpus, vocabulary=vocabulary, index=index)
