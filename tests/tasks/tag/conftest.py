"""Generated languages with parts of speech, and with names planted in them."""

from itertools import chain
from random import Random

import numpy as np
import pytest

from isogloss import Space, fit_tagger
from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon


def with_names(pair, random):
    """Add a person and a place. Only the word beside a name tells which it is."""

    def name():
        return "".join(random.choices(["ka", "lo", "mi", "nu", "re", "si"], k=4)).title()

    people = [(name(), "B-PER"), (name(), "I-PER")][: random.randint(1, 2)]
    place = [(name(), "B-LOC")]
    added = {
        "en": [[("said", "O"), *people], [("in", "O"), *place]],
        "toy": [[*people, ("dedi", "O")], [*place, ("de", "O")]],
    }
    return {
        code: [*((w, "O") for w in pair.words[code]), *chain(*random.sample(two, 2)), (".", "O")]
        for code, two in added.items()
    }


@pytest.fixture(scope="package")
def annotated(toy):
    """``annotated[task][code]`` are 1,000 parallel sentences of (token, tag)."""
    random = Random(0)
    named = [with_names(pair, random) for pair in toy.parallel]
    return {
        "names": {code: [each[code] for each in named] for code in ("en", "toy")},
        "pos": {
            code: [
                [*zip(x.words[code], x.tags[code], strict=True), (".", "PUNCT")]
                for x in toy.parallel
            ]
            for code in ("en", "toy")
        },
    }


@pytest.fixture(scope="package")
def lines(annotated):
    """``lines(task, code, start, end)`` are some of those sentences as text."""
    return lambda task, code, *span: [
        " ".join(token for token, _ in each) for each in annotated[task][code][slice(*span)]
    ]


@pytest.fixture(scope="package")
def noise_space(toy):
    """A dictionary, and vectors that say nothing."""
    random, languages = np.random.default_rng(0), {}
    for code in ("toy", "en"):
        words = sorted({word for pair in toy.parallel for word in pair.words[code]})
        languages[code] = Language(words, random.standard_normal((len(words), 8), np.float32))
    return Space(languages, lexicons={("toy", "en"): Lexicon.of(toy.dictionary)})


@pytest.fixture(scope="package")
def taggers(noise_space, annotated, lines):
    """For each task, from 300 English sentences and 400 other parallel ones."""
    return {
        task: fit_tagger(
            noise_space,
            {"en": annotated[task]["en"][:300]},
            "toy",
            parallel={code: lines(task, code, 300, 700) for code in ("toy", "en")},
            threads=1,
        )
        for task in annotated
    }
