"""How alike two spellings are, in any two scripts."""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

# Letters that loans and transliterations swap.
_SOUNDS = str.maketrans("cqzywj", "kksivi", "'`")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_PAIRS_PER_BLOCK = 1 << 17


def romanised(word: str) -> str:
    return word.lower() if word.isascii() else anyascii(word).lower() or word


def sounds(words: Sequence[str]) -> list[str]:
    """Return rough pronunciations, which a loan or a name keeps from language to language."""
    text = "\n".join([romanised(word).replace("\n", " ") for word in words])
    text = _DOUBLED.sub("", text.replace("ph", "f").translate(_SOUNDS))
    return text.split("\n") if words else []


def likeness(
    firsts: Sequence[str], seconds: Sequence[str], left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """Return the share of letters that ``firsts[left]`` and ``seconds[right]`` have in order."""
    spellings = np.array(firsts, object), np.array(seconds, object)
    shares = np.empty(len(left), np.float32)
    for start in range(0, len(left), _PAIRS_PER_BLOCK):
        block = slice(start, start + _PAIRS_PER_BLOCK)
        both = spellings[0][left[block]].tolist(), spellings[1][right[block]].tolist()
        shares[block] = cpdist(*both, scorer=Indel.normalized_similarity)
    return shares
