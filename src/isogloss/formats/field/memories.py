"""Translation memories (TMX) and gettext catalogues (.po), without their inline codes."""

import html
import re

from isogloss.core.errors import InputError
from isogloss.formats.field.tiers import ANY, Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_INLINE = ("ph", "bpt", "ept", "it", "ut")
# Tags, and placeholders such as {0}, %{name}, %(count)d and %1$s.
_CODE = re.compile(
    r"</?[A-Za-z][^<>]*>|[%$]?\{\{?[\w.:]*\}\}?|%(?:\(\w+\)|\d+\$)?[.\d]*l{0,2}[sdifux]\b|%\d\b"
)
_SHORTCUT = re.compile(r"\([&_]\w\)|[&_](?=[^\W\d_])")  # As in "&File" and "Sa_ve".


def read_tmx(file: Source) -> Tiers:
    rows = []
    for unit in elements(file, "tu"):
        row: Row = {}
        for variant in unit.iterfind("tuv"):
            tag = variant.get(_XML_LANG) or variant.get("lang", "")
            for segment in variant.iterfind("seg"):
                row.setdefault(tag.lower(), [_plain(text_of(segment, _INLINE))])
        rows.append(row)
    return Tiers("languages", rows)


def read_po(file: Source) -> Tiers:
    """Fuzzy translations, which no person has confirmed, count as missing."""
    import polib

    try:
        # With a line break in it, the text is never taken for a path.
        catalogue = polib.pofile(file.text + "\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{file.name}: {error}. Mend that line, or export it again.") from None
    rows = []
    for entry in catalogue:
        if not entry.obsolete:
            translation = "" if entry.fuzzy else entry.msgstr or entry.msgstr_plural.get(0, "")
            sides = {"msgid": entry.msgid, "msgstr": translation}
            rows.append({key: [_without_shortcut(_plain(text))] for key, text in sides.items()})
    source = catalogue.metadata.get("X-Source-Language") or "en"
    target = catalogue.metadata.get("Language") or ANY
    return Tiers("sides", rows, {"msgid": source, "msgstr": target})


def _plain(text: str) -> str:
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _CODE.sub(" ", text))
    return " ".join(text.split())


def _without_shortcut(text: str) -> str:
    return _SHORTCUT.sub("", text) if len(_SHORTCUT.findall(text)) == 1 else text
