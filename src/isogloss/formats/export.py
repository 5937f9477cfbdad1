"""One language of a space, in other tools' formats."""

from isogloss.errors import InputError
from isogloss.formats.files import FilePath
from isogloss.formats.word2vec import write_word2vec
from isogloss.space.space import Space

FORMATS = ("word2vec", "word2vec-binary")


def export(space: Space, language: str, path: FilePath, format: str = "word2vec") -> None:
    """Write a language's words and vectors, most frequent first."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}. Choose {', '.join(FORMATS)}.")
    own = space[language]
    write_word2vec(path, own.words, own.vectors, binary=format == "word2vec-binary")
