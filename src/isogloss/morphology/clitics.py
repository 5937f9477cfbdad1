"""Short words that are written onto another with a sign, as in l'Esprit, n'olusujja and king's."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

_SIGN = "['’ʼ=]"  # A hyphen also joins compounds, so what follows one is judged as any affix is.
_BEFORE = re.compile(rf"(\w{{1,6}}?{_SIGN})(\w.*)").fullmatch
_AFTER = re.compile(rf"(.*\w)({_SIGN}\w{{1,4}})").fullmatch
_HAS_SIGN = re.compile(_SIGN).search
_LEAST_HOSTS = 4
_LEAST_SHARE = 0.5  # Where the sign is a letter, as in Swahili ng'ombe, the rest is seldom a word.


@dataclass(frozen=True)
class Clitics:
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()

    @classmethod
    def of(cls, words: Collection[str]) -> "Clitics":
        signed = [word for word in words if _HAS_SIGN(word)]
        return cls(
            _usual((found.groups() for found in map(_BEFORE, signed) if found), words),
            _usual((found.groups()[::-1] for found in map(_AFTER, signed) if found), words),
        )

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.before + self.after)

    def split(self, word: str) -> tuple[str, str, str]:
        """Return what leans on the word's front, its host, and what leans on its back."""
        before = after = ""
        if _HAS_SIGN(word):
            found = _AFTER(word)
            if found and found[2] in self._known and len(found[2]) <= len(found[1]):
                word, after = found.groups()
            if (found := _BEFORE(word)) and found[1] in self._known:
                before, word = found.groups()
        return before, word, after


def _usual(cuts: Iterable[tuple[str, ...]], words: Collection[str]) -> tuple[str, ...]:
    """A clitic is shorter than its hosts, which tells it from a compound's member."""
    uses, hosts = Counter[str](), Counter[str]()
    for clitic, host in cuts:
        uses[clitic] += 1
        hosts[clitic] += len(host) >= max(len(clitic), 3) and host in words
    usual = (each for each, count in hosts.items() if count >= _LEAST_SHARE * uses[each])
    return tuple(sorted(each for each in usual if hosts[each] >= _LEAST_HOSTS))
