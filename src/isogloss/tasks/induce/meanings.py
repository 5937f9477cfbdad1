"""What a set of forms means: their suggestions and links, pooled by the target's lexemes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log, log1p, sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair
from isogloss.words.confidence import RIVALS
from isogloss.words.evidence import LinkCounts
from isogloss.words.ranking import SCORE_PER_LOG_ODDS
from isogloss.words.reasons import Ground, Reason
from isogloss.words.suggestions import Suggestion

FITTED = Path(__file__).with_name("fitted.json")
CLUES = (
    *("constant", "share", "log share", "confidence", "log confidence"),
    *("linked", "linked back", "log links", "log tokens", "log partner tokens"),
)
_LEAST_LINKED = 0.1  # The share of the forms' tokens that makes a candidate of a partner.
_FLOOR = 0.01


@cache
def fitted() -> dict[str, np.ndarray]:
    """The weights of the `CLUES`, for a ranking that a dictionary has calibrated, and any other."""
    values = json.loads(FITTED.read_bytes())
    return {case: np.array([each[name] for name in CLUES]) for case, each in values.items()}


class Meaning(NamedTuple):
    """``chance`` orders the meanings. It is a probability where `Meanings` is ``calibrated``."""

    lemma: str
    chance: float
    share: float  # Of the forms' suggestions.
    clues: tuple[float, ...]


class _Said(NamedTuple):
    """One form's evidence for each lemma of the target."""

    shares: Counter[str]
    confidences: Counter[str]
    best: dict[str, Suggestion]


class Meanings:
    """``counts`` has every form that may be asked about, and ``asked`` those to be translated."""

    def __init__(
        self,
        space: Space,
        pair: LanguagePair,
        counts: Mapping[str, int | None],
        asked: Sequence[str],
        k: int = RIVALS,
        device: str = "cpu",
    ) -> None:
        self._counts, self._target = counts, space[pair[1]]
        lists = space.translate_all(asked, *pair, max(k, RIVALS), vectors_only=True, device=device)
        ranking = space.models.ranking(pair)
        links = ranking.evidence.link_counts_to(self._target) if ranking else LinkCounts.none()
        linked = [links.partners[at] for at in np.flatnonzero(links.partner_tokens).tolist()]
        words = list(dict.fromkeys([*linked, *(each.word for found in lists for each in found)]))
        self._lemmas = dict(zip(words, space.morphology(pair[1]).lemmas(words), strict=True))
        self._said = {word: self._heard(found) for word, found in zip(asked, lists, strict=True)}

        self._links: dict[str, Counter[str]] = defaultdict(Counter)
        cells = links.counts.tocoo()
        for row, column, count in zip(
            *map(np.ndarray.tolist, (*cells.coords, cells.data)), strict=True
        ):
            self._links[links.words[row]][self._lemmas[links.partners[column]]] += count
        self._tokens = dict(zip(links.words, links.tokens.tolist(), strict=True))
        self._partner_tokens: dict[str, float] = defaultdict(float)
        for word, tokens in zip(links.partners, links.partner_tokens.tolist(), strict=True):
            if tokens:
                self._partner_tokens[self._lemmas[word]] += tokens

        is_rated = any(each.confidence for found in lists for each in found)
        self.case = "with a dictionary" if is_rated else "from links"
        self.calibrated = ranking is not None and (is_rated or bool(linked))

    def _heard(self, found: list[Suggestion]) -> _Said:
        """A name that was copied has no score, and leads."""
        top = max((each.score for each in found if each.score is not None), default=0.0)
        lags = (2 if e.score is None else (e.score - top) / SCORE_PER_LOG_ODDS for e in found)
        weights, said = list(map(exp, lags)), _Said(Counter(), Counter(), {})
        for each, weight in zip(found, weights, strict=True):
            lemma = self._lemmas[each.word]
            said.shares[lemma] += weight / sum(weights[:RIVALS])
            said.confidences[lemma] += each.confidence or 0
            said.best.setdefault(lemma, each)
        return said

    def of(self, forms: Sequence[str]) -> list[Meaning]:
        """Return the best first. A form's say grows as the root of its count."""
        weights = {form: sqrt(self._counts.get(form) or 1) for form in forms if form in self._said}
        total, tokens = sum(weights.values()), sum(self._tokens.get(form, 0) for form in forms)
        shares, confidences, links = (defaultdict[str, float](float) for _ in range(3))
        for form, weight in weights.items():
            for lemma, share in self._said[form].shares.items():
                shares[lemma] += share * weight / total
                confidences[lemma] += min(self._said[form].confidences[lemma], 1) * weight / total
        for form in forms:
            for lemma, count in self._links.get(form, {}).items():
                links[lemma] += count
        lemmas = list({**shares, **{e: n for e, n in links.items() if n > _LEAST_LINKED * tokens}})
        clues = []
        for lemma in lemmas:
            share, confidence, count = shares[lemma], confidences[lemma], links[lemma]
            partner = self._partner_tokens.get(lemma, 0)
            ranked = 1, share, log(share + _FLOOR), confidence, log(confidence + _FLOOR)
            linked = count / (tokens + 1), sqrt(count / (partner + 1))
            clues.append((*ranked, *linked, log1p(count), log1p(tokens), log1p(partner)))
        chances = [shares[lemma] for lemma in lemmas]
        if self.calibrated and lemmas:
            chances = expit(np.array(clues) @ fitted()[self.case]).tolist()
        found = map(Meaning, lemmas, chances, map(shares.__getitem__, lemmas), clues)
        return sorted(found, key=lambda each: -each.chance)

    def suggestion(self, forms: Sequence[str], lemma: str) -> Suggestion:
        """What the first form with this meaning was given, but with the links of all the forms."""
        given = (self._said[form].best.get(lemma) for form in forms if form in self._said)
        first = next(filter(None, given), Suggestion(lemma, None))
        lines = round(sum(self._links[form][lemma] for form in forms if form in self._links))
        others = tuple(why for why in first.evidence if why.ground is not Ground.LINKED)
        reasons = (Reason(Ground.LINKED, lines), *others) if lines else others
        return Suggestion(first.word, first.score, False, first.confidence, reasons)
