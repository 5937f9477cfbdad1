"""The languages of a space, in other tools' formats."""

from collections.abc import Sequence
from dataclasses import replace

from isogloss.core.errors import InputError
from isogloss.formats.vectors.projector import write_projector
from isogloss.formats.vectors.word2vec import write_word2vec
from isogloss.space.space import Space
from isogloss.store.files import FilePath

FORMATS = ("word2vec", "word2vec-binary", "projector")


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
