"""The verses of a USFM book, without its notes, headings and introductions."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.formats.field.numbering import Verse
from isogloss.formats.sources import Source

_MARKER = re.compile(r"\\\+?([a-zA-Z]*)\d*(?:-\d+|(-[se])\b)?(\*?)")
_NUMBERS = re.compile(r"\s*(\d{1,3})[a-z]?(?:\u200f?[-–,](\d{1,3})[a-z]?)*\.?")
_SPACE = re.compile(r"~|//(?!\w)")  # Before a letter, two slashes are a click.
_NAMED_ATTRIBUTES = re.compile(r'\|(?:\s*+[\w-]++ *= *"[^"]*+")+')
# These may have an attribute with no name. Elsewhere a bar can be a click or a full stop.
_ATTRIBUTED = {"w", "rb", "jmp", "ref", "xt", ""}
_NOTES = {"f", "fe", "ef", "x", "ex"}
_LABELS = {"fm", "va", "vp", "ca"}
_LABEL = re.compile(r"^ ?(?![^\W\d]{2})\S+")  # A number, a letter or a sign, but no word.

ASIDES = _NOTES | _LABELS | {"fig", "rq", "pro", "cat"}
"""Their text runs up to a closing marker, and is not part of the verse."""

# Paragraphs of verse text, and other paragraphs. Any other marker only styles the text.
_BODY = set(
    "p m po pr cls pmo pm pmc pmr pi mi nb pc ph b q qr qc qm lh li lf lim tr lit".split()  # noqa: SIM905
)
_NOT_BODY = re.compile(
    r"id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|r|d|sp|sd|qa|qd|cl|cp|cd|periph"
    r"|i(?:mte?|s|pi?|mi?|pq|mq|pr|q|b|li|ot?|ex|e)"
)
_NUMBERED = "id", "c", "v"


class Piece(NamedTuple):
    """A marker, without its level, and the text up to the next. ``where`` is for messages."""

    marker: str
    text: str
    where: str = ""
    closes: bool = False


def read_verses(file: Source) -> Iterator[Verse]:
    return verses_of(_without_asides(list(_pieces(file.text))), file.name)


def verses_of(pieces: Iterable[Piece], name: str) -> Iterator[Verse]:
    book, chapter, numbers = "", 0, (0, 0)
    texts: list[str] = []
    in_body = False
    for marker, text, where, closes in [*pieces, Piece("id", "")]:
        if marker in _NUMBERED:
            joined = " ".join("".join(texts).split())
            if numbers[1] or (joined and book == "PSA"):
                yield Verse(book, chapter, *numbers, joined)
            numbers, texts, in_body = (0, 0), [], marker == "v"
            if marker == "id":
                book, chapter = text.strip()[:3].upper(), 0
                continue
            if not (found := _NUMBERS.match(text)):
                place = where or f"{book} {chapter}"
                raise InputError(f"{name}, {place}: \\{marker} has no number. Add one.")
            first, text = int(found[1]), text[found.end() :]
            if marker == "c":
                chapter = first
            else:
                numbers = first, max(first, int(found[2] or 0))
        elif not closes and _is_paragraph(marker):
            # Before the first verse, only a psalm's title is read.
            in_body = marker in _BODY if numbers[1] else marker == "d"
            text = f" {text}"
        elif not closes and marker.startswith(("tc", "th")):  # A table's cell.
            text = f" {text}"
        if in_body:
            texts.append(text)


def _is_paragraph(marker: str) -> bool:
    return marker in _BODY or bool(_NOT_BODY.fullmatch(marker))


def _pieces(text: str) -> Iterator[Piece]:
    markers = list(_MARKER.finditer(text))
    line, counted = 1, 0
    for found, following in zip(markers, [*markers[1:], None], strict=False):
        marker, milestone, closes = found.groups()
        piece = text[found.end() : following.start() if following else None]
        if following and following[3] and (following[1] in _ATTRIBUTED or '="' in piece):
            piece = piece.partition("|")[0]  # As in \w grace|strong="G5485"\w*.
        piece = _NAMED_ATTRIBUTES.sub("", piece)
        if milestone and not closes and not (following and following[0] == "\\*"):
            piece = re.sub(r"^ *\|.*", "", piece)  # Left open, it ends with its line.
        elif not closes and piece[:1].isspace():
            piece = piece[1:]  # This space only ends the marker.
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield Piece(
            "" if milestone else marker, _SPACE.sub(" ", piece), f"line {line}", bool(closes)
        )


def _without_asides(pieces: list[Piece]) -> Iterator[Piece]:
    index = 0
    while index < len(pieces):
        piece = pieces[index]
        if piece.closes or piece.marker not in (*ASIDES, "esb"):
            yield piece
            index += 1
            continue
        index, kept = _past_aside(pieces, index)
        yield Piece("", kept)


def _past_aside(pieces: list[Piece], start: int) -> tuple[int, str]:
    """Where the verse goes on after an aside, and what the aside holds of it, if left open."""
    opener, end = pieces[start], start + 1
    is_note = opener.marker in _NOTES
    while end < len(pieces) and pieces[end].marker not in _NUMBERED:
        piece = pieces[end]
        is_same = piece.marker == opener.marker
        if (is_same and piece.closes) or (opener.marker, piece.marker) == ("esb", "esbe"):
            return end, ""
        if is_same:
            break
        end += 1
    if opener.marker == "esb":
        return end, ""
    if is_note:
        for index in range(start + 1, end):
            marker = pieces[index].marker
            if marker in _NOTES or _is_paragraph(marker):
                return index, ""
        return end, ""
    if opener.marker in _LABELS:
        return start + 1, " " + _LABEL.sub("", opener.text)
    return start + 1, " " + opener.text.partition("\n")[2]
