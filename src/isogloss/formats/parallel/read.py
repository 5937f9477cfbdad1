"""Parallel text, from one file with both sides, two sides or memory, as pairs of sentences."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeGuard

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.frames import frame_pairs
from isogloss.formats.field.bibles import read_ebible
from isogloss.formats.field.kinds import Scripture
from isogloss.formats.field.projects import Project, find_project, find_unread
from isogloss.formats.field.read import read_sentences, read_verses
from isogloss.formats.field.verses import Verse, pair_verses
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
    return (row[:2] for row in read_with_references(source, languages, encoding=encoding))


def read_with_references(
    source: ParallelSource, languages: tuple[str, str], *, encoding: Encoding = "utf-8"
) -> Iterator[tuple[str, str, str]]:
    """Yield what `read_parallel` does, with the verse of each pair, or "" if it has none."""
    pairs: Iterable[Sequence[str]]
    if isinstance(source, str | os.PathLike):
        pairs = _from_one_file(WholeFile(source, encoding_of(source, encoding)), languages)
    elif isinstance(source, tuple) and len(source) == 2:
        pairs = _from_two_sides(source, languages, encoding)
    else:
        pairs = _from_memory(
            frame_pairs(source, languages) if hasattr(source, "columns") else source
        )
    found = False
    for left, right, *reference in pairs:
        found = found or bool(left.strip() and right.strip())
        yield " ".join(left.split()), " ".join(right.split()), "".join(reference)
    if not found:
        name = name_of(source, f"the parallel text {':'.join(languages)}")
        raise InputError(
            f"{name} holds no sentence that has a translation. Check that both sides are of the "
            "same text."
        )


def _from_one_file(file: WholeFile, languages: tuple[str, str]) -> Iterable[Sequence[str]]:
    if project := find_project(file):
        return filter(any, read_sentences(project, languages))
    return table.read_pairs(file, languages)


def _from_two_sides(
    sides: tuple[Side, Side], languages: tuple[str, str], encoding: Encoding
) -> Iterable[Sequence[str]]:
    projects = [
        find_unread(side, encoding_of(side, encoding)) if _is_path(side) else None for side in sides
    ]
    if any(project and isinstance(project.kind, Scripture) for project in projects):
        return pair_verses(
            *(_verses(*each, encoding) for each in zip(sides, projects, strict=True))
        )
    left, right = (
        [text for (text,) in read_sentences(project, [code])] if project else side
        for side, project, code in zip(sides, projects, languages, strict=True)
    )
    names = [name_of(side, f"the {code} side") for side, code in zip(sides, languages, strict=True)]
    return lines.read_pairs((left, right), names, encoding)


def _verses(side: Side, project: Project | None, encoding: Encoding) -> list[Verse]:
    if project and isinstance(project.kind, Scripture):
        verses = read_verses(project)
    elif _is_path(side) and not project:
        verses = read_ebible(side, encoding_of(side, encoding))
    else:
        raise InputError(
            f"{name_of(side, 'one side')} has no verse numbers, but the other side is paired by "
            "verse. Give scripture for both."
        )
    if not all(verse.book for verse in verses):
        raise InputError(f"{side}: a book has no code. Open it with a line such as: \\id MAT")
    return verses


def _is_path(side: object) -> TypeGuard[FilePath]:
    return isinstance(side, str | os.PathLike)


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
