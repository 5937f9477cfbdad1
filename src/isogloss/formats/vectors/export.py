"""The languages of a space, in other tools' formats."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors.projector import PROJECTOR, write_projector
from isogloss.formats.vectors.read import read_vectors
from isogloss.formats.vectors.word2vec import write_word2vec
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.transform import apply_chain
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, begins_with, refuse_changed

FORMATS = ("word2vec", "word2vec-binary", "projector")
_COMPARED_ROWS = 5


def export(
    space: Space,
    language: str | Sequence[str],
    path: FilePath,
    format: str = "word2vec",
    *,
    max_words: int | None = None,
) -> None:
    """Write a language's words and vectors, most frequent first.

    ``projector`` writes a folder for TensorBoard, and may take several languages.
    """
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}. Choose {', '.join(FORMATS)}.")
    if max_words is not None and max_words < 1:
        raise InputError(f"--max-words must be at least 1, not {max_words}")
    check_export(space, path, format)
    chosen = {code: space[code] for code in ([language] if isinstance(language, str) else language)}
    capped = {
        code: replace(each, words=each.words[:max_words], vectors=each.vectors[:max_words])
        for code, each in chosen.items()
    }
    if capped and format == "projector":
        write_projector(path, capped)
    elif len(capped) == 1:
        [own] = capped.values()
        write_word2vec(path, own.words, own.vectors, binary=format == "word2vec-binary")
    else:
        raise InputError("name one language. Only --format projector takes several.")


def check_export(space: Space, path: FilePath, format: str, inputs: Iterable[object] = ()) -> None:
    vectors = Output("an earlier export", partial(_is_earlier, space))
    (PROJECTOR if format == "projector" else vectors).check(path, inputs)


def _is_earlier(space: Space, path: Path) -> bool:
    """What the space was made from is an input, whoever wrote it."""
    pretrained = space.metadata.get("inputs", {}).get("pretrained", {})
    if path.name in pretrained.values() or not begins_with(path, rb"\d+ \d+\n"):
        return False
    refuse_changed(path)
    file = Source(str(path), path)
    first = read_vectors(file, max_words=_COMPARED_ROWS)
    with closing(file.blocks()) as blocks:
        count = int(next(blocks).partition(b" ")[0])
    return not any(_was_aligned_from(each, first, count) for each in space.languages.values())


def _was_aligned_from(language: Language, first: Language, count: int) -> bool:
    """Whether the language's map takes the ``first`` of a file's ``count`` rows to its own."""
    rows = [_row(language, word) for word in first.words]
    if None in rows or not language.chain:
        return False
    own = language.vectors[np.array(rows)]
    if np.array_equal(own, first.vectors):  # An export, or an original that the map left alone.
        return count > len(language.words)
    try:
        return np.allclose(apply_chain(language.chain, first.vectors), own, atol=1e-3)
    except ValueError:  # The dimensions differ.
        return False


def _row(language: Language, word: str) -> int | None:
    """A phrase is exported with ``_`` for its spaces."""
    return language.index.get(word, language.index.get(word.replace("_", " ")))
