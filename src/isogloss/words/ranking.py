"""The learned ranking of translations: a small network over the features of each candidate."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.space.language import Language
from isogloss.space.storage import Model
from isogloss.text.lexicon import LanguagePair
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence
from isogloss.words.features import CANDIDATES, Candidates, Describer

SCORE_PER_LOG_ODDS = 0.1  # So that scores have about the range of CSLS.
WORDS_PER_BLOCK = 1024


class Network(NamedTuple):
    """One hidden layer of rectifiers, beside a direct linear path."""

    mean: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray
    output: np.ndarray
    direct: np.ndarray

    def inputs(self, features: np.ndarray) -> np.ndarray:
        """Standardise the features, bound those that the training never saw, and add a constant."""
        # New features come last, so that a saved network finds the ones that it knows.
        scaled = np.clip((features[..., : len(self.mean)] - self.mean) / self.spread, -8, 8)
        return np.concatenate([scaled, np.ones_like(scaled[..., :1])], axis=-1)

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        return np.maximum(inputs @ self.hidden, 0) @ self.output + inputs @ self.direct


class Ranked(NamedTuple):
    """One word's best translations, as rows of the target's vocabulary."""

    rows: np.ndarray
    scores: np.ndarray
    reasons: list[tuple[str, ...]]


def describer(
    languages: Mapping[str, Language], models: Mapping[str, Model], pair: LanguagePair
) -> Describer:
    source, target = (languages[code] for code in pair)
    usage = models[f"usage {pair[0]}"]["vectors"], models[f"usage {pair[1]}"]["vectors"]
    crowding, widths = (models[f"crowding {':'.join(pair)}"]["values"], models["blocks"]["widths"])
    evidence = Evidence(**models[f"evidence {':'.join(pair)}"])
    return Describer(source, target, usage, crowding, Widths(*widths.tolist()), evidence)


@dataclass(frozen=True)
class Ranker:
    describer: Describer
    network: Network

    def rank(self, words: list[str], count: int) -> Iterator[Ranked]:
        for start in range(0, len(words), WORDS_PER_BLOCK):
            block = words[start : start + WORDS_PER_BLOCK]
            found = self.describer.candidates(block, max(count, CANDIDATES))
            odds = self.network.log_odds(self.network.inputs(found.stacked()))
            order = np.argsort(-odds, axis=1, kind="stable")[:, :count]
            reasons = self._reasons(found, order)
            for at, best in enumerate(order):
                yield Ranked(found.rows[at, best], SCORE_PER_LOG_ODDS * odds[at, best], reasons[at])

    def _reasons(self, found: Candidates, order: np.ndarray) -> list[list[tuple[str, ...]]]:
        names = "links", "related", "alike", "usage lag", "usage"
        tables = [*(found.features[name] for name in names), found.relatives]
        chosen = np.stack([np.take_along_axis(table, order, axis=1) for table in tables], axis=-1)
        return [[tuple(self._why(*values)) for values in row] for row in chosen.tolist()]

    def _why(self, *values: float) -> Iterator[str]:
        links, related, alike, usage_lag, usage, relative = values
        lines, reasons = round(np.expm1(links)), []
        if lines:
            reasons.append(f"linked in {lines:,} line{'s' * (lines > 1)}")
        if related > 0.3:
            reasons.append(f"related form: {self.describer.evidence.words[int(relative)]}")
        if alike >= 0.7:
            reasons.append("similar spelling")
        if usage > 0 and usage_lag > -0.1:
            reasons.append("similar use")
        yield from reasons or ["near in the space"]
