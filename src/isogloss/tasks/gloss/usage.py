"""Finds the senses that the parallel text shows, and that a word's entry lacks."""

from collections.abc import Sequence

from isogloss.space.space import Space
from isogloss.tasks.gloss.forms import same_meaning
from isogloss.text.lexicon import LanguagePair

_FEWEST_LINKS = 5
_LEAST_SHARE = 0.25  # Of the word's uses in the parallel text.
_TIMES_COMMONER = 4


class Usage:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        ranking = space.models.ranking(pair)
        self._evidence = ranking.evidence if ranking else None
        self._targets = space[pair[1]].words

    def missing_sense(self, word: str, senses: Sequence[str]) -> str | None:
        """Return the word's usual translation, if it is far commoner than all of ``senses``."""
        evidence = self._evidence
        if not evidence or (row := evidence.index.get(word)) is None:
            return None
        span = slice(*evidence.link_starts[row : row + 2])
        targets = (self._targets[at] for at in evidence.link_targets[span])
        links = dict(zip(targets, evidence.link_counts[span].tolist(), strict=True))
        usual = max(links, key=links.__getitem__, default="")
        if links.get(usual, 0) < max(_FEWEST_LINKS, _LEAST_SHARE * evidence.tokens[row]):
            return None
        listed = {part for sense in senses for part in (sense, *sense.split())}
        rivals = sum(links.get(each, 0) for each in listed)
        is_new = links[usual] >= _TIMES_COMMONER * rivals and not same_meaning([usual], listed)
        return usual if is_new else None
