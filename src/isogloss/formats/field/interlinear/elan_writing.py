"""Analyses as ELAN's annotations: added to a file's own tiers, or in a new file."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from itertools import count
from typing import IO
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import escape, quoteattr

from isogloss.formats.field.elan import Annotation
from isogloss.formats.field.interlinear.elan_roles import Tier
from isogloss.formats.field.interlinear.flextext import with_signs
from isogloss.formats.field.interlinear.lines import mark
from isogloss.formats.field.xml_files import DECLARATION, as_xml
from isogloss.text.interlinear import BLANK, Morph, Sentence, Word, edges
from isogloss.text.lexicon import LanguagePair

_DIVIDES, _ONE_TO_ONE = "Symbolic_Subdivision", "Symbolic_Association"
_CONSTRAINTS = {"words": _DIVIDES, "morphemes": _DIVIDES}
_TIER_NAMES = {"words": "word", "morphemes": "morph", "marks": "auto", "reference": "ref"}
_MILLISECONDS_PER_WORD = 500  # Where a text has no times. ELAN shows nothing without them.
_ORDER = (
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
)


def _form(morph: Morph, word: Word, has_signs: bool) -> str:
    if morph.text:
        return with_signs(morph) if has_signs else morph.text
    return edges(word.text)[1] if word.parse and len(word.parse.morphs) == 1 else "∅"


def _annotation(key: str, parent: str, previous: str, text: str) -> Element:
    links = {"ANNOTATION_ID": key, "ANNOTATION_REF": parent}
    links |= {"PREVIOUS_ANNOTATION": previous} if previous else {}
    outer = Element("ANNOTATION")
    SubElement(SubElement(outer, "REF_ANNOTATION", links), "ANNOTATION_VALUE").text = as_xml(text)
    return outer


def _type(constraint: str) -> Element:
    about = {"LINGUISTIC_TYPE_ID": constraint or "Utterance", "GRAPHIC_REFERENCES": "false"}
    about |= {"TIME_ALIGNABLE": "false", "CONSTRAINTS": constraint} if constraint else {}
    return Element("LINGUISTIC_TYPE", {"TIME_ALIGNABLE": "true"} | about)


def _constraint(name: str) -> Element:
    """The schema lets the description out, but pympi does not."""
    return Element("CONSTRAINT", STEREOTYPE=name, DESCRIPTION=name.replace("_", " "))


class Editor:
    """Adds to a file's tree. It uses the tiers that are there, and makes those that are not."""

    def __init__(
        self,
        root: Element,
        tiers: dict[str, Tier],
        children: dict[Annotation | None, list[Annotation]],
        has_signs: bool,
    ) -> None:
        self._root, self._tiers, self._children = root, tiers, children
        self._has_signs = has_signs
        self._elements = {each.get("TIER_ID", ""): each for each in root.iterfind("TIER")}
        inner = root.iterfind("TIER/ANNOTATION/*")
        self._inner = {each.get("ANNOTATION_ID", ""): each for each in inner}
        self._last = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
        used = " ".join([*self._inner, "" if self._last is None else self._last.text or ""])
        self._number = max(map(int, re.findall(r"\d{1,18}", used)), default=0)
        self._first, self._removed = self._number, set[str]()

    def add_words(self, whole: Annotation, words: Sequence[Word]) -> list[Annotation]:
        return self._add(whole, "words", [each.text for each in words])

    def add_parse(self, owner: Annotation, word: Word, replaces: bool) -> None:
        assert word.parse
        morphs, below = word.parse.morphs, self._children[owner]
        own = [each for each in below if self._tiers[each.tier].role == "morphemes"]
        is_cut = len(own) == len(morphs) and all(each.text for each in own)
        if is_cut and replaces:
            is_cut = [each.text for each in own] == [
                _form(m, word, self._has_signs) for m in morphs
            ]
        if not is_cut:
            if replaces or not any(each.text for each in own):
                for each in own:
                    self._remove(each)
                own = self._add(
                    owner, "morphemes", [_form(m, word, self._has_signs) for m in morphs]
                )
            else:  # A person's morphemes stand in one annotation.
                own, morphs = own[:1], (Morph("", word.parse.gloss),)
        for part, morph in zip(own, morphs, strict=True):
            self._set(part, "gloss", morph.gloss or BLANK, replaces)
            self._set(part, "pos", morph.part_of_speech, replaces)
        self._set(owner, "pos", word.parse.part_of_speech, replaces)
        self._set(owner, "marks", mark(word), True)

    def _set(self, parent: Annotation, role: str, text: str, replaces: bool) -> None:
        found = [each for each in self._children[parent] if self._tiers[each.tier].role == role]
        if text and not found:
            self._add(parent, role, [text])
        elif text and (replaces or found[0].text in ("", BLANK)):
            inner = self._inner[found[0].key]
            value = inner.find("ANNOTATION_VALUE")
            (SubElement(inner, "ANNOTATION_VALUE") if value is None else value).text = as_xml(text)

    def _remove(self, annotation: Annotation) -> None:
        self._removed.add(annotation.key)
        for each in self._children[annotation]:
            self._remove(each)

    def _add(self, parent: Annotation, role: str, texts: Sequence[str]) -> list[Annotation]:
        tier, added = self._tier(parent.tier, role), list[Annotation]()
        for text in texts:
            self._number += 1
            key, previous = f"a{self._number}", added[-1].key if added else ""
            self._elements[tier].append(_annotation(key, parent.key, previous, text))
            added.append(Annotation(tier, text, False, key, parent=parent))
        return added

    def _tier(self, parent: str, role: str) -> str:
        constraint = _CONSTRAINTS.get(role, _ONE_TO_ONE)
        for each in self._tiers.values():
            if (each.parent, each.role) == (parent, role) and each.constraint in (
                constraint,
                _DIVIDES,
            ):
                return each.name
        above = self._tiers[parent]
        base, at, speaker = parent.partition("@")
        base = base.removesuffix("-word") if role == "morphemes" else base
        names = (
            f"{base}-{_TIER_NAMES.get(role, role)}{f'-{n}' * (n > 1)}{at}{speaker}"
            for n in count(1)
        )
        name = next(each for each in names if each not in self._tiers)
        self._tiers[name] = Tier(name, parent, role, constraint, above.speaker, "")
        about = {"TIER_ID": name, "PARENT_REF": parent, "LINGUISTIC_TYPE_REF": constraint}
        about |= {"PARTICIPANT": above.speaker} if above.speaker else {}
        self._elements[name] = Element("TIER", about)
        self._insert(self._elements[name])
        if self._root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{constraint}']") is None:
            self._insert(_type(constraint))
        if self._root.find(f"CONSTRAINT[@STEREOTYPE='{constraint}']") is None:
            self._insert(_constraint(constraint))
        return name

    def _insert(self, element: Element) -> None:
        """The schema fixes the order of the root's children."""
        earlier = _ORDER[: _ORDER.index(element.tag) + 1]
        places = (at for at, each in enumerate(self._root, 1) if each.tag in earlier)
        self._root.insert(max(places, default=0), element)

    def finish(self) -> None:
        for tier in self._elements.values() if self._removed else ():
            tier[:] = [
                each
                for each in tier
                if not any(inner.get("ANNOTATION_ID") in self._removed for inner in each)
            ]
        if self._number > self._first:
            if self._last is not None:
                self._last.text = str(self._number)
            indent(self._root, "    ")


