"""Files with several languages, tiers or markers, and the choice among them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple, NoReturn

from isogloss.core.errors import InputError, Remedy
from isogloss.formats.languages import same_language, spelled_tag

Row = dict[str, list[str]]
"""Texts that say the same thing, under the names of their tiers."""

ANY = "*"
"""The language of a tier that holds whichever language the file is about."""

_LISTED = 40


class Grammar(NamedTuple):
    """A lexicon's entry in one part of speech, as it is written. The headword is its first form."""

    forms: Row
    glosses: Row
    part_of_speech: str
    morph_type: str = ""


@dataclass(frozen=True)
class Tiers:
    """``languages`` gives the language of some tiers. Without it, their names are language tags."""

    noun: str
    rows: list[Row]
    languages: Mapping[str, str] | None = None
    grammar: Sequence[Grammar] = ()

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(name for row in self.rows for name, texts in row.items() if any(texts))

    def choose(self, codes: Sequence[str], named: str, path: object) -> list[list[str]]:
        """The tiers of each language: those ``named`` after ``#``, or those that fit its code."""
        if named:
            parts = named.split(":") if len(codes) > 1 else [named]
            if len(parts) != len(codes):
                self._refuse(f"{named!r} must name a tier for each language", codes, path)
            return [self._named(part, codes, path) for part in parts]
        chosen = [self._of_language(code) for code in codes]
        for code, names in zip(codes, chosen, strict=True):
            if not names or chosen.count(names) > 1:
                self._refuse(f"it is unclear what to read as {code or 'the text'}", codes, path)
        return chosen

    def _named(self, names: str, codes: Sequence[str], path: object) -> list[str]:
        chosen = []
        for wanted in [names] if names in self.counts else names.split(","):
            pattern = wanted.strip().lstrip("\\").lower()
            # ELAN's tiers of several speakers are called "tx@Ana" and "tx@Ben".
            found = [name for name in self.counts if name == wanted] or [
                name
                for name in self.counts
                if fnmatchcase(name.lower(), pattern) or name.lower().startswith(f"{pattern}@")
            ]
            if not found:
                self._refuse(f"there is no text under {wanted!r}", codes, path)
            chosen += found
        return list(dict.fromkeys(chosen))

    def _of_language(self, code: str) -> list[str]:
        known = {name: name for name in self.counts} if self.languages is None else self.languages
        tags = {name: spelled_tag(tag) for name, tag in known.items() if name in self.counts}
        if not code:
            return list(self.counts) if len(self.counts) == 1 else []
        fitting = [name for name, tag in tags.items() if same_language(tag, code)]
        if not fitting and not any(same_language(tag, code) for tag in known.values()):
            return [name for name, tag in tags.items() if tag == ANY]
        exact = [name for name in fitting if tags[name] == spelled_tag(code)]
        if exact and "-" in spelled_tag(code):
            return exact
        # Varieties that take turns, as en-US and en-GB do in a memory, are read together.
        if all(sum(any(row.get(name, ())) for name in fitting) < 2 for row in self.rows):
            return fitting
        plain = exact or [name for name in fitting if "-" not in tags[name]]
        return plain if len(plain) == 1 else []

    def _refuse(self, problem: str, codes: Sequence[str], path: object) -> NoReturn:
        tags = {name: f", in {tag}" for name, tag in (self.languages or {}).items() if tag != ANY}
        commonest = self.counts.most_common(_LISTED)
        listed = [f"{name} ({count:,}{tags.get(name, '')})" for name, count in commonest]
        more = " and more" if len(self.counts) > _LISTED else ""
        spelling = ":".join("NAME" for _ in codes)
        order = f", with {codes[0]} first" if len(codes) > 1 else ""
        raise InputError(
            f"{path}: {problem}. Its {self.noun} are: {', '.join(listed)}{more}.",
            Remedy.TIERS,
            path=path,
            tiers=spelling,
            order=order,
        )


def texts(row: Row, names: Sequence[str]) -> list[str]:
    return [text for name in names for text in row.get(name, ()) if text]
