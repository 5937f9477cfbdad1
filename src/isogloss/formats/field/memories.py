"""Translation memories (TMX) and gettext catalogues (.po), without their inline codes."""

import gettext
import html
import re
from xml.etree.ElementTree import Element

from isogloss.core.errors import InputError
from isogloss.formats.field.tiers import ANY, Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PAIRED_CODES, _LONE_CODES = {"bpt", "ept", "it", "ut"}, {"ph", "x"}
# Values of a code's "type", from TMX 1.4b.
_BREAK_TYPES = {"lb", "pb", "cb", "struct", "fnote", "enote"}
_STYLE_TYPES = {"bold", "italic", "ulined", "dulined", "scap", "font", "color", "link"}

# Tags that part words: lines, blocks, objects, and the raised number of a footnote.
_BREAK = re.compile(
    r"</?(?:[bh]r|p|para|div|h[1-6]|title|li|[oud]l|d[td]|t[rdh]|table|blockquote|pre|option|img)"
    r"(?:\s[^<>]*)?>|<\w[^<>]*/>|<sup>(?=\d)",
    re.IGNORECASE,
)
_RTF_BREAK = re.compile(r"\\(?:line|par|tab|cell|page)\b")
_STYLE = re.compile(r"</?(?:[A-Za-z][^<>]*|\d+)>|[\[{]/?[biu][\]}]|\*\*")
# As in {0}, %{name}, %(count)d, %-5s and %1$@.
_PLACEHOLDER = re.compile(
    r"[%$]?\{\{?[\w.:!]*\}\}?|%(?:\(\w+\)|\d+\$)?(?:-?[.\d]+)?(?:[lhz]{0,2}[sdifuxcg]\b|@)|%\d\b"
)
_SHORTCUT = re.compile(r"\([&_]\w\)|[&_](?=[^\W\d_])")  # As in "&File" and "Sa_ve".

_CHARSET = re.compile(rb'^(?:msgstr )?"[^\n]*?Content-Type:[^\n]*?charset=([\w.:-]+)', re.I | re.M)
_PLURAL_RULE = re.compile(r"\bplural\s*=([^;]+)")
# gettext takes these as they are, but polib ends a line at each, and wants a space after "#".
_ODD_SPACE = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_COMMENT_MARK = re.compile(r"^#(?![~|])[,.:]?", re.MULTILINE)


def read_tmx(file: Source) -> Tiers:
    rows = []
    for unit in elements(file, "tu"):
        row: Row = {}
        for variant in unit.iterfind("tuv"):
            tag = variant.get(_XML_LANG) or variant.get("lang", "")
            for segment in variant.iterfind("seg"):
                row.setdefault(tag.lower(), [_plain(_without_codes(segment))])
        rows.append(row)
    return Tiers("languages", rows)


def _without_codes(segment: Element) -> str:
    for code in list(segment.iter()):
        if code.tag in _PAIRED_CODES | _LONE_CODES:
            code.text = " " if _parts_words(code) else ""
            del code[:]
    return text_of(segment)


def _parts_words(code: Element) -> bool:
    """A code holds the markup of the original document. Styling may change inside a word."""
    markup, kind = code.text or "", code.get("type", "").lower().removeprefix("x-")
    if kind in _BREAK_TYPES or _BREAK.search(markup) or _RTF_BREAK.search(markup):
        return True
    return code.tag in _LONE_CODES and not (kind in _STYLE_TYPES or _STYLE.fullmatch(markup))


def read_po(file: Source) -> Tiers:
    """Fuzzy translations, which no person has confirmed, count as missing."""
    import polib

    charset = _CHARSET.search(file.data)
    text = file.text_declared(charset[1].decode()) if charset else file.text
    text = _COMMENT_MARK.sub(r"\g<0> ", _ODD_SPACE.sub(" ", text))
    try:
        # With a line break in it, the text is never taken for a path.
        catalogue = polib.pofile(text + "\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{file.name}: {error}. Mend that line, or export it again.") from None
    header = {key.strip().lower(): value for key, value in catalogue.metadata.items()}
    singular = _form_for_one(header.get("plural-forms", ""), file.name)
    rows = []
    for entry in catalogue:
        if not entry.obsolete:
            translation = entry.msgstr or entry.msgstr_plural.get(singular, "")
            sides = {"msgid": entry.msgid, "msgstr": "" if entry.fuzzy else translation}
            rows.append({key: [_without_shortcut(_plain(text))] for key, text in sides.items()})
    source = header.get("x-source-language") or "en"
    return Tiers("sides", rows, {"msgid": source, "msgstr": header.get("language") or ANY})


def _form_for_one(plural_forms: str, name: str) -> int:
    """Which plural form translates ``msgid``. In Arabic, the first is for zero."""
    rule = _PLURAL_RULE.search(plural_forms)
    if not rule or "EXPRESSION" in rule[1]:  # As a template has it.
        return 0
    try:
        return gettext.c2py(" ".join(rule[1].split()))(1)
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{name}: {rule[0]!r:.60} in the header's Plural-Forms is no rule. Correct it."
        ) from None


def _plain(text: str) -> str:
    text = _PLACEHOLDER.sub(" ", _STYLE.sub("", _BREAK.sub(" ", text)))
    return " ".join(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text).split())


def _without_shortcut(text: str) -> str:
    return _SHORTCUT.sub("", text) if len(_SHORTCUT.findall(text)) == 1 else text
