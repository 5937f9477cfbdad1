"""Recognising the header row of a dictionary, which looks much like one more pair."""

import re
import unicodedata
from collections.abc import Sequence

from isogloss.formats.tables import Row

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

SOURCE, TARGET, NOTE = "<source>", "<target>", "<note>"
_LABELS = {
    SOURCE: "source src word headword lemma term entry from original foreign front",
    TARGET: "target tgt trg translation translations meaning gloss definition to back",
    NOTE: "id index score weight probability confidence count frequency pos part tag note notes "
    "comment comments example gender category",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}


def language_code(name: str) -> str:
    """One spelling for ``de``, ``deu``, ``de-AT`` and ``German``."""
    name = re.split(r"[-_]", name.lower())[0]
    return _CODES.get(name, name)


def find_header(rows: Sequence[Row], languages: tuple[str, str]) -> tuple[int, list[str]] | None:
    """The header's index among the first rows, and what each of its columns holds.

    A column holds a language (given by its code), ``SOURCE``, ``TARGET``, ``NOTE``, or, if its
    title is unknown, ``""``.
    """
    titles_only = True
    for index, row in enumerate(rows[:10]):
        after_gap = index > 0 and row.line > rows[index - 1].line + 1
        roles = [_role(cell, languages) for cell in row.cells[:50]]
        known = set(roles) - {""}
        # Two different labels: "Deutsch, German" and "Wort, word" are pairs.
        labelled = len(known) > 1 and (NOTE not in known or len(roles) > 2)
        numbered = len(roles) > 1 and all(map(_is_numbered, row.cells))
        if (labelled or numbered) and (titles_only or (after_gap and _has_title(rows[:index]))):
            below = [len(other.cells) for other in rows[index + 1 : index + 20]]
            if len(known) * 2 > len(roles) or numbered or below.count(len(roles)) == len(below):
                return index, roles
        titles_only = titles_only and _has_title([row])
    return None


def _has_title(rows: Sequence[Row]) -> bool:
    filled = [[cell for cell in row.cells if cell] for row in rows]
    return any(
        len(cells) == 1 or cells[0].endswith(":") or len(" ".join(cells).split()) > 2
        for cells in filled
    )


def _is_numbered(cell: str) -> bool:
    return bool(re.fullmatch(r"(?i)(?:word|lang(?:uage)?|col(?:umn)?|l)[ _]?[\dab]", cell))


def _role(cell: str, languages: tuple[str, str]) -> str:
    title = unicodedata.normalize("NFC", cell).lower().strip("#*: ")
    ours = [language_code(language) for language in languages]
    for language in languages:
        if title == language.lower():
            return _column_language(language, languages)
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


def _column_language(language: str, languages: tuple[str, str]) -> str:
    """Two varieties of one language, such as ``pt-BR`` and ``pt-PT``, keep their full codes."""
    same = language_code(languages[0]) == language_code(languages[1])
    return language.lower() if same else language_code(language)


def language_roles(languages: tuple[str, str]) -> tuple[str, str]:
    """How ``find_header`` marks the columns of the two languages."""
    return _column_language(languages[0], languages), _column_language(languages[1], languages)
