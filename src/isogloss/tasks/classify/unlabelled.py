"""A sample of each language's unlabelled text, for a classifier to teach itself on."""

import heapq
import random
import re
from collections.abc import Mapping

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import CorpusSource, check_corpus, read_corpus
from isogloss.formats.sources import Encoding, encoding_of
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import refuse_unread, tokenizer_of
from isogloss.text.bags import as_texts

Corpora = Mapping[str, CorpusSource]

_LINES = 20_000
_LINE = re.compile(r"\S.{0,2000}(?!\S)|\S{2000}")  # A longer line counts as several.


def sample_lines(corpora: Corpora | None, seed: int, encoding: Encoding) -> dict[str, list[str]]:
    if not isinstance(corpora := corpora or {}, Mapping):
        raise InputError('corpus maps language codes to their text, as in {"sw": path}')
    samples = {}
    for code, source in corpora.items():
        source = as_texts(source) if hasattr(source, "shape") else source
        named = source[0] if isinstance(source, list) and source else source
        check_corpus(source, encoding=encoding_of(named, encoding))
        blocks, draw = (
            read_corpus(source, encoding=encoding_of(named, encoding)),
            random.Random(seed),
        )
        lines = (line for block in blocks for line in _LINE.findall(block))
        samples[code] = [
            line for _, line in heapq.nlargest(_LINES, ((draw.random(), line) for line in lines))
        ]
    return samples


def encode_samples(
    space: Space, samples: Mapping[str, list[str]], segment: Mapping[str, str] | None
) -> dict[str, np.ndarray]:
    """Return the vectors of the lines that can be read."""
    vectors = {}
    for code, lines in samples.items():
        name = f"the corpus of {code}"
        tokenizer = tokenizer_of(space[code], (segment or {}).get(code), lines, name)
        rows = refuse_unread(space.encoder(code).encode(lines, tokenizer), name, code)
        vectors[code] = rows[rows.any(axis=1)]
    return vectors
