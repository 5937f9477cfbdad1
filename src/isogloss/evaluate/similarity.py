"""Word similarity: Spearman's rank correlation between cosines and people's ratings."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.numerics import unit
from isogloss.formats.labelled.rated_pairs import PairSource, RatedPair, read_rated_pairs
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.lexicons import check_coverage
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.text.lexicon import Lexicon
from isogloss.version import __version__


@dataclass(frozen=True, eq=False)
class SimilarityScore:
    """One cosine and one rating for each pair. Both words of a ``known`` pair are in vocabulary."""

    cosines: np.ndarray = field(repr=False)
    ratings: np.ndarray = field(repr=False)
    known: np.ndarray = field(repr=False)
    signature: str

    @property
    def spearman(self) -> float | None:
        """Rho times 100 over the known pairs, or None if they have no ranking."""
        return spearman(self.cosines[self.known], self.ratings[self.known])

    @property
    def spearman_all(self) -> float | None:
        return spearman(self.cosines, self.ratings)

    def as_dict(self) -> dict[str, Any]:
        return {
            "spearman": self.spearman,
            "spearman_all": self.spearman_all,
            "coverage": 100 * float(self.known.mean()),
            "known_pairs": int(self.known.sum()),
            "pairs": len(self.known),
            "signature": self.signature,
        }


def evaluate_similarity(
    space: Space,
    pairs: PairSource,
    language: str,
    second_language: str | None = None,
    *,
    encoding: Encoding = "utf-8",
) -> SimilarityScore:
    """Score rated word pairs. Give ``second_language`` if each pair joins two languages."""
    source = Source.of(pairs, encoding, "the pairs")
    codes = language, second_language or language
    return score_pairs(space, read_rated_pairs(source), codes, source.name)


def score_pairs(
    space: Space, rated: Sequence[RatedPair], codes: tuple[str, str], name: str
) -> SimilarityScore:
    left, right = space[codes[0]], space[codes[1]]
    firsts = [left.spell(pair.first) for pair in rated]
    seconds = [right.spell(pair.second) for pair in rated]
    if left is not right:
        pairs = Lexicon(firsts, seconds)
        check_coverage(pairs, name, codes, left.index, right.index, may_be_uncovered=True)
    known = np.array(
        [a in left.index and b in right.index for a, b in zip(firsts, seconds, strict=True)]
    )
    ours, theirs = _vectors(left, firsts), _vectors(right, seconds)
    cosines = np.einsum("ij,ij->i", ours, theirs)
    scored = known | (ours.any(axis=1) & theirs.any(axis=1))
    if scored.sum() < 2:
        raise InputError(
            f"{name}: {scored.sum()} of its {len(rated):,} pairs have vectors in "
            f"{':'.join(dict.fromkeys(codes))}. Check the language and the encoding."
        )
    cosines[~scored] = cosines[known if known.any() else scored].mean()
    # Rounding errors would otherwise rank the pairs of identical words, which tie.
    cosines[scored & (ours == theirs).all(axis=1) & ours.any(axis=1)] = 1
    unseen = "subwords" if left.subwords or right.subwords else "mean"
    checksum = zlib.crc32(repr([*firsts, *seconds, *(pair.rating for pair in rated)]).encode())
    signature = (
        f"{':'.join(dict.fromkeys(codes))}|unseen:{unseen}"
        f"|pairs:{len(rated)}:{checksum:08x}|v:{__version__}"
    )
    return SimilarityScore(cosines, np.array([pair.rating for pair in rated]), known, signature)


def _vectors(language: Language, spellings: list[str]) -> np.ndarray:
    """Unit vectors. A phrase that is not in the vocabulary is the mean of its words."""
    vectors = language.lookup(spellings)
    phrases = [i for i, each in enumerate(spellings) if " " in each and each not in language.index]
    vectors[phrases] = language.embed([spellings[i] for i in phrases])
    return unit(vectors.astype(np.float64))


def spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    """Return rho times 100, with ties at their mean rank, or None if a side is constant."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return 100 * float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: np.ndarray) -> np.ndarray:
    # scipy.stats has this, but takes longer to import than the whole evaluation.
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
