"""What a project's files hold, by their roles."""

from collections.abc import Iterator
from itertools import chain

import msgspec

from isogloss.apps.review.files import GIVEN_PAIRS, SIDES, TEXTS, File, Files
from isogloss.core.errors import InputError
from isogloss.formats.field.interlinear.read import read_documents
from isogloss.formats.field.kinds import Scripture
from isogloss.formats.field.projects import find_project
from isogloss.formats.languages import shown_name
from isogloss.formats.sources import Source
from isogloss.inputs.dictionaries import PairedSources
from isogloss.inputs.examples import example_sources
from isogloss.inputs.parallel import Row, read_rows
from isogloss.text.interlinear import Sentence
from isogloss.text.lexicon import LanguagePair


def dictionaries(files: Files, pair: LanguagePair) -> PairedSources:
    return [(each.order(pair), each.source) for each in files.of("dictionary")]


def corpora(files: Files, pair: LanguagePair) -> dict[str, Source]:
    found = {code: files.of(role) for code, role in zip(pair, TEXTS, strict=True)}
    return {code: _together(own, code) for code, own in found.items() if own}


def _together(files: list[File], code: str) -> Source:
    sources = [each.source for each in files]
    return Source(f"the {shown_name(code)} text", content=sources) if files[1:] else sources[0]


def is_annotated(file: File) -> bool:
    project = find_project(file.source)
    return bool(project and project.kind.name in ("flextext", "ELAN"))


def annotated(file: File, pair: LanguagePair) -> list[Sentence]:
    """The sentences of a FLEx, ELAN or Toolbox text. Any other file has none."""
    project = find_project(file.source)
    documents = read_documents(project, pair) if project else []
    return [sentence for each in documents for sentence in each.sentences]


def translated(files: Files, pair: LanguagePair) -> Iterator[Row]:
    yield from read_rows([(pair, each) for each in _sides(files, pair)], pair)
    for file in files.of("both_sides"):
        yield from rows_of(file, pair)


def sentence_pairs(files: Files, pair: LanguagePair) -> Iterator[Row]:
    """The translated texts, and the dictionaries' examples."""
    yield from translated(files, pair)
    yield from read_rows(example_sources(dictionaries(files, pair), ()), pair)


def all_pairs(files: Files, pair: LanguagePair) -> list[Row]:
    """Those, and the sentences of the glossed texts."""
    glossed = (_as_row(each) for file in files.of("glossed") for each in annotated(file, pair))
    return [row for row in chain(sentence_pairs(files, pair), glossed) if any(row[:2])]


def _as_row(sentence: Sentence) -> Row:
    return " ".join(sentence.text.split()), " ".join(sentence.translation.split()), ""


def rows_of(file: File, pair: LanguagePair) -> Iterator[Row]:
    """The sentences of a file that has both languages."""
    if file.key == GIVEN_PAIRS:
        try:
            return iter(msgspec.json.Decoder(Row).decode_lines(file.path.read_bytes()))
        except msgspec.DecodeError as error:
            raise InputError(f"{file.path.name} is damaged ({error}). Give it again.") from None
    project = find_project(source := file.source)
    if project and project.kind.name == "ELAN" and not source.tier:  # This finds its own tiers.
        return map(_as_row, annotated(file, pair))
    return read_rows([(file.order(pair), source)], pair)


def _sides(files: Files, pair: LanguagePair) -> Iterator[Source]:
    """Scripture is paired by its verses, and the rest by its lines."""
    sides = [files.of(role) for role in SIDES]
    books = [[each for each in side if _is_scripture(each)] for side in sides]
    others = [[each for each in side if each not in books[at]] for at, side in enumerate(sides)]
    for group in (books, _by_length(others)) if all(books) else (_by_length(sides),):
        if all(group):
            yield Source("the translated text", content=tuple(map(_together, group, pair)))
        elif any(group):
            raise InputError(
                f"The translated text has only one side: nothing goes with "
                f"{max(group, key=len)[0].path.name}. Add that, or say that it has no translation."
            )


def _is_scripture(file: File) -> bool:
    project = find_project(file.source)
    return bool(project and isinstance(project.kind, Scripture))


def _by_length(sides: list[list[File]]) -> list[list[File]]:
    """Files pair up in the order of their names, unless their numbers of lines show another."""
    if not len(sides[0]) == len(sides[1]) > 1 or any(
        find_project(e.source) for s in sides for e in s
    ):
        return sides
    lengths = {file.key: sum(1 for _ in file.source.lines()) for side in sides for file in side}
    ordered = [sorted(side, key=lambda file: lengths[file.key]) for side in sides]
    fit = all(lengths[own.key] == lengths[other.key] for own, other in zip(*ordered, strict=True))
    return ordered if fit else sides
