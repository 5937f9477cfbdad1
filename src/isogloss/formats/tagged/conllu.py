"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Sequence
from itertools import compress

from isogloss.core.errors import InputError
from isogloss.formats.tagged.schemes import OUTSIDE, are_spans, outermost
from isogloss.formats.tagged.words import Words, after_gaps, filled

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)

_OPENING = re.compile(r"\s*(?:#.*\n)*+1(?:-\d)?\t")
_DECLARATION = re.compile(r"\s*(?:#.*\n)*?# *global\.columns *=(.*)")
_SPAN_IN_MISC = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]+)")
_OLDER_NAMES = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}
_BLANKS = {"_", "*"}


def declared_columns(text: str) -> list[str]:
    found = _DECLARATION.match(text)
    return [_OLDER_NAMES.get(title, title) for title in found[1].upper().split()] if found else []


def is_conllu(text: str) -> bool:
    return bool(_OPENING.match(text) or _DECLARATION.match(text))


def read_columns(
    lines: list[int], titles: Sequence[str], columns: list[list[str]], name: str
) -> Words:
    named = dict(zip(titles, columns, strict=False))
    if "ID" in named:  # With a second number, an ID is no word's.
        is_word = [*map(str.isdigit, named["ID"])]
        lines = [*compress(lines, is_word)]
        named = {title: [*compress(cells, is_word)] for title, cells in named.items()}
    if "FORM" not in named or not (tags := _tags(named)):
        raise InputError(f"{name}, line 1: the columns must have FORM, and UPOS or other tags.")
    opens = [cell == "1" for cell in named["ID"]] if "ID" in named else after_gaps(lines)
    return filled(Words(lines, opens, named["FORM"], tags), "_", name)


def _tags(named: dict[str, list[str]]) -> list[str]:
    """UPOS, unless that is blank throughout: then spans, XPOS, or a project's own column."""
    used = {title: cells for title, cells in named.items() if not _BLANKS.issuperset(cells)}
    if "UPOS" in used:
        return used["UPOS"]
    in_misc = [_SPAN_IN_MISC.search(cell) for cell in used.get("MISC", ())]
    if any(in_misc):
        return [found[1] if found else OUTSIDE for found in in_misc]
    own = [cells for title, cells in used.items() if title not in COLUMNS]
    outside_for_blank = ([OUTSIDE if cell in _BLANKS else cell for cell in cells] for cells in own)
    if spans := [cells for cells in outside_for_blank if are_spans(set(cells))]:
        return outermost(spans)
    return used.get("XPOS") or (own[-1] if own else named.get("UPOS", []))
