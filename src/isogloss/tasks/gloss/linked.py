"""What the parallel text says of a word, and of the other forms of its lexeme."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair

_FEWEST_LINKS = 5
_LEAST_SHARE = 0.25  # Of the word's uses in the parallel text.
_TIMES_COMMONER = 4
_MOST_FORMS = 30


class Linked:
    def __init__(self, space: Space, pair: LanguagePair) -> None:
        ranking = space.models.ranking(pair)
        self._evidence = ranking.evidence if ranking else None
        self._space, self._pair = space, pair
        self.links = lru_cache(1 << 12)(self._links)

    def _links(self, word: str) -> tuple[dict[str, float], float]:
        """Return the word's links with each translation, and its uses."""
        evidence, targets = self._evidence, self._space[self._pair[1]].words
        if not evidence or (row := evidence.index.get(word)) is None:
            return {}, 0.0
        span = slice(*evidence.link_starts[row : row + 2])
        found = (targets[at] for at in evidence.link_targets[span].tolist())
        counts = evidence.link_counts[span].tolist()
        return dict(zip(found, counts, strict=True)), float(evidence.tokens[row])

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        evidence, families = self._evidence, dict[str, list[str]]()
        words = (
            [w for w, n in zip(evidence.words, evidence.tokens, strict=True) if n]
            if evidence
            else []
        )
        for word, lemma in zip(
            words, self._space.morphology(self._pair[0]).lemmas(words), strict=True
        ):
            families.setdefault(lemma, []).append(word)
        return families

    def of_relatives(self, word: str, lemma: str) -> tuple[dict[str, float], float]:
        """As `links`, for the lexeme's other forms. A common one counts for less than its uses."""
        pooled, total = dict[str, float](), 0.0
        for form in self._families.get(lemma, ())[:_MOST_FORMS]:
            if form != word:
                links, uses = self.links(form)
                weight, total = uses**-0.5, total + uses**0.5
                for each, count in links.items():
                    pooled[each] = pooled.get(each, 0) + weight * count
        return pooled, total

    def share(self, word: str, senses: Sequence[str]) -> float | None:
        """The share of a word's uses that have one of its senses, if it has enough to tell."""
        links, uses = self.links(word)
        return self._count(links, senses) / uses if uses >= _FEWEST_LINKS else None

    def missing_sense(self, word: str, senses: Sequence[str]) -> str | None:
        """Return the word's usual translation, if it is far commoner than all of ``senses``."""
        links, uses = self.links(word)
        usual = max(links, key=links.__getitem__, default="")
        if links.get(usual, 0) < max(_FEWEST_LINKS, _LEAST_SHARE * uses):
            return None
        return usual if links[usual] >= _TIMES_COMMONER * self._count(links, senses) else None

    def _count(self, links: dict[str, float], senses: Sequence[str]) -> float:
        """The links with any form of any word of the senses."""
        lemmas = self._space.morphology(self._pair[1]).lemmas
        listed = set(lemmas(part for sense in senses for part in (sense, *sense.split())))
        return sum(n for n, own in zip(links.values(), lemmas(links), strict=True) if own in listed)
