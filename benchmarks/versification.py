"""Pairs Bibles in each standard versification with English, and counts right and wrong pairs.

python benchmarks/versification.py DATA

The Bibles are generated from Paratext's own tables in DATA/field/versification, with none of the
library's code. A verse's text names its places in the originals, and is as long as those are, give
or take a fifth. A pair is wrong if its sides share no place. A verse is found if it is paired with
all the English verses that share one with it.

It fails on a wrong pair, or if under 99% of the 66 books are found. Single books are exempt, as
NEH 7:68 and ISA 64:1 pair rightly by number there, which the English table does not say.
"""

import argparse
import logging
import random
import re
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from isogloss.core.errors import InputError
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source

SCHEMES = "org", "lxx", "vul", "eng", "rsc", "rso"
VERSES = re.compile(r"(\w{3}) (\d+):(\d+)[a-z]?(?:-(\d+))?")
PLACE = re.compile(r"\w{3}\.\d+\.\d+")

Bible = dict[str, dict[int, dict[int, list[str]]]]  # The places of each book, chapter and verse.


def span(text: str) -> list[str]:
    book, chapter, first, last = VERSES.search(text).groups()
    return [f"{book}.{chapter}.{verse}" for verse in range(int(first), int(last or first) + 1)]


def read_scheme(path: Path) -> Bible:
    ends, moves, omitted = {}, defaultdict(list), set()
    for whole in path.read_text("utf-8-sig").splitlines():
        line = whole.removeprefix("#!").partition("#")[0].strip()
        if "=" in line:
            verses, places = map(span, line.split("="))
            places *= len(verses) if len(places) == 1 else 1
            for verse, place in zip(verses, places, strict=False):
                moves[verse].append(place)
        elif line.startswith("-"):
            omitted.update(span(line))
        elif line[:1].isalnum():
            ends[line[:3]] = [int(part.split(":")[1]) for part in line.split()[1:]]
    return {
        book: {
            chapter: {
                verse: moves.get(key, [key])
                for verse in range(1, last + 1)
                if (key := f"{book}.{chapter}.{verse}") not in omitted
            }
            for chapter, last in enumerate(lasts, 1)
        }
        for book, lasts in ends.items()
    }


@cache
def length_of(place: str) -> float:
    return random.Random(place).lognormvariate(4.7, 0.4)


def write_bible(bible: Bible, folder: Path, declared: str | None) -> Path:
    folder.mkdir()
    noise = random.Random(folder.name)
    for book, chapters in bible.items():
        lines = [f"\\id {book}"]
        for chapter, verses in chapters.items():
            lines += [f"\\c {chapter}", "\\p"]
            for verse, places in verses.items():
                length = round(sum(map(length_of, places)) * noise.uniform(0.8, 1.2))
                text = f"<{book}-{chapter}-{verse}> {' '.join(places)} ".ljust(length, "x")
                lines.append(f"\\v {verse} {text}")
        (folder / f"{book}.SFM").write_text("\n".join(lines), "utf-8")
    if declared:
        setting = f"<Versification>{SCHEMES.index(declared) + 1}</Versification>"
        (folder / "Settings.xml").write_text(f"<ScriptureText>{setting}</ScriptureText>", "utf-8")
    return folder


def verses_of(bible: Bible) -> dict[str, list[str]]:
    return {
        f"{book}-{chapter}-{verse}": places
        for book, chapters in bible.items()
        for chapter, verses in chapters.items()
        for verse, places in verses.items()
    }


def score(bible: Bible, english: Bible, scheme: str, is_declared: bool) -> tuple[int, int, int]:
    """Wrong pairs, verses found, and verses that have a translation."""
    holders = defaultdict(set)
    for verse, places in verses_of(english).items():
        for place in places:
            holders[place].add(verse)
    right = {
        verse: partners
        for verse, places in verses_of(bible).items()
        if (partners := set().union(*(holders[place] for place in places)))
    }
    with tempfile.TemporaryDirectory() as folder:
        sides = (
            write_bible(bible, Path(folder, "other"), scheme if is_declared else None),
            write_bible(english, Path(folder, "english"), "eng" if is_declared else None),
        )
        try:
            pairs = list(filter(all, read_parallel(Source.of(sides), ("und", "en"))))
        except InputError:
            pairs = []
    wrong = found = 0
    for pair in pairs:
        ours, theirs = (set(re.findall("<(.*?)>", text)) for text in pair)
        wrong += set(PLACE.findall(pair[0])).isdisjoint(PLACE.findall(pair[1]))
        found += sum(verse in right and right[verse] <= theirs for verse in ours)
    return wrong, found, len(right)


def only(bible: Bible, books: list[str]) -> Bible:
    return {book: bible[book] for book in books if book in bible}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", default=["bible", "all", "old", "new", "books"])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    folder = arguments.data / "field" / "versification"
    bibles = {scheme: read_scheme(folder / f"{scheme}.vrs") for scheme in SCHEMES}
    books = list(bibles["eng"])
    parts = {
        "bible": [books[:66]],
        "all": [books],  # With the deuterocanon, and whatever else the English table lists.
        "old": [books[:39]],
        "new": [books[39:66]],
        "books": [[book] for book in books[:66]],
    }
    has_failed = False
    print("part   scheme  declared  wrong   found      of   share")
    for part in arguments.parts:
        for scheme, bible in bibles.items():
            for is_declared in (True, False):
                scores = [
                    score(only(bible, some), only(bibles["eng"], some), scheme, is_declared)
                    for some in parts[part]
                ]
                wrong, found, right = map(sum, zip(*scores, strict=True))
                counts = f"{wrong:5} {found:7,} {right:7,} {found / right:7.2%}"
                print(f"{part:6} {scheme:7} {is_declared!s:9} {counts}", flush=True)
                has_failed |= part != "books" and wrong > 0
                has_failed |= part == "bible" and found < 0.99 * right
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
