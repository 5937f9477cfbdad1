"""The titles of a dictionary's columns, which look much like one more pair."""

import re
import statistics
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import takewhile

from isogloss.formats.languages import code_of_name, is_called, language_code
from isogloss.formats.tables.columns import column
from isogloss.formats.tables.headers import ACCEPT_TITLES, NOTE, Header, find_header, titles
from isogloss.formats.tables.read import Row

SOURCE, TARGET = "<source>", "<target>"
_LABELS = {
    SOURCE: "source src word words headword lemma lexeme vernacular term entry expression from "
    "original foreign front wort begriff stichwort mot terme palabra término palavra parola woord "
    "kata neno слово kelime शब्द كلمة คำศัพท์ 单词 単語 단어",
    TARGET: "target tgt trg translation translations meaning meanings gloss glosses definition "
    "equivalent to back übersetzung bedeutung traduction signification définition traducción "
    "significado definición glosa tradução traduzione vertaling betekenis arti terjemahan maana "
    "tafsiri перевод значение anlam अर्थ معنى ترجمة ความหมาย 释义 意味 뜻",
    NOTE: "id index score weight probability confidence count frequency pos part tag note notes "
    "comment comments example gender category",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_ROLES |= dict.fromkeys(ACCEPT_TITLES, NOTE)
_NUMBERED = re.compile(r"(?:word|lang(?:uage)?|col(?:umn)?)[ _]?[12ab]", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d[\d.,]*")
_WIDEST_HEADER = 200
# Too rare as words to open a dictionary by chance, unlike "word" and "back".
_SURE_TITLES = {"headword", "lemma", "lexeme", "vernacular", "gloss", "translation", "definition"}
_SHORTEST_TITLE = 4
_FEWEST_ROWS = 3


def language_roles(languages: tuple[str, str]) -> tuple[str, str]:
    """The roles of the columns of the two languages."""
    first, second = map(language_code, languages)
    if first == second:  # Two varieties, such as pt-BR and pt-PT, keep their full codes.
        return languages[0].lower(), languages[1].lower()
    return first, second


def wanted_roles(languages: tuple[str, str]) -> list[tuple[str, str]]:
    """Columns that are titled by language come before those titled as source and target."""
    return [language_roles(languages), (SOURCE, TARGET)]


def dictionary_header(rows: Sequence[Row], languages: tuple[str, str]) -> Header:
    """The header, whose roles include languages' codes, or else a title that names both."""
    header = find_header(rows, partial(column_roles, languages=languages), _is_pair)
    if header.line or not rows:
        return header
    width = statistics.mode(len(row.cells) for row in rows)

    def may_precede(row: Row) -> bool:
        return len(row.cells) != width or row.cells[0].endswith(":") or _is_title(row, languages)

    named = [row for row in takewhile(may_precede, rows[:10]) if _is_title(row, languages)]
    return Header(*named[-1], []) if named else header


def unknown_header(rows: Sequence[Row], languages: tuple[str, str]) -> Header | None:
    """The first full row, if it stands out from the rest as titles do, whatever their language."""
    full = [row for row in rows if len(row.cells) > 1 and not row.is_comment]
    if len(full) < 2:
        return None
    top, *below = full
    roles = column_roles(top.cells, languages)
    known = [role for role in roles if role]
    if len(known) > 1 and len(set(known)) == 1 and NOTE not in known:
        return None  # "Deutsch, German" is a pair.
    is_named = _is_named(top, below, [role in language_roles(languages) for role in roles])
    stands_out = len(below) >= _FEWEST_ROWS and (
        _is_above_numbers(top, below) or _has_the_only_capitals(top, below, bool(known))
    )
    return Header(*top, roles) if is_named or stands_out else None


def _is_named(top: Row, below: list[Row], mention_language: list[bool]) -> bool:
    """One sure title is enough. A remark such as "not an English word" is none."""
    cells = {cell for row in below for cell in row.cells}
    for cell, title, mentions in zip(top.cells, titles(top.cells), mention_language, strict=False):
        is_name = " " not in title or cell[:1].isupper()
        is_long = sum(map(str.isalpha, title)) >= _SHORTEST_TITLE
        if cell not in cells and (title in _SURE_TITLES or (mentions and is_name and is_long)):
            return True
    return False


def _is_above_numbers(top: Row, below: list[Row]) -> bool:
    return any(
        cell[:1].isalpha() and all(_NUMBER.fullmatch("".join(row.cells[at:][:1])) for row in below)
        for at, cell in enumerate(top.cells[:_WIDEST_HEADER])
    )


def _has_the_only_capitals(top: Row, below: list[Row], has_title: bool) -> bool:
    """A name has capitals too, but is spelled much like its translation, or is in its place."""

    def has_capitals(row: Row) -> bool:
        return any(c[:1].isupper() for c in row.cells) and not any(
            c[:1].islower() for c in row.cells
        )

    if not has_capitals(top) or sum(map(has_capitals, below)) * 10 > len(below):
        return False
    first, second = titles(top.cells[:2])
    words = titles(column([top, *below], 0))
    return has_title or not (
        min(len(first), len(second)) < _SHORTEST_TITLE
        or not all(cell[:1].isupper() and cell[-1] not in ".?!" for cell in top.cells[:2])
        or SequenceMatcher(None, first[:50], second[:50]).ratio() > 0.5
        or words == sorted(words)
        or has_capitals(below[0])
    )


def is_language(role: str) -> bool:
    return role not in ("", NOTE, SOURCE, TARGET)


def _is_title(row: Row, languages: tuple[str, str]) -> bool:
    """Whether a row is like "German-English dictionary". A translation would name them twice."""
    first, second = (
        [at for at, cell in enumerate(row.cells) if _mentions(cell, code)] for code in languages
    )
    if len(first) != 1 or len(second) != 1 or len(set(map(language_code, languages))) == 1:
        return False
    return len(row.cells) != 2 or (0 in first + second and row.cells[1][-1] not in ".?!")


def _mentions(cell: str, code: str) -> bool:
    return any(is_called(code, word) for word in re.findall(r"\w{4,}", cell[:200].lower()))


def _is_pair(cells: list[str]) -> bool:
    """Whether a row is unlike a title: a lone cell, merged cells, a label or a sentence."""
    return len(cells) == len(" ".join(cells).split()) == 2 and not cells[0].endswith(":")


def column_roles(cells: list[str], languages: tuple[str, str]) -> list[str]:
    if len(cells) > 1 and all(map(_NUMBERED.fullmatch, cells)):
        return [SOURCE, TARGET]
    names = titles(cells[:_WIDEST_HEADER])
    roles = [_role(title, languages) for title in names]
    if any(map(is_language, roles)):
        roles = [r or code_of_name(t, rare=True) or "" for r, t in zip(roles, names, strict=True)]
    known = set(roles) - {"", NOTE}
    mixed = len(known) == 2 and len(known & {SOURCE, TARGET}) == 1
    # The French "en, to" is a pair, but "word, fr, en" is a header.
    short = any(role and len(cell) < 4 for cell, role in zip(cells, roles, strict=False))
    if mixed and short and not any(roles[2:]):
        return [role if role == NOTE else "" for role in roles]
    return roles


def _role(title: str, languages: tuple[str, str]) -> str:
    for language, role in zip(languages, language_roles(languages), strict=True):
        if title == language.lower():
            return role
    words = re.findall(r"[^\s\d_()\[\]:.-]+", title)
    if not 0 < len(words) <= 3:
        return ""
    named = [_language(word, languages) for word in words]
    if len(words) > 1 and not _ROLES.keys() & words and len(set(named)) > 1:
        # "German (de)" and "Tok Pisin" are titles, and "German shepherd" is an entry.
        return _language(" ".join(words), languages) or (
            named[0] if len(set(map(language_code, words))) == 1 else ""
        )
    if any(named):
        return next(filter(None, named))
    roles = [_ROLES.get(word, "") for word in words]
    if len(words) > 1 and not all(roles) and not {"speech", "language", "text"} & set(words):
        return ""
    return next((role for role in (NOTE, TARGET, SOURCE) if role in roles), "")


def _language(word: str, languages: tuple[str, str]) -> str:
    """Short codes are also words ("it", "no"), so only the two in use count."""
    ours = (language_code(code) for code in languages if is_called(code, word))
    return next(ours, None) or code_of_name(word) or ""
