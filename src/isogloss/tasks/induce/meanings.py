"""What a set of forms means: their suggestions and links, pooled by the target's lexemes."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import chain, product
from math import exp, log, log1p, sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from isogloss.space.space import Space
from isogloss.tasks.induce.bases import irregular_bases, supported_bases
from isogloss.text.lexicon import LanguagePair
from isogloss.words.confidence import RIVALS
from isogloss.words.ranking import SCORE_PER_LOG_ODDS
from isogloss.words.reasons import Ground, Reason
from isogloss.words.suggestions import Suggestion

FITTED = Path(__file__).with_name("fitted.json")
CLUES = (
    *("constant", "share", "log share", "confidence", "log confidence"),
    *("linked", "linked back", "log links", "log tokens", "log partner tokens"),
)
_LEAST_LINKED = 0.1  # The share of the forms' tokens that makes a candidate of a partner.
_LEAST_SHARE, _PARTNERS = 0.05, 4  # Of the words whose likeness relates two translations.
_LONGEST_ENDING = 3
_AMPLE, _HARDLY = 10, 0.05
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
    clues: tuple[float, ...]
    irregular: list[str]  # The lemmas that were taken for its forms.


class _Said(NamedTuple):
    """One form's evidence for each lemma of the target."""

    shares: dict[str, float]
    confidences: dict[str, float]
    best: dict[str, Suggestion]


def _shares(found: list[Suggestion]) -> list[float]:
    """A name that was copied has no score, and leads."""
    top = max((each.score for each in found if each.score is not None), default=0.0)
    weights = [exp(2 if e.score is None else (e.score - top) / SCORE_PER_LOG_ODDS) for e in found]
    total = sum(weights[:RIVALS])
    return [weight / total for weight in weights]


