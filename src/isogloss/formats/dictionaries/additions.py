"""LIFT that adds accepted senses to a lexicon, by the rules of FLEx's importer."""

import unicodedata
import uuid
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Accepted, by_headword, rejoined
from isogloss.formats.field import glosses, lift
from isogloss.formats.field.kinds import LIFT
from isogloss.formats.field.projects import find_project
from isogloss.formats.field.tiers import Row
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.version import __version__

# FLEx matches by identifiers. These come from the words, so a second export adds nothing twice.
_NAMESPACE = uuid.UUID("6f0c1d0e-5b57-4a53-9c1e-2f6a8f1f7b42")
_REPEATED = ("id", "guid", "order", "dateCreated")


def write_additions(
    accepted: list[Accepted], languages: tuple[str, str], original: Source | None
) -> tuple[bytes, int]:
    """Return what ``original`` lacks, and the number of accepted senses that it has."""
    existing, tags, swap = _original(original, languages)
    vernacular, analysis = tags[::-1] if swap else tags
    by_form: dict[str, list[lift.Entry]] = {}
    for entry in existing:
        for key in _spellings(entry, vernacular):
            by_form.setdefault(key, []).append(entry)
    additions, listed = _Additions(analysis), 0
    for word, senses in by_headword(accepted, swap).items():
        found = by_form.get(_key(word)) or by_form.get(_key(word).strip(glosses.BOUND), [])
        owner = _owner(found, _new_entry(word, senses, vernacular))
        new = []
        for sense in (_with_forms_noted(sense) for sense in senses):
            if not (place := _find(sense.translation, found, analysis)):
                new.append(sense)
                continue
            listed += 1
            entry, known = place
            if sense.note not in " ".join(known.note.get(analysis, ())):
                additions.add_note(entry if _identifier(entry) else owner, known, sense)
        for number, sense in enumerate(new):
            additions.add_sense(owner, sense, sense.origin or str(number))
    if not len(additions.root):
        raise InputError("The lexicon already has all that was accepted. There is nothing to add.")
    indent(additions.root)
    return tostring(additions.root, encoding="utf-8", xml_declaration=True) + b"\n", listed


def _with_forms_noted(sense: Accepted) -> Accepted:
    """LIFT's own place for other forms is for allomorphs, which FLEx's parser would use."""
    forms = f"Forms: {', '.join(sense.other_forms)}" if sense.other_forms else ""
    return sense._replace(note="; ".join(filter(None, (sense.note, forms))))


class _Additions:
    """Each entry and each sense is written once, however its words were spelled."""

    def __init__(self, analysis: str) -> None:
        self.root = Element("lift", version="0.13", producer=f"isogloss {__version__}")
        self._analysis = analysis
        self._entries: dict[str, Element] = {}
        self._senses: dict[tuple[str, str], Element] = {}
        self._guids: set[str] = set()

    def add_sense(self, entry: lift.Entry, sense: Accepted, origin: str) -> None:
        key = _identifier(entry), _gloss_key(sense.translation)
        if key not in self._senses:
            guid = _guid(key[0], self._analysis, _key(origin))
            while guid in self._guids:  # A gloss that was corrected, and then given again.
                guid = _guid(guid)
            self._guids.add(guid)
            self._senses[key] = SubElement(self._entry(entry), "sense", id=guid)
            if sense.part_of_speech:
                SubElement(self._senses[key], "grammatical-info", value=sense.part_of_speech)
            _add_forms(self._senses[key], "gloss", {self._analysis: [sense.translation]})
        self._extend_note(self._senses[key], [sense.note])

    def add_note(self, entry: lift.Entry, known: lift.Sense, sense: Accepted) -> None:
        """A second note would replace the first, so that one is repeated."""
        if known.id and not known.is_subsense:
            key = _identifier(entry), known.id
            if key not in self._senses:
                self._senses[key] = SubElement(self._entry(entry), "sense", id=known.id)
            parent, earlier, note = self._senses[key], known.note, sense.note
        else:
            parent, earlier = self._entry(entry), entry.note
            note = f"{sense.translation}: {sense.note}"
        self._extend_note(parent, [*earlier.get(self._analysis, ()), note])

    def _extend_note(self, parent: Element, notes: list[str]) -> None:
        for note in filter(None, notes):
            if (text := parent.find("note/form/text")) is None:
                _add_forms(SubElement(parent, "note"), "form", {self._analysis: [note]})
            elif note not in (text.text or ""):
                text.text = f"{text.text}; {note}"

    def _entry(self, entry: lift.Entry) -> Element:
        """FLEx overwrites the homograph number, and may skip an entry whose date is not new."""
        if (key := _identifier(entry)) in self._entries:
            return self._entries[key]
        kept = {name: value for name, value in entry.attributes.items() if name in _REPEATED}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        element = self._entries[key] = SubElement(self.root, "entry", kept, dateModified=now)
        for tag, forms in (("lexical-unit", entry.lexeme), ("citation", entry.citation)):
            if forms:
                _add_forms(SubElement(element, tag), "form", forms)
        if entry.morph_type:
            SubElement(element, "trait", name="morph-type", value=entry.morph_type)
        return element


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


