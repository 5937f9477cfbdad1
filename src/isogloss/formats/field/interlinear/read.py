"""Any text as sentences: interlinear files with their analyses, verses, or plain lines."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import corpus_items, read_corpus
from isogloss.formats.field.interlinear.documents import Document
from isogloss.formats.field.interlinear.elan import ElanText
from isogloss.formats.field.interlinear.flextext import FlexText
from isogloss.formats.field.interlinear.sfm import SfmText
from isogloss.formats.field.kinds import Scripture
from isogloss.formats.field.projects import Project, find_project, find_unread
from isogloss.formats.field.read import read_verses
from isogloss.formats.files import split_lines
from isogloss.formats.sources import Source
from isogloss.text.interlinear import Sentence
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[Source, LanguagePair, str], Document]] = {
    "flextext": FlexText,
    "ELAN": ElanText,
    "SFM": SfmText,
}
_FAULTS_SHOWN = 10


def read_documents(project: Project, pair: LanguagePair) -> list[Document]:
    """A document for each file, or none if the project is of another kind."""
    if not (read := _READERS.get(project.kind.name)):
        return []
    documents = [read(file, pair, project.named) for file in project.files]
    if not any(each.words for document in documents for each in document.sentences):
        raise InputError(f"{project.path} is {project.kind.name}, but holds no text in {pair[0]}.")
    return documents


def report_faults(sentences: Sequence[Sentence], outcome: str) -> None:
    faults = [each.fault for each in sentences if each.fault]
    for fault in faults[:_FAULTS_SHOWN]:
        logger.warning("%s. %s", fault, outcome)
    if len(faults) > _FAULTS_SHOWN:
        logger.warning("%d more sentences have lines that do not fit.", len(faults) - _FAULTS_SHOWN)


def read_analysed(source: Source, pair: LanguagePair) -> list[Sentence]:
    """The sentences of a text that a person has glossed, at least in part."""
    if not source.path:
        given = list(source.content)
        if not all(isinstance(each, Sentence) for each in given):
            return [each for item in given for each in read_analysed(source.inner(item), pair)]
        sentences, lacks = given, "in it"
    elif (project := find_project(source)) and (documents := read_documents(project, pair)):
        sentences = [each for document in documents for each in document.sentences]
        lacks = documents[0].lacks
    else:
        raise InputError(
            f"{source.name} is no interlinear text. Give flextext, ELAN, or SFM with lines such as "
            "\\tx and \\ge."
        )
    words = [word for each in sentences for word in each.words]
    guessed = sum(word.guessed for word in words)
    advice = "Correct them, or approve them: in FLEx, or else by deleting their marks under 'auto'"
    if not any(word.approved for word in words):
        if fault := next((each.fault for each in sentences if each.fault), ""):
            raise InputError(f"{fault}. No sentence of the file can be learned from.")
        if guessed:
            raise InputError(f"{source.name} has no glosses but guesses. {advice}.")
        raise InputError(f"{source.name} has no glosses {lacks}.")
    report_faults(sentences, "What does not fit is not learned.")
    if guessed:
        message = "%s: %s glosses are still marked as guesses, and are not learned. %s."
        logger.warning(message, source.name, f"{guessed:,}", advice)
    return sentences


def read_text(source: Source, pair: LanguagePair) -> tuple[list[Document], Iterator[Sentence]]:
    """Any corpus: its interlinear files if it is only those, and its sentences as they come."""
    documents: list[Document] = []
    parts: list[Iterable[Sentence]] = []
    items = (
        list(corpus_items(source)) if source.path or isinstance(source.content, Sequence) else []
    )
    for item in items if items and all(isinstance(each, Source) for each in items) else [source]:
        assert isinstance(item, Source)
        project = find_unread(item)
        if project and isinstance(project.kind, Scripture):
            parts.append(_verses(project))
        elif project and (own := read_documents(project, pair)):
            documents += own
            parts += (each.sentences for each in own)
        else:
            parts.append(_lines(item, pair[0]))
    report_faults([each for own in documents for each in own.sentences], "It is left as it is.")
    is_all = len(parts) == len(documents)
    return documents if is_all else [], chain.from_iterable(parts)


def _lines(source: Source, language: str) -> Iterator[Sentence]:
    for _, lines in split_lines(read_corpus(source, language=language), source.name):
        yield from (Sentence.of(line.strip()) for line in lines if line.strip())


def _verses(project: Project) -> Iterator[Sentence]:
    for book, chapter, first, last, text in read_verses(project):
        if text and last:  # A psalm's title is a heading.
            numbers = f"{chapter}:{first}" + f"-{last}" * (last != first)
            yield Sentence.of(text, "", f"{book} {numbers}".strip())._replace(title=book)
