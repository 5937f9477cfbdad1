"""The codes and names by which files call a language."""

import re
from functools import cache
from typing import Any

# What ISO 639 lacks: a language's own name, and the commonest other names of English.
# Each entry has its codes, its English name, and then those.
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
lg lug luganda oluganda | ms msa malay melayu | ne nep npi nepali नेपाली
nl nld dutch nederlands | no nor norwegian norsk
pl pol polish polski | pt por portuguese português | ro ron romanian română | so som somali
ru rus russian русский | sk slk slovak slovenčina | sl slv slovenian slovenščina
sq sqi albanian shqip | sr srp serbian српски | sv swe swedish svenska | ta tam tamil தமிழ்
sw swh swahili kiswahili | te tel telugu తెలుగు | th tha thai ไทย | tl tgl tagalog filipino
tr tur turkish türkçe | uk ukr ukrainian українська | ur urd urdu اردو | vi vie vietnamese
xh xho xhosa isixhosa | yo yor yoruba yorùbá | zh zho chinese 中文 | zu zul zulu isizulu
"""
_NAMES = [entry.split() for entry in re.split(r"[|\n]", _LANGUAGES.strip())]
_CODES = {name: names[0] for names in _NAMES for name in names}
_ENGLISH = {names[0]: next(name for name in names if len(name) > 3).title() for names in _NAMES}
# The members of macrolanguages that files usually mean by the wider code, as Mandarin by zh.
_USUAL_MEMBERS = """
aju als arb ayr azj bcc bcl bxk bxr cld cmn cwd dgo dhd dik diq ekk emk esk fat fuc gaz gbo gno
gug gya hdn hea ike khk kmr knc kng knn kpv lbk lvs mhr mnk mup ojg ory pbu pes plt pnb quz rmy
spy src ttq tw umu uzn xpe xsl ydd zai zsm zyb
""".split()  # noqa: SIM905
# Other codes that translation memories and catalogues use. Some are also words, so no titles.
_OTHER_CODES = {"fil": "tl", "in": "id", "iw": "he", "ji": "yi", "jw": "jv", "mo": "ro"}
_OTHER_CODES |= {"bh": "bho", "bih": "bho", "him": "srx", "xsj": "suj"}
_PLACEHOLDERS = ("src", "tgt", "toy")  # ISO 639 has these too, but nobody means its languages.
_CLASS_PREFIX = "(?:[a-z]{0,2}[aeiou])?"  # As in Setswana for Tswana.


def language_code(name: str) -> str:
    """One spelling for ``de``, ``deu``, ``de-AT`` and ``German``, or for ``lg`` and ``lug``."""
    name = re.split(r"[-_]", name.lower())[0]
    if name in _CODES or len(name) > 3 or not (known := _iso(name)):
        return _CODES.get(name, name)
    return known.pt1 or known.pt3 or name


def language_name(code: str) -> str | None:
    """The English name, or None for a code of the user's own."""
    if code in _PLACEHOLDERS:
        return None
    if name := _ENGLISH.get(language_code(code)):
        return name
    return _bare(known.name) if (known := _iso(language_code(code))) else None


def shown_name(code: str) -> str:
    """What to call a language in a sentence. A variety such as ``pt-BR`` keeps its code too."""
    name = language_name(code)
    return code if not name else name if code.isalpha() else f"{name} ({code})"


def is_called(code: str, title: str) -> bool:
    """Whether ``title``, in lower case, is a code or a name of the language."""
    return bool(_spellings(language_code(code)).fullmatch(title))


def code_of_name(title: str, *, rare: bool = False) -> str | None:
    """The language with this name. Many ``rare`` ones have names such as Even and Bench."""
    if len(title) < 4:
        return None
    known = _iso(title.title()) if rare and title not in _CODES else None
    return language_code(known.pt3 or known.pt5) if known else _CODES.get(title)


def are_related(first: str, second: str) -> bool:
    """Whether one is the other or its macrolanguage, as Chinese is Mandarin's."""
    codes = [language_code(first), language_code(second)]
    parents = [known.macro() for known in map(_iso, codes) if known]
    return codes[0] == codes[1] or any(
        each and language_code(each.pt3) in codes for each in parents
    )


def same_language(first: str, second: str) -> bool:
    """Whether two tags name one language, as ``wo``, ``wol`` and ``wo-SN`` do."""
    return _tagged_language(first) == _tagged_language(second)


def spelled_tag(tag: str) -> str:
    return tag.lower().replace("_", "-")


def _tagged_language(tag: str) -> str:
    tag, code = spelled_tag(tag), language_code(tag)
    if code in _USUAL_MEMBERS:
        code = language_code(_iso(code).macro().pt3)
    code = _OTHER_CODES.get(code, code)
    # Unlisted languages, such as qaa-x-abc, differ only in the rest of the tag.
    return code if code in _CODES or (len(code) < 4 and _iso(code)) else tag


@cache
def _spellings(code: str) -> re.Pattern[str]:
    patterns = [re.escape(name) for name in (code, *_CODES) if _CODES.get(name, name) == code]
    if code not in _CODES and (known := _iso(code)):
        patterns += filter(None, (known.pt2b, known.pt3))
        for name in (_bare(name).lower() for name in (known.name, *known.other_names())):
            patterns.append(_CLASS_PREFIX * (len(name) > 3) + re.sub(r"\W", r"\\W?", name))
    return re.compile("|".join(patterns))


def _iso(code_or_name: str) -> Any:
    import iso639  # Its tables take a while to load, and the common languages need none.

    return iso639.Lang(code_or_name) if iso639.is_language(code_or_name) else None


def _bare(name: str) -> str:
    return name.partition(" (")[0]
