"""Planted terms are found in parallel text, and chance neighbours and passages are not."""

import random

import pytest

import isogloss
from isogloss.text.terms import Term, Terms

PASSAGE = "siri ya jirani yetu iko hapa", "secret of our neighbour lies here"
PLANTED = [
    ("Roho Mtakatifu", "Holy Spirit"),
    ("walimu wa sheria", "scribes"),
    ("chumvi, pilipili", "salt, pepper"),
    ("mwaka 1999", "year 1999"),
    PASSAGE,
]


def word(number, letters):
    return "".join(letters[int(digit)] for digit in f"{number:03}")


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    chance, lines = random.Random(0), []
    for line in range(700):
        numbers = chance.sample(range(300), chance.randint(3, 9))
        units = [(word(n, "abcdefghij"), word(n, "klmnopqrst")) for n in numbers]
        units += [("wa", "of")] * (line % 2) + PLANTED[line % 100 :][:1]
        units[1:] = chance.sample(units[1:], len(units) - 1)
        lines.append(tuple(map(" ".join, zip(*units, strict=True))))
    out = tmp_path_factory.mktemp("terms") / "space"
    isogloss.train(parallel={"sw:en": lines}, dim=32, epochs=1, threads=1, out=out)
    return isogloss.load(out)


def test_only_the_planted_terms_are_kept(space):
    assert space.models.terms_of(("sw", "en")).terms == (
        Term("roho mtakatifu", "holy spirit", 7, 7, "Roho Mtakatifu", "Holy Spirit"),
        Term("walimu wa sheria", "scribes", 7, 7, "walimu wa sheria", "scribes"),
    )
    assert [each.written for each in space.models.terms_of(("en", "sw")).terms] == ["Holy Spirit"]


def test_the_longest_term_wins_and_none_overlap():
    short, long, late = (Term(words, "", 4, 4, "", "") for words in ("a b", "a b c", "c d"))
    terms = Terms(("sw", "en"), (short, long, late))
    found = list(terms.find(["x", "a", "b", "c", "d", "a", "b"]))
    assert found == [(1, 4, long), (5, 7, short)]