def _spellings(entry: lift.Entry, system: str) -> set[str]:
    """An affix is found only with its hyphen, and a stem with or without one."""
    forms = set(map(_key, lift.forms(entry, system)))
    if glosses.is_affix(entry.morph_type):
        return forms
    return forms | {form.strip(glosses.BOUND) for form in forms}


def _find(gloss: str, entries: list[lift.Entry], tag: str) -> tuple[lift.Entry, lift.Sense] | None:
    """The sense that has a gloss, as it is written there or as it is read."""
    for entry in entries:
        for sense in entry.senses:
            written = [*sense.glosses.get(tag, ()), *sense.definitions.get(tag, ())]
            parts = [part for text in written for part in rejoined(text.split(";"), ";")]
            if _gloss_key(gloss) in map(_gloss_key, written + parts + sense.meaning.get(tag, [])):
                return entry, sense
    return None


def _owner(homographs: list[lift.Entry], new: lift.Entry) -> lift.Entry:
    """Which of several homographs has a new sense is not known, so it gets its own entry."""
    if len(homographs) == 1 and _identifier(homographs[0]):
        return homographs[0]
    return next((entry for entry in homographs if _identifier(entry) == _identifier(new)), new)


def _new_entry(word: str, senses: list[Accepted], tag: str) -> lift.Entry:
    guid, kind = _guid(tag, word), _morph_type(word, [sense.translation for sense in senses])
    attributes = {"id": f"{word}_{guid}", "guid": guid}
    return lift.Entry(attributes, {tag: [word]}, {}, {}, kind, [], [], {})


def _morph_type(word: str, meanings: list[str]) -> str:
    """Roots are written with hyphens too, so only a grammatical gloss makes an affix."""
    if " " in word:
        return "phrase"
    if "=" in (word[0], word[-1]):
        return "enclitic" if word[0] == "=" else "proclitic"
    if "-" not in (word[0], word[-1]) or glosses.translations(meanings):
        return "stem"
    return "infix" if word[0] == word[-1] else "suffix" if word[0] == "-" else "prefix"


def _identifier(entry: lift.Entry) -> str:
    return entry.attributes.get("guid") or entry.attributes.get("id", "")


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def _gloss_key(gloss: str) -> str:
    return " ".join(_key(glosses.spaced(gloss)).rstrip(". ").split())


def _guid(*parts: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, unicodedata.normalize("NFC", "\n".join(parts))))


def _add_forms(parent: Element, tag: str, forms: Row) -> None:
    for system, texts in forms.items():
        SubElement(SubElement(parent, tag, lang=system), "text").text = texts[0]
