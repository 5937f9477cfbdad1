"""The titles of a dictionary's columns, which look much like one more pair."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from isogloss.formats.tables.headers import NOTE, Header, find_header, titles
from isogloss.formats.tables.read import Row

# Each language's codes, its English name and its own. English also has its commonest other names.
_LANGUAGES = """
af afr afrikaans | am amh amharic አማርኛ | ar ara arabic العربية | bg bul bulgarian български
bn ben bengali বাংলা | ca cat catalan català | cs ces czech čeština | cy cym welsh cymraeg
da dan danish dansk | de deu german deutsch | el ell greek ελληνικά | es spa spanish español
en eng english englisch anglais inglés inglês inglese engels angol английский kiingereza
et est estonian eesti | eu eus basque euskara | fa fas persian farsi فارسی | fi fin finnish suomi
fr fra french français | ga gle irish gaeilge | ha hau hausa | he heb hebrew עברית
hi hin hindi हिन्दी | hr hrv croatian hrvatski | hu hun hungarian magyar | ig ibo igbo
id ind indonesian | is isl icelandic íslenska | it ita italian italiano | ja jpn japanese 日本語
ko kor korean 한국어 | la lat latin | lt lit lithuanian lietuvių | lv lav latvian latviešu
ms msa malay melayu | ne nep nepali नेपाली | nl nld dutch nederlands | no nor norwegian norsk
pl pol polish polski | pt por portuguese português | ro ron romanian română | so som somali
ru rus russian русский | sk slk slovak slovenčina | sl slv slovenian slovenščina
sq sqi albanian shqip | sr srp serbian српски | sv swe swedish svenska | ta tam tamil தமிழ்
sw swh swahili kiswahili | te tel telugu తెలుగు | th tha thai ไทย | tl tgl tagalog filipino
tr tur turkish türkçe | uk ukr ukrainian українська | ur urd urdu اردو | vi vie vietnamese
xh xho xhosa isixhosa | yo yor yoruba yorùbá | zh zho chinese 中文 | zu zul zulu isizulu
"""
_NAMES = [entry.split() for entry in re.split(r"[|\n]", _LANGUAGES.strip())]
_CODES = {name: names[0] for names in _NAMES for name in names}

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
_NUMBERED = re.compile(r"(?:word|lang(?:uage)?|col(?:umn)?)[ _]?[12ab]", re.IGNORECASE)
_WIDEST_HEADER = 200


def language_code(name: str) -> str:
    """One spelling for ``de``, ``deu``, ``de-AT`` and ``German``."""
    name = re.split(r"[-_]", name.lower())[0]
    return _CODES.get(name, name)


def language_roles(languages: tuple[str, str]) -> tuple[str, str]:
    """The roles of the columns of the two languages."""
    first, second = map(language_code, languages)
    if first == second:  # Two varieties, such as pt-BR and pt-PT, keep their full codes.
        return languages[0].lower(), languages[1].lower()
    return first, second


def dictionary_header(rows: Sequence[Row], languages: tuple[str, str]) -> Header:
    """The header, whose roles include languages' codes, or else a title that names both."""
    header = find_header(rows, partial(column_roles, languages=languages), _is_pair)
    top = takewhile(lambda row: not _is_pair(row.cells) or _names_both(row, languages), rows[:10])
    named = [row for row in top if _names_both(row, languages)]
    return Header(*named[-1], []) if named and not header.line else header


def _names_both(row: Row, languages: tuple[str, str]) -> bool:
    """Whether a row is a title such as "German-English dictionary"."""
    words = re.findall(r"\w{4,}", " ".join(row.cells).lower())
    ours = set(map(language_code, languages))
    return len(ours) == 2 and ours <= {_CODES.get(word) for word in words}


def _is_pair(cells: list[str]) -> bool:
    """Whether a row is unlike a title: a lone cell, merged cells, a label or a sentence."""
    return len(cells) == len(" ".join(cells).split()) == 2 and not cells[0].endswith(":")


def column_roles(cells: list[str], languages: tuple[str, str]) -> list[str]:
    if len(cells) > 1 and all(map(_NUMBERED.fullmatch, cells)):
        return [SOURCE, TARGET]
    roles = [_role(title, languages) for title in titles(cells[:_WIDEST_HEADER])]
    known = set(roles) - {"", NOTE}
    mixed = len(known) == 2 and len(known & {SOURCE, TARGET}) == 1
    if mixed and any(role and len(cell) < 4 for cell, role in zip(cells, roles, strict=False)):
        return [role if role == NOTE else "" for role in roles]  # As in the French "en, to".
    return roles


def _role(title: str, languages: tuple[str, str]) -> str:
    ours = [language_code(language) for language in languages]
    for language, role in zip(languages, language_roles(languages), strict=True):
        if title == language.lower():
            return role
    words = re.findall(r"[^\s\d_()\[\]:.-]+", title)
    if not 0 < len(words) <= 3:
        return ""
    if len(words) > 1 and words[0] not in _ROLES and not _ROLES.keys() & words[1:]:
        # "German (de)" is a title, and "German shepherd" an entry.
        words = words[:1] if len(set(map(language_code, words))) == 1 else []
    for word in words:
        # Short codes are also words ("it", "no"), so only the two in use count.
        if language_code(word) in ours or (word in _CODES and len(word) > 3):
            return language_code(word)
    roles = [_ROLES.get(word, "") for word in words]
    if len(words) > 1 and not all(roles) and not {"speech", "language", "text"} & set(words):
        return ""
    return next((role for role in (NOTE, TARGET, SOURCE) if role in roles), "")
