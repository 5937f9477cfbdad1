"""The project's sentences, indexed by word, with the links between their two sides."""

import json
import math
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from isogloss.apps.review.database import quoted
from isogloss.space.language import Language

MAX_UNPAIRED = 200_000
"""Lines of each language's untranslated text that are kept as examples."""

MAX_COUNTED = 50_000
"""Uses that one look-up counts."""

PAGE = 20
_LONGEST_LINE = 600
_FAR_COMMONER = 4
_PHRASES = 5  # The commonest renderings, which a part of one may stand for.
_IS_INDEXED = re.compile("[0-9A-Za-z]|[^\0-\x7f]").search
_SIDES = ("source", "target")

Languages = tuple[Language, Language]
Words = tuple[str, ...]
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
    form: str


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


def vocabulary(tables: Connection, side: int) -> list[str]:
    """Return one side's words, the commonest first."""
    lines = tables.execute(f"SELECT {_SIDES[side]}_words FROM sentences")
    counts = Counter(chain.from_iterable(line.split() for (line,) in lines))
    return [word for word, _ in counts.most_common()]


def hits(
    tables: Connection, side: int, phrase: Sequence[set[str]], limit: int = MAX_COUNTED
) -> list[Hit]:
    """Find a ``phrase``, which has the forms that may stand in each of its places."""
    uses = list(islice(_uses(tables, side, phrase), limit))
    counts = Counter(tuple(other[at] for at in linked) for *_, other, linked in uses)
    phrases = [each for each, count in counts.most_common(_PHRASES) if len(each) > 1 and count > 1]
    found = []
    for row, places, other, linked in uses:
        whole = _completed(linked, other, phrases, counts) if len(phrase) > 1 else None
        linked = whole or _steadied(linked, other, counts)
        rendering = " ".join(other[at] for at in linked) if other else None
        both = (linked, places) if side else (places, linked)
        form = " ".join(row[side].split()[places.start : places.stop])
        found.append(Hit((row["source"], row["target"]), both, rendering, row["verse"], form))
    return found


def _uses(
    tables: Connection, side: int, phrase: Sequence[set[str]]
) -> Iterator[tuple[Row, range, list[str], list[int]]]:
    """The index ignores ASCII case and punctuation, so each sentence that it gives is checked."""
    indexed = (forms for forms in phrase if all(map(_IS_INDEXED, forms)))
    match = " AND ".join(f"({' OR '.join(map(quoted, forms))})" for forms in indexed)
    select = "SELECT * FROM sentences WHERE sentences MATCH ? ORDER BY rowid"
    for row in tables.execute(select, [f"{_SIDES[side]}_words: ({match})"]) if match else ():
        own = row[side].split()
        for start in (at for at in range(len(own) - len(phrase) + 1) if own[at] in phrase[0]):
            places = range(start, start + len(phrase))
            if all(own[at] in forms for at, forms in zip(places, phrase, strict=True)):
                links = json.loads(row["links"])
                linked = sorted({link[1 - side] for link in links if link[side] in places})
                yield row, places, row[1 - side].split(), linked


def by_lexeme(found: list[Hit], lemmas: Callable[[list[str]], list[str]]) -> list[Hit]:
    """Renderings that differ only in the forms of their words become the commonest of them."""
    counted = [each for each, _ in renderings(found)]
    words = [word for each in counted for word in each.split()]
    lemma = dict(zip(words, lemmas(words), strict=True))
    firsts: dict[tuple[str, ...], str] = {}
    same = {
        each: firsts.setdefault(tuple(lemma[w] for w in each.split()), each) for each in counted
    }
    return [hit._replace(rendering=hit.rendering and same[hit.rendering]) for hit in found]


def _completed(
    linked: list[int], other: list[str], phrases: list[Words], counts: Counter[Words]
) -> list[int] | None:
    """Links often reach only a part of a phrase. The whole wins, if it is there and is not rare."""
    own = counts[tuple(other[at] for at in linked)]
    for phrase in (each for each in phrases if _FAR_COMMONER * counts[each] >= own):
        for start in range(len(other) - len(phrase) + 1):
            places = range(start, start + len(phrase))
            if tuple(other[start : places.stop]) == phrase and (
                not linked or any(at in places for at in linked)
            ):
                return list(places)
    return None


def _steadied(linked: list[int], other: list[str], counts: Counter[Words]) -> list[int]:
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


def examples(
    found: Iterable[Hit], bears_out: Callable[[Hit], int | None], each: int = 4
) -> list[Hit]:
    """Choose short sentences for each suggestion that one ``bears_out``, and a few others."""
    groups: dict[tuple[float, bool, bool], list[Hit]] = defaultdict(list)
    distinct = {hit.texts: hit for hit in found}.values()
    # About a line: shorter ones are often headings, which show little of a word's use.
    for hit in sorted(distinct, key=lambda hit: abs(len(hit.texts[0]) - 60)):
        rank = math.inf if (place := bears_out(hit)) is None else place
        groups[rank, hit.rendering is None, not hit.rendering].append(hit)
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
