"""The verses of a book in USX, the XML form of USFM."""

from collections.abc import Iterator
from string import digits
from xml.etree.ElementTree import Element

from isogloss.formats.field.numbering import Verse
from isogloss.formats.field.usfm import ASIDES, Piece, verses_of
from isogloss.formats.field.xml_files import elements
from isogloss.formats.sources import Source

_SKIPPED = {"note", "figure", "sidebar"}
_NUMBERED = {"book": ("id", "code"), "chapter": ("c", "number"), "verse": ("v", "number")}


def read_verses(file: Source) -> Iterator[Verse]:
    for root in elements(file, "usx"):
        yield from verses_of(_pieces(root), file.name)


def _pieces(root: Element) -> Iterator[Piece]:
    """The markers and text that the same book has in USFM."""
    waiting: list[Element | str] = [root]
    while waiting:
        element = waiting.pop()
        if isinstance(element, str):
            yield Piece("", element)
            continue
        waiting.append(element.tail or "")
        style = element.get("style", "").rstrip(digits)
        if element.tag in _SKIPPED or style in ASIDES or "eid" in element.attrib:
            continue
        if element.tag in _NUMBERED:
            marker, attribute = _NUMBERED[element.tag]
            yield Piece(marker, element.get(attribute, ""))
        elif element.tag in ("para", "row", "cell", "optbreak"):
            yield Piece(style, " ")
        waiting += [*reversed(element), element.text or ""]
