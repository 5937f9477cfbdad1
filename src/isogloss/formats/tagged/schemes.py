"""Tag sets: plain tags, or spans written in BIO, IOB1, BIOES, BILUO or BMES."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PLAIN, BIO, IOB1, BIOES, BILUO, BMES = SCHEMES = ("plain", "BIO", "IOB1", "BIOES", "BILUO", "BMES")
OUTSIDE = "O"
PREFIXES = "BIESLUM"
SPAN_TAG = re.compile(rf"O|[{PREFIXES}](?:-\S.*)?")
# The prefixes of a span's inner tokens, of its last one, and of a span of one token.
_INNER_LAST_ONLY = {BIOES: ("I", "E", "S"), BILUO: ("I", "L", "U"), BMES: ("M", "E", "S")}
_CHUNKS = {"NP", "VP", "PP", "NC", "VC", "PC", "NX", "VX"}
_LIKE_A_SPAN = re.compile(r"[A-Za-z][-_]\w.*|\w+[-_][BI]")


class Span(NamedTuple):
    """The tokens from ``start`` up to, and without, ``end``."""

    kind: str
    start: int
    end: int


def are_spans(tags: set[str]) -> bool:
    """Whether a tag set is meant as spans, in a known scheme or not. "N-SG" alone is no sign."""
    if OUTSIDE in tags:
        return tags <= {OUTSIDE, *PREFIXES} or any(map(_LIKE_A_SPAN.fullmatch, tags))
    prefixes = [tag[0] for tag in tags if tag[1:2] == "-"]
    known = PREFIXES if "B" in prefixes else "BIES"
    return 2 * sum(prefix in known for prefix in prefixes) > len(tags)


def outermost(columns: Sequence[list[str]]) -> list[str]:
    """The last of several columns of spans, unless it holds only the names inside other names."""
    chosen = columns[-1]
    for column in reversed(columns[:-1]):
        outer, inner = (
            {at for at, tag in enumerate(tags) if tag != OUTSIDE} for tags in (column, chosen)
        )
        encloses = len(outer) > len(inner) and len(inner & outer) >= 0.9 * len(inner)
        # Phrases enclose names too. They are of other kinds, and cover most of a text.
        kinds, inner_kinds = ({tag[2:] for tag in tags} - {""} for tags in (column, chosen))
        are_chunks = kinds & _CHUNKS or (inner and 3 * len(outer) > 2 * len(column))
        if encloses and (kinds & inner_kinds or not are_chunks):
            chosen = column
    return chosen


def spans_of(tags: Sequence[str]) -> list[Span]:
    """Read any of the schemes. As in conlleval, an I that continues nothing opens a span."""
    spans: list[Span] = []
    open_kind = None
    for place, tag in enumerate(tags):
        if tag == OUTSIDE:
            open_kind = None
            continue
        if tag[0] in "IMEL" and tag[2:] == open_kind:
            spans[-1] = spans[-1]._replace(end=place + 1)
        else:
            spans.append(Span(tag[2:], place, place + 1))
        open_kind = tag[2:] if tag[0] in "BIM" else None
    return spans


def tags_of(spans: Iterable[Span], length: int, scheme: str) -> list[str]:
    tags = [OUTSIDE] * length
    for kind, start, end in spans:
        prefixes = ["I"] * (end - start)
        if scheme != IOB1 or (start and tags[start - 1][2:] == kind):
            prefixes[0] = "B"
        if scheme in _INNER_LAST_ONLY:
            inner, last, only = _INNER_LAST_ONLY[scheme]
            prefixes = ["B", *[inner] * (end - start - 2), last] if end - start > 1 else [only]
        tags[start:end] = [f"{prefix}-{kind}" if kind else prefix for prefix in prefixes]
    return tags


def rewritten(tags: Sequence[str], scheme: str) -> list[str]:
    return list(tags) if scheme == PLAIN else tags_of(spans_of(tags), len(tags), scheme)
