"""The prose of the articles in a MediaWiki XML dump."""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_ARTICLE_ELEMENTS, MAX_ARTICLE_LENGTH
from isogloss.formats.files import check_limit
from isogloss.store.files import FilePath

_HIDDEN_TAG = re.compile(
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|mapframe|"
    "source|syntaxhighlight|pre|code|table|templatedata|includeonly"
)
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gva]|web[mp]|pdf)\s*$", re.IGNORECASE)
# The parser spends its time on making nodes. Most are of these kinds, with nothing nested in them.
_FLAT_ASIDE = re.compile(r"\{\{[^{}]*+\}\}|<ref\b[^<>]*+(?:(?<=/)>|>[^<]*+</ref>)")
_FLAT_LINK = re.compile(r"\[\[(?:[^\[\]{}<>|:\n]++\|)?([^\[\]{}<>|:\n]*+)\]\]")
_FLAT_LAYOUT = re.compile(r"^(?:\*++|=.*=$|\{\|(?:.*\n(?!\{\||\|\}))*+.*\n\|\})", re.MULTILINE)
# What the parser leaves: emphasis, switches, stray braces, rows of a table that a template opened.
# Of four apostrophes, the first is a letter, as in the French l''''arbre'''.
_NOT_PROSE = re.compile(r"'{5}(?!')|'{2,3}(?!')|__[A-Z]+__|\{\{|\}\}|^[|!].*", re.MULTILINE)
# Text in several scripts, as in -{zh-hans:A;zh-hant:B}-. Some flags make it a hidden rule.
_VARIANTS = re.compile(r"-\{(?:([HT-])\||[\w;-]*\|)?(?:\s*[a-z-]+:([^;{}]*))?([^{}]*)\}-")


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
    text = _FLAT_ASIDE.sub("", _FLAT_ASIDE.sub("", text))  # A reference often holds a template.
    text = _FLAT_LAYOUT.sub("", _FLAT_LINK.sub(r"\1", text))
    # Emphasis that is never closed would keep the parser from seeing the markup around it.
    text = _prose(mwparserfromhell.parse(text, skip_style_tags=True), namespaces)
    text = _VARIANTS.sub(lambda found: "" if found[1] else found[2] or found[3], text)
    text = _NOT_PROSE.sub("", text)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _top_elements(blocks: Iterable[str], name: FilePath) -> Iterator[ElementTree.Element]:
    """Yield the children of the root one by one, holding no more than one block's worth."""
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    parents: list[ElementTree.Element] = []
    held = opened = 0
    try:
        for block in blocks:
            parser.feed(block)
            held += len(block)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, ElementTree.Element)
                if event == "start":
                    parents.append(element)
                    opened = 0 if element.tag.endswith("page") else opened + 1
                    continue
                parents.pop()
                if len(parents) == 1:
                    yield element
                    parents[0].remove(element)
                    held = 0
            check_limit(opened, MAX_ARTICLE_ELEMENTS, "XML elements in a page", name)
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


def _prose(markup: Wikicode, namespaces: set[str]) -> str:
    parts = []
    for node in markup.nodes:
        match node:
            case nodes.Text():
                parts.append(node.value)
            case nodes.HTMLEntity():
                parts.append(node.normalize())
            case nodes.Wikilink() if _is_shown(node, namespaces):
                parts.append(_prose(node.text or node.title, namespaces))
            case nodes.ExternalLink() if node.title:
                parts.append(_prose(node.title, namespaces))
            case nodes.Tag() if not _HIDDEN_TAG.fullmatch(tag := node.tag.lower()):
                gap = " " if tag in ("br", "p", "li", "div") else ""
                parts += gap, _prose(node.contents, namespaces), gap if node.contents else ""
    return "".join(parts)


def _is_shown(link: nodes.Wikilink, namespaces: set[str]) -> bool:
    space, colon, name = link.title.strip(" :").partition(":")
    other_language = link.text is None and space.islower()
    hidden = space.strip().lower() in namespaces or other_language or _MEDIA.search(name)
    return not (colon and hidden)
