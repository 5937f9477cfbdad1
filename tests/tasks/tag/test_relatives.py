"""The forms of a lemma share their votes on a plain tag."""

import numpy as np

from isogloss.morphology.model import Tie
from isogloss.tasks.tag.carry.lexemes import CAPITAL, LOWER, Lexemes
from isogloss.tasks.tag.carry.plain import plain_evidence
from isogloss.tasks.tag.carry.votes import Votes

SPELLINGS = np.array(["soma", "alisoma", "kisomo", "soma", "kitabu", "vitabu", "meza"], object)
LEMMAS = ["soma", "soma", "soma", "soma", "kitabu", "kitabu", "meza"]


def test_a_form_with_no_votes_follows_its_relatives_unless_it_is_a_name():
    """Only soma and kisomo are linked, and only kitabu is in the dictionary."""
    ones, none = np.ones(7, int), np.zeros((7, 2), np.float32)
    cases = np.where(np.arange(7) == 3, CAPITAL, LOWER)
    lexemes = Lexemes(np.arange(7), ones, cases, SPELLINGS, none, none)
    votes = Votes(none.copy(), none, none.copy())
    votes.linked[0, 0], votes.linked[2, 1], votes.listed[4, 1] = 20, 20, 1

    def first_tag(chances):
        ties = list(map(Tie, LEMMAS, chances))
        return plain_evidence(votes, none + 0.5, lexemes, ties, ["A", "B"], np.full(2, 0.5))[0][
            :, 0
        ]

    _, form, own_votes, name, _, plural, alone = first_tag([1, 0.9, 0.1, 1, 1, 0.9, 1])
    assert form > 0.8 and plural < 0.2 and own_votes < 0.01 and name == alone == 0.5
    assert first_tag([1, 0, 0, 1, 1, 0, 1])[[1, 5]].tolist() == [0.5, 0.5]
