"""What one file is, and what can be read from it."""

import codecs
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import mean

import msgspec
import regex

from isogloss.apps.review import contents
from isogloss.apps.review.files import SIDES, TABLES, TEXTS, File, Role
from isogloss.apps.review.wording import plain
from isogloss.core.errors import InputError, IsoglossError, Remedy
from isogloss.core.numerics import sampled
from isogloss.formats import word
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.field import sfm
from isogloss.formats.field.kinds import LIFT, Scripture, Tiered
from isogloss.formats.field.projects import Project, find_project
from isogloss.formats.files import split_lines
from isogloss.formats.sources import Source
from isogloss.inputs.examples import example_sources
from isogloss.text.lexicon import LanguagePair

ENCODINGS = "utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1254", "cp1256", "mac-roman"
LONGEST_ENTRY = 3
"""The mean number of words, above which a table's cells are sentences."""

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_SAMPLED = 5000
_SHOWN = 90  # Characters.
_OPENING = 1 << 18
_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".index", ".jsonl", ".json", ".apkg"}
_UNCLEAR = "It does not name your languages. If it has them, say below which is which."
_UNREADABLE = {
    b"%PDF": "A PDF cannot be read reliably. Add the document that it was made from, or its text.",
    b"\xd0\xcf\x11\xe0": "This is an old Word or Excel file. Save it as .docx or .xlsx.",
    b"{\\rtf": "This is rich text. Save it as a Word document.",
}


@dataclass(frozen=True)
class Seen:
    """``role`` is what it was read as, though not for which language if it has only one.

    ``words`` counts those of each of its columns, and ``sample`` is one of its ``count`` rows.
    ``tiers`` and ``spellings`` are what a person can choose from, each with an example.
    """

    role: Role = "unused"
    encoding: str = "utf-8"
    format: str = ""
    is_scripture: bool = False
    count: int = 0
    words: Sequence[Counter[str]] = ()
    sample: Sequence[str] = ()
    words_per_row: float = 0
    examples: int = 0
    problem: str = ""
    tiers: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)


def examine(file: File, pair: LanguagePair) -> Seen:
    """Columns are given in the file's own order, whatever its reading says of them.

    An encoding that the file does not declare is never guessed. A person chooses it.
    """
    file = _read_as(file, reversed=False)
    with file.path.open("rb") as opened:
        opening = opened.read(_OPENING)
    if problem := next(
        (text for mark, text in _UNREADABLE.items() if opening.startswith(mark)), ""
    ):
        return Seen(problem=problem)
    if file.reading.is_guessed and opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        file = _read_as(file, encoding="utf-16")
    seen, is_misread = _tried(file, pair)
    is_in_doubt = is_misread or seen.encoding not in ("utf-8", "utf-16")
    return replace(seen, spellings=_spellings(opening)) if is_in_doubt else seen


def _read_as(file: File, **changes: object) -> File:
    return file._replace(reading=msgspec.structs.replace(file.reading, **changes))


def _tried(file: File, pair: LanguagePair) -> tuple[Seen, bool]:
    """Return what is seen, and whether the encoding is to blame for a problem."""
    seen, project = Seen(file.reading.role, file.reading.encoding), None
    try:
        project = None if word.is_word(file.raw) else find_project(file.raw)
        if file.reading.is_guessed or file.reading.role == "unused":
            file = _read_as(file, role=_role(file, project, pair))
        name = project.kind.name if project else "Word" if word.is_word(file.raw) else ""
        is_scripture = bool(project and isinstance(project.kind, Scripture))
        seen = replace(seen, role=file.reading.role, format=name, is_scripture=is_scripture)
        seen = replace(seen, tiers=_tiers(project, seen.role) if project else {})
        seen = _read(file, pair, seen)
    except (IsoglossError, OSError) as error:
        remedies = error.message.remedies if isinstance(error, InputError) else ()
        problem = _UNCLEAR if Remedy.TIERS in remedies and seen.tiers else str(plain(error))
        return replace(seen, problem=problem), Remedy.ENCODING in remedies
    return seen, False


def _role(file: File, project: Project | None, pair: LanguagePair) -> Role:
    if not project:
        return _role_of_plain(file, pair)
    if isinstance(project.kind, Scripture):
        return "source_text"
    if project.kind.name == "SFM":
        markers = {marker for marker, _ in sfm.read_fields(project.files[0])}
        if "lx" in markers or markers.isdisjoint(sfm.TEXT):
            return "dictionary"
    if project.kind == LIFT:
        return "dictionary"
    sentences = contents.annotated(file, pair)
    if any(each.approved for sentence in sentences for each in sentence.words):
        return "glossed"
    is_translated = not sentences or any(each.translation for each in sentences)
    return "both_sides" if is_translated else "source_text"


