"""ELAN's annotation files (.eaf)."""

from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import ANY, Row, Tiers
from isogloss.formats.field.xml_files import elements, text_of
from isogloss.formats.sources import Source


class _Annotation(NamedTuple):
    tier: str
    text: str
    parent: str
    span: tuple[str, ...]  # In milliseconds, or as slots where they have no time.


def read_sentences(file: Source) -> Tiers:
    """A row for each stretch of time, with all that refers to it."""
    annotations, languages = _read(file)
    rows: dict[tuple[str, ...], Row] = {}
    for annotation in annotations.values():
        top = annotation
        for _ in languages:  # No chain of references is longer than the list of tiers.
            top = annotations.get(top.parent, top)
        if top.parent:
            raise InputError(
                f"{file.name}: an annotation on the tier {annotation.tier!r} refers to "
                f"{top.parent!r}, which has no time. Open the file in ELAN and save it again."
            )
        rows.setdefault(top.span, {}).setdefault(annotation.tier, []).append(annotation.text)
    return _tiers(list(rows.values()), languages)


def read_words(file: Source) -> Tiers:
    """A row for each annotation, with the annotations that refer to it."""
    annotations, languages = _read(file)
    rows: dict[str, Row] = {}
    for key, annotation in annotations.items():
        words = glosses.translations(glosses.headwords([annotation.text]))
        for owner in filter(None, (key, annotation.parent)):
            rows.setdefault(owner, {}).setdefault(annotation.tier, []).extend(words)
    return _tiers(list(rows.values()), languages)


def _tiers(rows: list[Row], languages: dict[str, str]) -> Tiers:
    if len(languages) == 1:
        languages = {tier: language or ANY for tier, language in languages.items()}
    return Tiers("tiers", rows, {tier: tag for tier, tag in languages.items() if tag})


def _read(file: Source) -> tuple[dict[str, _Annotation], dict[str, str]]:
    times: dict[str, str] = {}
    annotations, languages = {}, {}
    for element in elements(file, "TIME_SLOT", "TIER"):
        if element.tag == "TIME_SLOT":
            slot = element.get("TIME_SLOT_ID", "")
            times[slot] = element.get("TIME_VALUE", slot)
            continue
        tier = element.get("TIER_ID", "")
        languages[tier] = element.get("LANG_REF", "")
        for inner in element.iterfind("ANNOTATION/*"):
            span = tuple(times.get(inner.get(f"TIME_SLOT_REF{end}", ""), "") for end in (1, 2))
            annotations[inner.get("ANNOTATION_ID", "")] = _Annotation(
                tier, text_of(inner), inner.get("ANNOTATION_REF", ""), span
            )
    return annotations, languages
