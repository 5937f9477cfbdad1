"""Real parallel texts, and faults to plant in them."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import regex
from harness import SMALL_LANGUAGES, read_lines

from isogloss.inputs.parallel import parallel_sources, read_rows

TESTAMENTS = {
    "wol": "wolof/wol.usfm.tar.xz",
    "swh": "swahili/swh.usfm.tar.xz",
    "amo": "usfm/amo.usfm.tar.xz",
}
ENGLISH = "wolof/eng-web.usfm.tar.xz"
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*")

Pairs = list[tuple[str, str]]


def text(data: Path, name: str) -> Pairs:
    """A Testament by its code; a small language's lines as "lug-lines"; or one of XL-WA's."""
    logging.getLogger("isogloss").setLevel(logging.ERROR)
    code = name.removesuffix("-lines")
    if name in TESTAMENTS:
        sides = {code: data / "field" / TESTAMENTS[code], "en": data / "field" / ENGLISH}
    elif code in SMALL_LANGUAGES:
        sides = {c: data / "lowres" / code / f"parallel.{c}.txt.xz" for c in (code, "en")}
    else:
        files = sorted((data / "lowres" / "xl-wa").glob(f"en-{code}.*"))
        rows = [line.split("\t") for path in files for line in read_lines(path)]
        return [(row[1], row[0]) for row in rows]
    return [row[:2] for row in read_rows(parallel_sources(sides), (code, "en"))]


class Planter:
    """Changes a copy of the lines. No line is changed twice."""

    def __init__(self, pairs: Pairs, seed: int) -> None:
        self.clean, self.pairs, self.random = pairs, list(pairs), Random(seed)
        self.free = [at for at, pair in enumerate(pairs) if all(pair) and len(set(pair)) == 2]
        self.random.shuffle(self.free)
        self.counts = Counter(word.lower() for own, _ in pairs for word in WORD.findall(own))
        self.letters = [*"".join(WORD.findall(" ".join(own for own, _ in pairs[:500]).lower()))]
        self.by_length = sorted(self.free, key=lambda at: len(pairs[at][0]))
        self.planted: dict[str, dict[int, str]] = {}
        self.meant: dict[str, str] = {}  # For each misspelling.

    def plant(
        self, kind: str, count: int, change: Callable[[int], str | None], side: int = 0
    ) -> None:
        """``change`` gives a line's new text, or None if the line does not suit it."""
        done = self.planted.setdefault(kind, {})
        wanted = len(done) + count
        for at in list(self.free):
            if len(done) < wanted and (new := change(at)):
                pair = self.pairs[at]
                self.pairs[at], done[at] = (pair[0], new) if side else (new, pair[1]), new
        self.free = [at for at in self.free if at not in done]

    def words(self, at: int, side: int = 0) -> list[str]:
        return self.clean[at][side].split()

    def third_cut(self, at: int) -> str | None:
        """A third of the words are cut, in one run, neither first nor last."""
        if len(words := self.words(at)) < 12:
            return None
        size = len(words) // 3
        start = self.random.randrange(1, len(words) - size)
        return " ".join(words[:start] + words[start + size :])

    def another_line(self, at: int) -> str | None:
        """Another line of about the same length."""
        if len(self.words(at)) < 12:
            return None
        rank = self.by_length.index(at)
        near = self.by_length[max(rank - 20, 0) : rank + 21]
        other = self.clean[self.random.choice(near)][0]
        return other if other != self.clean[at][0] else None

    def inner_slip(self, at: int) -> str | None:
        """An inner letter of a word of five or more, which the text has at least three times."""
        if len(self.words(at)) < 12:
            return None
        return self.misspelled(at, 5, 3, lambda word: self.slips(word, 1))

    def slips(self, word: str, margin: int) -> Iterator[str]:
        """A letter dropped, doubled, changed, and swapped with the next."""
        at = self.random.randrange(margin, len(word) - margin)
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + after
        yield before + 2 * letter + after
        yield before + self.random.choice(sorted(set(self.letters))) + after
        yield before + after[:1] + letter + after[1:]

    def misspelled(
        self, at: int, shortest: int, fewest: int, slips: Callable[[str], Iterator[str]]
    ) -> str | None:
        line = self.clean[at][0]
        found = [
            each
            for each in WORD.finditer(line)
            if len(each[0]) >= shortest and self.counts[each[0].lower()] >= fewest
        ]
        if not found:
            return None
        word = self.random.choice(found)
        new = self.random.choice([*slips(word[0])])
        if new.lower() in self.counts or not WORD.fullmatch(new):
            return None
        self.counts[new.lower()], self.meant[new.lower()] = 0, word[0].lower()
        return line[: word.start()] + new + line[word.end() :]


