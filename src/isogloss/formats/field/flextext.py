"""Interlinear texts as FLEx exports them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source

_NOUN = "writing systems"


def read_sentences(file: Source) -> Tiers:
    rows = []
    for phrase in _phrases(file):
        words: Row = {}
        for word in phrase.iterfind("words/word"):
            for system, texts in items(word, "txt", "punct").items():
                words.setdefault(system, []).extend(texts)
        rows.append(items(phrase, "gls") | words | items(phrase, "txt"))
    return Tiers(_NOUN, rows)


def read_words(file: Source) -> Tiers:
    """Words and stems with their glosses."""
    rows = []
    for phrase in _phrases(file):
        for unit in (*phrase.iter("word"), *phrase.iter("morph")):
            forms, meanings = items(unit, "txt", "cf"), items(unit, "gls")
            if forms and not glosses.is_affix(unit.get("type", "")):
                row = {system: glosses.translations(texts) for system, texts in meanings.items()}
                rows.append(row | {system: glosses.headwords(forms[system]) for system in forms})
    return Tiers(_NOUN, rows)


def _phrases(file: Source) -> Iterator[Element]:
    for phrases in elements(file, "phrases"):
        yield from phrases  # Some versions call a phrase "word".


def items(parent: Element, *types: str) -> Row:
    row: Row = {}
    for item in parent.iterfind("item"):
        if item.get("type") in types and (text := text_of(item)):
            row.setdefault(item.get("lang", ""), []).append(text)
    return row