class _Spools:
    """A file holds one tier after another, so each waits on disk until all sentences are read."""

    def __init__(self, stack: ExitStack) -> None:
        self.open = lambda: stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.tiers: dict[tuple[str, str, str], IO[bytes]] = defaultdict(self.open)
        self.number = 0

    def add(self, tier: tuple[str, str, str], tag: str, links: str, text: str) -> str:
        self.number += 1
        value = f"<ANNOTATION_VALUE>{escape(as_xml(text))}</ANNOTATION_VALUE>"
        inner = f'<{tag} ANNOTATION_ID="a{self.number}" {links}>{value}</{tag}>'
        self.tiers[tier].write(f"        <ANNOTATION>{inner}</ANNOTATION>\n".encode())
        return f"a{self.number}"

    def refer(
        self, speaker: str, name: str, above: str, parent: str, text: str, previous: str = ""
    ) -> str:
        links = f'ANNOTATION_REF="{parent}"' + f' PREVIOUS_ANNOTATION="{previous}"' * bool(previous)
        return self.add((speaker, name, above), "REF_ANNOTATION", links, text) if text else ""

    def add_sentence(self, sentence: Sentence, slot: int) -> None:
        links = f'TIME_SLOT_REF1="ts{slot}" TIME_SLOT_REF2="ts{slot + 1}"'
        whole = self.add(
            (sentence.speaker, "text", ""), "ALIGNABLE_ANNOTATION", links, sentence.text
        )
        refer, key = partial(self.refer, sentence.speaker), ""
        refer("ref", "text", whole, sentence.reference)
        refer("translation", "text", whole, sentence.translation)
        for word in (each for each in sentence.words if each.text):
            key, part = refer("word", "text", whole, word.text, key), ""
            if word.parse and not word.is_punctuation:
                for morph in word.parse.morphs:
                    part = refer("morph", "word", key, _form(morph, word, True), part)
                    refer("gloss", "morph", part, morph.gloss or BLANK)
                    refer("morph-pos", "morph", part, morph.part_of_speech)
                refer("pos", "word", key, word.parse.part_of_speech)
                refer("auto", "word", key, mark(word) * word.by_us)


