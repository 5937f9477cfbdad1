"""Parallel text, from one file with both sides, two sides or memory, as pairs of sentences."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from isogloss.errors import InputError
from isogloss.formats.files import FilePath, WholeFile
from isogloss.formats.parallel import lines, table
from isogloss.formats.parallel.lines import Side
from isogloss.formats.sources import Encoding, encoding_of, name_of

ParallelSource = FilePath | tuple[Side, Side] | Iterable[Sequence[str]]


def read_parallel(
    source: ParallelSource, languages: tuple[str, str], *, encoding: Encoding = "utf-8"
) -> Iterator[tuple[str, str]]:
    """Yield each sentence with its translation, in the order of ``languages``.

    ``source`` is a path that holds both sides, a tuple of two sides (paths or lines), or any other
    iterable of pairs. A sentence holds no line break, and may be empty.
    """
    pairs: Iterable[Sequence[str]]
    if isinstance(source, str | os.PathLike):
        pairs = table.read_pairs(WholeFile(source, encoding_of(source, encoding)), languages)
    elif isinstance(source, tuple) and len(source) == 2:
        pairs = lines.read_pairs(source, languages, encoding)
    else:
        pairs = _from_memory(source)
    found = False
    for left, right in pairs:
        found = found or bool(left.strip() and right.strip())
        yield " ".join(left.split()), " ".join(right.split())
    if not found:
        name = name_of(source, f"the parallel text {':'.join(languages)}")
        raise InputError(f"{name} holds no sentence that has a translation. Check the input.")


def _from_memory(source: Iterable[object]) -> Iterator[list[str]]:
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"parallel text is a path or a list of pairs, not {source!r:.40}.")
    for number, item in enumerate(source, 1):
        is_row = isinstance(item, Iterable) and not isinstance(item, str | Mapping)
        cells = list(item) if is_row and isinstance(item, Iterable) else []
        if len(cells) != 2 or not all(isinstance(cell, str) for cell in cells):
            raise InputError(
                f"item {number} of the parallel text is {item!r:.60}. "
                "Each must be a sentence and its translation."
            )
        yield cells
