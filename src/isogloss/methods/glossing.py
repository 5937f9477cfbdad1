"""What a space learns about glossing."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import rows_in
from isogloss.glossing.frame_fit import learn_frames
from isogloss.glossing.frames import Frames
from isogloss.glossing.memory import Memory
from isogloss.inputs.interlinear import AnalysedText
from isogloss.inputs.linked import LinkedText
from isogloss.space.models import Models
from isogloss.space.space import Space

logger = logging.getLogger(__name__)

_FEWEST_LINES, _MOST_TOKENS, _LONGEST_LINE = 200, 200_000, 100


def find_frames(
    space: Space, bitexts: Sequence[LinkedText], analysed: Sequence[AnalysedText] = ()
) -> tuple[Frames, ...]:
    """Learn how each language's words come out in the hub, unless most lines are glossed."""
    found = []
    for text in bitexts:
        step = -1 if text.pair[0] == space.metadata.get("hub") else 1
        pair, lengths = (text.pair[::step][0], text.pair[::step][1]), text.lengths
        lines = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= _LONGEST_LINE))
        lines = lines[np.cumsum(lengths.max(axis=0)[lines]) <= _MOST_TOKENS]
        glossed = sum(len(each.sentences) for each in analysed if each.pair == pair)
        if len(lines) < max(_FEWEST_LINES, 2 * glossed) or not (
            ranking := space.models.ranking(pair)
        ):
            continue
        source, target = (side.sentences(lines) for side in text.sides[::step])
        evidence = ranking.evidence
        # The last row stands for any other word, and so does a column that is added.
        shares = csr_array(evidence.links.multiply(1 / (evidence.tokens[:, None] + 0.5)))
        shares.resize(shares.shape[0], shares.shape[1] + 1)
        links = shares[rows_in(evidence.index, source.words)][:, space[pair[1]].rows(target.words)]
        found.append(
            learn_frames(pair, source, target, links.sorted_indices(), space.morphology(pair[0]))
        )
    return tuple(filter(None, found))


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
