"""The one judgement of whether a pair of lines is a whole translation, and if not, what it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from isogloss.core.network import Network, shipped
from isogloss.linking.link import batches
from isogloss.space.space import Space
from isogloss.tasks.proofread.clues import side_clues
from isogloss.tasks.proofread.coverage import Coverage
from isogloss.tasks.proofread.section import Section, in_sections
from isogloss.text.lexicon import LanguagePair

VERDICTS = "sound", "omission", "addition", "mismatch"
_POSSIBLE, _LIKELY = 0.05, 0.25  # Chances of a link.
_ROUNDS = 100
PRIOR_PAIRS = 0.5  # Of each kind: Jeffreys' prior, which assumes nothing about the text.


@dataclass(frozen=True)
class Comparison:
    """What the links show of some ``lines`` of a section.

    ``clues`` and ``gaps`` are by side, and then by line. They are about the words of that side
    that the other lacks, and a gap is their likeliest start and end. ``partners`` have for each
    token of a side its partner among the other side's tokens, or -1.
    """

    lines: np.ndarray
    names: list[str]
    clues: np.ndarray
    gaps: np.ndarray
    partners: tuple[np.ndarray, np.ndarray]


def compare(section: Section, wanted: np.ndarray | bool = True) -> Comparison:
    corpora = section.text.sides
    partners = np.full(len(corpora[0].tokens), -1), np.full(len(corpora[1].tokens), -1)
    names, lines, clues, gaps = list[str](), [np.zeros(0, int)], [], []
    for batch in batches(*corpora, section.text.known, _POSSIBLE, wanted):
        covers = [
            Coverage.of(side.corpus, side.typography, batch, at)
            for at, side in enumerate(section.sides)
        ]
        adjoin = np.diff(batch.lines) == 1
        found = [side_clues(covers[at], covers[1 - at], adjoin) for at in (0, 1)]
        names = list(found[0][0])
        lines.append(batch.lines)
        clues.append([np.column_stack([*each.values()]).astype(np.float32) for each, _ in found])
        gaps.append([gap for _, gap in found])
        for at, own in enumerate(covers):
            partner = corpora[1 - at].starts[batch.lines][own.line] + own.partner
            partners[at][corpora[at].places(batch.lines)] = np.where(
                own.linked > _LIKELY, partner, -1
            )
    by_line = [np.concatenate(each, axis=1) if each else np.zeros(0) for each in (clues, gaps)]
    return Comparison(np.concatenate(lines), names, by_line[0], by_line[1], partners)


def features(comparison: Comparison) -> dict[str, np.ndarray]:
    """Each clue, and the other side's: first for the second side's words, then for the first's."""
    own = dict(zip(comparison.names, comparison.clues[::-1].transpose(2, 0, 1), strict=True))
    return own | {f"other {name}": values[::-1] for name, values in own.items()}


def as_verdicts(outputs: Any) -> list[Any]:
    """A network sees a pair from both sides, and gives odds of a gap and of a mismatch for each."""
    return [0 * outputs[0, :, 0], outputs[0, :, 0], outputs[1, :, 0], outputs[:, :, 1].sum(0)]


def as_table(named: dict[str, np.ndarray], names: Iterable[str]) -> np.ndarray:
    return np.stack([named[name] for name in names], axis=-1, dtype=np.float32)


def judged(network: Network, named: dict[str, np.ndarray]) -> np.ndarray:
    table = as_table(named, network.features)
    return network.log_odds(network.inputs(table)).astype(float)


def evidence(comparison: Comparison) -> np.ndarray:
    """Return each line's log likelihood under each of `VERDICTS`, less that under "sound"."""
    if not len(comparison.lines):
        return np.zeros((0, len(VERDICTS)))
    outputs = judged(shipped(__package__, "pairs.json"), features(comparison))
    return np.column_stack(as_verdicts(outputs))


def judge_pairs(
    pairs: Iterable[tuple[str, str]], languages: LanguagePair, space: Space
) -> np.ndarray:
    """Return the `evidence` of any pairs of texts. It is 0 for those that cannot be compared."""
    found = []
    for rows in in_sections((" ".join(a.split()), " ".join(b.split()), "") for a, b in pairs):
        comparison = compare(Section.of(rows, languages, space))
        found.append(np.zeros((len(rows), len(VERDICTS))))
        found[-1][comparison.lines] = evidence(comparison)
    return np.concatenate(found)


def chances(evidence: np.ndarray, least_share: float = 0.0, presumed: int = 0) -> np.ndarray:
    """Return each pair's chance of each kind, from a column of log likelihoods for each kind.

    How many pairs of each kind there are is estimated too (Saerens et al. 2002). Otherwise the
    unluckiest pairs of a sound text would be condemned, and the luckiest of a bad one would pass.
    The estimate counts ``presumed`` more pairs of the first kind than there are.
    """
    counts, prior = np.ones(evidence.shape[1]), np.full(evidence.shape[1], PRIOR_PAIRS)
    prior[0] += presumed
    for _ in range(_ROUNDS):
        kinds = softmax(evidence + np.log(counts), axis=1)
        counts = np.maximum(kinds.sum(axis=0) + prior, least_share * len(evidence))
    return kinds