class Meanings:
    """``counts`` has every form that may be asked about, and ``asked`` those to be translated.

    ``listed`` has the words that gloss each of the dictionary's headwords. The ``bases`` of an
    earlier one, which was asked about more words, take the place of its own.
    """

    def __init__(
        self,
        space: Space,
        pair: LanguagePair,
        counts: Mapping[str, int | None],
        asked: Sequence[str],
        listed: Mapping[str, Collection[str]],
        k: int = RIVALS,
        device: str = "cpu",
        bases: Mapping[str, str] | None = None,
    ) -> None:
        self._counts, self._target = counts, space[pair[1]]
        self._translate = lambda words: space.translate_all(
            words, *pair, max(k, RIVALS), vectors_only=True, device=device
        )
        lists = self._translate(asked)
        ranking = space.models.ranking(pair)
        links = space.link_counts(*pair)
        linked = [links.partners[at] for at in np.flatnonzero(links.partner_tokens).tolist()]
        suggested = (each.word for found in lists for each in found)
        words = list(dict.fromkeys([*linked, *suggested, *chain(*listed.values())]))
        if bases is None:
            ties = dict(zip(words, space.morphology(pair[1]).ties(words), strict=True))
            partners = self._partners(dict(zip(asked, lists, strict=True)), listed)
            bases = supported_bases(ties, partners)
        self.bases = {word: base for word, base in bases.items() if word != base}
        self._lemmas = {word: word for word in words} | self.bases
        self._inflecting = {lemma for word, lemma in self._lemmas.items() if word != lemma}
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
        self._weights = fitted()["with a dictionary" if is_rated else "from links"]
        self.is_linked = bool(linked)
        self.calibrated = ranking is not None and (is_rated or bool(linked))

    def _partners(
        self, lists: Mapping[str, list[Suggestion]], listed: Mapping[str, Collection[str]]
    ) -> dict[str, list[str]]:
        """The words that each of the target's most surely translates."""
        partners: dict[str, dict[str, float]] = defaultdict(dict)
        for word, found in lists.items():
            for each, share in zip(found, _shares(found), strict=True):
                if share >= _LEAST_SHARE:
                    partners[each.word][word] = share * sqrt(self._counts[word] or 1)
        for word, glosses in listed.items():
            for gloss in glosses:
                partners[gloss][word] = sqrt(self._counts.get(word) or 1)
        return {each: nlargest(_PARTNERS, own, own.__getitem__) for each, own in partners.items()}

    def base(self, gloss: str) -> str:
        return self._lemmas[gloss]

    def ask(self, forms: Sequence[str]) -> None:
        """Translate these forms too."""
        if new := [form for form in forms if form not in self._said]:
            self._said.update(zip(new, map(self._heard, self._translate(new)), strict=True))

    def _heard(self, found: list[Suggestion]) -> _Said:
        said = _Said(defaultdict(float), defaultdict(float), {})
        for each, share in zip(found, _shares(found), strict=True):
            lemma = self._lemmas.setdefault(each.word, each.word)
            said.shares[lemma] += share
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
            for lemma, times in self._links.get(form, {}).items():
                links[lemma] += times
        partners = defaultdict(float, {lemma: self._partner_tokens[lemma] for lemma in links})
        bases = irregular_bases(links, self._inflecting)
        for (form, base), table in product(bases.items(), (shares, confidences, links, partners)):
            table[base] += table.pop(form, 0)
        lemmas = list({**shares, **{e: n for e, n in links.items() if n > _LEAST_LINKED * tokens}})
        clues = []
        for lemma in lemmas:
            share, confidence, count = shares[lemma], confidences[lemma], links[lemma]
            partner = partners.get(lemma) or self._partner_tokens.get(lemma, 0)
            ranked = 1, share, log(share + _FLOOR), confidence, log(confidence + _FLOOR)
            linked = count / (tokens + 1), sqrt(count / (partner + 1))
            clues.append((*ranked, *linked, log1p(count), log1p(tokens), log1p(partner)))
        # The weights were fitted with links. Without any, the ranking's own confidence stands.
        chances = [(confidences if self.calibrated else shares)[lemma] for lemma in lemmas]
        if self.is_linked and lemmas:
            chances = expit(np.array(clues) @ self._weights).tolist()
        pooled = [[e for e in bases if bases[e] == lemma] if bases else [] for lemma in lemmas]
        found = map(Meaning, lemmas, chances, clues, pooled)
        return sorted(found, key=lambda each: -each.chance)

    def links(self, form: str, translation: str) -> float:
        """How often the form is linked with any form of the translation."""
        return self._links.get(form, Counter())[self._lemmas.get(translation, "")]

    def is_ruled_out(self, form: str, lemmas: Collection[str]) -> bool:
        """Whether the form is common in the parallel text, and hardly ever has these meanings."""
        tokens, links = self._tokens.get(form, 0), self._links.get(form, Counter())
        return tokens >= _AMPLE and sum(links[each] for each in lemmas) < _HARDLY * tokens

    def is_bare(self, form: str, lemma: str) -> bool:
        """Whether the form is translated by the lemma itself, as "king" and not as "kings"."""
        best = self._said[form].best.get(lemma) if form in self._said else None
        return best is not None and best.word == lemma

    def wording(self, forms: Sequence[str], lemma: str) -> str:
        """The lemma, unless the target lacks it or all the forms mean a derivative: "darkness"."""
        given = (self._said[form].best.get(lemma) for form in forms if form in self._said)
        word = min((each.word for each in given if each), key=len, default=lemma)
        is_derived = len(word) - len(lemma) > _LONGEST_ENDING
        return word if is_derived or lemma not in self._target.index else lemma

    def suggestion(self, forms: Sequence[str], lemma: str) -> Suggestion:
        """What the first form with this meaning was given, but with the links of all the forms."""
        given = (self._said[form].best.get(lemma) for form in forms if form in self._said)
        first = next(filter(None, given), Suggestion(lemma, None))
        lines = round(sum(self._links[form][lemma] for form in forms if form in self._links))
        others = tuple(why for why in first.evidence if why.ground is not Ground.LINKED)
        reasons = (Reason(Ground.LINKED, lines), *others) if lines else others
        return Suggestion(first.word, first.score, False, first.confidence, reasons)
