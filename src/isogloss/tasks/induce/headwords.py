"""Files what a person accepted for a form under the headword of its lexeme."""

from isogloss.formats.dictionaries.entries import Accepted
from isogloss.space.space import Space
from isogloss.tasks.induce.known import COMPARED, Known, belongs
from isogloss.text.capitals import has_capital
from isogloss.text.lexicon import LanguagePair

_ACCEPTED = 0.8  # How much a person's translation counts against a headword that means another.


def under_headwords(accepted: list[Accepted], space: Space, pair: LanguagePair) -> list[Accepted]:
    """A moved sense gets the base form of its translation, and keeps its word among its forms."""
    known, (source, target) = Known(space, pair), pair
    morphology, moved = space.morphology(source), []
    words = [space[source].spell(each.word) for each in accepted]
    analyses = morphology.analyse(words)
    headwords = [known.headword(morphology.citation(word)) for word in words]
    guesses = space.translate_all(headwords, source, target, COMPARED)
    for sense, word, analysis, headword, found in zip(
        accepted, words, analyses, headwords, guesses, strict=True
    ):
        gloss = space[target].spell(sense.translation)
        listed = known.senses.get(headword)
        agrees = known.lemmas([gloss]) & known.lemmas(listed or (each.word for each in found))
        is_own = not word or " " in word or word == headword or word in known.senses
        is_name = not listed and has_capital(sense.translation) and space[source].is_name(word)
        if not (is_own or is_name) and belongs(analysis.confidence, bool(agrees), _ACCEPTED):
            bases = (each for each in listed or agrees if each in space[target].index)
            same = (each for each in bases if " " not in gloss and known.lemmas([each]) == agrees)
            sense = sense._replace(
                word=known.written(headword),
                translation=next(same, sense.translation),
                forms=(sense.word,),
            )
        moved.append(sense)
    return moved
