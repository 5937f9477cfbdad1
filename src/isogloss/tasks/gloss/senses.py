"""What a word may mean in any sentence: by its entry, its lexeme, its links and the space."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from operator import itemgetter

import numpy as np

from isogloss.formats.field import glosses
from isogloss.glossing.wording import Translation
from isogloss.morphology.model import Analysis
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.gloss.linked import Linked
from isogloss.text.grammar import Listed
from isogloss.text.lexicon import LanguagePair, lexicon_between
from isogloss.words.reasons import Ground, Reason

SCORE_WEIGHT = 8.0  # Turns a score into a log chance, where there is no confidence.
HEADWORD_WEIGHT = 1.0  # Added to the log chance of a guess that a headword bears out.
CANDIDATES = 10
_SCORED = 40  # A listed sense that is not among this many suggestions gets the last one's score.
_SUGGESTED_USES, _RELATED_USES = 1.0, 2.0  # They count as so many uses of the word itself.
_SUGGESTED_SHARE = 0.5  # Of the uses that one of the suggestions would translate.
_UNSAID = 4.0
_ENOUGH_LINKS = 0.8  # With one translation. The space is then not asked for others.
_OTHER_FORM = 0.1
_BORNE_OUT = 0.25  # The share of a word's uses that lets a sense stand before a grammatical gloss.
_COMMON = 2e-3  # With no links, a word that has this share of a text is taken as grammatical.
_MOST_KEPT = 20_000  # Words.


@dataclass(frozen=True, eq=False)
class Senses:
    """The ``choices`` with their log ``chances``. If it ``is_linked``, they are shares of its uses.

    ``headword`` is its listed lemma, which bears out the choices in ``borne_out``.
    """

    analysis: Analysis
    choices: list[Suggestion]
    chances: np.ndarray
    is_listed: bool = False
    is_linked: bool = False
    borne_out: frozenset[str] = field(default_factory=frozenset)
    usual: str | None = None
    uses: float = 0

    @cached_property
    def is_name(self) -> bool:
        return self.choices[0].has(Ground.NAME)

    def support(self, translation: Translation) -> np.ndarray:
        """What a free translation takes off each choice's log chance: less for another form."""
        heads = [each.word.lower().rpartition(" ")[2] for each in self.choices]
        said = (head in translation.words or 0.7 * any(translation.places(head)) for head in heads)
        return (
            _UNSAID * (np.fromiter(said, float) - 1) if translation.words else np.zeros(len(heads))
        )


