"""Toolbox's standard format markers: MDF lexicons, interlinear texts and other records."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from isogloss.formats.field import glosses
from isogloss.formats.field.homographs import unnumbered
from isogloss.formats.field.tiers import ANY, Grammar, Row, Tiers
from isogloss.formats.sources import Source

logger = logging.getLogger(__name__)

Field = tuple[str, str]

MARKER = re.compile(r"^[ \t]*\\([\w@.-]+)(?=\s|$)", re.MULTILINE)

TEXT = ("tx", "t", "xv")
TRANSLATION = ("ft", "fte", "f", "xe", "l")
MORPHEMES = ("mb", "m")
GLOSS = ("ge", "gl", "g")

_NOUN = "markers"
_HEADWORDS = ("lx", "se")
_OTHER_FORMS = ("lc", "a", "va")
_INFLECTED = ("pl", "sg", "rd", "pdv", "1e", "1i", *(a + b for a in "1234" for b in "sdp"))
_DEFINITIONS = {"ge": "de", "gn": "dn", "gr": "dr"}
_MEANINGS = (*_DEFINITIONS, *_DEFINITIONS.values())
_EXAMPLE = ("xv", "ex")
_IN_EXAMPLES = {"lx": "xv", "ge": "xe", "gn": "xn", "gr": "xr"}
_REMARK = re.compile(r" \([^()]*\)")
_FONT = re.compile(r"\bf[venrs]:(?=\w)|\|\w+\{([^{}]*)\}")


class _Sense(NamedTuple):
    part_of_speech: str
    words: Row
    written: Row


class Written(NamedTuple):
    """A field as the file has it. Its ``rest`` runs on over unmarked and blank lines."""

    line: int
    marker: str
    whole: str
    rest: str

    @property
    def text(self) -> str:
        return " ".join(_FONT.sub(r"\1", self.rest).split())


def written_fields(file: Source) -> Iterator[Written]:
    """Together they are the file. The first, with no marker, is what stands before any."""
    text, line, marker, start, rest = file.text, 1, "", 0, 0
    for found in MARKER.finditer(text):
        yield Written(line, marker, text[start : found.start()], text[rest : found.start()])
        line += text.count("\n", start, found.start())
        marker, (start, rest) = found[1], found.span()
    yield Written(line, marker, text[start:], text[rest:])


def read_fields(file: Source) -> list[Field]:
    fields = written_fields(file)
    return [(each.marker, each.text) for each in fields if each.marker[:1] not in ("", "_")]


def read_words(file: Source) -> Tiers:
    fields = read_fields(file)
    markers = Counter(marker for marker, _ in fields)
    running = " ".join(text for marker, text in fields if marker in TEXT + _EXAMPLE)
    if "lx" in markers:
        return _lexicon(fields, running)
    records = list(_records(fields, markers))
    form = first_of(MORPHEMES + TEXT, markers)
    if form not in markers:  # A lexicon with markers of its own.
        rows = [{key: glosses.translations(row[key]) for key in row} for row in records]
        return Tiers(_NOUN, _unnumbered(rows, record_marker(markers)), {})
    _report_unequal(file, records, form, first_of(GLOSS, markers))
    rows = [column for record in records for column in _columns(record, form)]
    languages = {form: ANY, first_of(GLOSS, markers): "en"}
    return Tiers(_NOUN, rows if form in TEXT else _unnumbered(rows, form, running), languages)


def read_sentences(file: Source) -> Tiers:
    fields = read_fields(file)
    markers = Counter(marker for marker, _ in fields)
    if "lx" in markers:
        languages = {first_of(_EXAMPLE, markers): ANY, "xe": "en"}
        return Tiers(_NOUN, list(_split(fields, _opens_example)), languages)
    languages = {first_of(TEXT, markers): ANY, first_of(TRANSLATION, markers): "en"}
    return Tiers(_NOUN, list(_records(fields, markers)), languages)


def example_markers(named: str) -> str:
    """From the markers that name a lexicon's words, as in ``lx:gn``, those of its examples."""
    sides = (side.split(",")[0].strip("\\ ") for side in named.split(":"))
    return ":".join(_IN_EXAMPLES[side] for side in sides if side in _IN_EXAMPLES)


def first_of(usual: tuple[str, ...], markers: Counter[str]) -> str:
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
    return marker in (*_HEADWORDS, "sn", *_EXAMPLE) or marker in list(row)[:-1]


def _unnumbered(rows: list[Row], marker: str, running: str = "") -> list[Row]:
    bare = unnumbered((form for row in rows for form in row.get(marker, ())), running)
    return [row | {marker: [bare[form] for form in row.get(marker, ())]} for row in rows]


def record_marker(markers: Counter[str]) -> str:
    repeated = (marker for marker, count in markers.items() if count > 1 and marker != "id")
    return "ref" if "ref" in markers else next(repeated, "")


def _records(fields: list[Field], markers: Counter[str]) -> Iterator[Row]:
    first = record_marker(markers)
    if first not in TEXT or not markers.keys() & set(TRANSLATION):
        return _split(fields, lambda marker, _: marker in (first, "id"))
    # A long sentence is wrapped into several blocks above its one translation.
    return _split(fields, lambda marker, row: marker == first and bool(row.keys() & TRANSLATION))


