"""What proofreading gives: findings, and the renderings of key terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from isogloss.text.lexicon import LanguagePair

Kind = Literal["missing", "mismatch", "omission", "addition", "number", "spelling", "term"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SERIOUS = 0.5  # From this score on, a finding about a whole pair makes the pair unfit to keep.

Place = str | int
Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """``place`` is a reference, or else the ``line``, which counts the pairs from 1.

    ``score`` is from 0 to 1, and orders the findings of one kind. ``texts`` are the two sides as
    they were written, and ``marks`` the start and end of each stretch in them that is concerned.
    The same finding holds at the ``other_places`` too, or at the first of them if they are many.
    """

    kind: Kind
    place: Place
    score: float
    words: tuple[str, ...]
    message: str
    line: int
    texts: tuple[str, str]
    marks: tuple[Spans, Spans] = (), ()
    other_places: tuple[Place, ...] = ()

    @property
    def is_serious(self) -> bool:
        return self.kind not in ("spelling", "term") and self.score >= SERIOUS


class Rendering(NamedTuple):
    """A lexeme or phrase, the lines in which it renders a term, and its commonest forms there."""

    text: str
    lines: int
    forms: tuple[str, ...]


class KeyTerm(NamedTuple):
    """A term of the second language, its lines, and how many of them have no usual rendering."""

    term: str
    lines: int
    renderings: tuple[Rendering, ...]
    departures: int


@dataclass(frozen=True)
class Proofreading(Sequence[Finding]):
    """The findings, surest first. ``counts`` also has those that were too many to list.

    Of the ``lines``, the ``sound`` ones have no serious finding.
    """

    pair: LanguagePair
    findings: list[Finding]
    terms: list[KeyTerm]
    counts: Mapping[Kind, int]
    lines: int
    sound: int

    def __getitem__(self, index: Any) -> Any:
        return self.findings[index]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def of_kind(self, kind: Kind) -> list[Finding]:
        return [each for each in self.findings if each.kind == kind]


def named(place: Place) -> str:
    return place if isinstance(place, str) else f"line {place:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    return f"“{text}”"
