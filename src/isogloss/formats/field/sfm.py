"""Toolbox's standard format markers: MDF lexicons, interlinear texts and other records."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import ANY, Row, Tiers
from isogloss.formats.sources import Source

Field = tuple[str, str]

MARKER = re.compile(r"^[ \t]*\\([\w@.-]+)(?=\s|$)", re.MULTILINE)

_NOUN = "markers"
_HEADWORDS = ("lx", "se")
_OTHER_FORMS = ("lc", "a", "va")
_DEFINITIONS = {"ge": "de", "gn": "dn", "gr": "dr"}
_TEXT = ("tx", "t", "xv")
_TRANSLATION = ("ft", "fte", "f", "xe")
_MORPHEMES = ("mb", "m")
_GLOSS = ("ge", "gl", "g")
_FONT = re.compile(r"\bf[venrs]:(?=\w)|\|\w+\{([^{}]*)\}")


def read_fields(file: Source) -> list[Field]:
    """Each marker with its text, which runs on over unmarked and blank lines."""
    parts = MARKER.split(file.text)[1:]
    return [
        (marker, " ".join(_FONT.sub(r"\1", text).split()))
        for marker, text in zip(parts[::2], parts[1::2], strict=True)
        if not marker.startswith("_")
    ]


def read_words(file: Source) -> Tiers:
    fields = read_fields(file)
    markers = Counter(marker for marker, _ in fields)
    if "lx" in markers:
        return Tiers(_NOUN, list(_senses(fields)), {"lx": ANY, "ge": "en"})
    records = list(_records(fields, markers))
    form = _first_of(_MORPHEMES + _TEXT, markers)
    if form not in markers:  # A lexicon with markers of its own.
        rows = [{key: glosses.translations(row[key]) for key in row} for row in records]
        return Tiers(_NOUN, rows, {})
    rows = [column for record in records for column in _columns(record, form)]
    return Tiers(_NOUN, rows, {form: ANY, _first_of(_GLOSS, markers): "en"})


def read_sentences(file: Source) -> Tiers:
    fields = read_fields(file)
    markers = Counter(marker for marker, _ in fields)
    if "lx" in markers:
        return Tiers(_NOUN, list(_split(fields, _opens_example)), {"xv": ANY, "xe": "en"})
    languages = {_first_of(_TEXT, markers): ANY, _first_of(_TRANSLATION, markers): "en"}
    return Tiers(_NOUN, list(_records(fields, markers)), languages)


def _first_of(usual: tuple[str, ...], markers: Counter[str]) -> str:
    return next((marker for marker in usual if marker in markers), usual[0])


def _split(fields: list[Field], opens: Callable[[str, Row], bool]) -> Iterator[Row]:
    row: Row = {}
    for marker, text in fields:
        if row and opens(marker, row):
            yield row
            row = {}
        row.setdefault(marker, []).append(text)
    yield row


def _opens_example(marker: str, row: Row) -> bool:
    """A project's own marker for examples shows by coming again after others."""
    return marker in (*_HEADWORDS, "sn", "xv") or marker in list(row)[:-1]


def _records(fields: list[Field], markers: Counter[str]) -> Iterator[Row]:
    repeated = (marker for marker, count in markers.items() if count > 1 and marker != "id")
    first = "ref" if "ref" in markers else next(repeated, "")
    if first not in _TEXT or not markers.keys() & set(_TRANSLATION):
        return _split(fields, lambda marker, _: marker in (first, "id"))
    # A long sentence is wrapped into several blocks above its one translation.
    return _split(fields, lambda marker, row: marker == first and bool(row.keys() & _TRANSLATION))


def _columns(record: Row, form: str) -> Iterator[Row]:
    """The aligned columns of the lines that have as many items as the line of forms."""
    items = {key: [i for i in " ".join(record[key]).split() if i not in "-="] for key in record}
    forms = items.pop(form, [])
    aligned = {key: line for key, line in items.items() if len(line) == len(forms)}
    for index, word in enumerate(forms):
        row = {key: glosses.translations([line[index]]) for key, line in aligned.items()}
        yield row | {form: glosses.headwords([word.strip('.,;!?"“”')])}


def _senses(fields: list[Field]) -> Iterator[Row]:
    """A row for each sense. ``lx`` holds the entry's forms, and ``ge`` falls back on ``de``."""
    entries: list[list[Field]] = []
    for field in fields:
        if field[0] in _HEADWORDS:
            entries.append([])
        if entries:
            entries[-1].append(field)
    for entry in entries:
        forms = [entry[0][1], *(text for marker, text in entry if marker in _OTHER_FORMS)]
        words = glosses.headwords([word for form in forms for word in re.split(r"[,;] ", form)])
        category = ""
        for sense in _split(entry[1:], _opens_sense):
            category = " ".join(sense.get("ps", [category]))
            row = {marker: glosses.translations(texts) for marker, texts in sense.items()}
            for gloss, definition in _DEFINITIONS.items():
                row[gloss] = glosses.translations(sense.get(gloss, []), sense.get(definition))
            yield row | {"lx": [] if glosses.is_affix(category) else words}


def _opens_sense(marker: str, row: Row) -> bool:
    return marker in ("sn", "ps") and not row.keys().isdisjoint(
        [*_DEFINITIONS, *_DEFINITIONS.values()]
    )
