"""The project's texts, glossed a page at a time, corrected, and written for FLEx or ELAN."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.apps.review import contents, corrections
from isogloss.apps.review.advisor import Advisor
from isogloss.apps.review.database import Database
from isogloss.apps.review.files import File, Files, Role
from isogloss.apps.review.glossing import Glossing
from isogloss.core.errors import InputError
from isogloss.formats.field.interlinear.documents import Document
from isogloss.formats.field.interlinear.read import read_text
from isogloss.formats.field.interlinear.write import write_glossed
from isogloss.tasks.gloss.record import Gloss
from isogloss.text.interlinear import Sentence, Word, edges
from isogloss.text.lexicon import LanguagePair

ROLES: tuple[Role, ...] = "glossed", "source_text", "source_side", "both_sides"
MAX_PASTED = 200_000
"""Characters."""

PAGE = 10
_MOST_SENTENCES = 100_000
_AT_ONCE = 200


class Read(NamedTuple):
    documents: list[Document]
    sentences: list[Sentence]


def paste(files: Files, text: str) -> str:
    """Keep a pasted text as a file of the project, and return its key."""
    if not text.strip() or len(text) > MAX_PASTED:
        raise InputError(f"Paste from 1 to {MAX_PASTED:,} characters, or open a file.")
    taken = {each.path.name for each in files.all()}
    name = next(name for n in count(1) if (name := f"Pasted text {n}.txt") not in taken)
    return files.add("source_text", name, [text.encode()])


class Texts:
    """``pair`` names the languages as the files do."""

    def __init__(self, database: Database, pair: LanguagePair, advisor: Advisor) -> None:
        self._database, self._pair = database, pair
        self.glossing = Glossing(database, advisor)
        self._cached = lru_cache(2)(lambda file, checksum: self._read(file))

    @cached_property
    def _translations(self) -> dict[str, str]:
        with self._database.transaction() as tables:
            select = "SELECT source, target FROM sentences WHERE source != '' AND target != ''"
            return dict(map(tuple, tables.execute(select)))

    def _read(self, file: File) -> Read:
        if file.reading.role not in ROLES:
            raise InputError(
                f"{file.path.name} is not read as a text in your language. See it under Project."
            )
        if file.reading.role == "both_sides" and not contents.is_annotated(file):
            rows = contents.rows_of(file, self._pair)
            found = Read([], [Sentence.of(*row) for row in islice(rows, _MOST_SENTENCES) if row[0]])
        else:
            documents, sentences = read_text(file.source, self._pair)
            found = Read(documents, list(islice(sentences, None if documents else _MOST_SENTENCES)))
        if file.reading.role == "source_side":
            for at, each in enumerate(found.sentences):
                found.sentences[at] = each._replace(
                    translation=self._translations.get(each.line, "")
                )
        return found

    def sentence(self, file: File, number: int, line: str) -> Sentence:
        """Return a sentence, if it is still the one that was shown."""
        found = self._cached(file, file.checksum).sentences[number : number + 1]
        if not found or found[0].line != line:
            raise InputError("That text has changed. Open it again.")
        return found[0]

    def page(self, file: File, start: int, wanted: str = "", size: int = PAGE) -> dict[str, Any]:
        """Gloss the sentences from ``start``, or from the number or verse that is ``wanted``."""
        sentences = self._cached(file, file.checksum).sentences
        start = _find(sentences, wanted) if wanted else min(start, max(len(sentences) - 1, 0))
        with self._database.transaction() as tables:
            applied = [
                corrections.applied(tables, each) for each in sentences[start : start + size]
            ]
        glossed = self.glossing([each for _, each in applied], file.path.name)
        shown = [
            {key: getattr(each, key) for key in ("line", "translation", "reference", "fault")}
            | {"number": number, "revision": revision, "words": [*map(_shown, each.words, own)]}
            for number, (revision, _), (each, own) in zip(count(start), applied, glossed)
        ]
        return {"start": start, "total": len(sentences), "page": PAGE, "sentences": shown}

    def export(self, file: File, suffix: str) -> bytes:
        """A file that goes back to its own format keeps all that it had."""
        documents, sentences = self._read(file)  # Anew, since writing changes the documents.

        def glossed() -> Iterator[Sentence]:
            for start in range(0, len(sentences), _AT_ONCE):
                with self._database.transaction() as tables:
                    some = sentences[start : start + _AT_ONCE]
                    some = [corrections.applied(tables, each)[1] for each in some]
                yield from (each for each, _ in self.glossing(some, file.path.name))

        with tempfile.TemporaryDirectory() as folder:
            write_glossed(glossed(), path := Path(folder, f"text.{suffix}"), self._pair, documents)
            return path.read_bytes()


def _find(sentences: Sequence[Sentence], wanted: str) -> int:
    wanted = " ".join(wanted.casefold().split())
    if wanted.isdecimal() and 0 < int(wanted) <= len(sentences):
        return int(wanted) - 1
    for fits in (
        lambda each: f"{each.reference.casefold()}:".startswith((f"{wanted}:", f"{wanted} ")),
        lambda each: wanted in each.text.casefold(),
    ):
        if (found := next((at for at, e in enumerate(sentences) if fits(e)), None)) is not None:
            return found
    raise InputError(f"No sentence of this text has the number, verse or words “{wanted}”.")


def _shown(word: Word, gloss: Gloss | None) -> dict[str, Any]:
    if word.is_punctuation:
        return {"text": word.text, "state": "punctuation"}
    parse = word.parse if word.parse and word.parse.is_glossed else None
    state = "approved" if word.approved else "known" if word.repeated else "guess"
    lines = (parse.forms, parse.gloss, parse.categories) if parse else (edges(word.text)[1], "", "")
    return dict(zip(("morphemes", "gloss", "part_of_speech"), lines, strict=True)) | {
        "text": word.text,
        "word": edges(word.text)[1],
        "state": state if parse else "unknown",
        "parse": parse,
        "confidence": word.confidence,
        "alternatives": gloss.alternatives if gloss and not word.approved else (),
    }
