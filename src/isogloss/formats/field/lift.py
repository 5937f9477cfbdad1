"""LIFT lexicons, as FLEx, WeSay and The Combine export them."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple
from xml.etree.ElementTree import Element

from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import Grammar, Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source

_NOUN = "writing systems"
_LEAST_LIKENESS = 1 / 3
_INFLECTED = re.compile(r"plur|sing|dual|inflect|past|perfect", re.IGNORECASE)


class Sense(NamedTuple):
    id: str
    is_subsense: bool
    glosses: Row
    definitions: Row
    note: Row
    meaning: Row  # The words that the glosses or definitions give.
    part_of_speech: str = ""


class Entry(NamedTuple):
    attributes: dict[str, str]
    lexeme: Row
    citation: Row
    allomorphs: Row
    morph_type: str
    senses: list[Sense]
    variant_of: list[str]
    note: Row
    inflected: tuple[Row, ...] = ()  # From a project's own fields, such as "Plural".


def read_entries(file: Source) -> Iterator[Entry]:
    for entry in _living(file):
        morph_type = entry.find("trait[@name='morph-type']")
        variant_of = entry.iterfind("relation/trait[@name='variant-type']/..")
        senses = (inner for inner in entry.iter() if inner.tag in ("sense", "subsense"))
        fields = entry.iterfind("field")
        yield Entry(
            dict(entry.attrib),
            _forms(entry, "lexical-unit/form"),
            _forms(entry, "citation/form"),
            _forms(entry, "variant/form"),
            "" if morph_type is None else morph_type.get("value", ""),
            list(map(_sense, senses)),
            [relation.get("ref", "") for relation in variant_of],
            _note(entry),
            tuple(_forms(f, "form") for f in fields if _INFLECTED.match(f.get("type", ""))),
        )


def read_words(file: Source) -> Tiers:
    return as_tiers(list(read_entries(file)))


def as_tiers(entries: list[Entry]) -> Tiers:
    """A row for each sense, or for an entry that has none."""
    vernacular = vernacular_systems(entries)
    meanings = {sense.id: [sense.meaning] for entry in entries for sense in entry.senses}
    for entry in entries:
        for key in ("id", "guid"):
            meanings[entry.attributes.get(key, "")] = [sense.meaning for sense in entry.senses]
    meanings.pop("", None)
    rows = []
    for entry in entries:
        words = {system: headwords(entry, system) for system in vernacular}
        own = [sense.meaning for sense in entry.senses]
        borrowed = [meaning for key in entry.variant_of for meaning in meanings.get(key, ())]
        for meaning in own or borrowed or [{}]:
            rows.append({key: meaning[key] for key in meaning if key not in vernacular} | words)
    return Tiers(_NOUN, rows, grammar=list(_grammar(entries, vernacular)))


def _grammar(entries: list[Entry], vernacular: list[str]) -> Iterator[Grammar]:
    """A variant with no sense of its own is one more form of its main entry."""
    variants: dict[str, list[Entry]] = {}
    for entry in entries:
        for key in () if entry.senses else filter(None, entry.variant_of):
            variants.setdefault(key, []).append(entry)
    for entry in entries:
        keys = (*map(entry.attributes.get, ("id", "guid")), *(sense.id for sense in entry.senses))
        family = [entry, *(variant for key in keys for variant in variants.get(key or "", ()))]
        written = {system: [f for e in family for f in forms(e, system)] for system in vernacular}
        for row in entry.inflected:
            for system in (system for system in row if written.get(system)):
                written[system] += glosses.listed_forms(row[system])
        by_category: dict[str, Row] = {} if entry.senses or entry.variant_of else {"": {}}
        for sense in entry.senses:
            row = by_category.setdefault(sense.part_of_speech, {})
            for system, words in sense.meaning.items():
                row.setdefault(system, []).extend(sense.glosses.get(system, words))
        for category, row in by_category.items():
            yield Grammar(written, row, category, entry.morph_type)


def headwords(entry: Entry, system: str) -> list[str]:
    """The forms that can stand in a text. An affix has none."""
    return [] if glosses.is_affix(entry.morph_type) else glosses.headwords(forms(entry, system))


def forms(entry: Entry, system: str) -> list[str]:
    # A citation form that is nothing like the lexeme was typed into the wrong field.
    lexeme = entry.lexeme.get(system, [])
    cited = [
        form
        for form in entry.citation.get(system, ())
        if not lexeme or _is_alike(lexeme[0].strip(glosses.BOUND), form)
    ]
    return cited + lexeme + entry.allomorphs.get(system, [])


def _is_alike(lexeme: str, cited: str) -> bool:
    """A root may be a single letter of a long word, or be left out for a placeholder."""
    if not any(map(str.isalpha, lexeme)) or (lexeme in cited and " " not in cited):
        return True
    return SequenceMatcher(None, lexeme, cited).ratio() >= _LEAST_LIKENESS


def vernacular_systems(entries: list[Entry]) -> list[str]:
    """The writing systems of more headwords than glosses. Stray ones occur on either side."""
    heads = Counter(system for entry in entries for system in entry.lexeme | entry.citation)
    glossed = Counter(system for entry in entries for s in entry.senses for system in s.meaning)
    return [system for system, count in heads.items() if count > glossed[system]]


def read_sentences(file: Source) -> Tiers:
    rows = []
    for entry in _living(file):
        for example in entry.iter("example"):
            # Of a literal and a free translation, the free one comes first.
            example[:] = sorted(example, key=lambda inner: "Free" not in inner.get("type", ""))
            row = _forms(example, "form") | _forms(example, "translation/form")
            rows.append({system: texts[:1] for system, texts in row.items()})
    return Tiers(f"examples' {_NOUN}", rows)


def _living(file: Source) -> Iterator[Element]:
    return (entry for entry in elements(file, "entry") if "dateDeleted" not in entry.attrib)


def _sense(sense: Element) -> Sense:
    short, long = _forms(sense, "gloss"), _forms(sense, "definition/form")
    meaning = {
        system: glosses.translations(short.get(system, []), long.get(system))
        for system in short | long
    }
    info = sense.find("grammatical-info")
    category = "" if info is None else info.get("value", "")
    is_subsense = sense.tag == "subsense"
    return Sense(sense.get("id", ""), is_subsense, short, long, _note(sense), meaning, category)


def _note(parent: Element) -> Row:
    """The general note, which is the one with no type."""
    general = (note for note in parent.iterfind("note") if not note.get("type"))
    return next((_forms(note, "form") for note in general), {})


def _forms(parent: Element, path: str) -> Row:
    row: Row = {}
    for form in parent.iterfind(path):
        inner = form.find("text")
        if text := text_of(form if inner is None else inner):
            row.setdefault(form.get("lang", ""), []).append(text)
    return row
