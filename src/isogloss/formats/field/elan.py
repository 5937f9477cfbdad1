"""ELAN's annotation files (.eaf)."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from xml.etree.ElementTree import Element

from isogloss.core.errors import InputError
from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import ANY, Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source

_Moment = tuple[int, int]  # Milliseconds, and how many slots with no time have followed.

_RESAVE = "Open the file in ELAN and save it again."
_LONGEST_WORD = 30  # In bytes, so that a sentence in a script with no spaces is longer.


@dataclass(eq=False)
class Annotation:
    """One with no time has its rank as ``start``. A timed one's ``parent`` encloses it."""

    tier: str
    text: str
    is_timed: bool
    key: str = ""
    start: _Moment = (0, 0)
    end: _Moment = (0, 0)
    parent: "Annotation | None" = None


_ByTier = dict[str, list[Annotation]]


def read_sentences(file: Source) -> Tiers:
    """A row for each stretch of time, with all that lies in it or refers to it."""
    tiers, languages = read_annotations(file)
    tops = _tiers_of_sentences(tiers)
    lineages = [_lineage(each, tops) for annotations in tiers.values() for each in annotations]
    rows: dict[tuple[_Moment, _Moment], Row] = {}
    for lineage in sorted(lineages, key=lambda lineage: [each.start for each in lineage]):
        top, annotation = lineage[0], lineage[-1]
        row = rows.setdefault((top.start, top.end), {})
        row.setdefault(annotation.tier, []).append(annotation.text)
    return _tiers(list(rows.values()), languages)


def read_words(file: Source) -> Tiers:
    """A row for each annotation, with the annotations that refer to it."""
    tiers, languages = read_annotations(file)
    rows: dict[Annotation, Row] = {}
    for tier, annotations in tiers.items():
        # Timed parts of a phrase are no glosses of the other parts.
        are_parts = len({each.parent for each in annotations}) < len(annotations)
        for each in annotations:
            words = glosses.translations(glosses.headwords([each.text]))
            parent = None if each.is_timed and are_parts else each.parent
            for owner in filter(None, (each, parent)):
                rows.setdefault(owner, {}).setdefault(tier, []).extend(words)
    return _tiers(list(rows.values()), languages)


def _tiers(rows: list[Row], languages: dict[str, str]) -> Tiers:
    if len(languages) == 1:
        languages = {tier: language or ANY for tier, language in languages.items()}
    return Tiers("tiers", rows, {tier: tag for tier, tag in languages.items() if tag})


def _lineage(annotation: Annotation, tops: set[str]) -> list[Annotation]:
    """An annotation after its ancestors, of which the first has no parent or is on ``tops``."""
    lineage = [annotation]
    while lineage[-1].parent and lineage[-1].tier not in tops:
        lineage.append(lineage[-1].parent)
    return lineage[::-1]


def _tiers_of_sentences(tiers: _ByTier) -> set[str]:
    """The timed tiers that part a paragraph or a whole text, and so are not joined again."""
    timed = {tier for tier, annotations in tiers.items() if any(a.is_timed for a in annotations)}
    prose = defaultdict(set)  # The tiers that have several words in each stretch of time.
    for tier, annotations in tiers.items():
        for each in annotations:
            if is_prose(each.text):
                top = _lineage(each, timed)[0]
                prose[top.start, top.end].add(tier)

    def holds_sentences(tier: str) -> bool:
        parts = tiers[tier]
        wholes = {_lineage(each, set())[0] for each in parts}
        if len(wholes) == len(parts) or are_words([each.text for each in parts]):
            return False
        # Clauses whose translation is one for all of them must be joined to meet it.
        spans = {(each.start, each.end) for each in parts} - {(w.start, w.end) for w in wholes}
        return any(prose[span] - {tier} for span in spans) or not any(
            prose[each.start, each.end] - {tier, each.tier} for each in wholes
        )

    return set(filter(holds_sentences, timed))


def is_prose(text: str) -> bool:
    return " " in text or len(text.encode()) > _LONGEST_WORD


def are_words(texts: list[str]) -> bool:
    """Whether a tier has neither sentences nor their numbers, such as "story.001"."""
    are_numbers = len({re.sub(r"[\W\d]", "", text) for text in texts}) == 1
    return not are_numbers and 2 * sum(map(is_prose, texts)) < len(texts)


