"""The text of what was given with markup, whose tags and markers would be glossed as words."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import chain

from isogloss.formats.field.projects import find_streamed, kind_of_text
from isogloss.formats.field.read import read_lines
from isogloss.formats.files import refuse_structured

NAME = "the text to gloss"

_OPENS_MARKED = re.compile(r"\s*(?:<[?!A-Za-z]|\\\w)").match
_HAS_TAGS = re.compile(r"<\?xml|</[A-Za-z][\w:-]*>|/>").search  # Linguists write <ng> for letters.
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_MARKER = re.compile(r"\\v \d+|\\\+?[a-z]+\d?\*|(?<!\S)\\\+?[a-z]+\d?(?!\S)")


def without_markup(batches: Iterable[list[str]], language: str) -> Iterator[list[str]]:
    """Pass plain lines on as they come. A marked document is read whole, and gives its lines."""
    batches = filter(None, batches)
    if not (first := next(batches, None)):
        return
    opening = "\n".join(first)
    if not (_OPENS_MARKED(opening) or kind_of_text(opening, NAME)):
        refuse_structured(opening, NAME)
        yield from chain([first], batches)
        return
    lines = list(chain(first, *batches))
    text = "\n".join(lines) + "\n"
    if project := find_streamed(text, [], NAME):
        lines = [line.strip() for line in read_lines(project, language)]
    elif _HAS_TAGS(text):
        lines = _Content.lines(text)
    yield lines


def masked(text: str) -> str:
    """Put spaces for the tags and markers inside a sentence, so that words keep their places."""
    for pattern in (_TAG, _MARKER) if _HAS_TAGS(text) else (_MARKER,):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    return text


class _Content(HTMLParser):
    """Reads XML of no known kind, and HTML. It takes fragments, and loads nothing."""

    _pieces: list[str]
    _is_code = False

    @classmethod
    def lines(cls, text: str) -> list[str]:
        parser = cls()
        parser._pieces = []
        parser.feed(text)
        parser.close()
        lines = " ".join(parser._pieces).split("\n")
        return [" ".join(words) for words in map(str.split, lines) if words]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_code = tag in self.CDATA_CONTENT_ELEMENTS

    def handle_endtag(self, tag: str) -> None:
        self._is_code = False

    def handle_data(self, data: str) -> None:
        if not self._is_code:
            self._pieces.append(data)

    def unknown_decl(self, data: str) -> None:
        self._pieces.append(data.partition("CDATA[")[2])
