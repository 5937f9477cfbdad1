"""What a space learns about glossing."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.memory import return_gaps
from isogloss.core.numerics import rows_in
from isogloss.glossing.frame_fit import learn_frames
from isogloss.glossing.frames import Frames
from isogloss.glossing.memory import Memory
from isogloss.inputs.interlinear import AnalysedText
from isogloss.methods.method import Run
from isogloss.morphology.model import Morphology
from isogloss.space.models import Models
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair
from isogloss.words.evidence import LinkCounts

logger = logging.getLogger(__name__)

_FEWEST_LINES, _MOST_TOKENS, _LONGEST_LINE = 200, 200_000, 100


def find_frames(
    run: Run,
    hub: str,
    links: Mapping[LanguagePair, LinkCounts],
    morphologies: Mapping[str, Morphology],
) -> tuple[Frames, ...]:
    """Learn how each language's words come out in the hub, unless most lines are glossed."""
    found = []
    for text in run.bitexts:
        step = -1 if text.pair[0] == hub else 1
        pair, lengths = (text.pair[::step][0], text.pair[::step][1]), text.lengths
        lines = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= _LONGEST_LINE))
        lines = lines[np.cumsum(lengths.max(axis=0)[lines]) <= _MOST_TOKENS]
        glossed = sum(len(each.sentences) for each in run.analysed if each.pair == pair)
        if len(lines) >= max(_FEWEST_LINES, 2 * glossed):
            source, target = (side.sentences(lines) for side in text.sides[::step])
            shares = _shares(links[pair], source.words, target.words)
            morphology = replace(morphologies[pair[0]])  # Its indexes are freed with the copy.
            found.append(learn_frames(pair, source, target, shares, morphology))
            return_gaps()
    return tuple(filter(None, found))


def _shares(links: LinkCounts, words: list[str], partners: list[str]) -> csr_array:
    shares = csr_array(links.counts.multiply(1 / (links.tokens[:, None] + 0.5)))
    shares.resize(shares.shape[0] + 1, shares.shape[1] + 1)  # For any other word.
    rows, columns = (
        rows_in({word: at for at, word in enumerate(known)}, asked)
        for known, asked in ((links.words, words), (links.partners, partners))
    )
    return shares[rows][:, columns].sorted_indices()


def with_analyses(space: Space, texts: Sequence[AnalysedText]) -> Models:
    """Return the space's models, with the texts' analyses added to any that it had."""
    analyses = {each.pair: each for each in space.models.analyses}
    for pair in dict.fromkeys(each.pair for each in texts):
        space[pair[1]]  # Refuses an unknown one.
        memory = Memory(space[pair[0]].tokenizer.normalize, analyses.get(pair))
        words = memory.learn(own for each in texts if each.pair == pair for own in each.sentences)
        logger.info("%s: learned from %s glossed words", ":".join(pair), f"{words:,}")
        analyses[pair] = memory.stored(pair)
    return replace(space.models, analyses=tuple(analyses.values()))