def as_in_the_trials(pairs: Pairs, seed: int, count: int = 60) -> Planter:
    planter = Planter(pairs, seed)
    planter.plant("omission", count, planter.third_cut)
    planter.plant("mismatch", count, planter.another_line)
    planter.plant("spelling", count, planter.inner_slip)
    return planter


def clauses_cut(pairs: Pairs, seed: int, count: int = 60) -> Planter:
    """Omissions that leave a fluent line: the clause nearest to a third of the words."""
    planter = Planter(pairs, seed)

    def cut(at: int) -> str | None:
        words = planter.words(at)
        stops = [0, *(at + 1 for at, word in enumerate(words) if not word[-1].isalnum())]
        runs = [(a, b) for a, b in pairwise(stops) if len(words) / 4 <= b - a <= len(words) / 2]
        if len(words) < 12 or not runs:
            return None
        start, end = min(runs, key=lambda run: abs(3 * (run[1] - run[0]) - len(words)))
        return " ".join(words[:start] + words[end:])

    planter.plant("omission", count, cut)
    return planter


def terms_replaced(pairs: Pairs, seed: int, terms: list[str]) -> Planter:
    """A term's usual rendering is the word that shares its lines best, by Dice's coefficient."""
    planter = Planter(pairs, seed)
    bags = [set(WORD.findall(own.lower())) for own, _ in pairs]
    having = Counter(word for bag in bags for word in bag)
    others = [word for word, count in planter.counts.items() if count >= 5 and len(word) >= 4]
    for term in terms:
        has_term = regex.compile(rf"\b{term}(e?[sd])?\b", regex.IGNORECASE).search
        lines = {at for at, (_, english) in enumerate(pairs) if has_term(english)}
        shared = Counter(word for at in sorted(lines) for word in sorted(bags[at]))
        usual = max((n / (having[word] + len(lines)), word) for word, n in shared.items())[1]
        new = planter.random.choice(others)

        pattern = regex.compile(rf"(?<![\w'’-]){usual}(?![\w'’-])", regex.IGNORECASE)
        changed = {at: pattern.sub(new, pairs[at][0]) for at in lines}
        planter.plant(term, 1, {at: t for at, t in changed.items() if t != pairs[at][0]}.get)
    return planter


