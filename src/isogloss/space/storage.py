"""The saved form of a space. docs/storage.md describes it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypedDict

import msgspec
import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.numerics import quantised
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain
from isogloss.store.files import FilePath
from isogloss.store.kinds import Kind
from isogloss.store.migrations import spaces
from isogloss.store.records import Apart, check_array
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.text.tokenizer import Tokenizer
from isogloss.words.confidence import SIGNALS

_Coefficients = Annotated[
    list[float], msgspec.Meta(min_length=len(SIGNALS), max_length=len(SIGNALS))
]


class _HeldOut(TypedDict):
    words: float
    p_at_1: float


class _Metadata(TypedDict, total=False):
    """The keys that are read. Others are let through."""

    options: dict[str, Any]
    tokens: dict[str, Any]
    losses: dict[str, list[Any]]
    held_out: dict[str, _HeldOut]
    confidence: dict[str, _Coefficients]


@dataclass(frozen=True)
class SavedLanguage:
    """With ``units``, a factor for each row, the vectors are whole numbers."""

    words: Apart[list[str]]
    vectors: np.ndarray
    tokenizer: Apart[Tokenizer]
    counts: np.ndarray | None
    subwords: tuple[SubwordTable, ...]
    chain: Chain
    units: np.ndarray | None = None

    def __post_init__(self) -> None:
        count = len(self.words.value)
        check_array(self.vectors, "f" if self.units is None else "i", count, None)
        check_array(self.units, "f", count)
        check_array(self.counts, "i", count)
        for table in self.subwords:
            check_array(table.rows, "fi", None, None)
            check_array(table.keys, "u", None)
            if table.keys is not None and table.key_rows is not None and len(table.keys):
                check_array(table.key_rows, "i", len(table.keys))
                if not 0 <= table.key_rows.min() <= table.key_rows.max() < len(table.rows):
                    raise ValueError("an n-gram names a row that does not exist")
            check_array(table.vectors(["a"]), "f", 1, self.vectors.shape[1])

    @classmethod
    def of(cls, own: Language, bits: int) -> Self:
        vectors, units = quantised(own.vectors, bits) if bits < 32 else (own.vectors, None)
        tables = tuple(table.packed(bits) for table in own.subwords)
        tokenizer = Apart(own.tokenizer)
        return cls(Apart(own.words), vectors, tokenizer, own.counts, tables, own.chain, units)

    def opened(self) -> Language:
        vectors = self.vectors
        if self.units is not None:
            vectors = np.multiply(vectors, self.units[:, None], dtype=np.float32)
        tokenizer = self.tokenizer.value
        return Language(
            self.words.value, vectors, tokenizer, self.counts, self.subwords, self.chain
        )


@dataclass(frozen=True)
class SavedSpace:
    metadata: dict[str, Any]
    languages: dict[str, SavedLanguage]
    lexicons: list[tuple[LanguagePair, Apart[Lexicon]]]
    radii: list[tuple[LanguagePair, np.ndarray]]
    models: Apart[Models]

    def __post_init__(self) -> None:
        msgspec.convert(self.metadata, _Metadata)
        for pair, lexicon in self.lexicons:
            columns = lexicon.value.targets, lexicon.value.weights, lexicon.value.origins
            if any(each is not None and len(each) != len(lexicon.value) for each in columns):
                raise ValueError("a dictionary's columns differ in length")
            if not self.languages.keys() >= set(pair):
                raise ValueError("a dictionary names a language that the space lacks")
        for (_, target), radii in self.radii:
            check_array(radii, "f", len(self.languages[target].vectors))


SPACE = Kind("isogloss", "a saved space", SavedSpace, spaces.MIGRATIONS, manifest="space.json")


def check_bits(bits: int) -> None:
    if bits not in (32, 16, 8):
        raise InputError(f"--bits must be 32, 16 or 8, not {bits!r}")


def check_languages(path: FilePath, codes: Collection[str]) -> None:
    """A space takes the place of an earlier one only if it has all of that one's languages."""
    if lost := [code for code in SPACE.peek(path).get("languages", ()) if code not in codes]:
        raise InputError(
            f"{path} holds a space of other languages ({', '.join(lost)}). "
            "Choose another folder, or delete that one first."
        )
