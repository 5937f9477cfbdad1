"""Parallel text for a tagger: its lines as written, and the links between their tokens."""

import logging

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.errors import InputError
from isogloss.inputs.dictionaries import PairedSources
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel import read_parallel_texts
from isogloss.inputs.parallel_checks import paired
from isogloss.tasks.tag.text import Text
from isogloss.text.corpus import Corpus, encode_corpus
from isogloss.text.lexicon import Lexicon
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)


def read_translations(parallel: PairedSources, source: str, target: str) -> list[tuple[str, str]]:
    """Return (source, target) lines, but for those with an empty side or two equal ones."""
    lines: list[tuple[str, str]] = []
    for text in read_parallel_texts(parallel):
        if source == target or {*text.pair} != {source, target}:
            raise InputError(
                f"the parallel text is {':'.join(text.pair)}, but tags are carried from {source} "
                f"to {target}. Give --parallel for those two languages, or leave it out."
            )
        left, right = (
            encode_corpus(text.blocks(code), Tokenizer(), f"the {code} side", keep_lines=True)
            for code in text.pair
        )
        pairs = paired(LinkedText(text.pair, (left, right), text.lines, text.verses)).lines
        lines = list(pairs) if text.pair[0] == source else [(b, a) for a, b in pairs]
    usable = [(a, b) for a, b in lines if a.strip() and b.strip() and a != b]
    if len(usable) < len(lines):
        skipped = len(lines) - len(usable)
        logger.warning("skipped %d parallel lines, empty on a side or the same on both", skipped)
    return usable


def link_tokens(source: Text, target: Text, lines: int, known: Lexicon | None) -> csr_array:
    """Link the first ``lines`` of two texts. Return the chances, target by source tokens."""
    sides = []
    for text in (source, target):
        tokens = text.tokens[: text.starts[lines]]
        counts = np.bincount(tokens, minlength=len(text.words))
        sides.append(Corpus(text.words, counts, tokens, text.starts[: lines + 1], ""))
    links = LinkedText(("source", "target"), (sides[0], sides[1]), known=known).links
    places = target.starts[links.line] + links.right, source.starts[links.line] + links.left
    return csr_array((links.weight, places), (len(target.tokens), len(source.tokens)))
