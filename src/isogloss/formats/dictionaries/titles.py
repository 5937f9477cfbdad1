"""The titles of a dictionary's columns, which look much like one more pair."""

import re
import statistics
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from isogloss.formats.languages import code_of_name, is_called, language_code
from isogloss.formats.tables.headers import ACCEPT_TITLES, NOTE, Header, find_header, titles
from isogloss.formats.tables.read import Row

SOURCE, TARGET = "<source>", "<target>"
_LABELS = {
    SOURCE: "source src word headword lemma term entry from original foreign front "
    "wort mot palabra",
    TARGET: "target tgt trg translation translations meaning gloss definition to back "
    "übersetzung traduction traducción",
    NOTE: "id index score weight probability confidence count frequency pos part tag note notes "
    "comment comments example gender category",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_ROLES |= dict.fromkeys(ACCEPT_TITLES, NOTE)
_NUMBERED = re.compile(r"(?:word|lang(?:uage)?|col(?:umn)?)[ _]?[12ab]", re.IGNORECASE)
_WIDEST_HEADER = 200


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
