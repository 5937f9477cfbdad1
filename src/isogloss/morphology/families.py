"""From the chances of single ties to one lemma for each word."""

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

    A tie to a form leads on to that form's lemma, which is ``known`` or is settled first: words
    go in the order of their chances to be lemmas, so no tie can lead in a circle.
    """
    count, forms, listed = trial.candidates.count, trial.forms, trial.candidates.listed.tolist()
    rows = np.flatnonzero((trial.chances > _NEGLIGIBLE) & trial.candidates.is_tie)
    ties: list[list[tuple[int, float]]] = [[] for _ in range(count)]
    columns = trial.ties.word[rows], trial.ties.base[rows], trial.chances[rows]
    for word, base, chance in zip(*(each.tolist() for each in columns), strict=True):
        ties[word].append((base, chance))
    settled = {row: Lemma(forms[row], 1.0) for row in range(count) if listed[row]}
    for row in np.unique(columns[1][columns[1] >= count]).tolist():
        settled[row] = known(forms[row]) or Lemma(forms[row], 1.0)
    alone = trial.chances[:count].tolist()
    for word in np.argsort(-trial.chances[:count], kind="stable").tolist():
        if listed[word]:
            continue
        votes, undecided = {forms[word]: alone[word]}, 0.0
        for base, chance in ties[word]:
            if base in settled:
                lemma = settled[base]
                votes[lemma.sounds] = votes.get(lemma.sounds, 0) + chance * lemma.chance**0.5
            else:
                undecided += chance
        chosen = max(votes, key=votes.__getitem__)
        settled[word] = Lemma(chosen, votes[chosen])
    return [settled[word] for word in range(count)]
