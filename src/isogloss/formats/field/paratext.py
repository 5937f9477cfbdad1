"""What a Paratext project's settings say about its books."""

import codecs
import re
from pathlib import PurePath
from typing import NamedTuple

from isogloss.formats.field.schemes import Scheme, own_scheme, standard_name, standard_scheme
from isogloss.formats.field.xml_files import elements, root_tag
from isogloss.formats.sources import Source

# A book's number, its code, or both, as in 41MAT.
_BOOK = r"(?:[\dA-C]\d{1,2}|(?:[\dA-C]\d{1,2})?[A-Z\d]{3})"
# The code pages that Python does not know as "cp" and their number.
_CODE_PAGES = {"1200": "utf-16", "1201": "utf-16-be", "10000": "mac-roman", "20866": "koi8-r"} | {
    str(28590 + part): f"iso8859-{part}" for part in range(1, 16)
}
_VRS_TITLE = re.compile(r'#\s*Versification\s+"([^"]*)"')


class Settings(NamedTuple):
    """``books`` matches the books' file names. ``scheme`` is a standard one's name, or ""."""

    books: re.Pattern[str] | None = None
    encoding: str = "utf-8"
    scheme: str = ""

    def names_book(self, name: PurePath) -> bool:
        return bool(self.books and self.books.fullmatch(name.name))


def is_settings(name: PurePath) -> bool:
    """Up to version 7, the settings were named after the project."""
    return name.name.lower() == "settings.xml" or name.suffix.lower() == ".ssf"


def is_versification(name: PurePath) -> bool:
    """A project has the first of these, and the bundle of USX that it exports the second."""
    return name.name.lower() in ("custom.vrs", "versification.vrs")


def read_settings(file: Source) -> Settings:
    if root_tag(file.data, file.name) != "ScriptureText":
        return Settings()
    roots = elements(file, "ScriptureText")
    root = next(roots)
    naming = {} if (element := root.find("Naming")) is None else element.attrib
    before, after = (
        re.escape(naming.get(part, root.findtext(f"FileName{part}", "")))
        for part in ("PrePart", "PostPart")
    )
    return Settings(
        re.compile(before + _BOOK + after, re.IGNORECASE) if before or after else None,
        _encoding(root.findtext("Encoding", "").strip()),
        standard_name(root.findtext("Versification", "").strip()),
    )


def declared_scheme(name: str, vrs: Source | None) -> Scheme | None:
    """The scheme that the settings name, with the changes of the project's own file."""
    if not vrs:
        return standard_scheme(name) if name else None
    text = vrs.data.decode("utf-8-sig", "replace")  # Only its comments can be other than ASCII.
    title = _VRS_TITLE.search(text)
    # A whole scheme lists all that differs from the original. A part amends Paratext's default.
    default = "org" if PurePath(vrs.path).name.lower() == "versification.vrs" else "eng"
    return own_scheme(name or standard_name(title[1] if title else "") or default, text, vrs.name)


def _encoding(code_page: str) -> str:
    try:
        return codecs.lookup(_CODE_PAGES.get(code_page, f"cp{code_page}")).name
    except LookupError:  # The name of a converter. A book that is not UTF-8 is refused when read.
        return "utf-8"