def read_annotations(file: Source) -> tuple[_ByTier, dict[str, str]]:
    times: dict[str, str] = {}
    languages, parent_tiers = {}, {}
    found: dict[str, tuple[Annotation, dict[str, str]]] = {}
    for element in elements(file, "TIME_SLOT", "TIER"):
        if element.tag == "TIME_SLOT":
            times[element.get("TIME_SLOT_ID", "")] = element.get("TIME_VALUE", "")
            continue
        tier = element.get("TIER_ID", "")
        languages[tier] = element.get("LANG_REF", "")
        parent_tiers[tier] = element.get("PARENT_REF", "")
        for inner in element.iterfind("ANNOTATION/*"):
            found[inner.get("ANNOTATION_ID", "")] = _annotation(tier, inner), inner.attrib
    try:
        _place(found, times, file.name)
        TopologicalSorter({tier: [parent] for tier, parent in parent_tiers.items()}).prepare()
        tiers: _ByTier = {tier: [] for tier in languages}
        for annotation, _ in found.values():
            tiers[annotation.tier].append(annotation)
        for tier, parent in parent_tiers.items():
            _enclose(tiers[tier], tiers.get(parent, []))
        TopologicalSorter({each: [each.parent] for each, _ in found.values()}).prepare()
    except CycleError:
        raise InputError(f"{file.name}: its annotations refer in a circle. {_RESAVE}") from None
    return tiers, languages


def _annotation(tier: str, element: Element) -> Annotation:
    is_timed = "ANNOTATION_REF" not in element.attrib
    return Annotation(tier, text_of(element), is_timed, element.get("ANNOTATION_ID", ""))


def _place(
    found: dict[str, tuple[Annotation, dict[str, str]]], times: dict[str, str], name: str
) -> None:
    """Give each annotation its time, or else its parent and its rank among that one's parts."""
    spans = {
        each: (links.get("TIME_SLOT_REF1", ""), links.get("TIME_SLOT_REF2", ""))
        for each, links in found.values()
        if each.is_timed
    }
    moments = _moments(times, list(spans.values()))
    previous = {key: [links.get("PREVIOUS_ANNOTATION", "")] for key, (_, links) in found.items()}
    ranks = {key: rank for rank, key in enumerate(TopologicalSorter(previous).static_order())}
    for key, (each, links) in found.items():
        if each.is_timed:
            each.start, each.end = (moments[slot] for slot in spans[each])
        elif (parent := links["ANNOTATION_REF"]) in found:
            each.parent, each.start = found[parent][0], (0, ranks[key])
        else:
            raise InputError(
                f"{name}: an annotation on the tier {each.tier!r} refers to {parent!r}, "
                f"which has no time. {_RESAVE}"
            )


def _moments(times: dict[str, str], spans: list[tuple[str, str]]) -> dict[str, _Moment]:
    """A slot with no time follows the start of all that ends at it, or else the slot above it."""
    slots = dict.fromkeys([*times, *(slot for span in spans for slot in span)])
    moments = {slot: (int(time), 0) for slot, time in times.items() if time.isdecimal()}
    earlier: dict[str, list[str]] = {slot: [] for slot in slots if slot not in moments}
    for start, end in spans:
        if end in earlier and start != end:
            earlier[end].append(start)
    for above, slot in pairwise(slots):
        if earlier.get(slot) == []:
            earlier[slot].append(above)
    for slot in TopologicalSorter(earlier).static_order():
        if slot in earlier:
            time, steps = max((moments[each] for each in earlier[slot]), default=(0, 0))
            moments[slot] = time, steps + 1
    return moments


def _enclose(parts: list[Annotation], parents: list[Annotation]) -> None:
    """Give each timed part the annotation of its parent tier in which it starts."""
    # A parent with no time of its own has that of what it refers to, but no timed parts.
    parents = sorted((each for each in parents if each.is_timed), key=lambda each: each.start)
    for part in parts:
        after = bisect_right(parents, part.start, key=lambda each: each.start)
        if part.is_timed and after and part.start < parents[after - 1].end:
            part.parent = parents[after - 1]
