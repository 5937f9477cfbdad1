"""The project's sentences, indexed by word, with the links between their two sides."""

import json
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from sqlite3 import Connection
from typing import Any, NamedTuple

from isogloss.apps.review.database import quoted
from isogloss.space.language import Language

MAX_UNPAIRED = 200_000
"""Lines of each language's untranslated text that are kept as examples."""

MAX_COUNTED = 50_000
"""Sentences that one look-up reads."""

PAGE = 20
_LONGEST_LINE = 600
_FAR_COMMONER = 4
_SIDES = ("source", "target")

Languages = tuple[Language, Language]
Links = Sequence[tuple[int, int]]


class Line(NamedTuple):
    """A row of the table of sentences."""

    source_words: str
    target_words: str
    source: str
    target: str
    verse: str
    links: str


class Hit(NamedTuple):
    """One use of a word: its places, and those of its ``rendering``, None if untranslated."""

    texts: tuple[str, str]
    places: tuple[Sequence[int], Sequence[int]]
    rendering: str | None
    verse: str


def rows(
    languages: Languages,
    pairs: Sequence[tuple[str, str, str]],
    links: Iterable[Links],
    unpaired: Sequence[Iterable[str]],
) -> Iterator[Line]:
    """Yield the rows for `fill`, translated sentences first. ``unpaired`` has blocks of text."""
    sources, targets = (islice(_lines(blocks), MAX_UNPAIRED) for blocks in unpaired)
    texts = chain(pairs, ((line, "", "") for line in sources), (("", line, "") for line in targets))
    for (*both, verse), linked in zip(texts, chain(links, repeat(())), strict=False):
        words = (" ".join(each.tokenizer(text)) for each, text in zip(languages, both, strict=True))
        yield Line._make([*words, *both, verse, json.dumps(linked, separators=(",", ":"))])


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        for line in filter(None, map(str.strip, block.split("\n"))):
            yield from textwrap.wrap(line, _LONGEST_LINE) if len(line) > _LONGEST_LINE else [line]


def fill(tables: Connection, sentences: Iterable[Line]) -> None:
    tables.execute("DELETE FROM sentences")
    tables.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?)", sentences)


def hits(tables: Connection, side: int, words: list[str], limit: int = MAX_COUNTED) -> list[Hit]:
    """Find a word or phrase. The index ignores ASCII case and punctuation, so each is checked."""
    match = f"{_SIDES[side]}_words: {quoted(' '.join(words))}"
    select = "SELECT * FROM sentences WHERE sentences MATCH ? ORDER BY rowid LIMIT ?"
    uses = []
    for row in tables.execute(select, [match, limit]) if words else ():
        own, other, links = row[side].split(), row[1 - side].split(), json.loads(row["links"])
        for start in (at for at, word in enumerate(own) if word == words[0]):
            if own[start : start + len(words)] == words:
                places = range(start, start + len(words))
                linked = sorted({link[1 - side] for link in links if link[side] in places})
                uses.append((row, places, other, linked))
    counts = Counter(tuple(other[at] for at in linked) for *_, other, linked in uses)
    found = []
    for row, places, other, linked in uses:
        linked = _steadied(linked, other, counts)
        rendering = " ".join(other[at] for at in linked) if other else None
        both = (linked, places) if side else (places, linked)
        found.append(Hit((row["source"], row["target"]), both, rendering, row["verse"]))
    return found


def _steadied(linked: list[int], other: list[str], counts: Counter[tuple[str, ...]]) -> list[int]:
    """A stray or missing link would show as a rendering of its own, and a term as inconsistent.

    So a far commoner rendering wins, if it is part of this one, or is there where none was found.
    """
    best = max(linked or range(len(other)), key=lambda at: counts[other[at],], default=None)
    own = counts[tuple(other[at] for at in linked)]
    return [best] if best is not None and counts[other[best],] >= _FAR_COMMONER * own else linked


def renderings(found: Iterable[Hit]) -> list[tuple[str, int]]:
    """Count each rendering, the commonest first. An empty one, with no link, comes last."""
    counts = Counter(hit.rendering for hit in found if hit.rendering is not None)
    return sorted(counts.most_common(), key=lambda each: not each[0])


def examples(found: Iterable[Hit], wanted: Sequence[str], each: int = 4) -> list[Hit]:
    """Choose short sentences for each ``wanted`` rendering, and a few for any other."""
    groups: dict[tuple[int, bool], list[Hit]] = defaultdict(list)
    distinct = {hit.texts: hit for hit in found}.values()
    # About a line: shorter ones are often headings, which show little of a word's use.
    for hit in sorted(distinct, key=lambda hit: abs(len(hit.texts[0]) - 60)):
        rank = wanted.index(hit.rendering) if hit.rendering in wanted else len(wanted)
        groups[rank + (hit.rendering is None), not hit.rendering].append(hit)
    return [hit for key in sorted(groups) for hit in groups[key][:each]]


def shown(hit: Hit, languages: Languages) -> dict[str, Any]:
    """Cut each side into pieces, of which the second, the fourth and so on are to be marked."""
    sides = map(_pieces, hit.texts, hit.places, languages)
    return dict(zip(_SIDES, sides, strict=True)) | {"rendering": hit.rendering, "verse": hit.verse}


def _pieces(text: str, places: Sequence[int], language: Language) -> list[str]:
    pieces, at = [], 0
    for place, token in enumerate(language.tokenizer.tokens(text) if places else ()):
        if place in places:
            pieces += [text[at : token.start], text[max(at, token.start) : token.end]]
            at = token.end
    return [*pieces, text[at:]] if text else []
