"""XML, parsed without ever loading an entity, a document type or a network address."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from xml.etree.ElementTree import (
    Element,
    ParseError,
    TreeBuilder,
    XMLParser,
    iterparse,
    parse,
    tostring,
)
from xml.parsers import expat

from isogloss.core.errors import InputError, Remedy
from isogloss.core.limits import MAX_ELEMENTS
from isogloss.formats.archives import count_elements
from isogloss.formats.files import check_limit
from isogloss.formats.sources import Source

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Expat knows UTF-8 and UTF-16 by themselves, but not Shift JIS or GBK.
_OTHER_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf-8))([\w.:-]+)""")


class _RootFound(Exception):
    pass


def root_tag(data: bytes | str, name: object) -> str:
    """The name of the outermost element, or "" if ``data`` does not open like XML.

    Entities are declared before that element, so this is also where they are refused.
    """

    def refuse(entity: str, *_: object) -> None:
        raise InputError(
            f"{name}, line {parser.CurrentLineNumber}: the XML declares the entity {entity!r}, "
            "and entities are never loaded. Export the file again, or write out their text."
        )

    def stop(tag: str, _: object) -> None:
        raise _RootFound(tag.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = stop
    try:
        with suppress(expat.ExpatError, LookupError):
            parser.Parse(data.lstrip())
    except _RootFound as found:
        return str(found)
    except InputError:
        raise
    except ValueError:  # Expat knows no multi-byte encoding but Unicode's.
        pass
    return ""


def elements(file: Source, *tags: str) -> Iterator[Element]:
    """Yield each element with one of ``tags``. It is emptied when the next is asked for.

    Tags lose their namespace, which some programs write and others do not.
    """
    with _parsing(file) as stream:
        for _, element in iterparse(stream):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in tags:
                yield element
                element.clear()


def whole_tree(file: Source) -> Element:
    """All that a file holds, with its comments, to be written again by `tree_bytes`."""
    builder = TreeBuilder(insert_comments=True, insert_pis=True)
    with _parsing(file) as stream:
        root = parse(stream, XMLParser(target=builder)).getroot()
    if namespace := root.tag.rpartition("}")[0]:
        for element in [root, *root.findall(f".//{namespace}}}*")]:
            element.tag = element.tag.rpartition("}")[2]
        root.set("xmlns", namespace[1:])
    return root


def tree_bytes(root: Element) -> bytes:
    return f"{DECLARATION}{tostring(root, 'unicode')}\n".encode()


def as_xml(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return _NOT_XML.sub("\ufffd", text)


@contextmanager
def _parsing(file: Source) -> Iterator[IO[Any]]:
    check_limit(count_elements(file.data), MAX_ELEMENTS, "XML elements", file.name)
    data: bytes | str
    if declared := _OTHER_ENCODING.match(file.data):
        data = file.text_declared(declared[1].decode())
    else:
        data = file.data if codecs.lookup(file.encoding).name == "utf-8" else file.text
    if not root_tag(data, file.name):
        raise InputError(f"{file.name}, line 1: this is not XML. Export the file again.")
    stream = io.BytesIO(data.lstrip()) if isinstance(data, bytes) else io.StringIO(data.lstrip())
    try:
        yield stream
    except ParseError as error:
        raise InputError(
            f"{file.name}, line {error.position[0]}: the XML is damaged or cut short "
            f"({expat.ErrorString(error.code)}). Export the file again.",
            Remedy.ENCODING,
        ) from None


def text_of(element: Element) -> str:
    """The text in and below an element, on one line."""
    return " ".join("".join(element.itertext()).split())
