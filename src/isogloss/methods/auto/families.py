"""Each language's morphology, and a twin without headwords, which gives no held-out word away."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from isogloss.core import progress
from isogloss.core.memory import return_gaps
from isogloss.core.threads import in_parallel
from isogloss.methods.method import Run
from isogloss.morphology.learning import headwords_in, learn
from isogloss.morphology.model import Morphology, Tie
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.text.likeness import likeness
from isogloss.words.features import RELATED_FROM
from isogloss.words.lexemes import ANALYSED, Lemmas


class Families:
    """It keeps its answers, as each trial asks for nearly the same words.

    A language with no text has no ``morphology``: its space learns one when it is asked.
    """

    def __init__(self, run: Run, code: str) -> None:
        text, counts, given = run.texts[code], run.texts[code].corpus.counted(), None
        if counts:
            headwords = headwords_in(run.lexicons, code, stated_hub(run))
            given = learn(counts, headwords, run.listed.get(code, ()))
        self.morphology = given
        sides = (lexicon_between(run.lexicons, code, other).sources for other in run.texts)
        listed = [word for word in dict.fromkeys(chain(*sides)) if " " not in word]
        self._listed = listed if len(listed) <= ANALYSED else [w for w in listed if w in text.index]
        if given is None or given.headwords:
            given = learn(counts | {word: 1 for word in self._listed if word not in counts})
        self._twin, self._ties = given, dict[str, Tie]()

    def of_listed(self) -> dict[str, str]:
        """Return the lemma of each word of the dictionaries. Of a large one, those in the text."""
        ties = zip(self._listed, self._found(self._listed), strict=True)
        return {word: tie.lemma for word, tie in ties}

    def of_vocabulary(self, words: Sequence[str]) -> Lemmas:
        return Lemmas.of(self._twin, self._found(words[:ANALYSED]))

    def _found(self, words: Sequence[str]) -> list[Tie]:
        new = [word for word in words if word not in self._ties]
        self._ties.update(zip(new, self._twin.ties(new), strict=True))
        return [self._ties[word] for word in words]


def stated_hub(run: Run) -> str | None:
    return run.settings["hub"] or next(iter(run.pretrained), None)


def learn_families(run: Run) -> dict[str, Families]:
    with progress.task("Learning how words are built", len(run.texts), "languages") as advance:

        def learned(code: str) -> Families:
            families = Families(run, code)
            advance(1)
            return families

        found = dict(zip(run.texts, in_parallel(learned, run.texts), strict=True))
    return_gaps()
    return found


def morphologies_of(families: Mapping[str, Families]) -> dict[str, Morphology]:
    return {code: each.morphology for code, each in families.items() if each.morphology}


def vocabulary_lemmas(
    families: Mapping[str, Families], words: Mapping[str, list[str]]
) -> dict[str, Lemmas]:
    """Return the lemmas of each language's vocabulary."""
    found = in_parallel(lambda code: families[code].of_vocabulary(words[code]), words)
    return dict(zip(words, found, strict=True))


def listed_lexemes(
    lemmas: Mapping[str, Mapping[str, str]], lexicons: Mapping[LanguagePair, Lexicon]
) -> dict[str, dict[str, str]]:
    """Also join the ``lemmas`` of words that are spelled alike and share a translation's lemma.

    A form that the morphology missed would give its lexeme away, while one too many costs little.
    """
    joined = {code: DisjointSet(each.values()) for code, each in lemmas.items()}
    for source, target in (each for pair in lexicons for each in (pair, pair[::-1])):
        own, other, pairs = (
            lemmas[source],
            lemmas[target],
            lexicon_between(lexicons, source, target),
        )
        ordered = sorted({(other.get(entry, entry), word) for word, entry in pairs if word in own})
        twins = [(a[1], b[1]) for a, b in pairwise(ordered) if a[0] == b[0]]
        rows = np.arange(len(twins))
        alike = likeness([a for a, _ in twins], [b for _, b in twins], rows, rows)
        for first, second in (twins[row] for row in rows[alike > RELATED_FROM]):
            joined[source].merge(own[first], own[second])
    return {
        code: {word: joined[code][lemma] for word, lemma in each.items()}
        for code, each in lemmas.items()
    }
