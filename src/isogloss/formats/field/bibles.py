"""Scripture as research corpora hold it: the eBible layout, and the Bible corpus's XML."""

import re
from collections.abc import Iterator

from isogloss.core.errors import InputError
from isogloss.formats.field.numbering import Verse
from isogloss.formats.field.schemes import book_names, standard_scheme
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source
from isogloss.store.files import FilePath, local_path

RANGE = "<range>"
"""In the eBible layout, a verse whose text stands in the line above."""

EBIBLE_LINES = 41_899

_AFTER_REVELATION = (
    "TOB JDT ESG WIS SIR BAR LJE S3Y SUS BEL 1MA 2MA 3MA 4MA 1ES 2ES MAN PS2 ODA PSS EZA JUB ENO"
)
_KEY = re.compile(r"(?:b\.)?(\w{3})[ .](\d{1,3})[:.](\d{1,3})")
_USFM_BOOKS = {
    "SON": "SNG",
    "EZE": "EZK",
    "JOE": "JOL",
    "NAH": "NAM",
    "MAR": "MRK",
    "JOH": "JHN",
    "PHI": "PHP",
    "JAM": "JAS",
    "1JO": "1JN",
    "2JO": "2JN",
    "3JO": "3JN",
}


def ebible_references() -> list[str]:
    """The verse of each line of the eBible layout."""
    scheme = standard_scheme("org")
    return [
        f"{book} {chapter}:{verse}"
        for book in [*list(book_names())[:66], *_AFTER_REVELATION.split()]
        for chapter, last in scheme[book].ends.items()
        for verse in range(1, last + 1)
    ]


def read_bible_corpus(file: Source) -> Iterator[Verse]:
    for segment in elements(file, "seg"):
        yield _verse(segment.get("id", ""), text_of(segment), file.name)


def read_ebible(file: Source) -> list[Verse]:
    """Lines of text, keyed by the lines of the ``vref.txt`` that lies with them."""
    folder = local_path(file.path).absolute().parent
    places = (folder, folder.parent, folder.parent / "metadata")
    index = next((path for place in places for path in sorted(place.glob("vref.txt*"))), None)
    if index is None:
        raise InputError(
            f"{file.name} has no verse numbers, but the other side is paired by verse. Give "
            "USFM for both, or, for text in the eBible layout, put vref.txt in the same folder."
        )
    references = file.member(index)
    keys = references.text.rstrip().split("\n")
    lines = file.text.removesuffix("\n").split("\n")
    if len(lines) < len(keys) or any(map(str.strip, lines[len(keys) :])):
        raise InputError(
            f"{file.name} has {len(lines):,} lines and {references.name} has {len(keys):,}. In the "
            "eBible layout, each verse has its line, which is blank if the verse is missing."
        )
    verses: list[Verse] = []
    for key, text in zip(keys, map(str.strip, lines), strict=False):
        verse = _verse(key, text, references.name)
        if text != RANGE:
            verses.append(verse)
        elif verses and verses[-1][:2] == verse[:2]:
            verses[-1] = verses[-1]._replace(last=verse.last)
    return [verse for verse in verses if verse.text]  # A blank line is no sign of a verse.


def _verse(key: str, text: str, path: FilePath) -> Verse:
    found = _KEY.match(key.strip())
    if not found:
        raise InputError(f"{path}: {key!r:.40} is not a verse, such as MAT 1:1. Check the file.")
    number = int(found[3])
    return Verse(_USFM_BOOKS.get(found[1], found[1]), int(found[2]), number, number, text)
