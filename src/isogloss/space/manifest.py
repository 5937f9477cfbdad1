"""The types in a saved space's manifest. Keys that are not listed here are let through."""

from typing import Annotated, Any, Literal, TypedDict

import msgspec

from isogloss.space.subwords import POOLINGS
from isogloss.text.ngrams import SCHEMES
from isogloss.words.confidence import SIGNALS

Coefficients = Annotated[
    list[float], msgspec.Meta(min_length=len(SIGNALS), max_length=len(SIGNALS))
]


class HeldOut(TypedDict):
    words: float
    p_at_1: float


class Metadata(TypedDict, total=False):
    options: dict[str, Any]
    tokens: dict[str, Any]
    losses: dict[str, list[Any]]
    held_out: dict[str, HeldOut]
    confidence: dict[str, Coefficients]


class Table(TypedDict):
    min_n: int
    max_n: int
    scheme: Literal[SCHEMES]  # type: ignore[valid-type]
    pooling: Literal[POOLINGS]  # type: ignore[valid-type]
    weight: float


Character = Annotated[str, msgspec.Meta(min_length=1, max_length=1)]


class Spelling(TypedDict):
    first: str
    inside: str
    last: str
    same: dict[Character, str]
    similar: dict[Character, str]


class Tokenizer(TypedDict, total=False):
    spelling: Spelling


class Language(TypedDict):
    tokenizer: Tokenizer
    subwords: list[Table]


class Manifest(TypedDict):
    metadata: Metadata
    languages: dict[str, Language]


def check(manifest: object) -> None:
    """Raise a ``ValueError`` that names the place of the first wrong value."""
    msgspec.convert(manifest, Manifest)
