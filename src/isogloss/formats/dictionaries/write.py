"""Accepted pairs as a lexicon: a workbook, Toolbox's MDF, or LIFT that adds to an original."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.additions import write_additions
from isogloss.formats.dictionaries.entries import Accepted, by_headword
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.formats.tables.write import workbook
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, refuse_changed, writing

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
    cleaned = (
        Accepted._make((*map(_clean, each[:-1]), tuple(map(_clean, each.forms))))
        for each in entries
    )
    accepted = list({each[:2]: each for each in cleaned if each.word and each.translation}.values())
    match kind:
        case "xlsx":
            return workbook(_sheet(accepted, languages), "the lexicon")
        case "sfm":
            return _mdf(accepted, languages)
        case "lift":
            data, listed = write_additions(accepted, languages, original)
            report_listed(listed)
            return data
    raise InputError(f"a lexicon is written as xlsx, sfm or lift, not as {kind!r}.")


def lexicon_kind(path: FilePath) -> str | None:
    """The kind of lexicon that a file's name asks for, if it asks for no table."""
    return {".lift": "lift", ".sfm": "sfm"}.get(PurePath(path).suffix.lower())


def check_lexicon(path: FilePath) -> None:
    Output("a lexicon", refuse_changed).check(path)


def save_lexicon(entries: list[Accepted], languages: tuple[str, str], path: FilePath) -> None:
    if not entries:
        raise InputError(f"there is no new headword to write to {path}. Name a table instead.")
    data = write_lexicon(entries, languages, lexicon_kind(path) or "")
    with writing(path) as file:
        file.write(data)


def _clean(text: str | None) -> str:
    return " ".join(_NOT_XML.sub("", text or "").split())


def _sheet(accepted: list[Accepted], languages: tuple[str, str]) -> list[Sequence[object]]:
    """A column of grammar is there only if some entry has any."""
    rows = [(*each[:3], each.part_of_speech, ", ".join(each.other_forms)) for each in accepted]
    kept = [at for at in range(5) if at < 3 or any(row[at] for row in rows)]
    titles = *languages, "note", "part of speech", "forms"
    return [[row[at] for at in kept] for row in (titles, *rows)]


def _mdf(accepted: list[Accepted], languages: tuple[str, str]) -> bytes:
    is_english = [same_language(code, "en") for code in languages]
    gloss = "ge" if any(is_english) else "gn"
    lines = ["\\_sh v3.0  400  MDF 4.0"]
    for word, senses in by_headword(accepted, swap=is_english[0]).items():
        lines += ["", f"\\lx {word}"]
        for number, sense in enumerate(senses, 1):
            lines += [f"\\ps {sense.part_of_speech}"] if sense.part_of_speech else []
            lines += [f"\\sn {number}"] if len(senses) > 1 else []
            lines += [f"\\{gloss} {sense.translation}"]
            lines += [f"\\nt {sense.note}"] if sense.note else []
        forms = dict.fromkeys(form for sense in senses for form in sense.other_forms)
        lines += [f"\\pdv {form}" for form in forms]
    return "".join(f"{line}\r\n" for line in lines).encode()