def _items(texts: list[str]) -> list[str]:
    return [item for item in " ".join(texts).split() if item not in "-="]


def _report_unequal(file: Source, records: list[Row], form: str, gloss: str) -> None:
    both = (each for each in records if any(each.get(form, ())) and any(each.get(gloss, ())))
    if unequal := [each for each in both if len(_items(each[form])) != len(_items(each[gloss]))]:
        first = form, unequal[0][form][0]
        line = next(each.line for each in written_fields(file) if (each.marker, each.text) == first)
        logger.warning(
            "%s, line %d: \\%s has %d items, and \\%s %d. %d such records give no pairs.",
            *(file.name, line, form, len(_items(unequal[0][form]))),
            *(gloss, len(_items(unequal[0][gloss])), len(unequal)),
        )


def _columns(record: Row, form: str) -> Iterator[Row]:
    """The aligned columns of the lines that have as many items as the line of forms."""
    items = {key: _items(texts) for key, texts in record.items()}
    forms = items.pop(form, [])
    aligned = {key: line for key, line in items.items() if len(line) == len(forms)}
    for index, word in enumerate(forms):
        row = {key: glosses.translations([line[index]]) for key, line in aligned.items()}
        yield row | {form: glosses.headwords([word.strip('.,;!?"“”')])}


def _lexicon(fields: list[Field], running: str) -> Tiers:
    """A row for each sense, where ``lx`` holds the entry's forms."""
    entries: list[list[Field]] = []
    for field in fields:
        if field[0] in _HEADWORDS:
            entries.append([])
        if entries:
            entries[-1].append(field)
    written = [_listed(entry, _HEADWORDS + _OTHER_FORMS) for entry in entries]
    bare = unnumbered((form for forms in written for form in forms), running)
    by_name: dict[str, list[list[Field]]] = {}
    for entry in entries:
        heads, number = _listed(entry, (*_HEADWORDS, "lc")), "".join(_listed(entry, ("hm",)))
        for name in {_name(form) for head in heads for form in (head + number, bare[head])}:
            by_name.setdefault(name, []).append(entry)
    rows: list[Row] = []
    grammar: dict[tuple[int, str], Grammar] = {}
    for place, (entry, forms) in enumerate(zip(entries, written, strict=True)):
        words = glosses.headwords([bare[form] for form in forms])
        cited = [bare[form] for form in _listed(entry, ("lc",)) + forms if form]
        cited += glosses.listed_forms(_listed(entry, _INFLECTED))
        for category, row, sense in _borrowed(entry, by_name) or _meanings(entry):
            rows.append(row | {"lx": [] if glosses.is_affix(category) else words})
            kept = grammar.setdefault((place, category), Grammar({"lx": cited}, {}, category))
            for marker, texts in row.items():
                as_written = list(filter(None, sense.get(marker, ())))
                kept.glosses.setdefault(marker, []).extend(as_written or texts)
    return Tiers(_NOUN, rows, {"lx": ANY, "ge": "en"}, list(grammar.values()))


def _listed(entry: list[Field], markers: tuple[str, ...]) -> list[str]:
    texts = (_REMARK.sub("", text) for marker, text in entry if marker in markers)
    return [word for text in texts for word in re.split(r"[,;] ", text)]


def _name(form: str) -> str:
    """One spelling for the references ``kai2``, ``kai 2`` and ``kai₂``."""
    return re.sub(r"[ _](?=\d)", "", unicodedata.normalize("NFKC", form).strip(glosses.BOUND))


def _meanings(entry: list[Field]) -> list[_Sense]:
    """Each sense with its part of speech. ``ge`` falls back on ``de``."""
    senses, category = [], ""
    for sense in _split(entry[1:], _opens_sense):
        category = " ".join(sense.get("ps", [category]))
        row = {marker: glosses.translations(texts) for marker, texts in sense.items()}
        for gloss, definition in _DEFINITIONS.items():
            row[gloss] = glosses.translations(sense.get(gloss, []), sense.get(definition))
        senses.append(_Sense(category, row, sense))
    return senses


def _borrowed(entry: list[Field], by_name: dict[str, list[list[Field]]]) -> list[_Sense]:
    """A variant's senses are those of the entry that its ``mn`` names, if it names just one."""
    senses = []
    for reference in _listed(entry, ("mn",)):
        word, _, number = reference.rpartition(" ")
        is_of_sense = number.isdecimal() and _name(reference) not in by_name
        found = by_name.get(_name(word if is_of_sense else reference), [])
        # A gloss such as "see kai" only repeats the reference.
        pointer = rf"\s{re.escape(reference.rstrip('0123456789 '))}(?![^\W\d])"
        own = [text for marker, text in entry if marker in _MEANINGS and text]
        if len(found) == 1 and all(re.search(pointer, text) for text in own):
            meanings = _meanings(found[0])
            senses += meanings[int(number) - 1 :][:1] if is_of_sense else meanings
    return senses


def _opens_sense(marker: str, row: Row) -> bool:
    return marker in ("sn", "ps") and not row.keys().isdisjoint(_MEANINGS)
