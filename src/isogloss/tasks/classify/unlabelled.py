"""A sample of each language's unlabelled text, for a classifier to teach itself on."""

import heapq
import random
import re
from collections.abc import Mapping

import numpy as np

from isogloss.formats.corpora.read import CorpusSource, check_corpus, read_corpus
from isogloss.formats.sources import Source
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import refuse_unread, tokenizer_of
from isogloss.text.bags import as_texts

Corpora = Mapping[str, CorpusSource]

_LINES = 20_000
_LINE = re.compile(r"\S.{0,2000}(?!\S)|\S{2000}")  # A longer line counts as several.


def sample_lines(corpora: Mapping[str, Source], seed: int) -> dict[str, list[str]]:
    samples = {}
    for code, source in corpora.items():
        if hasattr(source.content, "shape"):
            source = source.inner(as_texts(source.content))
        check_corpus(source)
        blocks, draw = read_corpus(source), random.Random(seed)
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
