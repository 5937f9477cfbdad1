"""Tells a dictionary's own words from those that only the spelling rule takes for them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations

from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon

_FEWEST_PAIRS, _MOST_TWINS = 10, 10


@dataclass(frozen=True)
class Headwords:
    """``entries`` has each headword as ``language`` spells it, which may not be as it is listed."""

    language: Language
    entries: Lexicon

    def varied_by(self, typed: str, spelling: str) -> str | None:
        """Return the headword of a listed ``spelling``, if that was typed with other letters."""
        tokenizer = self.language.tokenizer
        rule, headwords = tokenizer.spelling, self._as_listed.get(spelling, [spelling])
        if not (rule.same or rule.similar):
            return None
        written = " ".join(tokenizer.split(typed))
        return headwords[0] if all(rule.is_variant(written, each) for each in headwords) else None

    @cached_property
    def _as_listed(self) -> dict[str, list[str]]:
        listed: dict[str, list[str]] = {}
        for word in self.language.tokenizer.spelling.headwords:
            listed.setdefault(self.language.spell(word), []).append(word)
        return listed

    @cached_property
    def chance(self) -> float | None:
        """How often a headword's translation is also that of another which is a variant of it."""
        rule, twins = self.language.tokenizer.spelling, dict[str, dict[str, set[str]]]()
        for spelling, senses in self.entries.translations().items():
            for word in self._as_listed.get(spelling, [spelling]):
                twins.setdefault(rule.loose_key(word), {})[word] = set(senses)
        shares = [
            len(group[word] & group[other]) / len(group[other])
            for group in twins.values()
            for word, other in permutations(islice(group, _MOST_TWINS), 2)
            if rule.is_variant(word, other)
        ]
        # By the rule of succession, so that no number of pairs makes it certain.
        return (sum(shares) + 1) / (len(shares) + 2) if len(shares) >= _FEWEST_PAIRS else None