class Lookup:
    """Indexes the dictionary once, and keeps the words that were asked lately."""

    def __init__(self, space: Space, pair: LanguagePair) -> None:
        self._space, self._pair, self._target = space, pair, space[pair[1]]
        self.entries: dict[str, list[str]] = {}
        for each in lexicon_between(space.lexicons, *pair).pairs():
            if each.origin in ("dictionary", "decision"):
                self.entries.setdefault(each.source, []).append(each.target)
        listed = space.models.listed.get(pair[0], ())
        self.listed: list[Listed] = [each for each in listed if each.glossed_in == pair[1]]
        self.labels: dict[str, list[str]] = {}
        for entry in (each for each in self.listed if each.kind in ("stem", "clitic")):
            for label in (each for each in entry.glosses if not glosses.translations([each])):
                for form in entry.headword, *entry.forms:
                    self.labels.setdefault(form, []).append(label)
        self._linked, self._kept = Linked(space, pair), dict[str, Senses]()
        self._by_links = space.models.frames_of(pair) is not None

    def __call__(self, asked: Mapping[str, str]) -> dict[str, Senses]:
        """``asked`` has each word as it is to be looked up, and as the space spells it."""
        found = {text: self._kept.pop(text) for text in asked if text in self._kept}
        new = {text: word for text, word in asked.items() if text not in found}
        senses = (len(self.entries[word]) for word in new.values() if word in self.entries)
        k = max((max(count, _SCORED) for count in senses), default=CANDIDATES)
        doubtful = [text for text, word in new.items() if not self._is_settled(word)]
        answers = dict(
            zip(doubtful, self._space.translate_all(doubtful, *self._pair, k), strict=True)
        )
        suggested = (answers.get(text, []) for text in new)
        analysed = self._space.morphology(self._pair[0]).analyse(list(new.values()))
        found.update(zip(new, map(self._senses, analysed, suggested), strict=True))
        self._kept |= found
        for text in list(self._kept)[:-_MOST_KEPT]:
            del self._kept[text]
        return found

    def _is_settled(self, word: str) -> bool:
        links = self._linked.links(word)[0] if self._by_links and word not in self.entries else {}
        return max(links.values(), default=0) >= _ENOUGH_LINKS

    def _senses(self, analysis: Analysis, found: list[Suggestion]) -> Senses:
        word = analysis.word
        listed = [each for each in found if each.in_dictionary or each.has(Ground.VARIANT)]
        if listed or word in self.labels:
            return self._listed(analysis, listed, _scaled(found)[: len(listed)])
        found = found[:CANDIDATES]
        if found[0].has(Ground.NAME) if found else not self._is_settled(word):
            return Senses(analysis, found[:1], np.zeros(len(found[:1])))
        meanings = self.entries.get(analysis.lemma, [])
        is_calibrated = all(each.confidence is not None for each in found)
        chances = _scaled(found)
        if is_calibrated:
            chances = np.log([max(each.confidence or 0, 1e-6) for each in found])
        chances = chances + HEADWORD_WEIGHT * self._are_forms(found, meanings)
        uses = 0.0
        if self._by_links:
            found, shares, uses = self._with_links(analysis, found, chances)
            chances = np.log(shares)
        is_form = self._are_forms(found, meanings)
        borne_out = frozenset(each.word for each, yes in zip(found, is_form, strict=True) if yes)
        return Senses(analysis, found, chances, False, self._by_links, borne_out, None, uses)

    def _listed(self, analysis: Analysis, senses: list[Suggestion], chances: np.ndarray) -> Senses:
        """A grammatical gloss leads, unless the word is rare or the links bear out a sense."""
        word, source = analysis.word, self._space[self._pair[0]]
        spelled = [self._target.spell(each.word) for each in senses]
        if not (labels := list(dict.fromkeys(self.labels.get(word, ())))):
            return Senses(
                analysis, senses, chances, True, usual=self._linked.missing_sense(word, spelled)
            )
        share = self._linked.share(word, spelled)
        is_rare = source.counts is not None and 0 < source.shares[source.rows([word])[0]] < _COMMON
        leads = not is_rare if share is None else share < _BORNE_OUT
        own = [Suggestion(each, None, True, 1.0, (Reason(Ground.DICTIONARY),)) for each in labels]
        far = (100 if leads else -100) + chances.max(initial=0) - np.arange(len(own))
        return Senses(analysis, senses + own, np.r_[chances, far], True)

    def _are_forms(self, found: list[Suggestion], meanings: list[str]) -> np.ndarray:
        """Which suggestions are forms of a meaning. An entry such as "to read" bears out "read"."""
        if not meanings:
            return np.zeros(len(found), bool)
        lemmas = self._space.morphology(self._pair[1]).lemmas
        listed = set(lemmas(word for each in meanings for word in (each, each.rpartition(" ")[2])))
        return np.array(
            [own in listed for own in lemmas(self._target.spell(e.word) for e in found)]
        )

    def _with_links(
        self, analysis: Analysis, found: list[Suggestion], chances: np.ndarray
    ) -> tuple[list[Suggestion], np.ndarray, float]:
        """The share of the word's uses that each translation should have. Its own links lead."""
        links, uses = self._linked.links(analysis.word)
        related, related_uses = self._linked.of_relatives(analysis.word, analysis.lemma)
        by_word = {self._target.spell(each.word): each for each in reversed(found)}
        odds = np.exp(chances - chances.max(initial=-np.inf))
        suggested = odds * (_SUGGESTED_USES * _SUGGESTED_SHARE / (odds.sum() or 1))
        counts = defaultdict(float, links)
        for each, count in zip(found, suggested.tolist(), strict=True):
            counts[self._target.spell(each.word)] += count
        weight = _RELATED_USES * analysis.confidence / (related_uses + 1)
        for word, count in related.items():
            counts[word] += weight * count
        best, most = max(counts.items(), key=itemgetter(1))
        for form in self._space.morphology(self._pair[1]).family(best)[:6]:
            counts[form] += _OTHER_FORM * most / (1 + uses) * (form != best)
        kept = nlargest(CANDIDATES, counts.items(), key=itemgetter(1))
        choices = [by_word.get(word) or _linked(word, links.get(word, 0)) for word, _ in kept]
        total = uses + _SUGGESTED_USES + weight * related_uses
        return choices, np.array([count for _, count in kept]).clip(1e-6, total) / total, uses


def _linked(word: str, links: float) -> Suggestion:
    reason = Reason(Ground.LINKED, round(links)) if round(links) else Reason(Ground.NEAR)
    return Suggestion(word, None, evidence=(reason,))


def _scaled(found: list[Suggestion]) -> np.ndarray:
    """Log chances up to a constant, from the scores."""
    least = min((each.score for each in found if each.score is not None), default=0.0)
    return SCORE_WEIGHT * np.array([least if each.score is None else each.score for each in found])