def _role_of_plain(file: File, pair: LanguagePair) -> Role:
    is_table = not _TABLE_SUFFIXES.isdisjoint(each.lower() for each in file.path.suffixes)
    if word.is_word(file.raw):
        is_table = word.is_mostly_tables(file.raw)
    if not is_table:
        lines = [*filter(None, islice(_lines(_read_as(file, role=TEXTS[0]).source, ""), 200))]
        source = _read_as(file, role=TABLES[0]).source
        opening = next(source.text_blocks(_OPENING)).splitlines()[:200]
        is_table = 2 * sum("\t" in each.strip() or "|||" in each for each in opening) > len(lines)
        if not is_table and _words_per_row(lines) > LONGEST_ENTRY + 1:
            return "source_text"
    as_table = _read_as(file, role="both_sides")
    with suppress(InputError):
        rows = list(islice(contents.rows_of(as_table, pair), 200))
        if min(_words_per_row([row[side] for row in rows]) for side in (0, 1)) > LONGEST_ENTRY:
            return "both_sides"
    with suppress(InputError):
        if is_table or 2 * len(read_dictionary(as_table.source, pair)) > len(lines):
            return "dictionary"
    return "source_text"


def _read(file: File, pair: LanguagePair, seen: Seen) -> Seen:
    role, rows = file.reading.role, list[Sequence[str]]()
    if role == "dictionary":
        rows += read_dictionary(source := file.source, pair)
        translated = (own.content for _, own in example_sources([(pair, source)], ()))
        seen = replace(seen, examples=sum(all(row) for own in translated for row in own))
    elif role == "both_sides":
        rows += (row[:2] for row in contents.rows_of(file, pair) if all(row[:2]))
    elif role == "glossed":
        sentences = contents.annotated(file, pair)
        if not any(each.approved for sentence in sentences for each in sentence.words):
            raise InputError(f"{file.path.name} has no glosses under its words.")
        rows += ((each.text, each.translation) for each in sentences)
    else:
        lines = filter(None, _lines(file.source, pair[role in (SIDES[1], TEXTS[1])]))
        rows += ((line,) for line in islice(lines, _SAMPLED))
        seen = replace(seen, count=sum(1 for _ in lines))
    if not rows:
        raise InputError(f"{file.path.name} has nothing in it to read.")
    some = sampled(rows, _SAMPLED)
    columns = list(zip(*some, strict=True))
    return replace(
        seen,
        count=seen.count + len(rows),
        words=[Counter(_WORD.findall(" ".join(each).lower())) for each in columns],
        sample=[cell[: 2 * _SHOWN] for cell in some[len(some) // 2]],
        words_per_row=_words_per_row(columns[0]),
    )


def _lines(source: Source, language: str) -> Iterable[str]:
    blocks = split_lines(read_corpus(source, language=language), source.name)
    return (line.strip() for _, lines in blocks for line in lines)


def _words_per_row(texts: Sequence[str]) -> float:
    return mean([len(text.split()) for text in texts if text] or [0])


def _tiers(project: Project, role: Role) -> dict[str, str]:
    """Each tier with an example, the fullest first."""
    if not isinstance(kind := project.kind, Tiered) or role == "glossed":
        return {}
    tiers = (kind.words if role == "dictionary" else kind.sentences)(project.files[0])
    return {
        name: next(text for row in tiers.rows for text in row.get(name, ()) if text)[:_SHOWN]
        for name, _ in tiers.counts.most_common(40)
    }


def _spellings(opening: bytes) -> dict[str, str]:
    """A stretch with letters beyond ASCII, in each encoding that can read it."""
    if not (found := regex.search(rb"[^\n]{0,25}[\x80-\xff][^\r\n]{0,25}", opening)):
        return {}
    spellings: dict[str, str] = {}
    for name in ENCODINGS:
        with suppress(UnicodeError):
            spellings.setdefault(
                (opening[:60] if name == "utf-16" else found[0]).decode(name), name
            )
    is_wide = b"\0" in opening
    return {name: text for text, name in spellings.items() if is_wide or name != "utf-16"}
