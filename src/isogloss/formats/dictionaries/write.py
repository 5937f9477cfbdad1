"""Accepted pairs as a lexicon: a workbook, Toolbox's MDF, or LIFT that adds to an original."""

import re
import unicodedata
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from isogloss.core.errors import InputError
from isogloss.formats.field import lift
from isogloss.formats.field.kinds import LIFT
from isogloss.formats.field.projects import find_project
from isogloss.formats.field.tiers import Row
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.formats.tables.write import workbook
from isogloss.version import __version__

# Identifiers come from the words, so a second export updates what the first one added.
_NAMESPACE = uuid.UUID("6f0c1d0e-5b57-4a53-9c1e-2f6a8f1f7b42")
_REPEATED = ("id", "guid", "order", "dateCreated")
_NOT_XML = re.compile("[\0-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")


class Accepted(NamedTuple):
    word: str
    translation: str
    note: str = ""


def write_lexicon(
    entries: Iterable[Accepted],
    languages: tuple[str, str],
    kind: str,
    original: Source | None = None,
) -> bytes:
    """Return a file of the ``kind`` "xlsx", "sfm" or "lift".

    If ``original`` is a LIFT lexicon, the LIFT that is written uses its writing systems, and
    holds only what it lacks. Any other original makes no difference.
    """
    cleaned = (Accepted(*(_clean(text or "") for text in entry)) for entry in entries)
    accepted = list({each[:2]: each for each in cleaned if each.word and each.translation}.values())
    match kind:
        case "xlsx":
            return workbook([(*languages, "note"), *accepted], "the lexicon")
        case "sfm":
            return _mdf(accepted, languages)
        case "lift":
            return _lift(accepted, languages, original)
    raise InputError(f"a lexicon is written as xlsx, sfm or lift, not as {kind!r}.")


def _clean(text: str) -> str:
    return " ".join(_NOT_XML.sub("", text).split())


def _by_headword(accepted: list[Accepted], swap: bool) -> dict[str, list[Accepted]]:
    senses: dict[str, list[Accepted]] = {}
    for word, translation, note in accepted:
        sense = Accepted(translation, word, note) if swap else Accepted(word, translation, note)
        senses.setdefault(sense.word, []).append(sense)
    return senses


def _mdf(accepted: list[Accepted], languages: tuple[str, str]) -> bytes:
    is_english = [same_language(code, "en") for code in languages]
    gloss = "ge" if any(is_english) else "gn"
    lines = ["\\_sh v3.0  400  MDF 4.0"]
    for word, senses in _by_headword(accepted, swap=is_english[0]).items():
        lines += ["", f"\\lx {word}"]
        for number, sense in enumerate(senses, 1):
            lines += [f"\\sn {number}"] if len(senses) > 1 else []
            lines += [f"\\{gloss} {sense.translation}"]
            lines += [f"\\nt {sense.note}"] if sense.note else []
    return "".join(f"{line}\r\n" for line in lines).encode()


def _lift(accepted: list[Accepted], languages: tuple[str, str], original: Source | None) -> bytes:
    existing, tags, swap = _original(original, languages)
    vernacular, analysis = tags[::-1] if swap else tags
    homographs: dict[str, list[lift.Entry]] = {}
    for entry in existing:
        for key in set(map(_key, lift.headwords(entry, vernacular))):
            homographs.setdefault(key, []).append(entry)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    root = Element("lift", version="0.13", producer=f"isogloss {__version__}")
    written: dict[str, Element] = {}
    added: set[str] = set()
    for word, senses in _by_headword(accepted, swap).items():
        found = homographs.get(_key(word), [])
        meanings = [meaning for entry in found for _, meaning in entry.senses]
        known = {_key(text) for meaning in meanings for text in meaning.get(analysis, ())}
        # Which of several homographs has the new sense is not known, so it gets its own entry.
        can_extend = len(found) == 1 and found[0].attributes.keys() & {"guid", "id"}
        entry = found[0] if can_extend else _new_entry(word, vernacular)
        owner = entry.attributes.get("guid") or entry.attributes["id"]
        for sense in senses:
            guid = _guid(owner, analysis, _key(sense.translation))
            if _key(sense.translation) not in known and guid not in added:
                added.add(guid)
                if owner not in written:
                    written[owner] = _repeat(root, entry, now)
                _add_sense(written[owner], sense, guid, analysis)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _original(
    original: Source | None, languages: tuple[str, str]
) -> tuple[list[lift.Entry], tuple[str, str], bool]:
    """Its entries, its tags for ``languages``, and whether the second has the headwords."""
    project = find_project(original) if original else None
    if not project or project.kind != LIFT:
        return [], languages, same_language(languages[0], "en")
    entries = [entry for file in project.files for entry in lift.read_entries(file)]
    tiers = lift.as_tiers(entries)
    first, second = (
        max(names, key=tiers.counts.__getitem__)
        for names in tiers.choose(languages, project.named, project.path)
    )
    vernacular = lift.vernacular_systems(entries)
    return entries, (first, second), second in vernacular and first not in vernacular


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def _guid(*parts: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, unicodedata.normalize("NFC", "\n".join(parts))))


def _new_entry(word: str, tag: str) -> lift.Entry:
    guid = _guid(tag, word)
    return lift.Entry({"id": f"{word}_{guid}", "guid": guid}, {tag: [word]}, {}, {}, "", [], [])


def _repeat(root: Element, entry: lift.Entry, now: str) -> Element:
    """FLEx matches an entry by its identifiers, and overwrites its homograph number."""
    kept = {key: value for key, value in entry.attributes.items() if key in _REPEATED}
    element = SubElement(root, "entry", kept, dateModified=now)
    for tag, forms in (("lexical-unit", entry.lexeme), ("citation", entry.citation)):
        if forms:
            _add_forms(SubElement(element, tag), "form", forms)
    if entry.morph_type:
        SubElement(element, "trait", name="morph-type", value=entry.morph_type)
    return element


def _add_sense(entry: Element, sense: Accepted, guid: str, tag: str) -> None:
    element = SubElement(entry, "sense", id=guid)
    _add_forms(element, "gloss", {tag: [sense.translation]})
    if sense.note:
        _add_forms(SubElement(element, "note"), "form", {tag: [sense.note]})


def _add_forms(parent: Element, tag: str, forms: Row) -> None:
    for system, texts in forms.items():
        SubElement(SubElement(parent, tag, lang=system), "text").text = texts[0]
