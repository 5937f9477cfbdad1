"""The verses of a USFM book, without its notes, headings and introductions."""

import re
from collections.abc import Iterator

from isogloss.core.errors import InputError
from isogloss.formats.field.verses import Verse
from isogloss.formats.sources import Source

_MARKER = re.compile(r"\\\+?([a-zA-Z]*)\d*(?:-\d+|-[se]\b)?(\*?)")
_NUMBERS = re.compile(r"\s*(\d{1,3})[a-z]?(?:\u200f?[-–,](\d{1,3})[a-z]?)*\.?")
_SPACE = re.compile(r"~|//(?!\w)")  # Before a letter, two slashes are a click.
# Their text runs up to a closing marker, and is not part of the verse.
_ASIDES = {"f", "fe", "ef", "x", "ex", "fig", "fm", "rq", "va", "vp", "ca", "pro", "cat"}
# These may have an attribute with no name. Elsewhere a bar can be a click or a full stop.
_ATTRIBUTED = {"w", "rb", "jmp", "ref", "xt", ""}
# Paragraphs of verse text, and other paragraphs. Any other marker only styles the text.
_BODY = set(
    "p m po pr cls pmo pm pmc pmr pi mi nb pc ph b q qr qc qm lh li lf lim tr lit".split()  # noqa: SIM905
)
_NOT_BODY = re.compile(
    r"id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|r|d|sp|sd|qa|qd|cl|cp|cd|periph"
    r"|i(?:mte?|s|pi?|mi?|pq|mq|pr|q|b|li|ot?|ex|e)"
)


def read_verses(file: Source) -> Iterator[Verse]:
    book, chapter, numbers = "", 0, (0, 0)
    pieces: list[str] = []
    for marker, text, offset in _running_text(file.text):
        if marker not in ("id", "c", "v"):
            pieces.append(text)
            continue
        if numbers[0]:
            yield Verse(book, chapter, *numbers, _joined(pieces))
        numbers, pieces = (0, 0), []
        if marker == "id":
            book, chapter = text.strip()[:3].upper(), 0
        elif not (found := _NUMBERS.match(text)):
            line = file.text.count("\n", 0, offset) + 1
            raise InputError(f"{file.name}, line {line}: \\{marker} has no number. Add one.")
        elif marker == "c":
            chapter = int(found[1])
        else:
            first = int(found[1])
            numbers, pieces = (first, max(first, int(found[2] or 0))), [text[found.end() :]]
    if numbers[0]:
        yield Verse(book, chapter, *numbers, _joined(pieces))


def _running_text(text: str) -> Iterator[tuple[str, str, int]]:
    """Each marker with the text up to the next one, where that is part of the body."""
    aside, in_body, in_sidebar = "", True, False
    markers = list(_MARKER.finditer(text))
    ends = [found.start() for found in markers[1:]] + [len(text)]
    for index, (found, end) in enumerate(zip(markers, ends, strict=False)):
        marker, closes = found.groups()
        piece = text[found.end() : end]
        if not closes and piece[:1].isspace():
            piece = piece[1:]  # This space only ends the marker.
        following = markers[index + 1] if index + 1 < len(markers) else None
        if following and following[2] and (following[1] in _ATTRIBUTED or '="' in piece):
            piece = piece.partition("|")[0]  # Attributes, as in \w grace|strong="G5485"\w*.
        if marker in ("id", "c", "v"):
            # An unclosed note must not swallow the rest of the book.
            aside, in_body, in_sidebar = "", marker == "v", False
            yield marker, piece, found.start()
            continue
        if marker in ("esb", "esbe"):
            in_sidebar = marker == "esb"
        elif marker in _ASIDES and aside in ("", marker):
            aside = "" if closes else marker
        elif not aside and not closes and (marker in _BODY or _NOT_BODY.fullmatch(marker)):
            in_body, piece = marker in _BODY, f" {piece}"
        elif marker.startswith(("tc", "th")):  # A table's cell.
            piece = f" {piece}"
        if in_body and not aside and not in_sidebar:
            yield marker, piece, found.start()


def _joined(pieces: list[str]) -> str:
    return " ".join(_SPACE.sub(" ", "".join(pieces)).split())
