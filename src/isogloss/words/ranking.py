"""The learned ranking of translations: a small network over the features of each candidate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.core.network import Network, shipped
from isogloss.core.numerics import blocks
from isogloss.text.lexicon import LanguagePair
from isogloss.words.evidence import Evidence
from isogloss.words.features import CANDIDATES, Candidates, Describer
from isogloss.words.reasons import Ground, Reason

SCORE_PER_LOG_ODDS = 0.1  # So that scores have about the range of CSLS.
_WORDS_PER_BLOCK = 1024


@dataclass(frozen=True)
class Ranking:
    """What is kept for one direction. ``crowding`` is as a `Describer` takes it."""

    pair: LanguagePair
    evidence: Evidence
    crowding: np.ndarray
    network: Network


class Ranked(NamedTuple):
    """One word's best translations, as rows of the target's vocabulary."""

    rows: np.ndarray
    scores: np.ndarray
    reasons: list[tuple[Reason, ...]]


def rank(describer: Describer, network: Network, words: list[str], count: int) -> Iterator[Ranked]:
    for block in blocks(len(words), _WORDS_PER_BLOCK):
        found = describer.candidates(words[block], max(count, CANDIDATES))
        odds = network.log_odds(network.inputs(found.stacked(network.features)))
        order = np.argsort(-odds, axis=1, kind="stable")[:, :count]
        reasons = _reasons(found, order, describer.evidence.words)
        for at, best in enumerate(order):
            yield Ranked(found.rows[at, best], SCORE_PER_LOG_ODDS * odds[at, best], reasons[at])


def _reasons(
    found: Candidates, order: np.ndarray, relatives: list[str]
) -> list[list[tuple[Reason, ...]]]:
    spelling, use, near = map(Reason, (Ground.SPELLING, Ground.USE, Ground.NEAR))

    def why(*values: float) -> tuple[Reason, ...]:
        links, related, alike, usage_lag, usage, relative = values
        reasons = []
        if lines := round(np.expm1(links)):
            reasons.append(Reason(Ground.LINKED, lines))
        if related > 0.3:
            reasons.append(Reason(Ground.RELATED, relatives[int(relative)]))
        if alike >= 0.7:
            reasons.append(spelling)
        if usage > 0 and usage_lag > -0.1:
            reasons.append(use)
        return tuple(reasons) or (near,)

    names = "links", "related", "alike", "usage lag", "usage"
    tables = [*(found.features[name] for name in names), found.relatives]
    chosen = np.stack([np.take_along_axis(table, order, axis=1) for table in tables], axis=-1)
    return [[why(*values) for values in row] for row in chosen.tolist()]


def usual_network() -> Network:
    """Return the network that `benchmarks/ranker.py` fits to several languages."""
    return shipped("isogloss.words", "usual_network.json")
