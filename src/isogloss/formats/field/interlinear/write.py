"""Writes glossed sentences in the format that a file's extension names."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePath

from isogloss.core.errors import InputError
from isogloss.formats.field.interlinear import elan_writing, flextext, page, sfm
from isogloss.formats.field.interlinear.documents import Document
from isogloss.formats.tables.write import workbook
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, refuse_changed, writing
from isogloss.text.interlinear import Sentence, Word, edges
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

_WRITERS: dict[str, Callable[[Iterable[Sentence], LanguagePair], Iterator[bytes]]] = {
    ".flextext": flextext.new_file,
    ".eaf": elan_writing.new_file,
    ".sfm": sfm.new_file,
    ".html": page.new_file,
}
_SHEET = ".xlsx"
_COLUMNS = {
    **{"Reference": 14, "Speaker": 10, "Word": 22, "Morphemes": 24, "Gloss": 30, "Meaning": 24},
    **{"Part of speech": 14, "Source": 10, "Confidence": 11, "Translation": 60},
}


def check_output(path: FilePath, inputs: Iterable[object] = ()) -> None:
    """People correct these files, so only one that is as it was written is replaced."""
    if _suffix(path) not in (*_WRITERS, _SHEET):
        raise InputError(f"{path}: end the name in {', '.join(_WRITERS)} or {_SHEET}.")
    Output("a glossed text", refuse_changed).check(path, inputs)


def write_glossed(
    sentences: Iterable[Sentence], path: FilePath, pair: LanguagePair, read: Sequence[Document] = ()
) -> None:
    """A single file that was ``read`` comes back whole, if it is of the same format."""
    suffix = _suffix(path)
    with writing(path) as file:
        if suffix == _SHEET:
            file.write(workbook(_rows(sentences), path, list(_COLUMNS.values())))
        elif len(read) == 1 and read[0].suffix == suffix:
            file.writelines(read[0].rewritten(sentences))
        else:
            if read and read[0].suffix == suffix:
                logger.warning(
                    "%s gets only the words, glosses and translations of %d files. Gloss one file "
                    "at a time to keep all that it holds.",
                    path,
                    len(read),
                )
            file.writelines(_WRITERS[suffix](sentences, pair))


def _suffix(path: FilePath) -> str:
    return PurePath(path).suffix.lower()


def _rows(sentences: Iterable[Sentence]) -> Iterator[Sequence[object]]:
    """A row for each word, so that guesses can be sorted and filtered."""
    yield list(_COLUMNS)
    for number, each in enumerate(sentences, 1):
        words = (word for word in each.words if not word.is_punctuation)
        for at, word in enumerate(words):
            translation = each.translation if not at else ""
            cells = each.reference or number, each.speaker, *_cells(word), translation
            yield [None if cell == "" else cell for cell in cells]


def _cells(word: Word) -> tuple[object, ...]:
    parse, confidence = word.parse, word.confidence and round(word.confidence, 2)
    if not (parse and parse.is_glossed):
        return edges(word.text)[1], "", "", "", "", "unknown", ""
    source = "repeated" if word.repeated else "guess" if word.guessed else "person"
    about = parse.forms, parse.gloss, parse.meaning, parse.categories
    return edges(word.text)[1], *about, source, confidence
