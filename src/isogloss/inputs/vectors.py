"""The forms in which vectors can be given: a file, a saved space, or data in memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from isogloss.alignment.methods import checked_table
from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors.read import read_vectors
from isogloss.space.language import Language
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath
from isogloss.text.tokenizer import Tokenizer

# A vector file, a space or its folder, (words, array) or {word: vector}.
VectorSource = FilePath | Source | Space | Language | tuple[Any, Any] | Mapping[str, Any]


def read_language(source: Source, code: str, max_words: int | None = None) -> Language:
    """Return the vectors of the language ``code``: all, or the first ``max_words``."""
    if max_words is not None and max_words < 1:
        raise InputError(f"--max-words must be at least 1, not {max_words}")
    if source.path and not source.is_folder:
        return read_vectors(source, max_words=max_words, code=code)
    source.refuse_tier()
    given = load(source.path) if source.path else source.content
    if isinstance(given, Space):
        given = given[code]
    language = given if isinstance(given, Language) else _in_memory(given, source.name)
    kept = slice(max_words)
    return replace(
        language,
        words=language.words[kept],
        vectors=checked_table(language.vectors[kept], source.name),
        counts=None if language.counts is None else language.counts[kept],
    )


def _in_memory(source: Any, name: str) -> Language:
    if isinstance(source, Mapping):
        source = list(source), list(source.values())
    if not (isinstance(source, tuple | list) and len(source) == 2):
        raise InputError(f"{name}: give a path, a space, (words, array) or {{word: vector}}.")
    words, vectors = list(source[0]), checked_table(source[1], name)
    if len(words) != len(vectors) or not all(isinstance(word, str) for word in words):
        raise InputError(f"{name}: give one string for each of the {len(vectors):,} rows.")
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(str(word), row)  # As in a file, the first of a repeated word wins.
    distinct = vectors if len(rows) == len(words) else vectors[list(rows.values())]
    return Language(list(rows), distinct, Tokenizer.of_vectors())
