"""From the chances of single ties to one lemma for each word."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from isogloss.morphology.judging import Trial

_NEGLIGIBLE = 0.01


class Lemma(NamedTuple):
    sounds: str
    chance: float


def lemmas_of(trial: Trial, known: Callable[[str], Lemma | None]) -> list[Lemma]:
    """Give each word the lemma on which most of its ties agree.

    A tie to a form leads on to that form's lemma, which is ``known`` or is settled first. The
    surest word is always settled next, so no tie can lead in a circle.
    """
    count, forms, listed = trial.candidates.count, trial.forms, trial.candidates.listed
    is_open = trial.candidates.is_tie & ~listed[trial.ties.word]
    rows = np.flatnonzero((trial.chances > _NEGLIGIBLE) & is_open)
    followers: dict[int, list[tuple[int, float]]] = {}
    columns = trial.ties.word[rows], trial.ties.base[rows], trial.chances[rows]
    for word, base, chance in zip(*(each.tolist() for each in columns), strict=True):
        followers.setdefault(base, []).append((word, chance))
    alone = np.where(listed[:count], 1, trial.chances[:count]).tolist()
    votes = [{forms[word]: chance} for word, chance in enumerate(alone)]
    chosen: dict[int, str] = {}

    def pass_on(base: int, lemma: Lemma) -> None:
        for word, chance in followers[base]:
            own = votes[word]
            own[lemma.sounds] = own.get(lemma.sounds, 0) + chance * lemma.chance**0.5

    for base in (base for base in followers if base >= count):
        pass_on(base, known(forms[base]) or Lemma(forms[base], 1.0))
    queue = [min([(-v, word, s) for s, v in own.items()]) for word, own in enumerate(votes)]
    heapq.heapify(queue)
    while queue:
        worse, word, sounds = heapq.heappop(queue)
        if word not in chosen:
            chosen[word] = sounds
            if word in followers:
                pass_on(word, Lemma(sounds, -worse))
                for other, _ in followers[word]:
                    heapq.heappush(queue, (-votes[other][sounds], other, sounds))
    return [Lemma(chosen[word], min(votes[word][chosen[word]], 1)) for word in range(count)]
