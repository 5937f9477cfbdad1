"""Other tools' vector files, told apart by their first bytes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.vectors import fasttext, word2vec
from isogloss.formats.vectors.text import read_text_vectors
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.text.tokenizer import Tokenizer


def read_vectors(
    source: Source, *, max_words: int | None = None, code: str | None = None
) -> Language:
    """Read word2vec text or binary, GloVe, or a fastText model with its n-gram rows.

    ``max_words`` keeps the first words, which these tools order by falling frequency. Of a file
    that holds several languages under prefixes, ``code`` picks one.
    """
    subwords: tuple[SubwordTable, ...] = ()
    with closing(source.blocks()) as file, progress.task("Reading vectors", None, "MB") as advance:
        head = next(file)
        blocks = _counted(chain([head], file), advance)
        if re.match(rb"\x80[\x02-\x05][c\x95]|\x93NUMPY", head):
            raise InputError(
                f"{source.name} is a pickle, which could run code, or a NumPy array, which has no "
                "words. Export it in word2vec format (in gensim, with save_word2vec_format)."
            )
        if fasttext.is_fasttext(head):
            words, vectors, subwords = fasttext.read_fasttext(blocks, source, max_words)
        elif word2vec.is_binary(head):
            words, vectors = word2vec.read_binary_vectors(blocks, source, max_words, code)
        else:
            words, vectors = read_text_vectors(blocks, source, max_words, code)
    return Language(words, vectors, Tokenizer.of_vectors(), subwords=subwords)


def _counted(blocks: Iterable[bytes], advance: progress.Advance) -> Iterator[bytes]:
    for block in blocks:
        advance(len(block) / 1e6)
        yield block
