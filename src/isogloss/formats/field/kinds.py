"""The field formats, each told by its opening, and what each can give."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from isogloss.formats.field import bibles, elan, flextext, lift, memories, sfm, usfm, usx
from isogloss.formats.field.numbering import Verse
from isogloss.formats.field.tiers import Tiers
from isogloss.formats.field.xml_files import root_tag
from isogloss.formats.sources import Source

OPENING_BYTES = 1 << 16
SUFFIXES = {".lift", ".sfm", ".usfm", ".usx", ".ptx", ".flextext", ".eaf", ".tmx", ".po"}
"""What to look for in a folder or an archive. A file that is named may have any extension."""


class Tiered(NamedTuple):
    name: str
    words: Callable[[Source], Tiers]
    sentences: Callable[[Source], Tiers]


class Scripture(NamedTuple):
    name: str
    verses: Callable[[Source], Iterable[Verse]]


Kind = Tiered | Scripture

LIFT = Tiered("LIFT", lift.read_words, lift.read_sentences)
_SFM = Tiered("SFM", sfm.read_words, sfm.read_sentences)
_FLEXTEXT = Tiered("flextext", flextext.read_words, flextext.read_sentences)
_PO = Tiered(".po", memories.read_po, memories.read_po)
_USFM = Scripture("USFM", usfm.read_verses)
_BY_ROOT: dict[str, Kind] = {
    "lift": LIFT,
    "tmx": Tiered("TMX", memories.read_tmx, memories.read_tmx),
    "ANNOTATION_DOCUMENT": Tiered("ELAN", elan.read_words, elan.read_sentences),
    "usx": Scripture("USX", usx.read_verses),
    "cesDoc": Scripture("Bible corpus XML", bibles.read_bible_corpus),
}
_CATALOGUE = re.compile(r'(?:\s*+#.*+)*+\s*+(?:msgctxt|msgid) +"')
_VERSE = re.compile(r"\\v\s+\d")
_BOOK = re.compile(r"\s*\\id +[A-Z\d]{3}\b")
_TOOLBOX = {"lx", "ref", "tx", "t", "_sh"}


def kind_of(opening: bytes, file: Source) -> Kind | None:
    text = opening.decode(file.encoding, "replace").lstrip("\ufeff").replace("\r", "\n")
    if root := root_tag(text, file.name) or root_tag(opening, file.name):
        is_flextext = root == "document" and "<interlinear-text" in text.replace("\0", "")
        return _FLEXTEXT if is_flextext else _BY_ROOT.get(root)
    if _CATALOGUE.match(text):
        return _PO
    markers = sfm.MARKER.findall(text)
    lines = sum(1 for line in text.splitlines() if line.strip())
    if len(markers) * 2 <= lines and not (len(markers) > 1 and sfm.MARKER.match(text.lstrip())):
        return None
    is_book = _VERSE.search(text) or _BOOK.match(text)
    return _USFM if is_book and _TOOLBOX.isdisjoint(markers) else _SFM
