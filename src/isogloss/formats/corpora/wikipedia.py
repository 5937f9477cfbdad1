"""The prose of the articles in a MediaWiki XML dump."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from isogloss.errors import InputError
from isogloss.formats.files import FilePath
from isogloss.limits import MAX_ARTICLE_LENGTH

# No document type may come first, so a dump cannot declare entities.
_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki[\s>]")

_HIDDEN_TAGS = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|mapframe|"
    "source|syntaxhighlight|pre|code|table|templatedata|includeonly"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HIDDEN = re.compile(rf"<(/?)(?:{_HIDDEN_TAGS})(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{|(\}\})")
_TABLE = re.compile(r"^[ :]*(?:\{\||(\|\}))", re.MULTILINE)
_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[(?!\[)[^\[\]]*+\])*+)\]\]")
_ADDRESS = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+([^\[\]\n]*+)\]|https?://\S+")
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|pdf)\s*$", re.IGNORECASE)
_TAG = re.compile(r"</?([a-zA-Z]++)[^<>\n]*+>")
_NOT_PROSE = re.compile(r"^(?:=.*=[ \t]*$|[|!].*|[*#:;]+|-{4,})|'{2,}|__[A-Z]+__", re.MULTILINE)


def is_dump(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def read_articles(blocks: Iterable[str], name: FilePath) -> Iterator[str]:
    """Yield each article, a paragraph a line. Redirects, talk and other pages are left out."""
    namespaces = {"file", "image", "category"}
    found = False
    for element in _top_elements(blocks, name):
        namespaces.update(
            item.text.lower() for item in element.findall(".//{*}namespace") if item.text
        )
        if element.findtext("{*}ns", "0") != "0" or element.find("{*}redirect") is not None:
            continue
        revisions = element.findall("{*}revision/{*}text")
        if revisions and (text := strip_markup(revisions[-1].text or "", namespaces)):
            found = True
            yield text + "\n"
    if not found:
        raise InputError(f"{name} holds no article text. Use a pages-articles dump.")


def strip_markup(text: str, namespaces: set[str]) -> str:
    """Reduce wiki markup to its prose. Links into ``namespaces`` (lower case) are dropped."""
    text = _COMMENT.sub("", text)
    for brackets in (_HIDDEN, _TEMPLATE, _TABLE):
        text = _drop_bracketed(text, brackets)
    for _ in range(3):  # A picture's caption may hold links.
        text = _LINK.sub(lambda link: _label(link[1], namespaces), text)
    text = _ADDRESS.sub(lambda address: address[1] or "", text)
    text = _TAG.sub(lambda tag: " " if tag[1].lower() in ("br", "p", "li", "div") else "", text)
    text = _NOT_PROSE.sub("", text)
    text = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _top_elements(blocks: Iterable[str], name: FilePath) -> Iterator[ElementTree.Element]:
    """Yield the children of the root one by one, holding no more than one block's worth."""
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    parents: list[ElementTree.Element] = []
    held = 0
    try:
        for block in blocks:
            parser.feed(block)
            held += len(block)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, ElementTree.Element)
                if event == "start":
                    parents.append(element)
                    continue
                parents.pop()
                if len(parents) == 1:
                    yield element
                    parents[0].remove(element)
                    held = 0
            if held > MAX_ARTICLE_LENGTH:
                raise InputError(
                    f"{name} has a page of over {MAX_ARTICLE_LENGTH:,} characters. "
                    "Use a pages-articles dump, which has no history."
                )
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(
            f"{name}, line {error.position[0]}: the Wikipedia dump is cut short or damaged. "
            "Download it again."
        ) from None


def _drop_bracketed(text: str, brackets: re.Pattern[str]) -> str:
    """Remove nested spans; group 1 of ``brackets`` marks a closer. A lone bracket hides nothing."""
    kept: list[str] = []
    openings: list[int] = []
    position = 0
    for bracket in brackets.finditer(text):
        kept.append(text[position : bracket.start()])
        position = bracket.end()
        if not bracket[1]:
            openings.append(len(kept))
        elif openings:
            del kept[openings.pop() :]
    return "".join(kept) + text[position:]


def _label(link: str, namespaces: set[str]) -> str:
    target, piped, label = link.partition("|")
    space, colon, _ = target.strip(" :").partition(":")
    other_language = not piped and space.islower()
    if colon and (space.strip().lower() in namespaces or other_language or _MEDIA.search(target)):
        return ""
    return label or target