def spoiled(pairs: Pairs, seed: int) -> Planter:
    """A fifth of the lines, in four equal parts, each on either side."""
    planter = Planter(pairs, seed)
    for side in 0, 1:

        def other(at: int, side: int = side) -> str:
            return pairs[planter.random.choice(planter.by_length)][side]

        def halved(at: int, side: int = side) -> str:
            words = planter.words(at, side)
            return " ".join(words[: len(words) // 2])

        changes = {
            "misaligned": other,
            "copied": lambda at, side=side: pairs[at][1 - side],
            "halved": halved,
            "extra sentence": lambda at, side=side: f"{pairs[at][side]} {other(at)}",
        }
        for kind, change in changes.items():
            planter.plant(kind, len(pairs) // 40, change, side)
    return planter


def varied(pairs: Pairs, seed: int, share: float) -> Planter:
    """Faults to learn from: of every size, at any place, on either side, and often whole clauses.

    So the judgement cannot lean on the size or the ragged edges of the cuts that it is tested on.
    """
    planter, count = Planter(pairs, seed), int(share * len(pairs) / 10) + 1
    random, usual_length = planter.random, sum(len(own.split()) for own, _ in pairs) / len(pairs)

    def piece(words: list[str]) -> tuple[int, int]:
        """Any run of words that leaves a third of them, or now and then any run of clauses."""
        stops = [0, *(at + 1 for at, word in enumerate(words) if not word[-1].isalnum())]
        runs = [
            [(a, b) for a, b in combinations(places, 2) if 3 <= b - a <= 2 * len(words) / 3]
            for places in (stops, range(len(words) + 1))
        ]
        clauses, any_run = (
            [run for run in each if 6 * (run[1] - run[0]) >= len(words)] for each in runs
        )
        return random.choice(clauses if clauses and random.random() < 0.25 else any_run)

    for side, (fewer, more) in enumerate([("omission", "addition"), ("addition", "omission")]):

        def cut(at: int, side: int = side) -> str | None:
            words = planter.words(at, side)  # A longer line has more room for a mistake.
            if len(words) < 6 or random.random() > len(words) / (2 * usual_length):
                return None
            start, end = piece(words)
            return " ".join(words[:start] + words[end:])

        def added(at: int, side: int = side) -> str | None:
            words, more = planter.words(at, side), planter.words(random.choice(planter.free), side)
            more = more[slice(*piece(more))] if len(more) > 12 and random.random() < 0.5 else more
            place = random.choice([0, len(words), len(words), random.randrange(len(words))])
            is_felt = len(more) >= max(3, len(words) / 4)
            return " ".join(words[:place] + more + words[place:]) if is_felt else None

        def another(at: int, side: int = side) -> str | None:
            rank = planter.by_length.index(at) + random.randint(-30, 30)
            of_like_length = planter.by_length[rank % len(planter.by_length)]
            near = (at + random.choice([-9, -5, 5, 9])) % len(pairs)
            new = pairs[random.choice([of_like_length, near, random.choice(planter.free)])][side]
            return new if new != pairs[at][side] else None

        planter.plant(fewer, 3 * count, cut, side)
        planter.plant(more, count, added, side)
        planter.plant("mismatch", count, another, side)

    def any_slip(word: str) -> Iterator[str]:
        yield from planter.slips(word, 0)
        at = random.randrange(len(word))
        yield word[:at] + random.choice(planter.letters) + word[at + random.randint(0, 1) :]

    planter.plant("spelling", 3 * count, lambda at: planter.misspelled(at, 4, 2, any_slip))
    _compete(planter, count // 2, any_slip)
    return planter


def _compete(planter: Planter, count: int, slips: Callable[[str], Iterator[str]]) -> None:
    """Give some words a second spelling in a part of their uses: by a habit, or by a slip."""
    random, rivals = planter.random, {}
    accented, doubled = random.choices(planter.letters, k=2)
    habits = [(accented, unicodedata.normalize("NFC", accented + "\u0323")), (doubled, 2 * doubled)]
    common = [word for word, uses in planter.counts.items() if uses >= 6 and len(word) >= 4]
    for word in random.sample(common, min(count, len(common))):
        old, new = random.choice(habits)
        by_habit = new.join(word.rsplit(old, 1))
        rival = by_habit if by_habit != word else random.choice([*slips(word)])
        if rival not in planter.counts and WORD.fullmatch(rival):
            rivals[word], planter.meant[rival] = (rival, 0.4 * random.random() ** 2), word

    def respelled(found: regex.Match) -> str:
        rival, share = rivals.get(found[0].lower(), ("", 0))
        if random.random() >= share:
            return found[0]
        return rival.capitalize() if found[0].istitle() else rival

    planter.pairs = [(WORD.sub(respelled, own), other) for own, other in planter.pairs]
