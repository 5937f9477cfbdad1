"""Parallel text, from one file with both sides, two sides or memory, as pairs of sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.frames import frame_pairs
from isogloss.formats.field.bibles import read_ebible
from isogloss.formats.field.kinds import Scripture
from isogloss.formats.field.paratext import declared_scheme
from isogloss.formats.field.projects import Project, find_project, find_unread
from isogloss.formats.field.read import read_sentences, read_verses
from isogloss.formats.field.schemes import standard_scheme
from isogloss.formats.field.verses import Translation, pair_verses
from isogloss.formats.parallel import lines, table
from isogloss.formats.sources import Source, cells_of
from isogloss.store.files import FilePath

Side = FilePath | Source | Iterable[FilePath | Sequence[str]]
ParallelSource = FilePath | Source | tuple[Side, Side] | Iterable[Sequence[str]]


def read_parallel(source: Source, languages: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each sentence with its translation, in the order of ``languages``.

    ``source`` is a path that holds both sides, a tuple of two sides (paths or lines), or any other
    iterable of pairs. A sentence holds no line break, and may be empty.
    """
    return (row[:2] for row in read_with_references(source, languages))


def read_with_references(
    source: Source, languages: tuple[str, str]
) -> Iterator[tuple[str, str, str]]:
    """Yield what `read_parallel` does, with the verse of each pair, or "" if it has none."""
    pairs: Iterable[Sequence[str]]
    given = source.content
    if source.path:
        if project := find_project(source):
            pairs = filter(any, read_sentences(project, languages))
        else:
            pairs = table.read_pairs(source, languages)
    elif isinstance(given, tuple) and len(given) == 2:
        names = (f"the {code} side" for code in languages)
        pairs = _from_two_sides(list(map(source.inner, given, names)), languages)
    else:
        pairs = _from_memory(frame_pairs(given, languages) if hasattr(given, "columns") else given)
    found = False
    for left, right, *reference in pairs:
        found = found or bool(left.strip() and right.strip())
        yield " ".join(left.split()), " ".join(right.split()), "".join(reference)
    if not found:
        raise InputError(
            f"{source.name} holds no sentence that has a translation. Check that both sides are "
            "of the same text."
        )


def _from_two_sides(sides: list[Source], languages: tuple[str, str]) -> Iterable[Sequence[str]]:
    projects = list(map(_project, sides))
    if any(project and isinstance(project.kind, Scripture) for project in projects):
        return pair_verses(*map(_translation, sides, projects))
    return lines.read_pairs(list(map(_plain, sides, projects, languages)))


def _project(side: Source) -> Project | None:
    """A list of files of scripture is one translation."""
    first, *others = map(find_unread, side.parts())
    if not (first and others):
        return first
    if not all(each and each.kind == first.kind for each in others):
        return None
    files = [file for each in filter(None, (first, *others)) for file in each.files]
    return (
        first._replace(path=side.name, files=files) if isinstance(first.kind, Scripture) else None
    )


def _plain(side: Source, project: Project | None, language: str) -> Source:
    if not project:
        return side
    return side.inner([text for (text,) in read_sentences(project, [language])])


def _translation(side: Source, project: Project | None) -> Translation:
    if project and isinstance(project.kind, Scripture):
        verses, scheme = read_verses(project), declared_scheme(project.scheme, project.vrs)
    elif side.path and not project:
        verses, scheme = read_ebible(side), standard_scheme("org")
    else:
        raise InputError(
            f"{side.name} has no verse numbers, but the other side is paired by verse. "
            "Give scripture for both."
        )
    if not all(verse.book for verse in verses):
        raise InputError(f"{side.name}: a book has no code. Open it with a line such as: \\id MAT")
    return Translation(side.name, verses, scheme)


def _from_memory(source: Iterable[object]) -> Iterator[list[str]]:
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"parallel text is a path or a list of pairs, not {source!r:.40}.")
    for number, item in enumerate(source, 1):
        cells = [] if isinstance(item, Mapping) else cells_of(item)
        if len(cells) != 2 or not all(isinstance(cell, str) for cell in cells):
            raise InputError(
                f"item {number} of the parallel text is {item!r:.60}. "
                "Each must be a sentence and its translation."
            )
        yield cells
