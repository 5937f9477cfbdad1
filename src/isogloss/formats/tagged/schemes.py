"""Tag sets: plain tags, or spans written in BIO, IOB1 or BIOES."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PLAIN, BIO, IOB1, BIOES = SCHEMES = ("plain", "BIO", "IOB1", "BIOES")
OUTSIDE = "O"
_LIKE_A_SPAN = re.compile(r"[A-Za-z][-_]\w.*|\w+[-_][BI]")


class Span(NamedTuple):
    """The tokens from ``start`` up to, and without, ``end``."""

    kind: str
    start: int
    end: int


def are_spans(tags: set[str]) -> bool:
    """Whether a tag set is meant as spans, in a known scheme or not. "N-SG" alone is no sign."""
    if OUTSIDE in tags:
        return tags <= {OUTSIDE, *"BIES"} or any(map(_LIKE_A_SPAN.fullmatch, tags))
    return 2 * sum(tag[:2] in ("B-", "I-", "E-", "S-") for tag in tags) > len(tags)


def spans_of(tags: Sequence[str]) -> list[Span]:
    """Read any of the three schemes. As in conlleval, an I that continues nothing opens a span."""
    spans: list[Span] = []
    open_kind = None
    for place, tag in enumerate(tags):
        if tag == OUTSIDE:
            open_kind = None
            continue
        if tag[0] in "IE" and tag[2:] == open_kind:
            spans[-1] = spans[-1]._replace(end=place + 1)
        else:
            spans.append(Span(tag[2:], place, place + 1))
        open_kind = tag[2:] if tag[0] in "BI" else None
    return spans


def tags_of(spans: Iterable[Span], length: int, scheme: str) -> list[str]:
    tags = [OUTSIDE] * length
    for kind, start, end in spans:
        prefixes = ["I"] * (end - start)
        if scheme != IOB1 or (start and tags[start - 1][2:] == kind):
            prefixes[0] = "B"
        if scheme == BIOES:
            prefixes[-1] = "E" if end - start > 1 else "S"
        tags[start:end] = [f"{prefix}-{kind}" if kind else prefix for prefix in prefixes]
    return tags


def rewritten(tags: Sequence[str], scheme: str) -> list[str]:
    return list(tags) if scheme == PLAIN else tags_of(spans_of(tags), len(tags), scheme)
