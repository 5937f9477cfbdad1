"""The trained models: the joint objective over several languages, and fastText's over one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from isogloss.core.errors import Remedy, TrainingError
from isogloss.core.native.vectors import Table
from isogloss.core.numerics import unit
from isogloss.core.threads import in_parallel, thread_limit
from isogloss.space.subwords import SubwordTable
from isogloss.text.corpus import Corpus
from isogloss.training.batches import Batches, Stream, balanced_repeats, grouped
from isogloss.training.checkpoint import Checkpoint
from isogloss.training.kernels.state import Model, Side, Subwords
from isogloss.training.layout import Layout, lay_out, side_by_side, whole_words
from isogloss.training.loop import Training, run_epochs
from isogloss.training.options import Options
from isogloss.training.tables import new_side, word_vectors

_COLLAPSED = 0.99999  # Length of the mean unit vector.


@dataclass(frozen=True)
class Trained:
    vectors: np.ndarray
    subwords: tuple[SubwordTable, ...]
    losses: list[float]
    contexts: np.ndarray  # Output vectors.


@dataclass(frozen=True)
class Material:
    """What one fastText model reads, and where it keeps its state."""

    streams: Sequence[Stream]
    words: Sequence[str]
    checkpoint: Checkpoint | None = None
    replacements: np.ndarray | None = None


def stream_of(corpus: Corpus, vocabulary: np.ndarray, ids: ArrayLike, repeats: float) -> Stream:
    """Return a stream in which the corpus's word ``vocabulary[i]`` is the model's ``ids[i]``."""
    word_ids = np.full(len(corpus.words), -1, np.int32)
    word_ids[vocabulary] = ids
    return Stream(corpus, word_ids, repeats)


def train_jointly(
    corpora: Sequence[Corpus],
    vocabularies: Sequence[np.ndarray],
    pairs: Mapping[tuple[int, int], np.ndarray],
    options: Options,
    checkpoint: Checkpoint | None = None,
) -> list[Trained]:
    """Train Duong et al.'s objective, with sub-words on both sides unless ``max_n`` is 0.

    ``pairs[i, j]`` holds translations as positions in vocabularies ``i`` and ``j``.
    """
    firsts = np.cumsum([0, *map(len, vocabularies)])
    word_count = int(firsts[-1])
    repeats = balanced_repeats([len(corpus.tokens) for corpus in corpora], options.balance)
    streams = [
        stream_of(corpus, vocabularies[i], np.arange(firsts[i], firsts[i + 1]), repeats[i])
        for i, corpus in enumerate(corpora)
    ]
    spellings = [corpus.spell(ids) for corpus, ids in zip(corpora, vocabularies, strict=True)]
    if options.share_subwords:
        spellings = [[word for words in spellings for word in words]]
    layouts = [lay_out(words, options.min_n, options.max_n) for words in spellings]
    layout = side_by_side(layouts)

    random = np.random.default_rng(options.seed)
    inputs = new_side(layout, options, 0.5 / options.dim, random)
    outputs = new_side(layout, options, 0.5 / options.dim, random)
    links = [rows + firsts[list(languages)] for languages, rows in pairs.items()]
    translations = grouped(np.concatenate([np.zeros((0, 2), np.int64), *links]), word_count)
    senses = word_vectors(inputs)
    weights, touches = np.ones(word_count, np.float32), np.zeros(word_count, np.int32)
    model = Model(inputs, outputs, weights, *translations, senses, touches)
    batches = Batches(streams, word_count, options)
    training = Training(model, batches, options, checkpoint, skip_gram=False)
    run_epochs([training], options.threads or thread_limit())
    losses = training.losses
    del training, model, inputs, senses

    vectors = _checked(word_vectors(outputs).values[:, : options.dim])
    first_rows = np.cumsum([0, *(part.row_count for part in layouts)])
    subwords = [
        _subwords(part, outputs, first, options)
        for part, first in zip(layouts, first_rows, strict=False)
    ]
    return [
        Trained(own, subwords[i % len(subwords)], losses, own)
        for i, own in enumerate(np.split(vectors, firsts[1:-1]))
    ]


def train_fasttext(
    materials: Sequence[Material], options: Options, *, skip_gram: bool
) -> Iterator[Trained]:
    """Yield fastText's skip-gram or CBOW model of each material. One a thread is held at once."""
    threads = options.threads or thread_limit()
    for first in range(0, len(materials), threads):
        group = materials[first : first + threads]
        prepared = in_parallel(lambda each: _prepared(each, options, skip_gram), group)
        run_epochs([training for training, _ in prepared], threads)
        while prepared:
            yield _finished(*prepared.pop(0), options)


def _prepared(material: Material, options: Options, skip_gram: bool) -> tuple[Training, Layout]:
    words = material.words
    layout = lay_out(words, options.min_n, options.max_n)
    random = np.random.default_rng(options.seed)
    model = Model(
        new_side(layout, options, 1 / options.dim, random),
        new_side(whole_words(len(words)), options, 0, random),
        layout.sizes,  # fastText's CBOW averages the rows of a window, not its words.
        *grouped(np.zeros((0, 2), np.int64), len(words)),
        Table(0, options.dim),
        np.zeros(0, np.int32),
    )
    batches = Batches(material.streams, len(words), options, material.replacements)
    return Training(model, batches, options, material.checkpoint, skip_gram=skip_gram), layout


def _finished(training: Training, layout: Layout, options: Options) -> Trained:
    inputs, contexts = training.model.inputs, training.model.outputs.table.values[:, : options.dim]
    vectors = _checked(word_vectors(inputs).values[:, : options.dim])
    return Trained(vectors, _subwords(layout, inputs, 0, options), training.losses, contexts)


def _subwords(layout: Layout, side: Side, first: int, options: Options) -> tuple[SubwordTable, ...]:
    """Return the n-grams of a layout whose rows start at ``first`` of the side's."""
    if not (len(layout.keys) and isinstance(side, Subwords)):
        return ()
    rows = side.table.values[first : first + layout.row_count, : options.dim] * side.unit
    return (
        SubwordTable(
            rows, options.min_n, options.max_n, keys=layout.keys, key_rows=layout.key_rows
        ),
    )


def _checked(vectors: np.ndarray) -> np.ndarray:
    sample = unit(vectors[:: max(1, len(vectors) // 2000)])
    if vectors.shape[1] > 1 and np.linalg.norm(sample.mean(axis=0)) > _COLLAPSED:
        raise TrainingError(
            "all vectors collapsed to one direction, so no model was saved. "
            "Give more text (at least some 100,000 words a language).",
            Remedy.EPOCHS,
        )
    return vectors