def new_file(sentences: Iterable[Sentence], pair: LanguagePair) -> Iterator[bytes]:
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    schema = 'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd"'
    yield (
        f'{DECLARATION}<ANNOTATION_DOCUMENT AUTHOR="" DATE="{date}" FORMAT="3.0" VERSION="3.0" '
        f'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" {schema}>\n'
        '    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/>\n    <TIME_ORDER>\n'
    ).encode()
    with ExitStack() as stack:
        spools, ends = _Spools(stack), defaultdict[str, int](int)
        for slot, each in zip(count(1, 2), sentences, strict=False):
            start, end = each.times or (0, _MILLISECONDS_PER_WORD * len(each.words))
            late = max(ends[each.speaker] - start, 0)  # A tier's annotations may not overlap.
            ends[each.speaker] = max(end, start + 1) + late
            for key, time in enumerate((start + late, ends[each.speaker]), slot):
                yield f'        <TIME_SLOT TIME_SLOT_ID="ts{key}" TIME_VALUE="{time}"/>\n'.encode()
            spools.add_sentence(each, slot)
        yield b"    </TIME_ORDER>\n"
        for (speaker, name, above), spool in spools.tiers.items():
            own = f"@{speaker}" * bool(speaker)
            kind = _DIVIDES if name in ("word", "morph") else _ONE_TO_ONE if above else "Utterance"
            about = {"TIER_ID": name + own, "LINGUISTIC_TYPE_REF": kind, "PARTICIPANT": speaker}
            about["PARENT_REF"] = above and above + own
            written = (f"{key}={quoteattr(as_xml(text))}" for key, text in about.items() if text)
            yield f"    <TIER {' '.join(written)}>\n".encode()
            spool.seek(0)
            yield from iter(partial(spool.read, 1 << 20), b"")
            yield b"    </TIER>\n"
    closing = [*map(_type, ("", _DIVIDES, _ONE_TO_ONE))]
    closing += map(_constraint, (_DIVIDES, _ONE_TO_ONE))
    yield from (b"    " + tostring(each) + b"\n" for each in closing)
    yield b"</ANNOTATION_DOCUMENT>\n"
