"""Accepted pairs as a lexicon: a workbook, Toolbox's MDF, or LIFT that adds to an original."""

import re
from collections.abc import Callable, Iterable

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.additions import write_additions
from isogloss.formats.dictionaries.entries import Accepted, by_headword
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.formats.tables.write import workbook

_NOT_XML = re.compile("[\0-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")


def write_lexicon(
    entries: Iterable[Accepted],
    languages: tuple[str, str],
    kind: str,
    original: Source | None = None,
    report_listed: Callable[[int], object] = lambda count: None,
) -> bytes:
    """Return a file of the ``kind`` "xlsx", "sfm" or "lift".

    If ``original`` is a LIFT lexicon, the LIFT that is written uses its writing systems, and
    holds only what it lacks. ``report_listed`` gets the number of senses that it already has.
    """
    cleaned = (Accepted(*(_clean(text or "") for text in entry)) for entry in entries)
    accepted = list({each[:2]: each for each in cleaned if each.word and each.translation}.values())
    match kind:
        case "xlsx":
            return workbook([(*languages, "note"), *(each[:3] for each in accepted)], "the lexicon")
        case "sfm":
            return _mdf(accepted, languages)
        case "lift":
            data, listed = write_additions(accepted, languages, original)
            report_listed(listed)
            return data
    raise InputError(f"a lexicon is written as xlsx, sfm or lift, not as {kind!r}.")


def _clean(text: str) -> str:
    return " ".join(_NOT_XML.sub("", text).split())


def _mdf(accepted: list[Accepted], languages: tuple[str, str]) -> bytes:
    is_english = [same_language(code, "en") for code in languages]
    gloss = "ge" if any(is_english) else "gn"
    lines = ["\\_sh v3.0  400  MDF 4.0"]
    for word, senses in by_headword(accepted, swap=is_english[0]).items():
        lines += ["", f"\\lx {word}"]
        for number, sense in enumerate(senses, 1):
            lines += [f"\\sn {number}"] if len(senses) > 1 else []
            lines += [f"\\{gloss} {sense.translation}"]
            lines += [f"\\nt {sense.note}"] if sense.note else []
    return "".join(f"{line}\r\n" for line in lines).encode()
